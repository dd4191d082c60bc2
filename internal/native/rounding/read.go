package rounding

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/cubin"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

const (
	// lineFile names the file of the line table in which each instruction has a line of its own.
	lineFile = "pinned"
	// maxTrials bounds the guesses that are assembled for one function.
	maxTrials = 3
)

// answer is what one assembler does with a function's open sums.
type answer struct {
	choices []side
	// doubt, if not nil, is a sum for which that is not known.
	doubt *sum
	// untried holds the other choices for each sum that the line table does not settle.
	untried map[int][]side
	// strayed is set once choices were changed for sums that have no line. Only equal code then shows them to be right.
	strayed bool
}

// reading is one assembler's view of a survey.
type reading struct {
	*survey
	ptxas    toolchain.Assembler
	entries  []string
	file     int32
	lines    map[*ptx.Instruction]int32
	original *machineCode
}

// read finds what an assembler does with the open sums of some functions.
func (s *survey) read(ctx context.Context, ptxas toolchain.Assembler, open []*function) (map[*function]*answer, error) {
	r := &reading{survey: s, ptxas: ptxas, file: unusedFile(s.module), lines: map[*ptx.Instruction]int32{}}
	located := map[*function]*ptx.Function{}
	for _, f := range open {
		for in := range f.Instructions() {
			r.lines[in] = int32(len(r.lines) + 1)
		}
		r.entries, located[f] = append(r.entries, f.entries...), f.located(r.locate)
	}
	slices.Sort(r.entries)
	r.entries = slices.Compact(r.entries)

	var plain *machineCode
	var both errgroup.Group
	both.Go(func() (err error) { plain, err = r.assemble(ctx, nil); return err })
	both.Go(func() (err error) { r.original, err = r.assemble(ctx, located); return err })
	if err := both.Wait(); err != nil {
		return nil, err
	}
	answers := map[*function]*answer{}
	for _, f := range open {
		if answers[f] = r.answer(f); !sameCode(f, plain, r.original) {
			answers[f] = &answer{doubt: f.open[0]} // the line table is that of other code
		}
	}
	return answers, r.try(ctx, answers)
}

// unusedFile returns a number that none of the module's .file directives has.
func unusedFile(module *ptx.Module) (unused int32) {
	for _, m := range regexp.MustCompile(`\.file\s+(\d+)`).FindAllStringSubmatch(module.Source(), -1) {
		number, _ := strconv.ParseInt(m[1], 10, 16) // the largest, if it is larger
		unused = max(unused, int32(number))
	}
	return unused + 1
}

func (r *reading) locate(in *ptx.Instruction) ptx.Location {
	return ptx.Location{File: r.file, Line: r.lines[in]}
}

// assemble assembles the module with some functions replaced, and then with its line table.
func (r *reading) assemble(ctx context.Context, instead map[*function]*ptx.Function) (*machineCode, error) {
	text, ptxas, file := r.module.Source(), r.ptxas, ""
	if instead != nil {
		texts := map[*ptx.Function]string{}
		for f, other := range instead {
			texts[f.Function] = other.String()
		}
		text, file = fmt.Sprintf("%s\n.file %d %q\n", r.module.Spliced(texts), r.file, lineFile), lineFile
		ptxas.Flags = append(slices.Clip(ptxas.Flags), "--generate-line-info")
	}
	image, _, err := cubin.Assembler(ptxas).Assemble(ctx, r.module.Sparing(text, r.entries), r.entries)
	if err != nil {
		return nil, err
	}
	code, err := readCubin(image, file)
	if err != nil {
		return nil, fmt.Errorf("reading the cubin that ptxas wrote: %w", err)
	}
	return code, nil
}

// sameCode reports whether two assemblies have the same bytes wherever a function runs.
func sameCode(f *function, a, b *machineCode) bool {
	differs := func(name string) bool { return !bytes.Equal(a.text[name], b.text[name]) }
	return !differs(f.Name) && !slices.ContainsFunc(f.entries, func(name string) bool { return a.text[name] == nil || differs(name) })
}

func count(code []operation, of work) (n int) {
	for _, op := range code {
		if op.work == of {
			n++
		}
	}
	return n
}

func (r *reading) answer(f *function) *answer {
	for in := range f.Instructions() {
		if count(r.original.lines[r.lines[in]], scales) > 0 {
			return &answer{doubt: &sum{Instruction: in}}
		}
	}
	a := &answer{untried: map[int][]side{}}
	for i, s := range f.open {
		options, settled := r.options(s)
		if len(options) == 0 {
			return &answer{doubt: s}
		}
		if a.choices = append(a.choices, options[0]); !settled {
			a.untried[i] = options[1:]
		}
	}
	return a
}

// options returns what ptxas may have done with a sum, the likeliest first, and whether the line table settles that.
func (r *reading) options(s *sum) (_ []side, settled bool) {
	if r.original.lines == nil {
		return guesses(s), false
	}
	code := r.original.lines[r.lines[s.Instruction]]
	switch fused, plain := count(code, fuses), count(code, adds); {
	case fused == 0 && plain > 0:
		return []side{unfused}, true
	case fused == 0:
		// It is dead, or computed from constants, or the same as another sum, or done by an instruction that is not known.
		return append([]side{unfused}, s.sides()...), false
	default:
		sides := r.fusedSides(s)
		return sides, len(sides) == 1 && plain == 0
	}
}

// guesses follows the rule that ptxas mostly does: it fuses the first operand that is a product which only sums read.
func guesses(s *sum) []side {
	sides := slices.DeleteFunc(s.sides(), func(i side) bool { return !s.products[i].onlySummed })
	switch {
	case len(sides) == 0:
		return []side{unfused}
	case s.products[sides[0]].shared:
		return []side{sides[0], unfused}
	}
	return sides[:1]
}

// fusedSides returns the operands of a fused sum that may be the one that was fused.
func (r *reading) fusedSides(s *sum) []side {
	sides := s.sides()
	if len(sides) < 2 {
		return sides
	}
	first, second := s.products[1].Instruction, s.products[2].Instruction
	isAddend := func(p *ptx.Instruction) bool {
		return slices.ContainsFunc(r.original.lines[r.lines[s.Instruction]], func(op operation) bool { return op.addendFrom == r.lines[p] })
	}
	switch one, other := isAddend(first), isAddend(second); {
	case first == second, other && !one:
		return sides[:1]
	case one && !other:
		return sides[1:]
	}
	return sides
}

// try assembles the answers that are not settled, and moves on to other choices where the code is not the original's.
func (r *reading) try(ctx context.Context, answers map[*function]*answer) error {
	for trial := 1; ; trial++ {
		guessed, pending := map[*function]*ptx.Function{}, false
		for f, a := range answers {
			if a.doubt == nil {
				guessed[f], pending = f.rewrite(a.choices, r.locate), pending || len(a.untried) > 0
			}
		}
		if !pending {
			return nil
		}
		code, err := r.assemble(ctx, guessed)
		if err != nil {
			return err
		}
		for f := range guessed {
			r.judge(f, answers[f], code, trial == maxTrials)
		}
	}
}

// judge settles an answer if its code does what the original's does, and otherwise changes the choices that show a difference.
func (r *reading) judge(f *function, a *answer, code *machineCode, last bool) {
	differs := func(i int) bool { return !r.sameWork(f.open[i], code) }
	wrong := slices.DeleteFunc(slices.Sorted(maps.Keys(a.untried)), func(i int) bool { return !differs(i) })
	if len(wrong) == 0 && (a.strayed || r.strays(f, r.original) != r.strays(f, code)) {
		// ptxas packs sums of halves in pairs, and gives such a pair the line of whatever reads it.
		wrong = slices.DeleteFunc(slices.Sorted(maps.Keys(a.untried)), func(i int) bool { return len(r.original.lines[r.lines[f.open[i].Instruction]]) > 0 })
		a.strayed = len(wrong) > 0
	}
	if len(wrong) == 0 || sameCode(f, r.original, code) {
		a.untried = nil
		return
	}
	changed := false
	for _, i := range wrong {
		if others := a.untried[i]; len(others) > 0 {
			a.choices[i], a.untried[i], changed = others[0], others[1:], true
		}
	}
	if last || !changed {
		a.doubt = f.open[wrong[0]]
	}
}

// strays counts the fused operations on other lines than those of sums, and of negations, which fuse exactly.
func (r *reading) strays(f *function, code *machineCode) int {
	n := count(code.lines[0], fuses)
	for in := range f.Instructions() {
		if !isSum(in) && in.Op != ptx.Neg {
			n += count(code.lines[r.lines[in]], fuses)
		}
	}
	return n
}

// sameWork reports whether the line table shows that a guess does with a sum what the original does.
func (r *reading) sameWork(s *sum, guess *machineCode) bool {
	if r.original.lines == nil {
		return false
	}
	want, got := r.original.lines[r.lines[s.Instruction]], guess.lines[r.lines[s.Instruction]]
	if fused := count(want, fuses); fused > 0 {
		return len(r.fusedSides(s)) == 1 && count(got, fuses) == fused && count(got, adds) == count(want, adds)
	}
	return slices.EqualFunc(want, got, func(a, b operation) bool { return a.opcode == b.opcode })
}
