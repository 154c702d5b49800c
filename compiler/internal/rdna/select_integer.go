package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// fusions gives the vector instruction for outer(inner(a, b), c).
var fusions = map[[2]ir.Op]*isa.Op{
	{ir.OpIAdd, ir.OpIAdd}: isa.VAdd3U32, {ir.OpIAdd, ir.OpIShl}: isa.VLshlAddU32, {ir.OpIAdd, ir.OpUMul24}: isa.VMadU32U24,
	{ir.OpIAdd, ir.OpIXor}: isa.VXadU32, {ir.OpIShl, ir.OpIAdd}: isa.VAddLshlU32,
	{ir.OpIOr, ir.OpIOr}: isa.VOr3B32, {ir.OpIOr, ir.OpIShl}: isa.VLshlOrB32, {ir.OpIOr, ir.OpIAnd}: isa.VAndOrB32,
	{ir.OpIXor, ir.OpIXor}: isa.VXor3B32,
	{ir.OpIMin, ir.OpIMin}: isa.VMin3I32, {ir.OpIMax, ir.OpIMax}: isa.VMax3I32,
	{ir.OpUMin, ir.OpUMin}: isa.VMin3U32, {ir.OpUMax, ir.OpUMax}: isa.VMax3U32,
}

func (s *aluSelector) integer(v *ir.Value) operand {
	x := s.word(v.Args[0])
	switch v.Op {
	case ir.OpINeg:
		return s.binary(ir.OpISub, word(0), x)
	case ir.OpIAbs:
		if !x.inVGPR() {
			return s.salu(isa.SAbsI32, x)
		}
		return s.valu(isa.VMaxI32, x, s.valu(isa.VSubNcU32, word(0), x))
	case ir.OpBitCount:
		if !x.inVGPR() {
			return s.salu(isa.SBcnt1I32B32, x)
		}
		return s.valu(isa.VBcntU32B32, x, word(0))
	case ir.OpFindMSB:
		// The hardware counts from the top, and gives -1 for zero.
		return s.binary(ir.OpIMax, s.binary(ir.OpIXor, s.unary(v.Op, x), word(31)), word(^uint32(0)))
	case ir.OpFunnel:
		return s.funnel(v)
	case ir.OpUBfe, ir.OpIBfe:
		return s.bitField(v.Op, x, s.word(v.Args[1]), s.word(v.Args[2]))
	}
	switch {
	case integerOps[v.Op].vector == nil:
		panic(unsupported(v))
	case len(v.Args) == 1:
		return s.unary(v.Op, x)
	}
	y := s.word(v.Args[1])
	if v.Op == ir.OpUMul24 && !x.inVGPR() && !y.inVGPR() && s.ranges.Int(v.Args[0]).Max|s.ranges.Int(v.Args[1]).Max < 1<<24 {
		return s.salu(isa.SMulI32, x, y)
	}
	if o, ok := s.fuse(v); ok {
		return o
	}
	if op := integerOps[v.Op].vector; x.inVGPR() || y.inVGPR() {
		pieces := s.withPieces(op, v.Args, s.several(x, y))
		x, y = pieces[0], pieces[1]
	}
	return s.binary(v.Op, x, y)
}

func (s *aluSelector) funnel(v *ir.Value) operand {
	high, low, count := s.word(v.Args[0]), s.word(v.Args[1]), s.word(v.Args[2])
	if high.inVGPR() || low.inVGPR() || count.inVGPR() {
		return s.valu(isa.VAlignbitB32, high, low, count)
	}
	if s.ranges.Int(v.Args[2]).Max > 31 {
		count = s.salu(isa.SAnd.B32, count, word(31))
	}
	return s.split(s.salu(isa.SLshr.B64, s.tuple(sgpr, low, high), count))[0]
}

// fuse selects one instruction for v and one of its operands.
func (s *aluSelector) fuse(v *ir.Value) (operand, bool) {
	for i, inner := range v.Args {
		if !inner.IsALU() || !fusible(v, inner) || i == 1 && !v.Has(ir.Commutative) {
			continue
		}
		c := s.word(v.Args[1-i])
		if in := s.producer[inner.ID]; in == nil || len(in.args) != 2 {
			continue // it has taken in an operand itself
		} else if op := fusions[[2]ir.Op{v.Op, inner.Op}]; op != nil && s.word(inner).inVGPR() {
			return s.valu(op, s.word(inner.Args[0]), s.word(inner.Args[1]), c), true
		}
		if v.Op == ir.OpIAdd && inner.Op == ir.OpIShl && !s.word(inner).inVGPR() {
			x, shift := s.word(inner.Args[0]), s.word(inner.Args[1])
			if c.inVGPR() {
				return s.valu(isa.VLshlAddU32, x, shift, c), true
			} else if shift.isConst() && shift.value >= 1 && shift.value < uint64(len(isa.SLshlAdd)) {
				return s.salu(isa.SLshlAdd[shift.value], x, c), true
			}
		}
	}
	return operand{}, false
}

// resize truncates, which takes no instruction, or extends up to a word.
func (s *aluSelector) resize(v *ir.Value) []operand {
	x := v.Args[0]
	switch {
	case x.Type.Bits == 1 || v.Type.Bits == 1 || v.Type.Bits > max(x.Type.Bits, 32):
		panic(unsupported(v))
	case v.Type.Bits <= x.Type.Bits || v.Op == ir.OpU2U && x.IsLoad():
		return s.values[x.ID][:dwords(v.Type)]
	case v.Op == ir.OpU2U:
		return s.one(s.binary(ir.OpIAnd, word(uint32(ir.Ones(x.Type.Bits))), s.word(x)))
	}
	return s.one(s.bitField(ir.OpIBfe, s.word(x), word(0), word(uint32(x.Type.Bits))))
}
