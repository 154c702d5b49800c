package spirv

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// olderSubgroupOps maps the instructions of the ballot and vote extensions to
// those that differ only by a scope operand.
var olderSubgroupOps = map[opcode]opcode{
	opSubgroupBallotKHR: opGroupNonUniformBallot, opSubgroupFirstInvocationKHR: opGroupNonUniformBroadcastFirst,
	opSubgroupAllKHR: opGroupNonUniformAll, opSubgroupAnyKHR: opGroupNonUniformAny,
	opSubgroupAllEqualKHR: opGroupNonUniformAllEqual, opSubgroupReadInvocationKHR: opGroupNonUniformBroadcast,
}

var combiners = map[opcode]ir.Op{
	opGroupNonUniformIAdd: ir.OpIAdd, opGroupNonUniformFAdd: ir.OpFAdd,
	opGroupNonUniformIMul: ir.OpIMul, opGroupNonUniformFMul: ir.OpFMul,
	opGroupNonUniformSMin: ir.OpIMin, opGroupNonUniformUMin: ir.OpUMin, opGroupNonUniformFMin: ir.OpFMin,
	opGroupNonUniformSMax: ir.OpIMax, opGroupNonUniformUMax: ir.OpUMax, opGroupNonUniformFMax: ir.OpFMax,
	opGroupNonUniformBitwiseAnd: ir.OpIAnd, opGroupNonUniformBitwiseOr: ir.OpIOr, opGroupNonUniformBitwiseXor: ir.OpIXor,
	opGroupNonUniformLogicalAnd: ir.OpIAnd, opGroupNonUniformLogicalOr: ir.OpIOr, opGroupNonUniformLogicalXor: ir.OpIXor,
}

// subgroup translates a subgroup instruction whose own operands start at i.
func (t *translator) subgroup(op opcode, i int) *ir.Value {
	if combine, ok := combiners[op]; ok {
		return t.reduction(combine)
	}
	switch op {
	case opGroupNonUniformElect:
		return t.b.Emit(ir.OpElect, ir.Bool, ir.Attr{})
	case opGroupNonUniformAll:
		return t.vote(ir.OpVoteAll, t.condition(i))
	case opGroupNonUniformAny:
		return t.vote(ir.OpVoteAny, t.condition(i))
	case opGroupNonUniformAllEqual:
		equal := ir.OpIEq
		if t.arg(i).typ.kind == ir.Float {
			equal = ir.OpFEq
		}
		first := t.acrossLanes(ir.OpReadFirst, ir.Attr{}, t.ssa(i), nil)
		return t.vote(ir.OpVoteAll, t.combine(ir.OpIAnd, t.exactly(equal, t.ssa(i), first)))
	case opGroupNonUniformBallot:
		mask := t.b.Emit(ir.OpBallot, ir.Word.Vector(2), ir.Attr{}, t.condition(i))
		return t.vec(t.extract(mask, 0), t.extract(mask, 1), t.uint32(0), t.uint32(0))
	case opGroupNonUniformInverseBallot:
		return t.hasLane(t.laneMask(i), t.laneID())
	case opGroupNonUniformBallotBitExtract:
		return t.hasLane(t.laneMask(i), t.word(i+1))
	case opGroupNonUniformBallotBitCount:
		return t.countLanes(groupOperation(t.in.word(i)), t.laneMask(i+1))
	case opGroupNonUniformBallotFindLSB:
		return t.alu(ir.OpFindLSB, t.laneMask(i))
	case opGroupNonUniformBallotFindMSB:
		return t.alu(ir.OpFindMSB, t.laneMask(i))
	case opGroupNonUniformBroadcastFirst:
		return t.acrossLanes(ir.OpReadFirst, ir.Attr{}, t.ssa(i), nil)
	case opGroupNonUniformBroadcast:
		return t.acrossLanes(ir.OpReadLane, ir.Attr{}, t.ssa(i), t.word(i+1))
	case opGroupNonUniformQuadSwap:
		flip := int(t.literal(i+1)%3 + 1)
		return t.quadSwizzle(t.ssa(i), flip, 1^flip, 2^flip, 3^flip)
	case opGroupNonUniformQuadBroadcast:
		return t.quadBroadcast(t.ssa(i), t.word(i+1))
	}
	return t.acrossLanes(ir.OpShuffle, ir.Attr{}, t.ssa(i), t.sourceLane(op, t.word(i+1)))
}

func (t *translator) laneID() *ir.Value { return t.b.Sysval(ir.LaneID) }

func (t *translator) vote(op ir.Op, cond *ir.Value) *ir.Value {
	return t.b.Emit(op, ir.Bool, ir.Attr{}, cond)
}

// acrossLanes applies an operation to each component of x, and to booleans as
// words. lane is its second operand, if it has one.
func (t *translator) acrossLanes(op ir.Op, attr ir.Attr, x, lane *ir.Value) *ir.Value {
	if x.Type.Bits == 1 {
		return t.isNonZero(t.acrossLanes(op, attr, t.convert(ir.OpB2I, 32, x), lane))
	}
	return t.each(x, func(comp *ir.Value) *ir.Value {
		if lane == nil {
			return t.b.Emit(op, comp.Type, attr, comp)
		}
		return t.b.Emit(op, comp.Type, attr, comp, lane)
	})
}

func (t *translator) quadSwizzle(x *ir.Value, lanes ...int) *ir.Value {
	return t.acrossLanes(ir.OpQuadSwizzle, ir.Attr{Imm: uint64(ir.MakeSwizzle(lanes...))}, x, nil)
}

func (t *translator) quadBroadcast(x, lane *ir.Value) *ir.Value {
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
func (t *translator) sourceLane(op opcode, operand *ir.Value) *ir.Value {
	switch op {
	case opGroupNonUniformShuffleXor:
		return t.alu(ir.OpIXor, t.laneID(), operand)
	case opGroupNonUniformShuffleUp:
		return t.alu(ir.OpISub, t.laneID(), operand)
	case opGroupNonUniformShuffleDown:
		return t.alu(ir.OpIAdd, t.laneID(), operand)
	case opGroupNonUniformRotateKHR:
		lane, within := t.laneID(), int64(t.clusterSize(3)-1)
		return t.alu(ir.OpIOr, t.with(ir.OpIAnd, t.alu(ir.OpIAdd, lane, operand), within), t.with(ir.OpIAnd, lane, ^within))
	}
	return operand
}

// clusterSize returns operand i, or the size of the wave if there is none.
func (t *translator) clusterSize(i int) uint32 {
	if i >= len(t.in.operands) {
		return uint32(t.shader.WaveSize)
	}
	if bits.OnesCount32(t.literal(i)) != 1 {
		panic(t.invalid("the cluster size is not a power of two"))
	}
	return min(t.literal(i), uint32(t.shader.WaveSize))
}

func (t *translator) reduction(combine ir.Op) *ir.Value {
	x, op, attr := t.ssa(2), ir.OpReduce, ir.Attr{Combine: combine}
	if combine.Info().Result.Kind == ir.Float && x.Type.Bits < 16 {
		panic(t.invalid("the operand is not a float"))
	}
	switch kind := groupOperation(t.in.word(1)); kind {
	case groupOperationReduce, groupOperationClusteredReduce:
		attr.Imm = uint64(t.clusterSize(3))
	case groupOperationInclusiveScan:
		op = ir.OpScanInclusive
	case groupOperationExclusiveScan:
		op = ir.OpScanExclusive
	default:
		panic(fault.Unsupported.Errorf("group operation %s", kind))
	}
	if x.Type.Bits == 1 && int(attr.Imm) == t.shader.WaveSize && combine != ir.OpIXor {
		vote := ir.OpVoteAny
		if combine == ir.OpIAnd {
			vote = ir.OpVoteAll
		}
		return t.each(x, func(cond *ir.Value) *ir.Value { return t.vote(vote, cond) })
	}
	return t.acrossLanes(op, attr, x, nil)
}

// laneMaskType is the whole words that hold a bit for each lane.
func (t *translator) laneMaskType() ir.Type {
	return ir.Type{Bits: uint8(max(t.shader.WaveSize, 32)), Comps: 1}
}

// laneMask returns operand i, a ballot, as an integer with a bit for each lane.
func (t *translator) laneMask(i int) *ir.Value {
	words := t.leading(t.typed(t.arg(i), ir.Word.Vector(4)), int(t.laneMaskType().Bits/32))
	return t.bitcast(words, t.laneMaskType().Bits)
}

func (t *translator) hasLane(mask, lane *ir.Value) *ir.Value {
	return t.isNonZero(t.with(ir.OpIAnd, t.convert(ir.OpU2U, 32, t.alu(ir.OpUShr, mask, lane)), 1))
}

// lanesFrom returns a mask of lanes, shifted up by the lane's own number.
func (t *translator) lanesFrom(mask int64) *ir.Value {
	return t.alu(ir.OpIShl, t.constant(t.laneMaskType(), uint64(mask)), t.laneID())
}

func (t *translator) countLanes(kind groupOperation, mask *ir.Value) *ir.Value {
	switch kind {
	case groupOperationInclusiveScan:
		mask = t.alu(ir.OpIAnd, mask, t.not(t.lanesFrom(-2)))
	case groupOperationExclusiveScan:
		mask = t.alu(ir.OpIAnd, mask, t.not(t.lanesFrom(-1)))
	}
	return t.alu(ir.OpBitCount, mask)
}
