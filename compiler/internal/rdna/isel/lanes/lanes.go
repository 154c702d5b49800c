// Package lanes selects instructions for subgroup operations and derivatives.
package lanes

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// derivatives gives the lanes of a quad whose difference each derivative is.
var derivatives = map[ir.Op][2]ir.Swizzle{
	ir.OpDdxFine:   {ir.MakeSwizzle(1, 1, 3, 3), ir.MakeSwizzle(0, 0, 2, 2)},
	ir.OpDdyFine:   {ir.MakeSwizzle(2, 3, 2, 3), ir.MakeSwizzle(0, 1, 0, 1)},
	ir.OpDdxCoarse: {ir.MakeSwizzle(1, 1, 1, 1), ir.MakeSwizzle(0, 0, 0, 0)},
	ir.OpDdyCoarse: {ir.MakeSwizzle(2, 2, 2, 2), ir.MakeSwizzle(0, 0, 0, 0)},
}

// A Selector selects what reads other lanes.
type Selector struct {
	*emit.Emitter
	// product is the latest matrix_product, and sums all that its instruction gave.
	product *ir.Value
	sums    []mir.Operand
}

// AcrossLanes selects a subgroup or quad operation, or a derivative.
func (s *Selector) AcrossLanes(v *ir.Value) []mir.Operand {
	switch v.Op {
	case ir.OpElect:
		return s.One(s.Masks(isa.SLshl, mir.Operand{Kind: mir.Constant, Class: s.MaskClass(), Value: 1}, s.Masks(isa.SFF1, s.Exec())))
	case ir.OpVoteAny:
		s.SetSCC(isa.SAnd, s.Mask(v.Args[0]), s.Exec())
		return s.One(s.MaskFromSCC(false))
	case ir.OpVoteAll:
		s.SetSCC(isa.SAndN2, s.Exec(), s.Mask(v.Args[0]))
		return s.One(s.MaskFromSCC(true))
	case ir.OpBallot:
		return append(s.Split(s.Masks(isa.SAnd, s.Mask(v.Args[0]), s.Exec())), mir.Word(0))[:2]
	}
	if v.Combine != ir.OpInvalid {
		return s.Split(s.combine(v))
	}
	x := s.Word(v.Args[0])
	if lanes, ok := derivatives[v.Op]; ok {
		x = s.Vector(x)
		// The two coarse derivatives start from the same lane.
		origin := s.Cached(emit.CacheKey{Kind: emit.CachedLane, A: uint32(s.Block.Index), B: uint32(lanes[1]), Temp: x.Temp}, func() mir.Operand {
			return s.dpp(isa.VMovB32, int32(lanes[1]), x)
		})
		return s.One(s.dpp(isa.VSub.For(32), int32(lanes[0]), x, origin))
	}
	switch {
	case !x.InVGPR():
		return s.One(x)
	case v.Op == ir.OpReadFirst:
		return s.One(s.Scalar(x))
	case v.Op == ir.OpQuadSwizzle:
		return s.One(s.dpp(isa.VMovB32, int32(v.Imm), x))
	case v.Op == ir.OpReadLane || !v.Args[1].Divergent:
		lane := s.Scalar(s.Word(v.Args[1]))
		lane.Value &= 63
		return s.One(s.VALU(isa.VReadlaneB32, x, lane))
	}
	return s.One(s.shuffle(x, v.Args[1]))
}

// dpp emits an instruction whose first operand comes from another lane.
func (s *Selector) dpp(op *isa.Op, control int32, args ...mir.Operand) mir.Operand {
	result := s.Define(op, mir.V1, args...)
	s.Last().Imm, s.Last().Flags = control, mir.FlagDPP|mir.FlagBoundZero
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
func (s *Selector) shuffle(x mir.Operand, lane *ir.Value) mir.Operand {
	flipped, isXor := laneXor(lane)
	if isXor && flipped < 16 {
		return s.dpp(isa.VMovB32, mir.DPPRowXMask+int32(flipped), x)
	}
	address := s.Vector(s.Binary(ir.OpIShl, s.Word(lane), mir.Word(2)))
	near := s.Define(isa.DSBpermuteB32, mir.V1, address, x)
	if s.WaveSize == 32 || isXor && flipped < 32 {
		return near
	}
	s.LaneTemps = max(s.LaneTemps, 1)
	if !s.Target.Has(isa.VPermlane64B32) {
		s.SharedVGPRs = sharedVGPRGranule
	}
	far := s.wholeWave(mir.OpOtherHalf, mir.V1, address, x).Defs[0]
	if isXor {
		return far
	}
	crosses := s.Binary(ir.OpUGe, s.Binary(ir.OpIXor, s.Word(lane), s.LaneID()), mir.Word(32))
	return s.VALU(isa.VCndmaskB32, near, far, crosses)
}

const sharedVGPRGranule = 8

// wholeWave emits a pseudo-instruction that enables all lanes for a while.
func (s *Selector) wholeWave(op *isa.Op, result mir.Class, args ...mir.Operand) *mir.Instr {
	in := s.Emit(op, []mir.Operand{s.NewTemp(result), s.NewTemp(s.MaskClass()), s.NewTemp(mir.SGPR.Class(2))}, args...)
	in.Flags |= mir.FlagEarlyDefs
	return in
}

// combine selects a reduction or a scan.
func (s *Selector) combine(v *ir.Value) mir.Operand {
	x := s.Tuple(mir.VGPR, s.Words(v.Args[0])...)
	op, result := mir.OpReduce, x.Class
	switch {
	case v.Op == ir.OpScanInclusive:
		op = mir.OpScanInclusive
	case v.Op == ir.OpScanExclusive:
		op = mir.OpScanExclusive
	case int(v.Imm) == s.WaveSize:
		result.Bank = mir.SGPR
	}
	in := s.wholeWave(op, result, x)
	in.Imm, in.Combine, in.Bits = int32(v.Imm), v.Combine, v.Type.Bits
	s.LaneTemps = max(s.LaneTemps, 2*int(x.Size))
	return in.Defs[0]
}
