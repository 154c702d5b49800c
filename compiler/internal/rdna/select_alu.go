package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// needsVALU reports whether the scalar unit cannot do v.
func needsVALU(v *ir.Value) bool {
	return floatOps[v.Op][1] != nil || packedOps[v.Op] != nil || v.Op == ir.OpFSat || v.Op == ir.OpFSign || v.Op == ir.OpF2F
}

// An aluSelector selects arithmetic and logic.
type aluSelector struct{ *emitter }

// alu selects a value that is computed from its operands alone.
func (s *aluSelector) alu(v *ir.Value) []operand {
	x := v.Args[v.Op.SizedArg()]
	switch v.Op {
	case ir.OpFNeg, ir.OpFAbs:
		return s.changeSign(v)
	case ir.OpPack64:
		return s.several(s.word(v.Args[0]), s.word(v.Args[1]))
	case ir.OpPack16:
		return s.one(s.pack16(v))
	case ir.OpHigh32:
		return s.values[x.ID][1:]
	case ir.OpU2U, ir.OpI2I:
		return s.resize(v)
	case ir.OpB2I:
		return s.one(s.choose(v, word(1), word(0)))
	case ir.OpB2F:
		return s.one(s.choose(v, word(uint32(ir.FloatBits(v.Type.Bits, 1))), word(0)))
	}
	switch {
	case v.Op == ir.OpF2F && x.Type == v.Type:
		return s.values[x.ID]
	case packedOps[v.Op] != nil:
		return s.one(s.packed(v))
	case needsVALU(v) && v.Type == ir.Bool:
		return s.one(s.float(v))
	case needsVALU(v):
		return s.split(s.float(v))
	case x.Type == ir.Bool:
		return s.one(s.logic(v))
	case x.Type.Bits == 64:
		panic(unsupported(v))
	case v.Op == ir.OpSelect:
		return s.one(s.selectWord(v))
	}
	return s.one(s.integer(v))
}

// unsigned looks through negations and magnitudes, and returns them as modifiers.
func unsigned(v *ir.Value) (_ *ir.Value, m modifiers) {
	for ; v.Op == ir.OpFNeg || v.Op == ir.OpFAbs; v = v.Args[0] {
		m.neg, m.abs = m.neg != (v.Op == ir.OpFNeg && !m.abs), m.abs || v.Op == ir.OpFAbs
	}
	return v, m
}

// source returns a float operand, with negation and magnitude as modifiers.
func (s *aluSelector) source(v *ir.Value) operand {
	v, m := unsigned(v)
	o := s.word(v)
	if v.Type.Bits == 64 {
		o = s.double(s.words(v))
	}
	if !o.isConst() {
		o.modifiers = m
		return o
	}
	if m.abs {
		o.value &^= ir.SignBit(v.Type.Bits)
	}
	if m.neg {
		o.value ^= ir.SignBit(v.Type.Bits)
	}
	if o.value &= ir.Ones(v.Type.Bits); o.size == 2 && isLiteral(o, isa.F64) {
		return s.tuple(sgpr, word(uint32(o.value)), word(uint32(o.value>>32)))
	}
	return o
}

// double joins two words as one operand.
func (s *aluSelector) double(words []operand) operand {
	switch {
	case words[0].isConst() && words[1].isConst():
		return operand{kind: constant, class: class{sgpr, 2}, value: words[0].value | words[1].value<<32}
	case words[0].inVGPR() || words[1].inVGPR():
		return s.tuple(vgpr, words...)
	}
	return s.tuple(sgpr, words...)
}

func (s *aluSelector) float(v *ir.Value) operand {
	size := v.Args[0].Type.Bits
	op := floatOps[v.Op].For(size)
	switch v.Op {
	case ir.OpFSat:
		return s.saturate(v)
	case ir.OpFSign:
		x := s.source(v.Args[0])
		one := word(uint32(ir.FloatBits(size, 1)))
		positive := s.valu(isa.VCndmaskB32, word(0), one, s.valu(isa.VCmpLt.For(size), word(0), x))
		one.value |= ir.SignBit(size)
		return s.valu(isa.VCndmaskB32, positive, one, s.valu(isa.VCmpLt.For(size), x, word(0)))
	case ir.OpF2F:
		if op = isa.VCvtToF32.For(size); size == 32 {
			op = isa.VCvtFromF32.For(v.Type.Bits)
		}
	case ir.OpI2F, ir.OpU2F:
		if whole, part, signed := pieceOf(v.Args[0]); whole != nil && part <= byte3 && !signed && v.Type.Bits == 32 {
			return s.valu(isa.VCvtUbyte[part-byte0], s.word(whole))
		}
		op = floatOps[v.Op].For(v.Type.Bits)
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
		panic(unsupported(v))
	}
	return s.valu(op, s.withPieces(op, v.Args, s.sources(op, v.Args))...)
}

// sources returns values as the operands of an instruction.
func (s *aluSelector) sources(op *isa.Op, values []*ir.Value) []operand {
	args := s.room(len(values))
	for i, a := range values {
		if op.Src[i].IsFloat() {
			args = append(args, s.source(a))
		} else {
			args = append(args, s.word(a))
		}
	}
	return args
}

// exponentOfHalf goes through single precision, which holds any half exactly,
// since the instructions for halves have 16-bit exponents.
func (s *aluSelector) exponentOfHalf(v *ir.Value) operand {
	x := s.valu(isa.VCvtToF32.For(16), s.source(v.Args[0]))
	if v.Op == ir.OpFrexpExp {
		return s.valu(isa.VFrexpExp.For(32), x)
	}
	return s.valu(isa.VCvtFromF32.For(16), s.valu(isa.VLdexp.For(32), x, s.word(v.Args[1])))
}

// saturate sets the clamp bit of the operand's instruction, if nothing else
// needs that one's result.
func (s *aluSelector) saturate(v *ir.Value) operand {
	x := v.Args[0]
	if in := s.producer[x.ID]; in != nil && x.UsedOnce() && needsVALU(x) && in.op.Dst.IsFloat() && !in.usesSDWA() {
		in.flags |= flagClamp
		return in.defs[0]
	}
	o := s.source(x)
	result := s.valu(isa.VMax.For(v.Type.Bits), o, o)
	s.last().flags |= flagClamp
	return result
}

var scales = map[float64]instrFlags{2: flagTimes2, 4: flagTimes4, 0.5: flagHalve}

// scaled selects x * k + 0 as an output modifier of x's instruction. The
// hardware has those only while it flushes denormals.
func (s *aluSelector) scaled(v *ir.Value) (operand, bool) {
	if v.Op != ir.OpFFma || v.Type != ir.Word || !v.Args[1].IsConst() || !v.Args[2].Is(0) || s.iface.KeepDenormals&32 != 0 {
		return operand{}, false
	}
	x, scale := v.Args[0], scales[ir.FloatValue(32, v.Args[1].Imm)]
	in := s.producer[x.ID]
	if scale == 0 || in == nil || !x.UsedOnce() || !needsVALU(x) || in.op.Dst != isa.F32 || in.op.Format == isa.VOP3P || in.usesSDWA() || in.has(outputModifiers) {
		return operand{}, false
	}
	in.flags |= scale
	s.producer[v.ID] = in
	return in.defs[0], true
}

// threeWay selects a minimum or maximum of three, or a clamp between constants.
func (s *aluSelector) threeWay(v *ir.Value) (operand, bool) {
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
		return s.valu(op, s.source(inner.Args[0]), s.source(inner.Args[1]), s.source(other)), true
	}
	return operand{}, false
}

// fusible reports whether inner can disappear into v.
func fusible(v, inner *ir.Value) bool { return inner.UsedOnce() && inner.Block == v.Block }

// changeSign is for a negation or magnitude that is not a modifier.
func (s *aluSelector) changeSign(v *ir.Value) []operand {
	words := s.words(v.Args[0])
	top, sign := &words[len(words)-1], uint32(ir.SignBit(min(v.Type.Bits, 32)))
	if v.Op == ir.OpFNeg {
		*top = s.binary(ir.OpIXor, word(sign), *top)
	} else {
		*top = s.binary(ir.OpIAnd, word(sign-1), *top)
	}
	return words
}
