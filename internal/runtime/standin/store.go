package standin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/cache"
	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/cubin"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/model"
)

// store keeps in the cache what was found for each kernel, so that an edit to one kernel costs nothing for the others.
// A build gives the same bytes with it as without. The zero value keeps nothing.
type store struct {
	module *ptx.Module
	// setting covers this program, the model and the assemblers. whole is the digest of the module, and shared that of
	// all in it that a kernel's variants depend on beside the kernel.
	setting, whole, shared string
}

func (u *unit) newStore(ctx context.Context, assemblers []toolchain.Assembler) store {
	s := store{module: u.module, setting: buildID() + u.modelDigest(), whole: longDigest(u.module.Source())}
	for _, ptxas := range assemblers {
		identity, known := cubin.Assembler(ptxas).Identity(ctx)
		if s.setting += identity; !known {
			return store{}
		}
	}
	// Any kernel may take the address of a function that another calls through a pointer.
	s.shared = s.whole
	byPointer := func(in *ptx.Instruction) bool { return in.Op == ptx.Call && u.module.Function(in.Callee().Name) == nil }
	if !slices.ContainsFunc(u.module.Functions, func(f *ptx.Function) bool { return f.Find(byPointer) != nil }) {
		without := map[*ptx.Function]string{}
		for _, entry := range u.module.Entries() {
			without[entry] = ""
		}
		lines := slices.DeleteFunc(strings.Split(u.module.Spliced(without), "\n"), func(line string) bool {
			line = strings.TrimSpace(line)
			return line == "" || strings.HasPrefix(line, "//")
		})
		s.shared = longDigest(strings.Join(lines, "\n"))
	}
	return s
}

func (s store) key(kind string, k *kernel, requests []choice.Request) cache.Key {
	inputs := []string{s.setting, s.shared, s.module.Text(k.function), fmt.Sprint(k.question.Allowance)}
	if analysis.UsesDeviceRuntime((*ptx.Kernel)(k.Kernel)) {
		inputs = append(inputs, s.whole)
	}
	for _, r := range requests {
		inputs = append(inputs, fmt.Sprintf("%#v %#v %v %v %v", r.Launch, r.GPU, r.Scalars, r.AnyBlock, r.Guessed), k.question.Chooser.Fingerprint(r))
	}
	return newKey(kind, inputs...)
}

func newKey(kind string, inputs ...string) cache.Key {
	const version = 1
	return cache.NewKey(kind, version, inputs...)
}

// entry is a value in the cache. Module is set if it holds only for that very module.
type entry[T any] struct {
	Value  T
	Module string
}

// namesLines reports whether the reason for a verdict may point to a line of the module.
func namesLines(v model.Verdict) bool {
	return v == model.NoCandidates || v == model.RuledOut || v == model.MayRoundDifferently
}

func get[T any](s store, key cache.Key) (_ T, found bool) {
	e, found := cache.GetValue[entry[T]](key)
	return e.Value, found && (e.Module == "" || e.Module == s.whole)
}

func put[T any](s store, key cache.Key, value T, placed bool) {
	e := entry[T]{Value: value}
	if placed {
		e.Module = s.whole
	}
	_ = cache.PutValue(key, e) // to go without only costs time
}

// prospect is the question's, of its first few requests.
func (s store) prospect(ctx context.Context, k *kernel, count int) choice.Prospect {
	if s.module == nil {
		return k.question.Prospect(ctx, count)
	}
	key := s.key("prospect", k, k.question.Requests[:min(count, len(k.question.Requests))])
	p, found := get[choice.Prospect](s, key)
	if !found {
		if p = k.question.Prospect(ctx, count); ctx.Err() == nil {
			put(s, key, p, p.Worth == 0 && namesLines(p.Verdict))
		}
	}
	return p
}

// getOutcome gives a kernel its outcome, if that is kept.
func (s store) getOutcome(k *kernel) (found bool) {
	if s.module == nil {
		return false
	}
	kept, found := get[outcome](s, s.key("variants", k, k.question.Requests))
	if found {
		k.outcome = kept
	}
	return found
}

// putOutcome keeps a kernel's outcome, unless something failed.
func (s store) putOutcome(k *kernel) {
	if s.module != nil && k.failure == nil {
		put(s, s.key("variants", k, k.question.Requests), k.outcome, slices.ContainsFunc(k.Answers, func(a answer) bool { return namesLines(a.Verdict) }))
	}
}
