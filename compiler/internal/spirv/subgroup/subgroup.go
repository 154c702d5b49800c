// Package subgroup translates the instructions and built-ins that span the lanes of a wave.
package subgroup

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// OlderOps maps the instructions of the ballot and vote extensions to
// those that differ only by a scope operand.
var OlderOps = map[spv.Op]spv.Op{
	spv.OpSubgroupBallotKHR: spv.OpGroupNonUniformBallot, spv.OpSubgroupFirstInvocationKHR: spv.OpGroupNonUniformBroadcastFirst,
	spv.OpSubgroupAllKHR: spv.OpGroupNonUniformAll, spv.OpSubgroupAnyKHR: spv.OpGroupNonUniformAny,
	spv.OpSubgroupAllEqualKHR: spv.OpGroupNonUniformAllEqual, spv.OpSubgroupReadInvocationKHR: spv.OpGroupNonUniformBroadcast,
}

var combiners = map[spv.Op]ir.Op{
	spv.OpGroupNonUniformIAdd: ir.OpIAdd, spv.OpGroupNonUniformFAdd: ir.OpFAdd,
	spv.OpGroupNonUniformIMul: ir.OpIMul, spv.OpGroupNonUniformFMul: ir.OpFMul,
	spv.OpGroupNonUniformSMin: ir.OpIMin, spv.OpGroupNonUniformUMin: ir.OpUMin, spv.OpGroupNonUniformFMin: ir.OpFMin,
	spv.OpGroupNonUniformSMax: ir.OpIMax, spv.OpGroupNonUniformUMax: ir.OpUMax, spv.OpGroupNonUniformFMax: ir.OpFMax,
	spv.OpGroupNonUniformBitwiseAnd: ir.OpIAnd, spv.OpGroupNonUniformBitwiseOr: ir.OpIOr, spv.OpGroupNonUniformBitwiseXor: ir.OpIXor,
	spv.OpGroupNonUniformLogicalAnd: ir.OpIAnd, spv.OpGroupNonUniformLogicalOr: ir.OpIOr, spv.OpGroupNonUniformLogicalXor: ir.OpIXor,
}

// Translate translates a subgroup instruction whose own operands start at i.
func Translate(t *value.Table, op spv.Op, i int) *ir.Value {
	if combine, ok := combiners[op]; ok {
		return reduction(t, combine)
	}
	switch op {
	case spv.OpGroupNonUniformElect:
		return t.Emit(ir.OpElect, ir.Bool, ir.Attr{})
	case spv.OpGroupNonUniformAll:
		return vote(t, ir.OpVoteAll, t.Condition(i))
	case spv.OpGroupNonUniformAny:
		return vote(t, ir.OpVoteAny, t.Condition(i))
	case spv.OpGroupNonUniformAllEqual:
		return vote(t, ir.OpVoteAll, equalsFirst(t, t.SSA(i), t.Arg(i).Type.Kind))
	case spv.OpGroupNonUniformBallot:
		return fourWords(t, ballot(t, t.Condition(i)))
	case spv.OpGroupNonUniformInverseBallot:
		return hasLane(t, laneMask(t, i), LaneID(t))
	case spv.OpGroupNonUniformBallotBitExtract:
		return hasLane(t, laneMask(t, i), t.Int32(i+1))
	case spv.OpGroupNonUniformBallotBitCount:
		return countLanes(t, spv.GroupOperation(t.In.Word(i)), laneMask(t, i+1))
	case spv.OpGroupNonUniformBallotFindLSB:
		return t.ALU(ir.OpFindLSB, laneMask(t, i))
	case spv.OpGroupNonUniformBallotFindMSB:
		return t.ALU(ir.OpFindMSB, laneMask(t, i))
	case spv.OpGroupNonUniformBroadcastFirst:
		return acrossLanes(t, ir.OpReadFirst, ir.Attr{}, t.SSA(i), nil)
	case spv.OpGroupNonUniformBroadcast:
		return acrossLanes(t, ir.OpReadLane, ir.Attr{}, t.SSA(i), t.Int32(i+1))
	case spv.OpGroupNonUniformQuadSwap:
		flip := int(t.Literal(i+1)%3 + 1)
		return quadSwizzle(t, t.SSA(i), flip, 1^flip, 2^flip, 3^flip)
	case spv.OpGroupNonUniformQuadBroadcast:
		return quadBroadcast(t, t.SSA(i), t.Int32(i+1))
	}
	return acrossLanes(t, ir.OpShuffle, ir.Attr{}, t.SSA(i), sourceLane(t, op, t.Int32(i+1)))
}

// LaneID returns the lane's number in its wave.
func LaneID(t *value.Table) *ir.Value { return t.Sysval(ir.LaneID) }

func vote(t *value.Table, op ir.Op, cond *ir.Value) *ir.Value {
	return t.Emit(op, ir.Bool, ir.Attr{}, cond)
}

func ballot(t *value.Table, cond *ir.Value) *ir.Value {
	return t.Emit(ir.OpBallot, ir.Word.Vector(2), ir.Attr{}, cond)
}

// fourWords widens a ballot to SPIR-V's.
func fourWords(t *value.Table, mask *ir.Value) *ir.Value {
	return t.Vec(t.Extract(mask, 0), t.Extract(mask, 1), t.Word(0), t.Word(0))
}

// equalsFirst compares numbers of a kind with those of the first active lane.
func equalsFirst(t *value.Table, x *ir.Value, kind ir.Kind) *ir.Value {
	equal := ir.OpIEq
	if kind == ir.Float {
		equal = ir.OpFEq
	}
	first := acrossLanes(t, ir.OpReadFirst, ir.Attr{}, x, nil)
	return t.Reduce(ir.OpIAnd, t.Exactly(equal, x, first))
}

// acrossLanes applies an operation to each component of x, and to booleans as
// words. lane is its second operand, if it has one.
func acrossLanes(t *value.Table, op ir.Op, attr ir.Attr, x, lane *ir.Value) *ir.Value {
	if x.Type.Bits == 1 {
		return t.IsNonZero(acrossLanes(t, op, attr, t.Convert(ir.OpB2I, 32, x), lane))
	}
	return t.Each(x, func(comp *ir.Value) *ir.Value {
		if lane == nil {
			v := t.Emit(op, comp.Type, attr, comp)
			v.Relaxed = t.Relaxed
			return v
		}
		return t.Emit(op, comp.Type, attr, comp, lane)
	})
}

func quadSwizzle(t *value.Table, x *ir.Value, lanes ...int) *ir.Value {
	return acrossLanes(t, ir.OpQuadSwizzle, ir.Attr{Imm: uint64(ir.MakeSwizzle(lanes...))}, x, nil)
}

func quadBroadcast(t *value.Table, x, lane *ir.Value) *ir.Value {
	from := func(i int) *ir.Value { return quadSwizzle(t, x, i, i, i, i) }
	if lane.IsConst() {
		return from(int(lane.Imm & 3))
	}
	result := from(0)
	for i := 1; i < 4; i++ {
		result = t.Select(t.WithInt(ir.OpIEq, lane, int64(i)), from(i), result)
	}
	return t.InRange(result, value.Subscript{SSA: lane}, 4)
}

// sourceLane returns the lane that a shuffle reads.
func sourceLane(t *value.Table, op spv.Op, operand *ir.Value) *ir.Value {
	switch op {
	case spv.OpGroupNonUniformShuffleXor:
		return t.ALU(ir.OpIXor, LaneID(t), operand)
	case spv.OpGroupNonUniformShuffleUp:
		return t.ALU(ir.OpISub, LaneID(t), operand)
	case spv.OpGroupNonUniformShuffleDown:
		return t.ALU(ir.OpIAdd, LaneID(t), operand)
	case spv.OpGroupNonUniformRotateKHR:
		lane, within := LaneID(t), int64(clusterSize(t, 3)-1)
		return t.ALU(ir.OpIOr, t.WithInt(ir.OpIAnd, t.ALU(ir.OpIAdd, lane, operand), within), t.WithInt(ir.OpIAnd, lane, ^within))
	}
	return operand
}

// clusterSize returns operand i, or the size of the wave if there is none.
func clusterSize(t *value.Table, i int) uint32 {
	if i >= len(t.In.Operands) {
		return uint32(t.Shader.WaveSize)
	}
	if bits.OnesCount32(t.Literal(i)) != 1 {
		panic(t.Invalid("the cluster size is not a power of two"))
	}
	return min(t.Literal(i), uint32(t.Shader.WaveSize))
}

func reduction(t *value.Table, combine ir.Op) *ir.Value {
	x, op, attr := t.SSA(2), ir.OpReduce, ir.Attr{Combine: combine}
	if combine.Info().Result.Kind == ir.Float && x.Type.Bits < 16 {
		panic(t.Invalid("the operand is not a float"))
	}
	switch kind := spv.GroupOperation(t.In.Word(1)); kind {
	case spv.GroupOperationReduce, spv.GroupOperationClusteredReduce:
		attr.Imm = uint64(clusterSize(t, 3))
	case spv.GroupOperationInclusiveScan:
		op = ir.OpScanInclusive
	case spv.GroupOperationExclusiveScan:
		op = ir.OpScanExclusive
	case spv.GroupOperationPartitionedReduceEXT, spv.GroupOperationPartitionedInclusiveScanEXT, spv.GroupOperationPartitionedExclusiveScanEXT:
		return combineParts(t, kind, combine, x)
	default:
		panic(fault.Unsupported.Errorf("group operation %s", kind))
	}
	if x.Type.Bits == 1 && int(attr.Imm) == t.Shader.WaveSize && combine != ir.OpIXor {
		quantifier := ir.OpVoteAny
		if combine == ir.OpIAnd {
			quantifier = ir.OpVoteAll
		}
		return t.Each(x, func(cond *ir.Value) *ir.Value { return vote(t, quantifier, cond) })
	}
	return acrossLanes(t, op, attr, x, nil)
}

// laneMaskType is the whole words that hold a bit for each lane.
func laneMaskType(t *value.Table) ir.Type {
	return ir.Type{Bits: uint8(max(t.Shader.WaveSize, 32)), Comps: 1}
}

// laneMask returns operand i, a ballot, as an integer with a bit for each lane.
func laneMask(t *value.Table, i int) *ir.Value {
	words := t.Leading(t.Typed(t.Arg(i), ir.Word.Vector(4)), int(laneMaskType(t).Bits/32))
	return t.Bitcast(words, laneMaskType(t).Bits)
}

func hasLane(t *value.Table, mask, lane *ir.Value) *ir.Value {
	return t.IsNonZero(t.WithInt(ir.OpIAnd, t.Convert(ir.OpU2U, 32, t.ALU(ir.OpUShr, mask, lane)), 1))
}

// lanesFrom returns a mask of lanes, shifted up by the lane's own number.
func lanesFrom(t *value.Table, mask int64) *ir.Value {
	return t.ALU(ir.OpIShl, t.Const(laneMaskType(t), uint64(mask)), LaneID(t))
}

func countLanes(t *value.Table, kind spv.GroupOperation, mask *ir.Value) *ir.Value {
	switch kind {
	case spv.GroupOperationInclusiveScan:
		mask = t.ALU(ir.OpIAnd, mask, t.Not(lanesFrom(t, -2)))
	case spv.GroupOperationExclusiveScan:
		mask = t.ALU(ir.OpIAnd, mask, t.Not(lanesFrom(t, -1)))
	}
	return t.ALU(ir.OpBitCount, mask)
}

// BuiltIn reads one of the built-ins that every stage has.
func BuiltIn(t *value.Table, b spv.BuiltIn) *ir.Value {
	var mask *ir.Value
	switch b {
	case spv.BuiltInSubgroupSize:
		return t.Word(uint32(t.Shader.WaveSize))
	case spv.BuiltInSubgroupLocalInvocationId:
		return LaneID(t)
	case spv.BuiltInSubgroupEqMask:
		mask = lanesFrom(t, 1)
	case spv.BuiltInSubgroupGeMask:
		mask = lanesFrom(t, -1)
	case spv.BuiltInSubgroupGtMask:
		mask = lanesFrom(t, -2)
	case spv.BuiltInSubgroupLeMask:
		mask = t.Not(lanesFrom(t, -2))
	case spv.BuiltInSubgroupLtMask:
		mask = t.Not(lanesFrom(t, -1))
	default:
		panic(fault.Unsupported.Errorf("built-in input %s in stage %s", b, t.Shader.Stage))
	}
	words := t.Split(t.Bitcast(mask, 32))
	for len(words) < 4 {
		words = append(words, t.Word(0))
	}
	return t.Vec(words...)
}
