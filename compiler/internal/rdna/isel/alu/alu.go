// Package alu selects instructions for arithmetic and booleans.
package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// NeedsVALU reports whether the scalar unit cannot do v.
func NeedsVALU(v *ir.Value) bool {
	return mir.FloatOps[v.Op][1] != nil || packedOps[v.Op] != nil || v.Op == ir.OpFSat || v.Op == ir.OpFSign || v.Op == ir.OpF2F
}

// An Selector selects arithmetic and logic.
type Selector struct{ *emit.Emitter }

// ALU selects a value that is computed from its operands alone.
func (s *Selector) ALU(v *ir.Value) []mir.Operand {
	x := v.Args[v.Op.SizedArg()]
	switch v.Op {
	case ir.OpFNeg, ir.OpFAbs:
		return s.changeSign(v)
	case ir.OpPack64:
		return s.Several(s.Word(v.Args[0]), s.Word(v.Args[1]))
	case ir.OpPack16:
		return s.One(s.pack16(v))
	case ir.OpHigh32:
		return s.Values[x.ID][1:]
	case ir.OpU2U, ir.OpI2I:
		return s.resize(v)
	case ir.OpB2I:
		return s.One(s.choose(v, mir.Word(1), mir.Word(0)))
	case ir.OpB2F:
		return s.One(s.choose(v, mir.Word(uint32(ir.FloatBits(v.Type.Bits, 1))), mir.Word(0)))
	}
	switch {
	case v.Op == ir.OpF2F && x.Type == v.Type:
		return s.Values[x.ID]
	case packedOps[v.Op] != nil:
		return s.One(s.packed(v))
	case NeedsVALU(v) && v.Type == ir.Bool:
		return s.One(s.float(v))
	case NeedsVALU(v):
		return s.Split(s.float(v))
	case x.Type == ir.Bool:
		return s.One(s.logic(v))
	case x.Type.Bits == 64:
		panic(emit.Unsupported(v))
	case v.Op == ir.OpSelect:
		return s.One(s.selectWord(v))
	}
	return s.One(s.integer(v))
}

// unsigned looks through negations and magnitudes, and returns them as modifiers.
func unsigned(v *ir.Value) (_ *ir.Value, m mir.Modifiers) {
	for ; v.Op == ir.OpFNeg || v.Op == ir.OpFAbs; v = v.Args[0] {
		m.Neg, m.Abs = m.Neg != (v.Op == ir.OpFNeg && !m.Abs), m.Abs || v.Op == ir.OpFAbs
	}
	return v, m
}

// source returns a float operand, with negation and magnitude as modifiers.
func (s *Selector) source(v *ir.Value) mir.Operand {
	v, m := unsigned(v)
	o := s.Word(v)
	if v.Type.Bits == 64 {
		o = s.double(s.Words(v))
	}
	if !o.IsConst() {
		o.Modifiers = m
		return o
	}
	if m.Abs {
		o.Value &^= ir.SignBit(v.Type.Bits)
	}
	if m.Neg {
		o.Value ^= ir.SignBit(v.Type.Bits)
	}
	o.Value &= ir.Ones(v.Type.Bits)
	if o.Size == 2 && mir.IsLiteral(o, isa.F64) {
		return s.Tuple(mir.SGPR, mir.Word(uint32(o.Value)), mir.Word(uint32(o.Value>>32)))
	}
	return o
}

// double joins two words as one operand.
func (s *Selector) double(words []mir.Operand) mir.Operand {
	switch {
	case words[0].IsConst() && words[1].IsConst():
		return mir.Operand{Kind: mir.Constant, Class: mir.SGPR.Class(2), Value: words[0].Value | words[1].Value<<32}
	case words[0].InVGPR() || words[1].InVGPR():
		return s.Tuple(mir.VGPR, words...)
	}
	return s.Tuple(mir.SGPR, words...)
}

func (s *Selector) float(v *ir.Value) mir.Operand {
	size := v.Args[0].Type.Bits
	op := mir.FloatOps[v.Op].For(size)
	switch v.Op {
	case ir.OpFSat:
		return s.saturate(v)
	case ir.OpFSign:
		x := s.source(v.Args[0])
		one := mir.Word(uint32(ir.FloatBits(size, 1)))
		positive := s.VALU(isa.VCndmaskB32, mir.Word(0), one, s.VALU(isa.VCmpLt.For(size), mir.Word(0), x))
		one.Value |= ir.SignBit(size)
		return s.VALU(isa.VCndmaskB32, positive, one, s.VALU(isa.VCmpLt.For(size), x, mir.Word(0)))
	case ir.OpF2F:
		op = isa.VCvtToF32.For(size)
		if size == 32 {
			op = isa.VCvtFromF32.For(v.Type.Bits)
		}
	case ir.OpI2F, ir.OpU2F:
		if whole, part, signed := pieceOf(v.Args[0]); whole != nil && part <= mir.Byte3 && !signed && v.Type.Bits == 32 {
			return s.VALU(isa.VCvtUbyte[part-mir.Byte0], s.Word(whole))
		}
		op = mir.FloatOps[v.Op].For(v.Type.Bits)
	case ir.OpFAdd, ir.OpFMul, ir.OpFFma:
		if o, ok := s.scaled(v); ok {
			return o
		} else if o, ok := s.mixed(v); ok {
			return o
		}
	case ir.OpFMin, ir.OpFMax:
		if o, ok := s.threeWay(v); ok {
			return o
		}
	case ir.OpFLdexp, ir.OpFrexpExp:
		if size == 16 {
			return s.exponentOfHalf(v)
		}
	}
	if op == nil {
		panic(emit.Unsupported(v))
	}
	return s.VALU(op, s.withPieces(op, v.Args, s.sources(op, v.Args))...)
}

// sources returns values as the operands of an instruction.
func (s *Selector) sources(op *isa.Op, values []*ir.Value) []mir.Operand {
	args := s.Room(len(values))
	for i, a := range values {
		if op.Src[i].IsFloat() {
			args = append(args, s.source(a))
		} else {
			args = append(args, s.Word(a))
		}
	}
	return args
}

// exponentOfHalf goes through single precision, which holds any half exactly,
// since the instructions for halves have 16-bit exponents.
func (s *Selector) exponentOfHalf(v *ir.Value) mir.Operand {
	x := s.VALU(isa.VCvtToF32.For(16), s.source(v.Args[0]))
	if v.Op == ir.OpFrexpExp {
		return s.VALU(isa.VFrexpExp.For(32), x)
	}
	return s.VALU(isa.VCvtFromF32.For(16), s.VALU(isa.VLdexp.For(32), x, s.Word(v.Args[1])))
}

// saturate sets the clamp bit of the operand's instruction, if nothing else
// needs that one's result.
func (s *Selector) saturate(v *ir.Value) mir.Operand {
	x := v.Args[0]
	if in := s.Producer[x.ID]; in != nil && x.UsedOnce() && NeedsVALU(x) && in.Op.Dst.IsFloat() && !in.UsesSDWA() {
		in.Flags |= mir.FlagClamp
		return in.Defs[0]
	}
	o := s.source(x)
	result := s.VALU(isa.VMax.For(v.Type.Bits), o, o)
	s.Last().Flags |= mir.FlagClamp
	return result
}

var scales = map[float64]mir.InstrFlags{2: mir.FlagTimes2, 4: mir.FlagTimes4, 0.5: mir.FlagHalve}

// scaled selects x * k + 0 as an output modifier of x's instruction. The
// hardware has those only while it flushes denormals.
func (s *Selector) scaled(v *ir.Value) (mir.Operand, bool) {
	if v.Op != ir.OpFFma || v.Type != ir.Word || !v.Args[1].IsConst() || !v.Args[2].Is(0) || s.Interface.KeepDenormals&32 != 0 {
		return mir.Operand{}, false
	}
	x, scale := v.Args[0], scales[ir.FloatValue(32, v.Args[1].Imm)]
	in := s.Producer[x.ID]
	if scale == 0 || in == nil || !x.UsedOnce() || !NeedsVALU(x) || in.Op.Dst != isa.F32 || in.Op.Format == isa.VOP3P || in.UsesSDWA() || in.Has(mir.OutputModifiers) {
		return mir.Operand{}, false
	}
	in.Flags |= scale
	s.Producer[v.ID] = in
	return in.Defs[0], true
}

// threeWay selects a minimum or maximum of three, or a clamp between constants.
func (s *Selector) threeWay(v *ir.Value) (mir.Operand, bool) {
	for i, inner := range v.Args {
		other := v.Args[1-i]
		if v.Type.Bits != 32 || !fusible(v, inner) {
			continue
		}
		op := isa.VMax3F32
		switch {
		case inner.Op == v.Op && v.Op == ir.OpFMin:
			op = isa.VMin3F32
		case inner.Op == v.Op:
		case v.Op == ir.OpFMin && inner.Op == ir.OpFMax && other.IsConst() && inner.Args[1].IsConst() &&
			ir.FloatValue(32, inner.Args[1].Imm) < ir.FloatValue(32, other.Imm):
			op = isa.VMed3F32
		default:
			continue
		}
		return s.VALU(op, s.source(inner.Args[0]), s.source(inner.Args[1]), s.source(other)), true
	}
	return mir.Operand{}, false
}

// fusible reports whether inner can disappear into v.
func fusible(v, inner *ir.Value) bool { return inner.UsedOnce() && inner.Block == v.Block }

// changeSign is for a negation or magnitude that is not a modifier.
func (s *Selector) changeSign(v *ir.Value) []mir.Operand {
	words := s.Words(v.Args[0])
	top, sign := &words[len(words)-1], uint32(ir.SignBit(min(v.Type.Bits, 32)))
	if v.Op == ir.OpFNeg {
		*top = s.Binary(ir.OpIXor, mir.Word(sign), *top)
	} else {
		*top = s.Binary(ir.OpIAnd, mir.Word(sign-1), *top)
	}
	return words
}
