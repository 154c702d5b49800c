package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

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

// as gives v a type that must fit it. Parts are checked when they are used.
func (t *table) as(v value, ty *typ) value {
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
func (t *table) numeric(v value) *ir.Value {
	if v.ssa == nil {
		panic(t.invalid("an operand is not a scalar or a vector"))
	}
	return v.ssa
}

// typed is numeric for a known type.
func (t *table) typed(v value, want ir.Type) *ir.Value {
	if got := t.numeric(v).Type; got != want {
		panic(t.invalid("a value has type %s, want %s", got, want))
	}
	return v.ssa
}

// assemble returns a struct, array or matrix whose parts come from a function.
func (t *table) assemble(ty *typ, part func(i int) value) value {
	t.spend(int(ty.length))
	v := value{typ: ty, parts: make([]value, ty.length)}
	for i := range v.parts {
		v.parts[i] = t.as(part(i), ty.part(i))
	}
	return v
}

// A handle is a loaded image, sampler, or both.
type handle struct {
	image, sampler           *ir.Resource
	imageIndex, samplerIndex *ir.Value
	access                   ir.Access
	subpass                  bool // coordinates are relative to the fragment
}

// filled returns a value of any type, with leaf's result for each scalar or vector.
func (t *table) filled(ty *typ, leaf func(ir.Type) *ir.Value) value {
	switch {
	case ty.isNumeric():
		return value{typ: ty, ssa: leaf(ty.ssa)}
	case ty.hasParts():
		return t.assemble(ty, func(i int) value { return t.filled(ty.part(i), leaf) })
	}
	return value{typ: ty}
}

// pair returns the struct of two results.
func (t *table) pair(first, second *ir.Value) value {
	ty := t.resultType()
	if len(ty.members) != 2 {
		panic(t.invalid("the result is not a struct of two members"))
	}
	return t.assemble(ty, func(i int) value { return value{ssa: [...]*ir.Value{first, second}[i]} })
}

// matrixValue returns m as the current instruction's result.
func (t *table) matrixValue(m matrix) value {
	ty := t.resultType()
	if ty.op != spv.OpTypeMatrix || int(ty.length) != len(m) {
		panic(t.invalid("the result is not a matrix of %d columns", len(m)))
	}
	return t.assemble(ty, func(c int) value { return value{ssa: m[c]} })
}
