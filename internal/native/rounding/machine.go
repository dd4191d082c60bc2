package rounding

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/native/sass"
)

// machineCode is an assembled module.
type machineCode struct {
	// text holds the code of each function by its name.
	text map[string][]byte
	// lines holds the instructions that came from each line. It is nil if their encoding is not known.
	lines map[int32][]operation
}

// operation is what matters here of one machine instruction.
type operation struct {
	opcode uint16
	work   work
	// addendFrom is, for a fused one, the line of the arithmetic that last wrote the register that it adds, or 0.
	addendFrom int32
}

type work uint8

const (
	otherWork work = iota
	adds
	multiplies
	fuses
	// scales is a multiply whose product is multiplied by a power of two before it is rounded. PTX cannot say that.
	scales
)

// From sm_70 on an instruction has the result's register and the addend's at these places.
const (
	resultAt, addendAt, immediateAt = 2, 8, 4
	zeroRegister                    = 255
)

// The opcodes of FMUL, FADD and FFMA, of their doubles, and of their halves.
var works = map[uint16]work{
	floatMul: multiplies, 0x21: adds, 0x23: fuses,
	0x28: multiplies, 0x29: adds, 0x2b: fuses,
	0x32: multiplies, 0x30: adds, halfFMA: fuses, halfFMAOnTensorCore: fuses,
}

const floatMul, halfFMA, halfFMAOnTensorCore = 0x20, 0x31, 0x35

// Three bits of an FMUL hold its scale.
const scaleAt, unscaled = 10, 4

func decode(code []byte) operation {
	op := operation{opcode: binary.LittleEndian.Uint16(code) & sass.OpcodeBits}
	op.work = works[op.opcode]
	if op.opcode == floatMul && code[scaleAt]>>4&7 != unscaled {
		op.work = scales
	}
	if op.opcode != halfFMA && op.opcode != halfFMAOnTensorCore {
		return op
	}
	// ptxas also writes a plain add of halves as x*1 + y, and a multiply as x*y - 0.
	const halfOnes, bfloatOnes = 0x3c003c00, 0x3f803f80
	switch factor := binary.LittleEndian.Uint32(code[immediateAt:]); {
	case code[1]>>1&7 == immediateFactor && (factor == halfOnes || factor == bfloatOnes):
		op.work = adds
	case code[addendAt] == zeroRegister && addsRegister(code):
		op.work = multiplies
	}
	return op
}

// Three bits behind the opcode say which operand is no register.
const allRegisters, immediateFactor, constantFactor, uniformFactor = 1, 4, 5, 6

func addsRegister(code []byte) bool {
	return slices.Contains([]byte{allRegisters, immediateFactor, constantFactor, uniformFactor}, code[1]>>1&7)
}

// readCubin reads a cubin's code and, of its line table, the rows of one file.
func readCubin(image []byte, file string) (*machineCode, error) {
	cubin, err := sass.Open(image)
	if err != nil {
		return nil, err
	}
	m := &machineCode{text: map[string][]byte{}}
	for _, section := range cubin.Sections {
		if name, isText := strings.CutPrefix(section.Name, ".text."); isText {
			if m.text[name], err = section.Data(); err != nil {
				return nil, err
			}
		}
	}
	if file == "" || sass.Architecture(cubin, image) < sass.FirstWide {
		return m, nil
	}
	m.lines = map[int32][]operation{}
	return m, eachRun(cubin, func(function string, rows []dwarf.LineEntry) { m.attribute(m.text[function], rows, file) })
}

func (m *machineCode) attribute(code []byte, rows []dwarf.LineEntry, file string) {
	var writtenAt [zeroRegister + 1]int32
	for i, row := range rows[:len(rows)-1] {
		line := int32(row.Line)
		if row.File == nil || row.File.Name != file {
			line = 0
		}
		for at := row.Address; at+sass.InstructionBytes <= min(rows[i+1].Address, uint64(len(code))); at += sass.InstructionBytes {
			op := decode(code[at:])
			if op.work == fuses && addsRegister(code[at:]) {
				op.addendFrom = writtenAt[code[at+addendAt]]
			}
			// Some other instructions write no register, and to forget one for those does no harm.
			if writtenAt[code[at+resultAt]] = 0; op.work != otherWork {
				writtenAt[code[at+resultAt]] = line
			}
			m.lines[line] = append(m.lines[line], op)
		}
	}
}

// eachRun visits the line table's rows for each function. Its relocations name the functions in the order of the rows.
func eachRun(cubin *elf.File, visit func(function string, rows []dwarf.LineEntry)) error {
	table := cubin.Section(".debug_line")
	if table == nil {
		return errors.New("it has no line table")
	}
	functions, err := relocated(cubin, table.Name)
	if err != nil {
		return err
	}
	data, err := table.Data()
	if err != nil {
		return err
	}
	for len(data) > 4 {
		unit := data[:min(4+int(binary.LittleEndian.Uint32(data)), len(data))]
		reader, err := lineReader(unit)
		var rows []dwarf.LineEntry
		for err == nil {
			var row dwarf.LineEntry
			if err = reader.Next(&row); err != nil {
				break
			}
			if rows = append(rows, row); row.EndSequence && len(functions) == 0 {
				return errors.New("its line table has rows of no function")
			} else if row.EndSequence {
				visit(functions[0], rows)
				functions, rows = functions[1:], nil
			}
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		data = data[len(unit):]
	}
	return nil
}

// relocated returns the symbols whose addresses go into a section, in the order of their places.
func relocated(cubin *elf.File, name string) ([]string, error) {
	symbols, err := cubin.Symbols()
	if err != nil {
		return nil, err
	}
	at := map[uint64]string{}
	for _, section := range []*elf.Section{cubin.Section(".rel" + name), cubin.Section(".rela" + name)} { //nolint:misspell // ELF's name for the section
		if section == nil || section.Entsize == 0 {
			continue
		}
		data, err := section.Data()
		if err != nil {
			return nil, err
		}
		for entry := range slices.Chunk(data, int(section.Entsize)) {
			symbol := int(elf.R_SYM64(binary.LittleEndian.Uint64(entry[8:])))
			if symbol < 1 || symbol > len(symbols) {
				return nil, fmt.Errorf("it has no symbol %d", symbol)
			}
			at[binary.LittleEndian.Uint64(entry)] = symbols[symbol-1].Name
		}
	}
	var names []string
	for _, place := range slices.Sorted(maps.Keys(at)) {
		names = append(names, at[place])
	}
	return names, nil
}

// lineReader reads a line table. Package dwarf finds one only through a compilation unit, which a cubin lacks.
func lineReader(table []byte) (*dwarf.LineReader, error) {
	const formData4, version, addressBytes = 6, 2, 8
	abbreviations := []byte{1, byte(dwarf.TagCompileUnit), 0, byte(dwarf.AttrStmtList), formData4, 0, 0, 0}
	unit := []byte{12, 0, 0, 0, version, 0, 0, 0, 0, 0, addressBytes, 1, 0, 0, 0, 0}
	data, err := dwarf.New(abbreviations, nil, nil, unit, table, nil, nil, nil)
	if err != nil {
		return nil, err
	}
	entry, err := data.Reader().Next()
	if err != nil {
		return nil, err
	}
	return data.LineReader(entry)
}
