package transform

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Apply writes the variant for a config. An illegal config gives a Refusal.
func (p *Plan) Apply(c Config) (*Variant, error) { return p.apply(c, "", nil) }

// ApplyAs is Apply, with the name that the new entry is to have. If the module has that name, underscores are added.
func (p *Plan) ApplyAs(c Config, entry string) (*Variant, error) { return p.apply(c, entry, nil) }

// Trace is Apply, and also prints the kernel to w after each pass, from its preparation on.
func (p *Plan) Trace(c Config, w io.Writer) (*Variant, error) {
	var failed error
	last := ""
	variant, err := p.apply(c, "", func(pass string, u *unit, _ bool) {
		text := u.String()
		shown := text
		if text == last {
			shown = "(no change)\n"
		}
		if last = text; failed == nil {
			_, failed = fmt.Fprintf(w, "== %s, after %s ==\n%s\n", u.name, pass, shown)
		}
	})
	if err := cmp.Or(err, failed); err != nil {
		return nil, err
	}
	return variant, nil
}

func (p *Plan) apply(c Config, name string, after observer) (_ *Variant, err error) {
	defer contain(&err)
	geometry, err := p.Geometry(c)
	if err != nil {
		return nil, err
	}
	module, original := p.kernel().Source().Module(), p.kernel().Source().Entry()
	if c == Original {
		return &Variant{Geometry: geometry, Entry: original.Name, PTX: module.Source(), hash: digest(c.ID())}, nil
	}
	if after != nil {
		// The plan was prepared unobserved. Doing that again gives an equal one.
		p = analyse(p.kernel().Source(), p.kernel().Shape(), after)
	}
	name = cmp.Or(name, original.Name+"_coarse")
	for module.Function(name) != nil || module.Variable(name) != nil {
		name += "_"
	}
	v := &Variant{Config: c, Geometry: geometry, Entry: name}
	if c.Nested() && !c.Launches.Loop {
		v.definition, v.support = p.writeNest(c, geometry, name, after)
	} else {
		v.definition = p.unitOf(c, geometry, name, after).variantEntry().String()
	}
	if !c.Nested() {
		v.PTX, v.hash = module.With(map[*ptx.Function]string{original: v.definition}), digest(v.definition)
		return v, nil
	}
	// All of this goes to the end of the module, since a child may name what is declared after its parent.
	added := strings.Join(append(slices.Clip(v.support), v.definition), "\n\n")
	v.PTX, v.hash = module.Source()+"\n"+added+"\n", digest(added)
	return v, nil
}

// unitOf takes the only entry of a config through the passes up to perEntry.
func (p *Plan) unitOf(c Config, geometry Geometry, name string, after observer) *unit {
	u := p.newUnit(name, after)
	if threads := c.WithEarly(false); threads != Original && !c.Launches.Loop {
		u = p.body(threads, p.hostTiers(threads), geometry, name, after)
		u.config.Early = c.Early
		return u
	}
	u.config, u.geometry, u.entry = c, geometry, name
	return u
}
