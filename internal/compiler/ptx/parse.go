package ptx

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

type parser struct {
	lexer
	module *Module
	// moduleScope holds the ranges that are declared outside any function.
	moduleScope *scope
	// depth counts the levels of nesting; statementDepth is what it was when the current instruction began.
	depth, statementDepth int
	labelsInRanges        int
	aliases               []alias
	// kernels keeps the state of each kernel until all the module's names are known.
	kernels []body
	body
}

// Parse reads a module. file names it in errors, which have type *Error.
func Parse(file string, source []byte) (module *Module, err error) {
	if len(source) > MaxSourceBytes {
		return nil, &Error{File: file, Cause: fmt.Sprintf("larger than the limit of %d MiB; split the module", MaxSourceBytes>>20)}
	}
	// NVRTC and OpenCL drivers end their PTX with a NUL, and ptxas rejects a byte-order mark.
	text := string(bytes.TrimRight(bytes.TrimPrefix(source, []byte("\ufeff")), "\x00"))
	p := &parser{
		lexer: lexer{file: file, source: text, line: 1},
		module: &Module{
			File: file, AddressSize: 64, source: text,
			functions: map[string]*Function{}, variables: map[string]*Variable{},
		},
		moduleScope: newScope(nil),
	}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			module, err = nil, fault
		default:
			panic(fault)
		}
	}()
	p.next()
	p.header()
	for p.tok.kind != endToken {
		p.moduleStatement()
	}
	p.bindAliases()
	for _, kernel := range p.kernels {
		p.uncoverLaterNames(kernel)
	}
	return p.module, nil
}

// nest counts one level of nesting, and returns the function that leaves it.
func (p *parser) nest() func() {
	if p.depth++; p.depth > MaxNesting {
		p.failAt(p.tok.line, "nested deeper than the limit of %d levels", MaxNesting)
	}
	return func() { p.depth-- }
}

func (p *parser) header() {
	if !p.acceptDirective("version") {
		p.failAt(p.tok.line, "this is not PTX, which starts with a .version directive; found %s", p.tok)
	}
	m := p.module
	if _, err := fmt.Sscanf(p.tok.text, "%d.%d", &m.Version.Major, &m.Version.Minor); err != nil {
		p.expected("a version such as 8.0")
	}
	p.next()
	if !p.acceptDirective("target") {
		p.expected(".target")
	}
	for more := true; more; more = p.acceptDirective("target") {
		p.target(&m.Target)
	}
	if m.Target.SM == 0 {
		p.failAt(p.last.line, ".target names no architecture such as sm_90")
	}
}

// target adds what follows .target to t.
func (p *parser) target(t *Target) {
	for more := true; more; more = p.accept(",") {
		name := p.name("a target such as sm_90")
		if number, ok := strings.CutPrefix(strings.Replace(name, "compute_", "sm_", 1), "sm_"); ok {
			t.Name = name
			t.SM, _ = strconv.Atoi(strings.TrimRight(number, "af"))
		} else {
			t.Options = append(t.Options, name)
		}
	}
}

func (p *parser) moduleStatement() {
	start := p.tok.start
	linkage := p.linkage()
	if p.tok.kind != dotToken {
		p.expected("a directive")
	}
	if _, ok := SpaceNamed(p.tok.text); ok {
		p.variableStatement(linkage, p.moduleScope, p.addVariable)
		return
	}
	switch p.next().text {
	case "entry", "func":
		p.addFunction(p.function(linkage, start))
	case "address_size":
		p.module.AddressSize = p.count()
	case "alias":
		p.alias()
	case "pragma":
		p.skipStatement()
	case "file":
		p.sourceFile()
	case "section":
		p.next()
		p.expect("{")
		p.skipUntil(func() bool { return p.is("}") })
		p.next()
	default:
		p.skipDirective()
	}
}

// sourceFile passes what follows .file: a number, a name, and perhaps a time and a size.
func (p *parser) sourceFile() {
	p.count()
	for p.tok.kind == stringToken {
		p.next()
	}
	for p.accept(",") {
		p.unary()
	}
}

func (p *parser) linkage() Linkage {
	for _, linkage := range []Linkage{Visible, Extern, Weak, Common} {
		if p.acceptDirective(string(linkage)) {
			return linkage
		}
	}
	return ""
}

func (p *parser) addVariable(v *Variable) {
	switch old := p.module.variables[v.Name]; {
	case old == nil:
		p.module.variables[v.Name] = v
		p.module.Variables = append(p.module.Variables, v)
	case v.Linkage != Extern:
		*old = *v
	}
}

func (p *parser) addFunction(f *Function) {
	switch old := p.module.functions[f.Name]; {
	case old == nil:
		p.module.functions[f.Name] = f
		p.module.Functions = append(p.module.Functions, f)
	case f.Defined && old.Defined:
		p.failAt(f.Line, "%s is already defined on line %d", f.Name, old.Line)
	case f.Defined:
		*old = *f
	}
}

// function reads what follows .entry or .func.
func (p *parser) function(linkage Linkage, start int) *Function {
	f := &Function{Line: p.last.line, Linkage: linkage, IsEntry: p.last.text == "entry", start: start}
	p.body = body{fn: f, scope: newScope(nil), taken: map[string]int{}}
	p.skipAttribute()
	if p.is("(") {
		f.Returns = p.parameters()
	}
	if f.Name = p.name("the function's name"); !f.IsEntry {
		p.taken[f.Name] = 1
	}
	if p.is("(") {
		f.Params = p.parameters()
	}
	for p.tok.kind == dotToken && !p.startsDeclaration() {
		name := p.next()
		if name.text == "pragma" {
			f.Body = append(f.Body, &Directive{Name: name.text, Line: name.line, Text: p.skipStatement()})
			continue
		}
		attribute := Attribute{Line: name.line, Name: name.text}
		for more := p.atLiteral(); more; more = p.accept(",") {
			attribute.Values = append(attribute.Values, p.count())
		}
		f.Attributes = append(f.Attributes, attribute)
	}
	if p.is("{") {
		f.Defined = true
		p.block()
		p.resolveLabels()
		if f.IsEntry {
			p.kernels = append(p.kernels, body{fn: f, taken: p.taken})
		}
	} else if !p.accept(";") && !p.startsDeclaration() && (p.tok.kind != endToken || linkage != Extern) {
		p.expected("the body of " + f.Name)
	}
	f.end = p.last.end
	return f
}

// startsDeclaration reports whether a new module-level statement begins, which
// ends a prototype that has no semicolon.
func (p *parser) startsDeclaration() bool {
	switch p.tok.text {
	case "visible", "extern", "weak", "common", "entry", "func", "global", "const", "shared", "local", "reg", "alias", "file", "section":
		return p.tok.kind == dotToken
	}
	return false
}

func (p *parser) parameters() []*Variable {
	var params []*Variable
	p.expect("(")
	for more := !p.is(")"); more; more = p.accept(",") {
		v := p.declarator(p.variableType(""))
		if b := p.declare(p.scope, v.Name, v); v.Space == RegSpace {
			b.operand = p.numberRegister(v)
		}
		params = append(params, v)
	}
	p.expect(")")
	return params
}
