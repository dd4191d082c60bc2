package ptx

// skipAttribute passes ".attribute(...)", which only the linker needs.
func (p *parser) skipAttribute() {
	if !p.acceptDirective("attribute") {
		return
	}
	p.expect("(")
	for depth := 1; depth > 0; p.next() {
		switch {
		case p.tok.kind == endToken:
			p.expected(`")"`)
		case p.is("("):
			depth++
		case p.is(")"):
			depth--
		}
	}
}

// variableType reads the directives in front of a variable's name.
func (p *parser) variableType(linkage Linkage) Variable {
	v := Variable{Linkage: linkage, Line: p.tok.line}
	for p.skipAttribute(); p.tok.kind == dotToken; p.skipAttribute() {
		word := p.next().text
		space, isSpace := SpaceNamed(word)
		switch {
		case isSpace && v.Pointer != nil:
			v.Pointer.Space = space
		case isSpace:
			v.Space = space
		case word == "align" && v.Pointer != nil:
			v.Pointer.Align = p.count()
		case word == "align" && v.Type != "":
			p.count() // After the type it does not align the parameter itself.
		case word == "align":
			v.Align = max(v.Align, p.count())
		case word == "ptr":
			v.Pointer = &Pointer{}
		case word == "v2" || word == "v4" || word == "v8":
			v.Vector = int(word[1] - '0')
		case v.Type == "":
			v.Type = Type(word)
		case v.Pointer != nil:
			v.Handle = Type(word)
		}
	}
	if v.Space == Generic || v.Type == "" {
		p.expected("a state space and a type, such as .param .u32")
	}
	return v
}

// declarator reads a name and its array sizes.
func (p *parser) declarator(v Variable) *Variable {
	v.Name = p.name("a name")
	for size := 1; p.accept("["); p.expect("]") {
		dim := 0
		if !p.is("]") {
			dim = p.count()
		}
		if dim > maxVariableBytes/size {
			p.failAt(p.last.line, "%s is larger than any GPU's memory", v.Name)
		}
		size *= max(dim, 1)
		v.Dims = append(v.Dims, dim)
	}
	return &v
}

// variableStatement reads a declaration of one or more variables, and calls add on each. A range goes into s instead.
func (p *parser) variableStatement(linkage Linkage, s *scope, add func(*Variable)) {
	common := p.variableType(linkage)
	for more := true; more; more = p.accept(",") {
		v := p.declarator(common)
		if p.accept("<") {
			s.ranges[v.Name] = nameRange{common, p.count()}
			p.expect(">")
			continue
		}
		if p.accept("=") {
			p.initialise(v)
		}
		add(v)
	}
	p.expect(";")
}

func (p *parser) initialise(v *Variable) {
	if v.Type == "texref" || v.Type == "samplerref" || v.Type == "surfref" {
		p.skipUntil(func() bool { return p.is(";") || p.is(",") })
		return
	}
	if rows := p.initialiser(v); len(v.Dims) > 0 && v.Dims[0] == 0 {
		v.Dims[0] = rows
	}
}

// initialiser reads a value or a list, and returns the list's length. As in ptxas, a short row
// is not filled up: the next one's values follow at once.
func (p *parser) initialiser(v *Variable) (length int) {
	if !p.accept("{") {
		v.Init.add(p.initial(v.Type))
		return 1
	}
	defer p.nest()()
	for more := !p.is("}"); more; more = p.accept(",") {
		p.initialiser(v)
		length++
	}
	p.expect("}")
	return length
}

func (p *parser) initial(t Type) Initial {
	if p.atName() {
		return p.initialAddress()
	}
	c := p.expression()
	if !p.accept("(") {
		return Initial{Bits: c.operand().BitsAs(t)}
	}
	defer p.nest()()
	element := p.initial(U64)
	element.Mask = c.bits
	p.expect(")")
	return element
}

func (p *parser) initialAddress() Initial {
	element := Initial{Symbol: p.next().text}
	if element.Symbol == "generic" && p.accept("(") {
		element.Generic, element.Symbol = true, p.name("a variable")
		p.expect(")")
	}
	if v := p.moduleVariable(element.Symbol); v != nil {
		element.Symbol = v.Name
	}
	element.Bits = uint64(p.offset())
	return element
}
