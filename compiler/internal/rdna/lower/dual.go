package lower

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// dualReach is how many instructions are searched for a second half.
const dualReach = 16

// FormDuals joins pairs of independent vector instructions, which a wave of 32 then
// issues together:
//
//	v_mul_f32 v0, s0, v4        v_dual_mul_f32 v0, s0, v4 :: v_dual_add_f32 v1, s1, v5
//	v_rcp_f32 v2, v3       =>   v_rcp_f32 v2, v3
//	v_add_f32 v1, s1, v5
func FormDuals(p *mir.Program) {
	if !p.Target.Has(isa.VDual) || p.WaveSize != 32 {
		return
	}
	for _, b := range p.Blocks {
		for i := range b.Instrs {
			if b.Instrs[i] != nil && canBeHalf(b.Instrs[i]) {
				pairFirst(p, b.Instrs[i:min(i+dualReach, len(b.Instrs))])
			}
		}
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in *mir.Instr) bool { return in == nil })
	}
}

// pairFirst joins the first of some instructions with a later one, whose place
// becomes nil. It moves none above a memory access, which that might delay.
func pairFirst(p *mir.Program, instrs []*mir.Instr) {
	first := instrs[0]
	var read, written registerSet // by those that the second half would pass
	written.addAll(first.Writes)
	for i, in := range instrs {
		if i == 0 || in == nil {
			continue
		}
		if !in.Op.Format.IsVALU() && in.Op.Class != isa.ClassSALU || in.WritesExec() {
			return
		}
		if canBeHalf(in) && !written.hasAny(in.Reads) && !written.hasAny(in.Writes) && !read.hasAny(in.Writes) && fitTogether(first, in) {
			instrs[0], instrs[i] = newDual(p, first, in), nil
			return
		}
		read.addAll(in.Reads)
		written.addAll(in.Writes)
	}
}

// canBeHalf reports whether in has a dual form, which can read one scalar value.
func canBeHalf(in *mir.Instr) bool {
	if in.Has(mir.FlagLong|mir.FlagDPP) || !slices.Contains(isa.DualOps[:], in.Op) {
		return false
	}
	scalars := 0
	for i, o := range in.Args {
		if o.IsReg() && !o.InVGPR() || mir.IsLiteral(o, in.Op.Src[i]) {
			scalars++
		}
	}
	return scalars <= 1
}

func canBeFirstHalf(in *mir.Instr) bool {
	return slices.Contains(isa.DualOps[:isa.FirstSecondOnly], in.Op)
}

// fitTogether reports whether two halves can share an instruction. It exchanges the
// operands of one if that is what it takes.
func fitTogether(x, y *mir.Instr) bool {
	if !canBeFirstHalf(x) && !canBeFirstHalf(y) || x.Defs[0].Reg%2 == y.Defs[0].Reg%2 || literalsDiffer(x, y) {
		return false
	}
	if !banksConflict(x, y) {
		return true
	}
	return (exchangeSources(y) || exchangeSources(x)) && !banksConflict(x, y)
}

func literalsDiffer(x, y *mir.Instr) bool {
	for i, a := range x.Args {
		for k, b := range y.Args {
			if mir.IsLiteral(a, x.Op.Src[i]) && mir.IsLiteral(b, y.Op.Src[k]) && a.Value != b.Value {
				return true
			}
		}
	}
	return false
}

// portOperand returns what a half reads as its operand i, an accumulator included.
func portOperand(in *mir.Instr, i int) mir.Operand {
	switch {
	case i < len(in.Args):
		return in.Args[i]
	case in.Op.Has(isa.Accumulates):
		return in.Defs[0]
	}
	return mir.Operand{}
}

func banksConflict(x, y *mir.Instr) bool {
	for i, banks := range isa.DualBanks {
		a, b := portOperand(x, i), portOperand(y, i)
		if a.InVGPR() && b.InVGPR() && a.Reg%banks == b.Reg%banks {
			return true
		}
	}
	return false
}

// exchangeSources swaps a half's first two operands, and reports whether it could.
func exchangeSources(in *mir.Instr) bool {
	swapped := in.Op.Swapped
	if in.Op == isa.VFmacF32 || in.Op == isa.VFmaakF32 {
		swapped = in.Op
	}
	if swapped == nil || !in.Args[0].InVGPR() {
		return false
	}
	in.Op, in.Args[0], in.Args[1] = swapped, in.Args[1], in.Args[0]
	return true
}

func newDual(p *mir.Program, x, y *mir.Instr) *mir.Instr {
	origin := x.Origin
	if !canBeFirstHalf(x) {
		x, y = y, x
	}
	dual := p.NewInstr(isa.VDual, slices.Concat(x.Defs, y.Defs), slices.Concat(x.Args, y.Args)...)
	dual.Halves, dual.Origin = &[2]*mir.Instr{x, y}, origin
	for _, half := range dual.Halves {
		if half.Op.Has(isa.Accumulates) {
			dual.Args = append(dual.Args, half.Defs[0])
		}
	}
	return dual
}
