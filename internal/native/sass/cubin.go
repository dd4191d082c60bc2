package sass

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
)

// Open reads a cubin's sections.
func Open(image []byte) (*elf.File, error) {
	// CUDA 12 has its own number in the field e_version, and package elf reads no such file.
	const versionAt = 20
	if len(image) >= versionAt+4 && binary.LittleEndian.Uint32(image[versionAt:]) != uint32(elf.EV_CURRENT) {
		image = slices.Clone(image)
		binary.LittleEndian.PutUint32(image[versionAt:], uint32(elf.EV_CURRENT))
	}
	return elf.NewFile(bytes.NewReader(image))
}

// Architecture returns the SM number from the header's flags, which CUDA 13 keeps a byte higher than CUDA 12.
func Architecture(cubin *elf.File, image []byte) int {
	const flagsAt, firstMoved = 48, 8
	if cubin.ABIVersion >= firstMoved {
		return int(image[flagsAt+1])
	}
	return int(image[flagsAt])
}
