package randkernel

import "fmt"

// slabs writes loops and straight code that load and store within the thread's slabs.
func (o *overlapper) slabs() {
	if o.barriers = o.oneIn(5); o.barriers {
		o.count = o.threads()
	} else {
		o.line("if (i >= count) return;")
	}
	o.line("u32 v = i;")
	for i, p := range o.pointers {
		switch {
		case o.columns:
			o.line("%s += i;", pointerNames[i])
		default:
			o.line("%s += i * %d;", pointerNames[i], slabBytes/p.bytes)
		}
		// The threads of a warp then differ in what overlaps.
		if p.shift+4 < reach && o.oneIn(6) {
			o.line("%s = &%s;", pointerNames[i], o.element(i, "table[i] % 4"))
		}
	}
	for range o.between(1, 2) {
		pick(o.generator, o.loop, o.loop, o.loop, o.loop, o.nest, o.nest, o.straight)()
		if o.barriers {
			o.peek()
		}
	}
	o.line("out[i] = v;")
}

func (o *overlapper) element(of int, index string) string {
	if o.columns {
		return fmt.Sprintf("%s[(%s)(%s) * pitch]", pointerNames[of], o.index, index)
	}
	return fmt.Sprintf("%s[%s]", pointerNames[of], index)
}

// peek reads what the next thread has stored, between two barriers.
func (o *overlapper) peek() {
	of := o.below(len(o.pointers))
	distance := slabBytes / o.pointers[of].bytes
	if o.columns {
		distance = 1
	}
	o.line("__syncthreads();")
	o.line("if (threadIdx.x + 1 < blockDim.x) v += %s;", o.read(of, fmt.Sprintf("(&%s)[%d]", o.element(of, "0"), distance)))
	o.line("__syncthreads();")
}

func (o *overlapper) maybeUnroll() {
	if o.oneIn(2) {
		o.line("#pragma unroll %d", pick(o.generator, 1, 2, 2, 4))
	}
}

// loop writes one whose counter k stays from 1 to maxTrips.
func (o *overlapper) loop() {
	o.maybeUnroll()
	head := pick(o.generator,
		"k = 1; k <= n; k++", "k = 1; k < n; k++", "k = 1; k < n; k++", "k = 1; k != n + 1; k++", "k = n; k > 0; k--", "k = 1; k < n; k += 2",
		"k = 1; k < n; k += few", "k = 1 + i % 5; k < n; k++", "k = 1; k < n / 2 + i % 4; k++", "k = 1; k < n && k < 30; k++", "k = 1; k <= table[i] % 16; k++")
	o.braces(fmt.Sprintf("for (%s %s)", o.index, head), func() {
		o.accesses("k", "k", "k", "k - 1", "k + 1", "k + 4", "40 - k", "k % 4", "min((int)k, 7)", "table[k] % 32", "v % 8")
		if o.oneIn(12) {
			o.line("if (v %% 16 == 0) break;")
		}
	})
}

func (o *overlapper) nest() {
	o.braces(fmt.Sprintf("for (%s j = 0; j < few; j++)", o.index), func() {
		if o.oneIn(3) {
			o.accesses("j", "j + 1")
		}
		o.maybeUnroll()
		head := pick(o.generator, "k = 0; k < few; k++", "k = 0; k < n / 6; k++", "k = 0; k <= j; k++", "k = j; k < 7; k++", "k = few; k > 0; k--")
		o.braces(fmt.Sprintf("for (%s %s)", o.index, head), func() { o.accesses("k", "j", "j * few + k", "j * 6 + k", "j + k") })
		if o.barriers && o.oneIn(2) {
			o.peek()
		}
	})
}

func (o *overlapper) straight() {
	o.line("#pragma unroll")
	o.braces(fmt.Sprintf("for (int k = 1; k < %d; k++)", o.between(4, 9)), func() { o.accesses("k", "k", "k - 1", "2 * k", "few + k") })
}

// accesses writes a few statements, whose indices are among those that move or are fixed. One pointer is written most.
func (o *overlapper) accesses(moving ...string) {
	fixed := func() string { return pick(o.generator, "0", "0", "0", "1", "n", "few") }
	load := func() string {
		of := pick(o.generator, 0, 1, 1, 2, 2)
		return o.read(of, o.element(of, pick(o.generator, fixed(), moving[0], pick(o.generator, moving...), pick(o.generator, moving...))))
	}
	for range pick(o.generator, 1, 1, 2, 2, 3) {
		to := pick(o.generator, 0, 0, 0, 1)
		target := o.element(to, pick(o.generator, fixed(), fixed(), moving[0], pick(o.generator, moving...)))
		guard := pick(o.generator, "", "", "", "", "", "if (v & 4) ", "if (table["+moving[0]+"] & 1) ", "if (few > 2) ")
		switch kind := o.below(8); {
		case kind == 0:
			o.line("%sv = v * 5 + %s;", guard, load())
		case kind == 1 && o.pointers[to].element == f32:
			// ptxas would compute this exactly, if it saw the constant pass through memory.
			o.line("%[1]s = 7.0f;\n%[2]s = %[3]s;\n{ float x; asm(\"rsqrt.approx.f32 %%0, %%1;\" : \"=f\"(x) : \"f\"(%[1]s)); v += __float_as_uint(x); }",
				target, o.element(2, "3"), o.written(2, "v"))
		case kind < 4:
			o.line("%s%s = %s;", guard, target, o.written(to, load()+" + 3 * "+pick(o.generator, load(), "v", "table["+moving[0]+"]")))
		default:
			o.line("%s%s = %s;", guard, target, o.written(to, o.read(to, target)+" * 5 + "+load()))
		}
	}
}
