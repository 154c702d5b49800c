package alu

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

var (
	maskOps = map[ir.Op]isa.Pair{
		ir.OpIAnd: isa.SAnd, ir.OpIOr: isa.SOr, ir.OpIXor: isa.SXor, ir.OpINe: isa.SXor, ir.OpIEq: isa.SXnor,
	}
	// negatingOps invert their second operand.
	negatingOps     = map[ir.Op]isa.Pair{ir.OpIAnd: isa.SAndN2, ir.OpIOr: isa.SOrN2}
	negatedCompares = map[ir.Op]isa.Sized{ir.OpFLt: isa.VCmpNLt, ir.OpFGe: isa.VCmpNGe}
)

// logic selects an operation on booleans.
func (s *Selector) logic(v *ir.Value) mir.Operand {
	x := v.Args[0]
	switch v.Op {
	case ir.OpINot:
		if ops, ok := negatedCompares[x.Op]; ok && fusible(v, x) {
			op := ops.For(x.Args[0].Type.Bits)
			return s.VALU(op, s.sources(op, x.Args)...)
		}
		return s.Masks(isa.SNot, s.Mask(x))
	case ir.OpSelect:
		yes := s.Masks(isa.SAnd, s.Mask(v.Args[1]), s.Mask(x))
		return s.Masks(isa.SOr, yes, s.Masks(isa.SAndN2, s.Mask(v.Args[2]), s.Mask(x)))
	}
	op, ok := maskOps[v.Op]
	if !ok {
		panic(emit.Unsupported(v))
	}
	for i, a := range v.Args {
		if op, ok := negatingOps[v.Op]; ok && a.Op == ir.OpINot {
			return s.Masks(op, s.Mask(v.Args[1-i]), s.Mask(a.Args[0]))
		}
	}
	return s.Masks(op, s.Mask(x), s.Mask(v.Args[1]))
}

// isScalarCompare reports whether v compares two words outside VGPRs.
func (s *Selector) isScalarCompare(v *ir.Value) bool {
	op := mir.IntegerOps[v.Op].Scalar
	return op != nil && op.Format == isa.SOPC && v.Args[0].Type == ir.Word && !s.Word(v.Args[0]).InVGPR() && !s.Word(v.Args[1]).InVGPR()
}

// Test puts a uniform boolean in SCC, or its inverse if it says so. A scalar
// comparison is done again, which is as cheap as testing its mask and makes the
// mask unnecessary.
func (s *Selector) Test(cond *ir.Value) (inverted bool) {
	cond, inverted = WithoutNots(cond)
	mask := s.Mask(cond)
	if s.isScalarCompare(cond) {
		if masked := cond.Args[0]; isZeroTest(cond) && masked.Op == ir.OpIAnd && masked.UsedOnce() && !s.InVGPRs[masked.ID] {
			s.SALU(isa.SAnd.B32, s.Word(masked.Args[0]), s.Word(masked.Args[1]))
			return inverted != (cond.Op == ir.OpIEq)
		}
		s.SALU(mir.IntegerOps[cond.Op].Scalar, s.Word(cond.Args[0]), s.Word(cond.Args[1]))
	} else if in := s.Producer[cond.ID]; len(s.Block.Instrs) > 0 && in == s.Last() && in.Op.Has(isa.ReadsSCC) {
		return inverted != (in.Args[0] == s.MaskOf(false))
	} else if op, ok := maskOps[cond.Op]; ok && cond.UsedOnce() && s.fillsMask(cond, 4) {
		s.SetSCC(op, s.Mask(cond.Args[0]), s.Mask(cond.Args[1]))
	} else {
		s.SetSCC(isa.SAnd, mask, s.Exec())
	}
	return inverted
}

// WithoutNots looks through negations, and reports whether they invert cond.
func WithoutNots(cond *ir.Value) (_ *ir.Value, inverted bool) {
	for ; cond.Op == ir.OpINot; cond = cond.Args[0] {
		inverted = !inverted
	}
	return cond, inverted
}

// fillsMask reports whether a boolean has its value in inactive lanes too, as
// far as logic of some depth shows.
func (s *Selector) fillsMask(v *ir.Value, depth int) bool {
	if !v.IsALU() || v.Args[0].Type != ir.Bool {
		return s.isScalarCompare(v)
	}
	return depth > 0 && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !s.fillsMask(a, depth-1) })
}

func isZeroTest(v *ir.Value) bool { return (v.Op == ir.OpIEq || v.Op == ir.OpINe) && v.Args[1].Is(0) }

func (s *Selector) selectWord(v *ir.Value) mir.Operand {
	if v.Type.Bits == 32 && s.InVGPRs[v.ID] {
		return s.VALU(isa.VCndmaskB32, s.source(v.Args[2]), s.source(v.Args[1]), s.Mask(v.Args[0]))
	}
	return s.choose(v, s.Word(v.Args[1]), s.Word(v.Args[2]))
}

// choose selects v, whose first operand picks one of two words.
func (s *Selector) choose(v *ir.Value, yes, no mir.Operand) mir.Operand {
	cond := v.Args[0]
	if s.InVGPRs[v.ID] || yes.InVGPR() || no.InVGPR() {
		return s.VALU(isa.VCndmaskB32, no, yes, s.Mask(cond))
	}
	if mir.IsLiteral(yes, isa.B32) && mir.IsLiteral(no, isa.B32) {
		yes = s.Define(mir.OpCopy, mir.S1, yes) // not between the test and its reader
	}
	if s.Test(cond) {
		yes, no = no, yes
	}
	return s.SALU(isa.SCselect.B32, yes, no)
}
