package spirv

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A place is what a pointer points to. Each method is told the place's type.
type place interface {
	// part returns the place of a member, element, column or component.
	part(t *table, ty *typ, i subscript) place
	// read loads a value that has no parts.
	read(t *table, ty *typ) value
}

// A writable place can also be stored to.
type writable interface {
	write(t *table, ty *typ, v value)
}

func (t *table) load(p place, ty *typ) value {
	if !ty.hasParts() {
		return t.as(p.read(t, ty), ty)
	}
	return t.assemble(ty, func(i int) value { return t.load(p.part(t, ty, subscript{n: int64(i)}), ty.part(i)) })
}

func (t *table) store(p place, ty *typ, v value) {
	v = t.as(v, ty)
	if ty.hasParts() {
		t.spend(len(v.parts))
		for i, part := range v.parts {
			t.store(p.part(t, ty, subscript{n: int64(i)}), ty.part(i), part)
		}
	} else if w, ok := p.(writable); ok {
		w.write(t, ty, v)
	} else {
		panic(t.invalid("the pointer is read-only"))
	}
}

// A subscript is an index: n if ssa is nil.
type subscript struct {
	ssa        *ir.Value
	n          int64
	nonUniform bool
}

// extractAt returns a component that may be chosen at run time.
func (t *table) extractAt(v *ir.Value, i subscript) *ir.Value {
	switch {
	case i.ssa == nil && uint64(i.n) < uint64(v.Type.Comps):
		return t.extract(v, int(i.n))
	case i.ssa == nil:
		return t.undef(v.Type.Scalar())
	}
	result := t.extract(v, 0)
	for c := 1; c < int(v.Type.Comps); c++ {
		result = t.choose(t.with(ir.OpIEq, i.ssa, int64(c)), t.extract(v, c), result)
	}
	return result
}

// insertAt replaces a component that may be chosen at run time.
func (t *table) insertAt(v, comp *ir.Value, i subscript) *ir.Value {
	return t.vector(int(v.Type.Comps), func(c int) *ir.Value {
		switch {
		case i.ssa != nil:
			return t.choose(t.with(ir.OpIEq, i.ssa, int64(c)), comp, t.extract(v, c))
		case i.n == int64(c):
			return comp
		}
		return t.extract(v, c)
	})
}
