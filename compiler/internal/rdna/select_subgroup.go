package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// derivatives gives the lanes of a quad whose difference each derivative is.
var derivatives = map[ir.Op][2]ir.Swizzle{
	ir.OpDdxFine:   {ir.MakeSwizzle(1, 1, 3, 3), ir.MakeSwizzle(0, 0, 2, 2)},
	ir.OpDdyFine:   {ir.MakeSwizzle(2, 3, 2, 3), ir.MakeSwizzle(0, 1, 0, 1)},
	ir.OpDdxCoarse: {ir.MakeSwizzle(1, 1, 1, 1), ir.MakeSwizzle(0, 0, 0, 0)},
	ir.OpDdyCoarse: {ir.MakeSwizzle(2, 2, 2, 2), ir.MakeSwizzle(0, 0, 0, 0)},
}

// A laneSelector selects what reads other lanes.
type laneSelector struct{ *emitter }

// acrossLanes selects a subgroup or quad operation, or a derivative.
func (s *laneSelector) acrossLanes(v *ir.Value) []operand {
	switch v.Op {
	case ir.OpElect:
		return s.one(s.masks(isa.SLshl, operand{kind: constant, class: s.maskClass(), value: 1}, s.masks(isa.SFF1, s.exec())))
	case ir.OpVoteAny:
		s.setSCC(isa.SAnd, s.mask(v.Args[0]), s.exec())
		return s.one(s.maskFromSCC(false))
	case ir.OpVoteAll:
		s.setSCC(isa.SAndN2, s.exec(), s.mask(v.Args[0]))
		return s.one(s.maskFromSCC(true))
	case ir.OpBallot:
		return append(s.split(s.masks(isa.SAnd, s.mask(v.Args[0]), s.exec())), word(0))[:2]
	}
	if v.Combine != ir.OpInvalid {
		return s.split(s.combine(v))
	}
	x := s.word(v.Args[0])
	if lanes, ok := derivatives[v.Op]; ok {
		x = s.vector(x)
		// The two coarse derivatives start from the same lane.
		origin := s.cached(cacheKey{kind: cachedLane, a: uint32(s.block.index), b: uint32(lanes[1]), temp: x.temp}, func() operand {
			return s.dpp(isa.VMovB32, int32(lanes[1]), x)
		})
		return s.one(s.dpp(isa.VSub.For(32), int32(lanes[0]), x, origin))
	}
	switch {
	case !x.inVGPR():
		return s.one(x)
	case v.Op == ir.OpReadFirst:
		return s.one(s.scalar(x))
	case v.Op == ir.OpQuadSwizzle:
		return s.one(s.dpp(isa.VMovB32, int32(v.Imm), x))
	case v.Op == ir.OpReadLane || !v.Args[1].Divergent:
		lane := s.scalar(s.word(v.Args[1]))
		lane.value &= 63
		return s.one(s.valu(isa.VReadlaneB32, x, lane))
	}
	return s.one(s.shuffle(x, v.Args[1]))
}

// dpp emits an instruction whose first operand comes from another lane.
func (s *laneSelector) dpp(op *isa.Op, control int32, args ...operand) operand {
	result := s.define(op, v1, args...)
	s.last().imm, s.last().flags = control, flagDPP|flagBoundZero
	return result
}

// laneXor returns n if lane is the lane's own number with the bits of n flipped.
func laneXor(lane *ir.Value) (n uint64, ok bool) {
	for i, a := range lane.Args {
		if lane.Op == ir.OpIXor && a.Op == ir.OpSysval && ir.Sysval(a.Imm) == ir.LaneID && lane.Args[1-i].IsConst() {
			return lane.Args[1-i].Imm, true
		}
	}
	return 0, false
}

// shuffle reads x from any lane. The instruction for that sees only the
// reader's own half of a wave of 64.
func (s *laneSelector) shuffle(x operand, lane *ir.Value) operand {
	flipped, isXor := laneXor(lane)
	if isXor && flipped < 16 {
		return s.dpp(isa.VMovB32, dppRowXMask+int32(flipped), x)
	}
	address := s.vector(s.binary(ir.OpIShl, s.word(lane), word(2)))
	near := s.define(isa.DSBpermuteB32, v1, address, x)
	if s.WaveSize == 32 || isXor && flipped < 32 {
		return near
	}
	s.laneTemps, s.SharedVGPRs = max(s.laneTemps, 1), sharedVGPRGranule
	far := s.wholeWave(opOtherHalf, v1, address, x).defs[0]
	if isXor {
		return far
	}
	crosses := s.binary(ir.OpUGe, s.binary(ir.OpIXor, s.word(lane), s.laneID()), word(32))
	return s.valu(isa.VCndmaskB32, near, far, crosses)
}

const sharedVGPRGranule = 8

// wholeWave emits a pseudo-instruction that enables all lanes for a while.
func (s *laneSelector) wholeWave(op *isa.Op, result class, args ...operand) *instr {
	in := s.emit(op, []operand{s.newTemp(result), s.newTemp(s.maskClass()), s.newTemp(class{sgpr, 2})}, args...)
	in.flags |= flagEarlyDefs
	return in
}

// combine selects a reduction or a scan.
func (s *laneSelector) combine(v *ir.Value) operand {
	x := s.tuple(vgpr, s.words(v.Args[0])...)
	op, result := opReduce, x.class
	switch {
	case v.Op == ir.OpScanInclusive:
		op = opScanInclusive
	case v.Op == ir.OpScanExclusive:
		op = opScanExclusive
	case int(v.Imm) == s.WaveSize:
		result.bank = sgpr
	}
	in := s.wholeWave(op, result, x)
	in.imm, in.combine, in.bits = int32(v.Imm), v.Combine, v.Type.Bits
	s.laneTemps = max(s.laneTemps, 2*int(x.size))
	return in.defs[0]
}
