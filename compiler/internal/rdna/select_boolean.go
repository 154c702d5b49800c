package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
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
func (s *aluSelector) logic(v *ir.Value) operand {
	x := v.Args[0]
	switch v.Op {
	case ir.OpINot:
		if ops, ok := negatedCompares[x.Op]; ok && fusible(v, x) {
			op := ops.For(x.Args[0].Type.Bits)
			return s.valu(op, s.sources(op, x.Args)...)
		}
		return s.masks(isa.SNot, s.mask(x))
	case ir.OpSelect:
		yes := s.masks(isa.SAnd, s.mask(v.Args[1]), s.mask(x))
		return s.masks(isa.SOr, yes, s.masks(isa.SAndN2, s.mask(v.Args[2]), s.mask(x)))
	}
	op, ok := maskOps[v.Op]
	if !ok {
		panic(unsupported(v))
	}
	for i, a := range v.Args {
		if op, ok := negatingOps[v.Op]; ok && a.Op == ir.OpINot {
			return s.masks(op, s.mask(v.Args[1-i]), s.mask(a.Args[0]))
		}
	}
	return s.masks(op, s.mask(x), s.mask(v.Args[1]))
}

// isScalarCompare reports whether v compares two words outside VGPRs.
func (s *aluSelector) isScalarCompare(v *ir.Value) bool {
	op := integerOps[v.Op].scalar
	return op != nil && op.Format == isa.SOPC && v.Args[0].Type == ir.Word && !s.word(v.Args[0]).inVGPR() && !s.word(v.Args[1]).inVGPR()
}

// test puts a uniform boolean in SCC, or its inverse if it says so. A scalar
// comparison is done again, which is as cheap as testing its mask and makes the
// mask unnecessary.
func (s *aluSelector) test(cond *ir.Value) (inverted bool) {
	cond, inverted = withoutNots(cond)
	mask := s.mask(cond)
	if s.isScalarCompare(cond) {
		if masked := cond.Args[0]; isZeroTest(cond) && masked.Op == ir.OpIAnd && masked.UsedOnce() && !s.inVGPRs[masked.ID] {
			s.salu(isa.SAnd.B32, s.word(masked.Args[0]), s.word(masked.Args[1]))
			return inverted != (cond.Op == ir.OpIEq)
		}
		s.salu(integerOps[cond.Op].scalar, s.word(cond.Args[0]), s.word(cond.Args[1]))
	} else if in := s.producer[cond.ID]; len(s.block.instrs) > 0 && in == s.last() && in.op.Has(isa.ReadsSCC) {
		return inverted != (in.args[0] == s.maskOf(false))
	} else if op, ok := maskOps[cond.Op]; ok && cond.UsedOnce() && s.fillsMask(cond, 4) {
		s.setSCC(op, s.mask(cond.Args[0]), s.mask(cond.Args[1]))
	} else {
		s.setSCC(isa.SAnd, mask, s.exec())
	}
	return inverted
}

// withoutNots looks through negations, and reports whether they invert cond.
func withoutNots(cond *ir.Value) (_ *ir.Value, inverted bool) {
	for ; cond.Op == ir.OpINot; cond = cond.Args[0] {
		inverted = !inverted
	}
	return cond, inverted
}

// fillsMask reports whether a boolean has its value in inactive lanes too, as
// far as logic of some depth shows.
func (s *aluSelector) fillsMask(v *ir.Value, depth int) bool {
	if !v.IsALU() || v.Args[0].Type != ir.Bool {
		return s.isScalarCompare(v)
	}
	return depth > 0 && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !s.fillsMask(a, depth-1) })
}

func isZeroTest(v *ir.Value) bool { return (v.Op == ir.OpIEq || v.Op == ir.OpINe) && v.Args[1].Is(0) }

func (s *aluSelector) selectWord(v *ir.Value) operand {
	if v.Type.Bits == 32 && s.inVGPRs[v.ID] {
		return s.valu(isa.VCndmaskB32, s.source(v.Args[2]), s.source(v.Args[1]), s.mask(v.Args[0]))
	}
	return s.choose(v, s.word(v.Args[1]), s.word(v.Args[2]))
}

// choose selects v, whose first operand picks one of two words.
func (s *aluSelector) choose(v *ir.Value, yes, no operand) operand {
	cond := v.Args[0]
	if s.inVGPRs[v.ID] || yes.inVGPR() || no.inVGPR() {
		return s.valu(isa.VCndmaskB32, no, yes, s.mask(cond))
	}
	if isLiteral(yes, isa.B32) && isLiteral(no, isa.B32) {
		yes = s.define(opCopy, s1, yes) // not between the test and its reader
	}
	if s.test(cond) {
		yes, no = no, yes
	}
	return s.salu(isa.SCselect.B32, yes, no)
}
