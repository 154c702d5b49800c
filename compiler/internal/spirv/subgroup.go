package spirv

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// olderSubgroupOps maps the instructions of the ballot and vote extensions to
// those that differ only by a scope operand.
var olderSubgroupOps = map[spv.Op]spv.Op{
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

// subgroup translates a subgroup instruction whose own operands start at i.
func (t *table) subgroup(op spv.Op, i int) *ir.Value {
	if combine, ok := combiners[op]; ok {
		return t.reduction(combine)
	}
	switch op {
	case spv.OpGroupNonUniformElect:
		return t.Emit(ir.OpElect, ir.Bool, ir.Attr{})
	case spv.OpGroupNonUniformAll:
		return t.vote(ir.OpVoteAll, t.condition(i))
	case spv.OpGroupNonUniformAny:
		return t.vote(ir.OpVoteAny, t.condition(i))
	case spv.OpGroupNonUniformAllEqual:
		equal := ir.OpIEq
		if t.arg(i).typ.kind == ir.Float {
			equal = ir.OpFEq
		}
		first := t.acrossLanes(ir.OpReadFirst, ir.Attr{}, t.ssa(i), nil)
		return t.vote(ir.OpVoteAll, t.combine(ir.OpIAnd, t.exactly(equal, t.ssa(i), first)))
	case spv.OpGroupNonUniformBallot:
		mask := t.Emit(ir.OpBallot, ir.Word.Vector(2), ir.Attr{}, t.condition(i))
		return t.vec(t.extract(mask, 0), t.extract(mask, 1), t.uint32(0), t.uint32(0))
	case spv.OpGroupNonUniformInverseBallot:
		return t.hasLane(t.laneMask(i), t.laneID())
	case spv.OpGroupNonUniformBallotBitExtract:
		return t.hasLane(t.laneMask(i), t.word(i+1))
	case spv.OpGroupNonUniformBallotBitCount:
		return t.countLanes(spv.GroupOperation(t.in.word(i)), t.laneMask(i+1))
	case spv.OpGroupNonUniformBallotFindLSB:
		return t.alu(ir.OpFindLSB, t.laneMask(i))
	case spv.OpGroupNonUniformBallotFindMSB:
		return t.alu(ir.OpFindMSB, t.laneMask(i))
	case spv.OpGroupNonUniformBroadcastFirst:
		return t.acrossLanes(ir.OpReadFirst, ir.Attr{}, t.ssa(i), nil)
	case spv.OpGroupNonUniformBroadcast:
		return t.acrossLanes(ir.OpReadLane, ir.Attr{}, t.ssa(i), t.word(i+1))
	case spv.OpGroupNonUniformQuadSwap:
		flip := int(t.literal(i+1)%3 + 1)
		return t.quadSwizzle(t.ssa(i), flip, 1^flip, 2^flip, 3^flip)
	case spv.OpGroupNonUniformQuadBroadcast:
		return t.quadBroadcast(t.ssa(i), t.word(i+1))
	}
	return t.acrossLanes(ir.OpShuffle, ir.Attr{}, t.ssa(i), t.sourceLane(op, t.word(i+1)))
}

func (t *table) laneID() *ir.Value { return t.Sysval(ir.LaneID) }

func (t *table) vote(op ir.Op, cond *ir.Value) *ir.Value {
	return t.Emit(op, ir.Bool, ir.Attr{}, cond)
}

// acrossLanes applies an operation to each component of x, and to booleans as
// words. lane is its second operand, if it has one.
func (t *table) acrossLanes(op ir.Op, attr ir.Attr, x, lane *ir.Value) *ir.Value {
	if x.Type.Bits == 1 {
		return t.isNonZero(t.acrossLanes(op, attr, t.convert(ir.OpB2I, 32, x), lane))
	}
	return t.each(x, func(comp *ir.Value) *ir.Value {
		if lane == nil {
			return t.Emit(op, comp.Type, attr, comp)
		}
		return t.Emit(op, comp.Type, attr, comp, lane)
	})
}

func (t *table) quadSwizzle(x *ir.Value, lanes ...int) *ir.Value {
	return t.acrossLanes(ir.OpQuadSwizzle, ir.Attr{Imm: uint64(ir.MakeSwizzle(lanes...))}, x, nil)
}

func (t *table) quadBroadcast(x, lane *ir.Value) *ir.Value {
	from := func(i int) *ir.Value { return t.quadSwizzle(x, i, i, i, i) }
	if lane.IsConst() {
		return from(int(lane.Imm & 3))
	}
	result := from(0)
	for i := 1; i < 4; i++ {
		result = t.choose(t.with(ir.OpIEq, lane, int64(i)), from(i), result)
	}
	return result
}

// sourceLane returns the lane that a shuffle reads.
func (t *table) sourceLane(op spv.Op, operand *ir.Value) *ir.Value {
	switch op {
	case spv.OpGroupNonUniformShuffleXor:
		return t.alu(ir.OpIXor, t.laneID(), operand)
	case spv.OpGroupNonUniformShuffleUp:
		return t.alu(ir.OpISub, t.laneID(), operand)
	case spv.OpGroupNonUniformShuffleDown:
		return t.alu(ir.OpIAdd, t.laneID(), operand)
	case spv.OpGroupNonUniformRotateKHR:
		lane, within := t.laneID(), int64(t.clusterSize(3)-1)
		return t.alu(ir.OpIOr, t.with(ir.OpIAnd, t.alu(ir.OpIAdd, lane, operand), within), t.with(ir.OpIAnd, lane, ^within))
	}
	return operand
}

// clusterSize returns operand i, or the size of the wave if there is none.
func (t *table) clusterSize(i int) uint32 {
	if i >= len(t.in.Operands) {
		return uint32(t.Shader.WaveSize)
	}
	if bits.OnesCount32(t.literal(i)) != 1 {
		panic(t.invalid("the cluster size is not a power of two"))
	}
	return min(t.literal(i), uint32(t.Shader.WaveSize))
}

func (t *table) reduction(combine ir.Op) *ir.Value {
	x, op, attr := t.ssa(2), ir.OpReduce, ir.Attr{Combine: combine}
	if combine.Info().Result.Kind == ir.Float && x.Type.Bits < 16 {
		panic(t.invalid("the operand is not a float"))
	}
	switch kind := spv.GroupOperation(t.in.word(1)); kind {
	case spv.GroupOperationReduce, spv.GroupOperationClusteredReduce:
		attr.Imm = uint64(t.clusterSize(3))
	case spv.GroupOperationInclusiveScan:
		op = ir.OpScanInclusive
	case spv.GroupOperationExclusiveScan:
		op = ir.OpScanExclusive
	default:
		panic(fault.Unsupported.Errorf("group operation %s", kind))
	}
	if x.Type.Bits == 1 && int(attr.Imm) == t.Shader.WaveSize && combine != ir.OpIXor {
		vote := ir.OpVoteAny
		if combine == ir.OpIAnd {
			vote = ir.OpVoteAll
		}
		return t.each(x, func(cond *ir.Value) *ir.Value { return t.vote(vote, cond) })
	}
	return t.acrossLanes(op, attr, x, nil)
}

// laneMaskType is the whole words that hold a bit for each lane.
func (t *table) laneMaskType() ir.Type {
	return ir.Type{Bits: uint8(max(t.Shader.WaveSize, 32)), Comps: 1}
}

// laneMask returns operand i, a ballot, as an integer with a bit for each lane.
func (t *table) laneMask(i int) *ir.Value {
	words := t.leading(t.typed(t.arg(i), ir.Word.Vector(4)), int(t.laneMaskType().Bits/32))
	return t.bitcast(words, t.laneMaskType().Bits)
}

func (t *table) hasLane(mask, lane *ir.Value) *ir.Value {
	return t.isNonZero(t.with(ir.OpIAnd, t.convert(ir.OpU2U, 32, t.alu(ir.OpUShr, mask, lane)), 1))
}

// lanesFrom returns a mask of lanes, shifted up by the lane's own number.
func (t *table) lanesFrom(mask int64) *ir.Value {
	return t.alu(ir.OpIShl, t.constant(t.laneMaskType(), uint64(mask)), t.laneID())
}

func (t *table) countLanes(kind spv.GroupOperation, mask *ir.Value) *ir.Value {
	switch kind {
	case spv.GroupOperationInclusiveScan:
		mask = t.alu(ir.OpIAnd, mask, t.not(t.lanesFrom(-2)))
	case spv.GroupOperationExclusiveScan:
		mask = t.alu(ir.OpIAnd, mask, t.not(t.lanesFrom(-1)))
	}
	return t.alu(ir.OpBitCount, mask)
}

func (t *table) subgroupBuiltIn(b spv.BuiltIn) *ir.Value {
	var mask *ir.Value
	switch b {
	case spv.BuiltInSubgroupSize:
		return t.uint32(uint32(t.Shader.WaveSize))
	case spv.BuiltInSubgroupLocalInvocationId:
		return t.laneID()
	case spv.BuiltInSubgroupEqMask:
		mask = t.lanesFrom(1)
	case spv.BuiltInSubgroupGeMask:
		mask = t.lanesFrom(-1)
	case spv.BuiltInSubgroupGtMask:
		mask = t.lanesFrom(-2)
	case spv.BuiltInSubgroupLeMask:
		mask = t.not(t.lanesFrom(-2))
	case spv.BuiltInSubgroupLtMask:
		mask = t.not(t.lanesFrom(-1))
	default:
		panic(fault.Unsupported.Errorf("built-in input %s in stage %s", b, t.Shader.Stage))
	}
	words := t.Split(t.bitcast(mask, 32))
	for len(words) < 4 {
		words = append(words, t.uint32(0))
	}
	return t.vec(words...)
}
