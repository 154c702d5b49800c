package value

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Arg returns operand i of the current instruction.
func (t *Table) Arg(i int) Value { return t.Value(t.In.Word(i)) }

// SSA returns operand i, a scalar or a vector.
func (t *Table) SSA(i int) *ir.Value {
	v := t.Arg(i)
	// Floats are narrowed by the operations that take them. A small constant stays one.
	if t.Relaxed && v.Type.Kind != ir.Float && (!t.Numeric(v).IsConst() || v.SSA.Imm >= 1<<15) {
		v = t.Narrowed(v, true)
	}
	return t.Numeric(v)
}

// Scalar returns operand i, a scalar.
func (t *Table) Scalar(i int) *ir.Value { return t.Typed(t.Arg(i), t.SSA(i).Type.Scalar()) }

// Int32 returns operand i, an integer scalar, in 32 bits.
func (t *Table) Int32(i int) *ir.Value { return t.Convert(ir.OpU2U, 32, t.Scalar(i)) }

// Condition returns operand i, a boolean scalar.
func (t *Table) Condition(i int) *ir.Value { return t.Typed(t.Arg(i), ir.Bool) }

// Literal returns operand i, the ID of an integer constant.
func (t *Table) Literal(i int) uint32 {
	v := t.SSA(i)
	if !v.IsConst() || v.Imm>>32 != 0 {
		panic(t.Invalid("operand %d is not a 32-bit constant", i))
	}
	return uint32(v.Imm)
}

// constant returns the integer that a decoration names by its ID.
func (t *Table) constant(id uint32) uint32 {
	v := t.Numeric(t.Value(id))
	if !v.IsConst() || v.Imm>>32 != 0 {
		panic(t.Invalid("%%%d is not a 32-bit constant", id))
	}
	return uint32(v.Imm)
}

// Subscript returns operand i as an index.
func (t *Table) Subscript(i int) Subscript {
	v := t.Scalar(i)
	if v.IsConst() {
		return Subscript{N: ir.Signed(v.Type.Bits, v.Imm)}
	}
	return Subscript{SSA: v, NonUniform: t.Arg(i).NonUniform}
}

// Matrix returns operand i, a matrix.
func (t *Table) Matrix(i int) arith.Matrix {
	v := t.Arg(i)
	if v.Type.Op != spv.OpTypeMatrix {
		panic(t.Invalid("operand %d is not a matrix", i))
	}
	return arith.Columns(len(v.Parts), func(c int) *ir.Value { return t.Typed(v.Parts[c], v.Type.Elem.SSA) })
}
