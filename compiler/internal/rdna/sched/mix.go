package sched

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// mixExports has the last arithmetic of a colour write the halves that are exported.
//
//	v_mul_f32 a, x, k                 v_fma_mixlo_f16 c, x, k, neg(0)
//	v_mul_f32 b, y, k            =>   v_fma_mixhi_f16 c, y, k, neg(0)
//	v_cvt_pkrtz_f16_f32 c, a, b
//
// The bits are the same if the wave rounds halves toward zero, which it may as long as
// nothing else computes halves or doubles.
func mixExports(p *mir.Program) {
	if p.HalfTargets == 0 || p.Interface.RoundToZero != 0 {
		return
	}
	m := mixer{origins: make([]origin, len(p.Classes))}
	var packs []origin
	for _, b := range p.Blocks {
		for i, in := range b.Instrs {
			switch {
			case in.Op == isa.VCvtPkrtzF16F32:
				packs = append(packs, origin{block: b, at: i})
			case roundsLikeHalves(in):
				return
			}
			m.note(b, i)
		}
	}
	for _, pack := range packs {
		if m.absorb(pack.instr()) {
			pack.block.Instrs[pack.at], p.TruncatesHalves = nil, true
		}
	}
	for _, pack := range packs {
		pack.block.Instrs = slices.DeleteFunc(pack.block.Instrs, func(in *mir.Instr) bool { return in == nil })
	}
}

// roundsLikeHalves reports whether in may follow the rounding mode of halves and doubles.
// LLVM takes the narrowing of a double to do so.
func roundsLikeHalves(in *mir.Instr) bool {
	if in.Op == isa.VCvtToF32.For(64) {
		return true
	}
	return in.Op.Dst == isa.F16 || in.Op.Dst == isa.F16x2 || in.Op.Dst == isa.F64 || in.Bits == 16 || in.Bits == 64
}

// An origin says where a temp is defined, and how often it is read.
type origin struct {
	block    *mir.Block
	at, uses int
}

func (o origin) instr() *mir.Instr { return o.block.Instrs[o.at] }

type mixer struct{ origins []origin } // by temp

func (m *mixer) note(b *mir.Block, at int) {
	for _, o := range b.Instrs[at].Args {
		m.origins[o.Temp].uses++
	}
	for _, def := range b.Instrs[at].Defs {
		m.origins[def.Temp].block, m.origins[def.Temp].at = b, at
	}
}

// absorb reports whether the instructions that feed a conversion now do its work.
func (m *mixer) absorb(pack *mir.Instr) bool {
	if !m.canMix(pack.Args[0]) || !m.canMix(pack.Args[1]) {
		return false
	}
	low, high := m.origins[pack.Args[0].Temp], m.origins[pack.Args[1].Temp]
	if low.block != high.block {
		return false
	}
	first, second := low.instr(), high.instr()
	mix(first, isa.VFmaMixloF16)
	mix(second, isa.VFmaMixhiF16)
	if high.at < low.at {
		first, second = second, first
	}
	second.Args = append(slices.Clip(second.Args), first.Defs[0])
	second.Defs[0] = pack.Defs[0]
	second.Flags |= mir.FlagTied
	return true
}

// canMix reports whether o has no other reader, and comes from what a mixed fma can do.
func (m *mixer) canMix(o mir.Operand) bool {
	if !o.IsTemp() || m.origins[o.Temp].uses != 1 {
		return false
	}
	in := m.origins[o.Temp].instr()
	isFma := in.Op == isa.VAddF32 || in.Op == isa.VMulF32 || in.Op == isa.VFmaF32 || in.Op == isa.VFmaMixF32
	hasLiteral := slices.ContainsFunc(in.Args, func(a mir.Operand) bool { return mir.IsLiteral(a, isa.F32) })
	return isFma && !hasLiteral && in.Flags&^mir.FlagClamp == 0
}

// mix gives an add, a multiply or an fma another opcode.
func mix(in *mir.Instr, op *isa.Op) {
	switch x, y := in.Args[0], in.Args[1]; in.Op {
	case isa.VAddF32:
		in.Args = mir.SumAsFma(x, y)
	case isa.VMulF32:
		in.Args = mir.ProductAsFma(x, y)
	}
	in.Op = op
}
