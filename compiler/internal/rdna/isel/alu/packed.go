package alu

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// This file selects the instructions that read pieces of registers.

var packedOps = [ir.NumOps]*isa.Op{
	ir.OpPkAdd: isa.VPkAddF16, ir.OpPkMul: isa.VPkMulF16, ir.OpPkFma: isa.VPkFmaF16, ir.OpPkMin: isa.VPkMinF16, ir.OpPkMax: isa.VPkMaxF16,
	ir.OpSDot4: isa.VDot4I32I8, ir.OpUDot4: isa.VDot4U32U8,
}

// inRegister puts a constant in an SGPR. Packed instructions read constants in
// ways of their own.
func (s *Selector) inRegister(o mir.Operand) mir.Operand {
	if !o.IsConst() {
		return o
	}
	return s.Cached(emit.CacheKey{Kind: emit.CachedConstant, A: uint32(s.Block.Index), B: uint32(o.Value)}, func() mir.Operand { return s.Define(mir.OpCopy, mir.S1, o) })
}

func (s *Selector) packed(v *ir.Value) mir.Operand {
	op, args := packedOps[v.Op], s.Room(len(v.Args))
	for _, a := range v.Args {
		if o := s.Word(a); op != isa.VDot4I32I8 && op != isa.VDot4U32U8 {
			args = append(args, s.inRegister(s.bothHalves(a)))
		} else if a.Is(0) {
			args = append(args, o)
		} else {
			args = append(args, s.inRegister(o))
		}
	}
	if op == isa.VDot4I32I8 && !s.Target.Has(op) {
		op = isa.VDot4I32Iu8
	}
	return s.VALU(op, args...)
}

// half returns a 16-bit value as a piece of the register that it is cut from.
func (s *Selector) half(v *ir.Value) mir.Operand {
	o := s.Word(v)
	if whole, upper := v.HalfOf(); upper && s.Word(whole).IsTemp() {
		o = s.Word(whole)
		o.Piece = mir.HighHalf
	} else if o.IsTemp() {
		o.Piece = mir.LowHalf
	}
	return o
}

// bothHalves looks through a pack16 whose halves are in one register.
func (s *Selector) bothHalves(v *ir.Value) mir.Operand {
	if v.Op != ir.OpPack16 {
		return s.Word(v)
	}
	x, y := v.Args[0], v.Args[1]
	negated := x.Op == ir.OpFNeg && y.Op == ir.OpFNeg
	if negated {
		x, y = x.Args[0], y.Args[0]
	}
	low, high := s.half(x), s.half(y)
	low.Neg = negated
	switch {
	case !low.IsTemp() || low.Temp != high.Temp:
		return s.Word(v)
	case low.Piece == mir.LowHalf && high.Piece == mir.HighHalf:
		low.Piece = mir.WholeWord
	case low.Piece != high.Piece:
		low.Piece = mir.SwappedHalves
	}
	return low
}

// pack16 picks the four bytes of two halves.
func (s *Selector) pack16(v *ir.Value) mir.Operand {
	low, high := s.half(v.Args[0]), s.half(v.Args[1])
	if low.IsConst() && high.IsConst() {
		return mir.Word(uint32(low.Value&0xffff | high.Value<<16))
	}
	bytes := uint32(0x05040100)
	for i, o := range []mir.Operand{low, high} {
		if o.Piece == mir.HighHalf {
			bytes += 0x0202 << (16 * i)
		}
	}
	return s.VALU(isa.VPermB32, high.Bare(), low.Bare(), s.inRegister(mir.Word(bytes)))
}

// mixed selects a single-precision add, multiply or fma that converts halves
// itself, if that makes a conversion unnecessary.
func (s *Selector) mixed(v *ir.Value) (mir.Operand, bool) {
	if !mixes(v) || !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { a, _ = unsigned(a); return isWidenedHalf(a) && onlyMixed(a) }) {
		return mir.Operand{}, false
	}
	args := s.Room(3)
	for _, a := range v.Args {
		inner, signs := unsigned(a)
		if !isWidenedHalf(inner) || inner.Args[0].IsConst() || !s.half(inner.Args[0]).IsTemp() {
			args = append(args, s.inRegister(s.source(a)))
			continue
		}
		o := s.half(inner.Args[0])
		o.Neg, o.Abs = signs.Neg, signs.Abs
		args = append(args, o)
	}
	switch v.Op {
	case ir.OpFAdd:
		args = mir.SumAsFma(args[0], args[1])
	case ir.OpFMul:
		args = mir.ProductAsFma(args[0], args[1])
	}
	return s.VALU(isa.VFmaMixF32, args...), true
}

func mixes(v *ir.Value) bool {
	return v.Type == ir.Word && (v.Op == ir.OpFAdd || v.Op == ir.OpFMul || v.Op == ir.OpFFma)
}

func isWidenedHalf(v *ir.Value) bool {
	return v.Op == ir.OpF2F && v.Args[0].Type.Bits == 16 && v.Type.Bits == 32
}

func onlyMixed(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Uses, func(u ir.Use) bool { return !mixes(u.User) && (u.User.Op != ir.OpFNeg || !onlyMixed(u.User)) })
}

// withPieces gives a VOP1 or VOP2 instruction, as its operands, the registers
// that some of them are extracted from (SDWA). That leaves no room for a literal.
func (s *Selector) withPieces(op *isa.Op, values []*ir.Value, args []mir.Operand) []mir.Operand {
	if op == isa.VFma.For(16) {
		return s.withHighHalves(values, args)
	}
	if !s.Target.SDWA || op.Format != isa.VOP1 && op.Format != isa.VOP2 || op.Dst == isa.F64 || op.Src[0] == isa.F64 {
		return args
	}
	for i, o := range args {
		if mir.IsLiteral(o, op.Src[i]) {
			return args
		}
	}
	for i, v := range values {
		if op.Src[i] == isa.F16 {
			v, _ = unsigned(v)
		}
		// A float is not extended with its sign, and an integer has no modifiers.
		whole, part, signed := pieceOf(v)
		if whole != nil && op.Src[i] != isa.F32 && s.Word(whole).InVGPR() && (v.UsedOnce() || v.Type.Bits == 16) {
			signs := args[i].Modifiers
			args[i] = s.Word(whole)
			args[i].Modifiers = mir.Modifiers{Neg: signs.Neg, Abs: signs.Abs, Piece: part, Signed: signed}
		}
	}
	return args
}

// withHighHalves is withPieces for an instruction that picks halves by op_sel.
func (s *Selector) withHighHalves(values []*ir.Value, args []mir.Operand) []mir.Operand {
	for i, v := range values {
		v, _ = unsigned(v)
		whole, upper := v.HalfOf()
		if upper && s.Word(whole).InVGPR() {
			signs := args[i].Modifiers
			args[i] = s.Word(whole)
			args[i].Modifiers = mir.Modifiers{Neg: signs.Neg, Abs: signs.Abs, Piece: mir.HighHalf}
		}
	}
	return args
}

// pieceOf returns the word that v is a byte or a half of, or nil.
func pieceOf(v *ir.Value) (whole *ir.Value, part mir.Piece, signed bool) {
	if whole, upper := v.HalfOf(); upper {
		return whole, mir.HighHalf, false
	}
	var offset, width uint64
	switch {
	case v.Type != ir.Word || !v.IsALU():
	case (v.Op == ir.OpU2U && !v.Args[0].IsLoad()) || v.Op == ir.OpI2I:
		width = uint64(v.Args[0].Type.Bits)
	case len(v.Args) < 2 || !v.Args[1].IsConst():
	case v.Op == ir.OpIAnd:
		width = map[uint64]uint64{0xff: 8, 0xffff: 16}[v.Args[1].Imm]
	case v.Op == ir.OpUShr || v.Op == ir.OpIShr:
		offset, width = v.Args[1].Imm, 32-v.Args[1].Imm
	case (v.Op == ir.OpUBfe || v.Op == ir.OpIBfe) && v.Args[2].IsConst():
		offset, width = v.Args[1].Imm, v.Args[2].Imm
	}
	if width != 8 && width != 16 || offset%width != 0 || offset >= 32 {
		return nil, 0, false
	}
	part = mir.Byte0 + mir.Piece(offset/8)
	if width == 16 {
		part = mir.LowHalf + mir.Piece(offset/16)
	}
	return v.Args[0], part, v.Op == ir.OpI2I || v.Op == ir.OpIShr || v.Op == ir.OpIBfe
}
