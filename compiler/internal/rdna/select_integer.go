package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// integerOps gives each unit's instruction for an operation on words.
var integerOps = [ir.NumOps]struct{ scalar, vector *isa.Op }{
	ir.OpIAdd: {isa.SAdd, isa.VAddU}, ir.OpISub: {isa.SSub, isa.VSubU}, ir.OpIMul: {isa.SMul, isa.VMulLo},
	ir.OpUMul24:   {nil, isa.VMulU24},
	ir.OpIMulHigh: {isa.SMulHiI, isa.VMulHiI}, ir.OpUMulHigh: {isa.SMulHiU, isa.VMulHiU},
	ir.OpIMin: {isa.SMinI, isa.VMinI}, ir.OpIMax: {isa.SMaxI, isa.VMaxI},
	ir.OpUMin: {isa.SMinU, isa.VMinU}, ir.OpUMax: {isa.SMaxU, isa.VMaxU},
	ir.OpIAnd: {isa.SAnd.B32, isa.VAnd}, ir.OpIOr: {isa.SOr.B32, isa.VOr}, ir.OpIXor: {isa.SXor.B32, isa.VXor},
	ir.OpIShl: {isa.SLshl.B32, isa.VLshlRev}, ir.OpIShr: {isa.SAshr, isa.VAshrRev}, ir.OpUShr: {isa.SLshr.B32, isa.VLshrRev},
	ir.OpUBfe: {isa.SBfeU, isa.VBfeU}, ir.OpIBfe: {isa.SBfeI, isa.VBfeI},
	ir.OpINot: {isa.SNot.B32, isa.VNot}, ir.OpBitReverse: {isa.SBrev, isa.VBrev},
	ir.OpFindLSB: {isa.SFF1.B32, isa.VFfbl}, ir.OpFindMSB: {isa.SFlbit, isa.VFfbh},
	ir.OpIEq: {isa.SCmpEq, isa.VCmpEqU}, ir.OpINe: {isa.SCmpNe, isa.VCmpNeU},
	ir.OpILt: {isa.SCmpLtI, isa.VCmpLtI}, ir.OpIGe: {isa.SCmpGeI, isa.VCmpGeI},
	ir.OpULt: {isa.SCmpLtU, isa.VCmpLtU}, ir.OpUGe: {isa.SCmpGeU, isa.VCmpGeU},
}

// fusions gives the vector instruction for outer(inner(a, b), c).
var fusions = map[[2]ir.Op]*isa.Op{
	{ir.OpIAdd, ir.OpIAdd}: isa.VAdd3, {ir.OpIAdd, ir.OpIShl}: isa.VLshlAdd, {ir.OpIAdd, ir.OpUMul24}: isa.VMadU24,
	{ir.OpIAdd, ir.OpIXor}: isa.VXad, {ir.OpIShl, ir.OpIAdd}: isa.VAddLshl,
	{ir.OpIOr, ir.OpIOr}: isa.VOr3, {ir.OpIOr, ir.OpIShl}: isa.VLshlOr, {ir.OpIOr, ir.OpIAnd}: isa.VAndOr,
	{ir.OpIXor, ir.OpIXor}: isa.VXor3,
	{ir.OpIMin, ir.OpIMin}: isa.VMin3I, {ir.OpIMax, ir.OpIMax}: isa.VMax3I,
	{ir.OpUMin, ir.OpUMin}: isa.VMin3U, {ir.OpUMax, ir.OpUMax}: isa.VMax3U,
}

func (s *selector) integer(v *ir.Value) operand {
	x := s.word(v.Args[0])
	switch v.Op {
	case ir.OpINeg:
		return s.binary(ir.OpISub, word(0), x)
	case ir.OpIAbs:
		if !x.inVGPR() {
			return s.salu(isa.SAbs, x)
		}
		return s.valu(isa.VMaxI, x, s.valu(isa.VSubU, word(0), x))
	case ir.OpBitCount:
		if !x.inVGPR() {
			return s.salu(isa.SBcnt, x)
		}
		return s.valu(isa.VBcnt, x, word(0))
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
		return s.salu(isa.SMul, x, y)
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

func (s *selector) unary(op ir.Op, x operand) operand {
	if x.inVGPR() {
		return s.valu(integerOps[op].vector, x)
	}
	return s.salu(integerOps[op].scalar, x)
}

// binary uses the scalar unit if it can reach both operands.
func (s *selector) binary(op ir.Op, x, y operand) operand {
	ops := integerOps[op]
	switch {
	case x.inVGPR() || y.inVGPR() || ops.scalar == nil:
		if op == ir.OpIShl || op == ir.OpIShr || op == ir.OpUShr {
			x, y = y, x
		}
		return s.valu(ops.vector, x, y)
	case ops.scalar.Format == isa.SOPC:
		s.salu(ops.scalar, x, y)
		return s.maskFromSCC(false)
	}
	return s.salu(ops.scalar, x, y)
}

// add adds a constant.
func (s *selector) add(x operand, n uint32) operand {
	switch {
	case !x.isReg():
		return word(uint32(x.value) + n)
	case n == 0:
		return x
	}
	return s.binary(ir.OpIAdd, word(n), x)
}

func (s *selector) bitField(op ir.Op, x, offset, width operand) operand {
	if !x.inVGPR() && offset.isConst() && width.isConst() {
		return s.salu(integerOps[op].scalar, x, word(uint32(offset.value&31|width.value&31<<16)))
	}
	return s.valu(integerOps[op].vector, x, offset, width)
}

func (s *selector) funnel(v *ir.Value) operand {
	high, low, count := s.word(v.Args[0]), s.word(v.Args[1]), s.word(v.Args[2])
	if high.inVGPR() || low.inVGPR() || count.inVGPR() {
		return s.valu(isa.VAlignBit, high, low, count)
	}
	if s.ranges.Int(v.Args[2]).Max > 31 {
		count = s.salu(isa.SAnd.B32, count, word(31))
	}
	return s.split(s.salu(isa.SLshr.B64, s.tuple(sgpr, low, high), count))[0]
}

// fuse selects one instruction for v and one of its operands.
func (s *selector) fuse(v *ir.Value) (operand, bool) {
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
				return s.valu(isa.VLshlAdd, x, shift, c), true
			} else if shift.isConst() && shift.value >= 1 && shift.value < uint64(len(isa.SLshlAdd)) {
				return s.salu(isa.SLshlAdd[shift.value], x, c), true
			}
		}
	}
	return operand{}, false
}

// resize truncates, which takes no instruction, or extends up to a word.
func (s *selector) resize(v *ir.Value) []operand {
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
