package value

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A Value is what an ID stands for. Its type says which field holds it.
type Value struct {
	Type   *Type
	SSA    *ir.Value // a scalar, a vector or a buffer address
	Parts  []Value   // of a struct, an array or a matrix; never changed once made
	Place  Place     // what a pointer points to; optional for a buffer address
	Handle *Handle   // an image, a sampler or both
	// NonUniform says that a descriptor chosen by this value may differ
	// between lanes.
	NonUniform bool
	// Relaxed says that the value, or what it points to, has RelaxedPrecision.
	Relaxed bool
}

// As gives v a type that must fit it. Parts are checked when they are used.
func (t *Table) As(v Value, ty *Type) Value {
	switch {
	case ty.IsNumeric():
		t.Typed(v, ty.SSA)
	case v.SSA != nil || ty.HasParts() && len(v.Parts) != int(ty.Length):
		panic(t.Invalid("a value does not fit its %s", ty.Op))
	}
	v.Type = ty
	return v
}

// Numeric returns the scalar or vector that v must be.
func (t *Table) Numeric(v Value) *ir.Value {
	if v.SSA == nil {
		panic(t.Invalid("an operand is not a scalar or a vector"))
	}
	return v.SSA
}

// Typed is Numeric for a known type.
func (t *Table) Typed(v Value, want ir.Type) *ir.Value {
	if got := t.Numeric(v).Type; got != want {
		panic(t.Invalid("a value has type %s, want %s", got, want))
	}
	return v.SSA
}

// Assemble returns a struct, array or matrix whose parts come from a function.
func (t *Table) Assemble(ty *Type, part func(i int) Value) Value {
	t.Spend(int(ty.Length))
	v := Value{Type: ty, Parts: make([]Value, ty.Length)}
	for i := range v.Parts {
		v.Parts[i] = t.As(part(i), ty.Part(i))
	}
	return v
}

// A Handle is a loaded image, sampler, or both.
type Handle struct {
	Image, Sampler           *ir.Resource
	ImageIndex, SamplerIndex *ir.Value
	Access                   ir.Access
	Subpass                  bool // coordinates are relative to the fragment
}

// Filled returns a value of any type, with leaf's result for each scalar or vector.
func (t *Table) Filled(ty *Type, leaf func(ir.Type) *ir.Value) Value {
	switch {
	case ty.IsNumeric():
		return Value{Type: ty, SSA: leaf(ty.SSA)}
	case ty.HasParts():
		return t.Assemble(ty, func(i int) Value { return t.Filled(ty.Part(i), leaf) })
	}
	return Value{Type: ty}
}

// PairResult returns the struct of two results.
func (t *Table) PairResult(first, second *ir.Value) Value {
	ty := t.ResultType()
	if len(ty.Members) != 2 {
		panic(t.Invalid("the result is not a struct of two members"))
	}
	return t.Assemble(ty, func(i int) Value { return Value{SSA: [...]*ir.Value{first, second}[i]} })
}

// MatrixResult returns m as the current instruction's result.
func (t *Table) MatrixResult(m arith.Matrix) Value {
	ty := t.ResultType()
	if ty.Op != spv.OpTypeMatrix || int(ty.Length) != len(m) {
		panic(t.Invalid("the result is not a matrix of %d columns", len(m)))
	}
	return t.Assemble(ty, func(c int) Value { return Value{SSA: m[c]} })
}
