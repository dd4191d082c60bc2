package kernels

import (
	"fmt"
	"math"
)

// Buffer is an array in global memory that a kernel is given.
type Buffer struct {
	Name string
	Type Type
	// Count is the number of elements, at least 1.
	Count uint64
	// Offset is how many elements past an aligned allocation the array begins.
	Offset uint64
	// Output marks a buffer that the kernel writes. It may read it too.
	Output bool
	// Tolerance applies to an output whose bits differ from the original's.
	Tolerance Tolerance
	// Expected, in a workload that Checker returned, may hold what an output must become.
	Expected *Buffer

	contents contents
}

// contents are a buffer's initial elements, as a pure function of their index.
type contents struct {
	// identity differs between contents that differ, given the type and count.
	identity string
	// fill writes whole elements, from index first on. It is nil for zeros.
	fill func(dst []byte, first uint64) error
}

// Bytes is the size of the elements, without the offset.
func (b *Buffer) Bytes() uint64 { return b.Count * uint64(b.Type.Bytes()) }

// OffsetBytes is Offset in bytes.
func (b *Buffer) OffsetBytes() uint64 { return b.Offset * uint64(b.Type.Bytes()) }

// IsZero reports whether the buffer starts as zeros, so that Fill is not needed.
func (b *Buffer) IsZero() bool { return b.contents.fill == nil }

// Fill writes the initial contents into dst, starting with element first. dst
// holds whole elements. Ranges may be filled in any order, and concurrently.
func (b *Buffer) Fill(dst []byte, first uint64) error {
	size := b.Type.Bytes()
	if len(dst)%size != 0 || first > b.Count || uint64(len(dst)/size) > b.Count-first {
		return fmt.Errorf("buffer %s: %d bytes from element %d are not within its %d %s elements", b.Name, len(dst), first, b.Count, b.Type)
	}
	if b.IsZero() {
		clear(dst)
		return nil
	}
	return b.contents.fill(dst, first)
}

// Tolerance is how far an output may be from the original's. The zero value
// allows no difference.
type Tolerance struct{ Absolute, Relative float64 }

// Allows reports whether |got - want| <= Absolute + Relative*|want|. A NaN
// matches only a NaN, and an infinity only itself.
func (t Tolerance) Allows(want, got float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || math.IsNaN(want) && math.IsNaN(got)
	}
	return math.Abs(got-want) <= t.Absolute+t.Relative*math.Abs(want)
}
