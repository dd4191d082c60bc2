package ptx

import (
	"encoding/binary"
	"iter"
)

// Initial is one element of an initialiser: a constant, or the address of Symbol plus Bits.
type Initial struct {
	Bits   uint64
	Symbol string
	// Generic is set for generic(symbol).
	Generic bool
	// Mask, if not 0, picks the byte of the address that this element holds.
	Mask uint64
}

// Initialiser is the flattened elements of one. A table may have many millions, so it takes less room than its text.
type Initialiser struct {
	// bits has those of each element, as varints.
	bits   []byte
	length int
	// others holds the elements that are more than their bits, in order.
	others []placedInitial
}

type placedInitial struct {
	Initial
	index int
}

func (in *Initialiser) add(element Initial) {
	if element != (Initial{Bits: element.Bits}) {
		in.others = append(in.others, placedInitial{element, in.length})
	}
	in.bits, in.length = binary.AppendUvarint(in.bits, element.Bits), in.length+1
}

// Len returns the number of elements.
func (in *Initialiser) Len() int { return in.length }

// All yields the elements.
func (in *Initialiser) All() iter.Seq2[int, Initial] {
	return func(yield func(int, Initial) bool) {
		rest, others := in.bits, in.others
		for i := range in.length {
			bits, size := binary.Uvarint(rest)
			element := Initial{Bits: bits}
			if rest = rest[size:]; len(others) > 0 && others[0].index == i {
				element, others = others[0].Initial, others[1:]
			}
			if !yield(i, element) {
				return
			}
		}
	}
}

// Symbols returns the name in each element that has one.
func (in *Initialiser) Symbols() (names []string) {
	for _, element := range in.others {
		if element.Symbol != "" {
			names = append(names, element.Symbol)
		}
	}
	return names
}
