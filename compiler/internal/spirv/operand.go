package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// arg returns operand i of the current instruction.
func (t *table) arg(i int) value { return t.value(t.in.word(i)) }

// ssa returns operand i, a scalar or a vector.
func (t *table) ssa(i int) *ir.Value { return t.numeric(t.arg(i)) }

// scalar returns operand i, a scalar.
func (t *table) scalar(i int) *ir.Value { return t.typed(t.arg(i), t.ssa(i).Type.Scalar()) }

// word returns operand i, an integer scalar, in 32 bits.
func (t *table) word(i int) *ir.Value { return t.convert(ir.OpU2U, 32, t.scalar(i)) }

// condition returns operand i, a boolean scalar.
func (t *table) condition(i int) *ir.Value { return t.typed(t.arg(i), ir.Bool) }

// literal returns operand i, the ID of an integer constant.
func (t *table) literal(i int) uint32 {
	v := t.ssa(i)
	if !v.IsConst() || v.Imm>>32 != 0 {
		panic(t.invalid("operand %d is not a 32-bit constant", i))
	}
	return uint32(v.Imm)
}

// subscript returns operand i as an index.
func (t *table) subscript(i int) subscript {
	v := t.scalar(i)
	if v.IsConst() {
		return subscript{n: ir.Signed(v.Type.Bits, v.Imm)}
	}
	return subscript{ssa: v, nonUniform: t.arg(i).nonUniform}
}

// matrix returns operand i, a matrix.
func (t *table) matrix(i int) matrix {
	v := t.arg(i)
	if v.typ.op != spv.OpTypeMatrix {
		panic(t.invalid("operand %d is not a matrix", i))
	}
	return columns(len(v.parts), func(c int) *ir.Value { return t.typed(v.parts[c], v.typ.elem.ssa) })
}
