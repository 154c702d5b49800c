package spirv

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A value is what an ID stands for. Its type says which field holds it.
type value struct {
	typ    *typ
	ssa    *ir.Value // a scalar, a vector or a buffer address
	parts  []value   // of a struct, an array or a matrix; never changed once made
	place  place     // what a pointer points to; optional for a buffer address
	handle *handle   // an image, a sampler or both
	// nonUniform says that a descriptor chosen by this value may differ
	// between lanes.
	nonUniform bool
}

// value returns the value of an ID. Constants and global variables are made on
// first use, in the entry block.
func (t *translator) value(id uint32) value {
	i := t.index(id)
	if t.values[i].typ != nil {
		return t.values[i]
	}
	if t.firstCode != 0 && i >= t.firstCode || t.instructions[i].Type == 0 {
		panic(t.invalid("%%%d has no value here", id))
	}
	user, b, folding := t.in, t.b, t.folding
	t.in, t.b.Cursor, t.b.Exact, t.folding = &t.instructions[i], t.prologue, false, true
	t.descend()
	t.define(t.global(), t.qualifiers(id))
	t.ascend()
	t.in, t.b, t.folding = user, b, folding
	return t.values[i]
}

// define gives the current instruction its result.
func (t *translator) define(v value, q qualifiers) {
	v = t.as(v, t.resultType())
	v.nonUniform = v.nonUniform || q.access&ir.NonUniform != 0
	t.values[t.index(t.in.Result)] = v
}

// as gives v a type that must fit it. Parts are checked when they are used.
func (t *translator) as(v value, ty *typ) value {
	switch {
	case ty.isNumeric():
		t.typed(v, ty.ssa)
	case v.ssa != nil || ty.hasParts() && len(v.parts) != int(ty.length):
		panic(t.invalid("a value does not fit its %s", ty.op))
	}
	v.typ = ty
	return v
}

// numeric returns the scalar or vector that v must be.
func (t *translator) numeric(v value) *ir.Value {
	if v.ssa == nil {
		panic(t.invalid("an operand is not a scalar or a vector"))
	}
	return v.ssa
}

// typed is numeric for a known type.
func (t *translator) typed(v value, want ir.Type) *ir.Value {
	if got := t.numeric(v).Type; got != want {
		panic(t.invalid("a value has type %s, want %s", got, want))
	}
	return v.ssa
}

// arg returns operand i of the current instruction.
func (t *translator) arg(i int) value { return t.value(t.in.word(i)) }

// ssa returns operand i, a scalar or a vector.
func (t *translator) ssa(i int) *ir.Value { return t.numeric(t.arg(i)) }

// scalar returns operand i, a scalar.
func (t *translator) scalar(i int) *ir.Value { return t.typed(t.arg(i), t.ssa(i).Type.Scalar()) }

// word returns operand i, an integer scalar, in 32 bits.
func (t *translator) word(i int) *ir.Value { return t.convert(ir.OpU2U, 32, t.scalar(i)) }

// condition returns operand i, a boolean scalar.
func (t *translator) condition(i int) *ir.Value { return t.typed(t.arg(i), ir.Bool) }

// literal returns operand i, the ID of an integer constant.
func (t *translator) literal(i int) uint32 {
	v := t.ssa(i)
	if !v.IsConst() || v.Imm>>32 != 0 {
		panic(t.invalid("operand %d is not a 32-bit constant", i))
	}
	return uint32(v.Imm)
}

// assemble returns a struct, array or matrix whose parts come from a function.
func (t *translator) assemble(ty *typ, part func(i int) value) value {
	t.spend(int(ty.length))
	v := value{typ: ty, parts: make([]value, ty.length)}
	for i := range v.parts {
		v.parts[i] = t.as(part(i), ty.part(i))
	}
	return v
}
