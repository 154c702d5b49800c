package value

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A Place is what a pointer points to. Each method is told the place's type.
type Place interface {
	// Part returns the place of a member, element, column or component.
	Part(t *Table, ty *Type, i Subscript) Place
	// Read loads a value that has no parts.
	Read(t *Table, ty *Type) Value
}

// A Writable place can also be stored to.
type Writable interface {
	// Write stores a value that has no parts.
	Write(t *Table, ty *Type, v Value)
}

// Choices are what a pointer that is chosen at run time may point into.
type Choices struct {
	// Buffers has, as its Res and Access, each that such a pointer was made from.
	Buffers []ir.Attr
	// Any stands for them in accesses, until all are known.
	Any ir.Resource
}

// Load reads a value of any type, part by part.
func (t *Table) Load(p Place, ty *Type) Value {
	if !ty.HasParts() {
		return t.As(p.Read(t, ty), ty)
	}
	return t.Assemble(ty, func(i int) Value { return t.Load(p.Part(t, ty, Subscript{N: int64(i)}), ty.Part(i)) })
}

// Store writes a value of any type, part by part.
func (t *Table) Store(p Place, ty *Type, v Value) {
	v = t.As(v, ty)
	if ty.HasParts() {
		t.Spend(len(v.Parts))
		for i, part := range v.Parts {
			t.Store(p.Part(t, ty, Subscript{N: int64(i)}), ty.Part(i), part)
		}
	} else if w, ok := p.(Writable); ok {
		w.Write(t, ty, v)
	} else {
		panic(t.Invalid("the pointer is read-only"))
	}
}

// A Subscript is an index: N if SSA is nil.
type Subscript struct {
	SSA        *ir.Value
	N          int64
	NonUniform bool
}

// ExtractAt returns a component that may be chosen at run time.
func (t *Table) ExtractAt(v *ir.Value, i Subscript) *ir.Value {
	switch {
	case i.SSA == nil && uint64(i.N) < uint64(v.Type.Comps):
		return t.Extract(v, int(i.N))
	case i.SSA == nil:
		return t.Undef(v.Type.Scalar())
	}
	result := t.Extract(v, 0)
	for c := 1; c < int(v.Type.Comps); c++ {
		result = t.Select(t.WithInt(ir.OpIEq, i.SSA, int64(c)), t.Extract(v, c), result)
	}
	return t.InRange(result, i, uint32(v.Type.Comps))
}

// InsertAt replaces a component that may be chosen at run time.
func (t *Table) InsertAt(v, comp *ir.Value, i Subscript) *ir.Value {
	result := t.Vector(int(v.Type.Comps), func(c int) *ir.Value {
		switch {
		case i.SSA != nil:
			return t.Select(t.WithInt(ir.OpIEq, i.SSA, int64(c)), comp, t.Extract(v, c))
		case i.N == int64(c):
			return comp
		}
		return t.Extract(v, c)
	})
	return t.InRange(result, i, uint32(v.Type.Comps))
}
