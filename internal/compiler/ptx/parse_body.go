package ptx

import (
	"strconv"

	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// block reads "{ statements }".
func (p *parser) block() {
	defer p.nest()()
	p.expect("{")
	p.scope = newScope(p.scope)
	for !p.accept("}") {
		switch {
		case p.tok.kind == endToken:
			p.expected("the rest of " + p.fn.Name)
		case p.accept(";"):
		case p.is("{"):
			p.block()
		case p.tok.kind == dotToken:
			p.bodyDirective()
		default:
			p.labelOrInstruction()
		}
	}
	p.scope = p.scope.parent
}

func (p *parser) bodyDirective() {
	linkage := p.linkage()
	if p.tok.kind != dotToken {
		p.expected("a declaration")
	}
	if _, isSpace := SpaceNamed(p.tok.text); isSpace {
		p.variableStatement(linkage, p.scope, func(v *Variable) { p.declareInBody(p.scope, v) })
		return
	}
	switch name := p.next(); name.text {
	case "loc":
		p.location()
	case "alias":
		p.alias()
	case "pragma", "func":
		p.fn.Body = append(p.fn.Body, &Directive{Line: name.line, Name: name.text, Text: p.skipStatement()})
	case "target":
		p.target(&Target{})
		p.fn.Body = append(p.fn.Body, &Directive{Line: name.line, Name: name.text, Text: p.source[name.end:p.last.end]})
	default:
		p.fn.Body = append(p.fn.Body, &Directive{Line: name.line, Name: name.text, Text: p.skipDirective()})
	}
}

// location reads what follows .loc. The record of what was inlined where is dropped.
func (p *parser) location() {
	position := func() Location { return Location{int32(p.count()), int32(p.count()), int32(p.count())} }
	for p.loc = position(); p.accept(","); {
		switch p.name("function_name or inlined_at") {
		case "function_name":
			p.next()
			p.offset()
		case "inlined_at":
			position()
		default:
			p.skipUntil(func() bool { return p.is(",") || !p.onLine() })
		}
	}
}

func (p *parser) labelOrInstruction() {
	in := &Instruction{Line: p.tok.line, Loc: p.loc}
	if p.accept("@") {
		in.Guard = p.guard(in)
	}
	name := p.name("an instruction")
	if !in.Guarded() && p.accept(":") {
		p.label(p.declare(p.scope, name, nil).operand.Name, in.Line)
		return
	}
	in.Op = OpcodeNamed(name)
	for p.tok.kind == dotToken {
		in.Mods = append(in.Mods, mod.Named(p.next().text))
	}
	p.operandsOrText(in)
	p.fn.Body = append(p.fn.Body, in)
}

// operandsOrText reads the operands. If the opcode or a modifier is unknown they may follow no known grammar.
// They are then kept as one symbol, and the modifiers become part of an opcode that is unknown as a whole.
func (p *parser) operandsOrText(in *Instruction) {
	start := p.lexer
	p.statementDepth = p.depth
	defer func() {
		fault := recover()
		if fault == nil {
			return
		}
		_, known := opcodeTable[in.Op]
		if _, inText := fault.(*Error); !inText || known && in.UnknownModifier() == mod.None {
			panic(fault)
		}
		if known {
			in.Op, in.Mods = OpcodeNamed(in.Mnemonic()), nil
		}
		p.lexer, p.depth = start, p.statementDepth
		in.Args = []Operand{Symbol(p.skipStatement())}
	}()
	p.operands(in)
}

// label records a label, or the directive that it names.
func (p *parser) label(name string, line int) {
	switch {
	case p.acceptDirective("branchtargets"):
		d := &Directive{Name: "branchtargets", Label: name, Line: line, Targets: p.labels()}
		for i := range d.Targets {
			p.references = append(p.references, reference{&d.Targets[i], p.scope, line})
		}
		p.fn.Body = append(p.fn.Body, d)
	case p.acceptDirective("callprototype") || p.acceptDirective("calltargets"):
		kind := p.last.text
		p.fn.Body = append(p.fn.Body, &Directive{Name: kind, Label: name, Line: line, Text: p.skipStatement()})
	default:
		p.fn.Body = append(p.fn.Body, &Label{name, line})
	}
}

// labels reads a list such as "L<3>, M;", and writes out its ranges.
func (p *parser) labels() (labels []string) {
	for more := true; more; more = p.accept(",") {
		name := p.name("a label")
		if !p.accept("<") {
			labels = append(labels, name)
			continue
		}
		count := p.count()
		if p.labelsInRanges += count; p.labelsInRanges > maxLabelsInRanges {
			p.failAt(p.last.line, "the ranges in jump tables pass the limit of %d labels", maxLabelsInRanges)
		}
		for i := range count {
			labels = append(labels, name+strconv.Itoa(i))
		}
		p.expect(">")
	}
	p.expect(";")
	return labels
}
