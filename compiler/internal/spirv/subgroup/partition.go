package subgroup

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// QuadVote translates a vote among the active lanes of each quad.
func QuadVote(t *value.Table) *ir.Value {
	cond, all := t.Condition(0), t.In.Op == spv.OpGroupNonUniformQuadAllKHR
	if all {
		cond = t.Not(cond)
	}
	bits := laneMaskType(t).Bits
	mask := t.Bitcast(t.Leading(ballot(t, cond), int(bits/32)), bits)
	quad := t.Convert(ir.OpU2U, 32, t.ALU(ir.OpUShr, mask, t.WithInt(ir.OpIAnd, LaneID(t), ^3)))
	some := t.IsNonZero(t.WithInt(ir.OpIAnd, quad, 0xf))
	if all {
		return t.Not(some)
	}
	return some
}

// Partition returns, in each lane, a ballot of those that have the same operand. A lane
// that has a NaN is alone.
func Partition(t *value.Table) *ir.Value {
	x, kind := t.SSA(0), t.Arg(0).Type.Kind
	isNext := func() *ir.Value {
		if kind != ir.Float {
			return equalsFirst(t, x, kind)
		}
		return t.ALU(ir.OpIOr, equalsFirst(t, x, kind), t.Emit(ir.OpElect, ir.Bool, ir.Attr{}))
	}
	return fourWords(t, partByPart(t, isNext, func() *ir.Value { return ballot(t, t.Const(ir.Bool, 1)) }))
}

// combineParts translates a reduction or a scan within the parts that a ballot gives.
func combineParts(t *value.Table, kind spv.GroupOperation, combine ir.Op, x *ir.Value) *ir.Value {
	op, attr := ir.OpScanExclusive, ir.Attr{Combine: combine}
	switch kind {
	case spv.GroupOperationPartitionedReduceEXT:
		op, attr.Imm = ir.OpReduce, uint64(t.Shader.WaveSize)
	case spv.GroupOperationPartitionedInclusiveScanEXT:
		op = ir.OpScanInclusive
	}
	part := t.ALU(ir.OpIAnd, t.Leading(t.Typed(t.Arg(3), ir.Word.Vector(4)), 2), ballot(t, t.Const(ir.Bool, 1)))
	isNext := func() *ir.Value { return equalsFirst(t, part, ir.Uint) }
	return partByPart(t, isNext, func() *ir.Value { return acrossLanes(t, op, attr, x, nil) })
}

// partByPart loops until each lane has had its turn, and has those whose turn it is
// compute their result together.
func partByPart(t *value.Table, isNext, compute func() *ir.Value) *ir.Value {
	loop := t.Loop()
	t.If(isNext())
	x := compute()
	result := t.Shader.NewVariable(x.Type, 1)
	t.StoreVar(result, t.Word(0), x)
	t.Break()
	t.Leave(loop)
	return t.LoadVar(result, t.Word(0))
}
