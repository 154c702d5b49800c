package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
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

func (s *Selector) integer(v *ir.Value) mir.Operand {
	x := s.Word(v.Args[0])
	switch v.Op {
	case ir.OpINeg:
		return s.Binary(ir.OpISub, mir.Word(0), x)
	case ir.OpIAbs:
		if !x.InVGPR() {
			return s.SALU(isa.SAbsI32, x)
		}
		return s.VALU(isa.VMaxI32, x, s.VALU(isa.VSubNcU32, mir.Word(0), x))
	case ir.OpBitCount:
		if !x.InVGPR() {
			return s.SALU(isa.SBcnt1I32B32, x)
		}
		return s.VALU(isa.VBcntU32B32, x, mir.Word(0))
	case ir.OpFindMSB:
		// The hardware counts from the top, and gives -1 for zero.
		return s.Binary(ir.OpIMax, s.Binary(ir.OpIXor, s.Unary(v.Op, x), mir.Word(31)), mir.Word(^uint32(0)))
	case ir.OpFunnel:
		return s.funnel(v)
	case ir.OpUBfe, ir.OpIBfe:
		return s.BitField(v.Op, x, s.Word(v.Args[1]), s.Word(v.Args[2]))
	}
	switch {
	case mir.IntegerOps[v.Op].Vector == nil:
		panic(emit.Unsupported(v))
	case len(v.Args) == 1:
		return s.Unary(v.Op, x)
	}
	y := s.Word(v.Args[1])
	if v.Op == ir.OpUMul24 && !x.InVGPR() && !y.InVGPR() && s.Ranges.Int(v.Args[0]).Max|s.Ranges.Int(v.Args[1]).Max < 1<<24 {
		return s.SALU(isa.SMulI32, x, y)
	}
	for _, special := range [...]func(*Selector, *ir.Value) (mir.Operand, bool){(*Selector).carryOut, (*Selector).carryIn, (*Selector).fuse} {
		o, ok := special(s, v)
		if ok {
			return o
		}
	}
	if op := mir.IntegerOps[v.Op].Vector; x.InVGPR() || y.InVGPR() {
		pieces := s.withPieces(op, v.Args, s.Several(x, y))
		x, y = pieces[0], pieces[1]
	}
	return s.Binary(v.Op, x, y)
}

func (s *Selector) funnel(v *ir.Value) mir.Operand {
	high, low, count := s.Word(v.Args[0]), s.Word(v.Args[1]), s.Word(v.Args[2])
	if high.InVGPR() || low.InVGPR() || count.InVGPR() {
		return s.VALU(isa.VAlignbitB32, high, low, count)
	}
	if s.Ranges.Int(v.Args[2]).Max > 31 {
		count = s.SALU(isa.SAnd.B32, count, mir.Word(31))
	}
	return s.Split(s.SALU(isa.SLshr.B64, s.Tuple(mir.SGPR, low, high), count))[0]
}

// fuse selects one instruction for v and one of its operands.
func (s *Selector) fuse(v *ir.Value) (mir.Operand, bool) {
	for i, inner := range v.Args {
		if !inner.IsALU() || !fusible(v, inner) || i == 1 && !v.Has(ir.Commutative) {
			continue
		}
		c := s.Word(v.Args[1-i])
		if in := s.Producer[inner.ID]; in == nil || len(in.Args) != 2 {
			continue // it has taken in an operand itself
		} else if op := fusions[[2]ir.Op{v.Op, inner.Op}]; op != nil && s.Word(inner).InVGPR() {
			return s.VALU(op, s.Word(inner.Args[0]), s.Word(inner.Args[1]), c), true
		}
		if v.Op == ir.OpIAdd && inner.Op == ir.OpIShl && !s.Word(inner).InVGPR() {
			x, shift := s.Word(inner.Args[0]), s.Word(inner.Args[1])
			if c.InVGPR() {
				return s.VALU(isa.VLshlAddU32, x, shift, c), true
			} else if shift.IsConst() && shift.Value >= 1 && shift.Value < uint64(len(isa.SLshlAdd)) {
				return s.SALU(isa.SLshlAdd[shift.Value], x, c), true
			}
		}
	}
	return mir.Operand{}, false
}

// resize truncates, which takes no instruction, or extends up to a word.
func (s *Selector) resize(v *ir.Value) []mir.Operand {
	x := v.Args[0]
	switch {
	case x.Type.Bits == 1 || v.Type.Bits == 1 || v.Type.Bits > max(x.Type.Bits, 32):
		panic(emit.Unsupported(v))
	case v.Type.Bits <= x.Type.Bits || v.Op == ir.OpU2U && x.IsLoad():
		return s.Values[x.ID][:emit.Dwords(v.Type)]
	case v.Op == ir.OpU2U:
		return s.One(s.Binary(ir.OpIAnd, mir.Word(uint32(ir.Ones(x.Type.Bits))), s.Word(x)))
	}
	return s.One(s.BitField(ir.OpIBfe, s.Word(x), mir.Word(0), mir.Word(uint32(x.Type.Bits))))
}
