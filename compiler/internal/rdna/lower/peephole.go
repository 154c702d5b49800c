package lower

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Peephole removes scalar instructions that turned out to be for nothing.
func Peephole(p *mir.Program) {
	for _, b := range slices.Backward(p.Blocks) {
		removeRepeatedCompares(b)
		branchOnVCC(b)
		closeLoopByExec(p, b)
		if b.Branch != nil && destination(b.Succs[0]) == destination(b.Succs[1]) || skipsLittle(b) {
			b.Branch, b.Succs = nil, b.Succs[:1]
		}
		for b.Branch == nil && len(b.Succs) == 1 && endsInUnreadExec(b) {
			b.Instrs = b.Instrs[:len(b.Instrs)-1]
		}
	}
}

// branchOnVCC drops the test of a mask that a comparison has just left in VCC, which has
// no bit for an inactive lane.
func branchOnVCC(b *mir.Block) {
	last := len(b.Instrs) - 1
	if onVCC[b.Branch] == nil || last < 0 || !testsVCC(b.Instrs[last]) {
		return
	}
	for _, in := range slices.Backward(b.Instrs[:last]) {
		if in.WritesExec() || writes(in, b.Instrs[last].Args[0]) {
			if in.Op.Format == isa.VOPC {
				b.Branch, b.Instrs = onVCC[b.Branch], b.Instrs[:last]
			}
			return
		}
	}
}

var onVCC = map[*isa.Op]*isa.Op{isa.SCbranchScc0: isa.SCbranchVccz, isa.SCbranchScc1: isa.SCbranchVccnz}

func testsVCC(in *mir.Instr) bool {
	isAnd := in.Op == isa.SAnd.B32 || in.Op == isa.SAnd.B64
	return isAnd && in.Defs[0].Reg == isa.Null && in.Args[0].Reg == isa.VCC && in.Args[1].Reg == isa.Exec
}

// closeLoopByExec saves a jump where the last thing in a loop is an if that breaks, as
// in a waterfall. The end of the if leaves in EXEC the lanes that go on.
//
//	s_andn2 s0, s0, exec          s_andn2 s0, s0, exec
//	s_cbranch_scc0 exit     =>    s_mov exec, s0
//	s_mov exec, s0                s_cbranch_execnz header
//	s_branch header
func closeLoopByExec(p *mir.Program, b *mir.Block) {
	if b.Branch != isa.SCbranchScc1 {
		return
	}
	leaving, end := lastBeforeCopies(b), destination(b.Succs[1])
	if leaving == nil || leaving.Op != isa.SAndN2.For(p.WaveSize) || len(end.Instrs) != 1 || end.Branch != nil || len(end.Succs) != 1 {
		return
	}
	resume, header, exit := end.Instrs[0], end.Succs[0], destination(b.Succs[0])
	if !resume.Has(mir.FlagResume) || !sameSource(resume.Args[0], leaving.Defs[0]) || header.Index > b.Index || exit.Index < end.Index {
		return
	}
	b.Branch, b.Succs = nil, b.Succs[1:]
	end.Branch, end.Succs = isa.SCbranchExecnz, []*mir.Block{exit, header}
}

// lastBeforeCopies returns the last instruction of b that is not a copy to a VGPR, or nil.
func lastBeforeCopies(b *mir.Block) *mir.Instr {
	for _, in := range slices.Backward(b.Instrs) {
		if !in.Has(mir.FlagCopy) || !in.Op.Format.IsVALU() {
			return in
		}
	}
	return nil
}

// maxUnskipped is how many vector instructions take less time than a branch
// over them, which is seldom taken.
const maxUnskipped = 4

// skipsLittle reports whether b's branch skips only a few instructions that do
// nothing when no lane is active.
func skipsLittle(b *mir.Block) bool {
	if b.Branch != isa.SCbranchExecz {
		return false
	}
	side := b.Succs[0]
	return side.Branch == nil && len(side.Succs) == 1 && len(side.Instrs) <= maxUnskipped &&
		side.Succs[0].Index > side.Index && destination(side.Succs[0]) == destination(b.Succs[1]) &&
		!slices.ContainsFunc(side.Instrs, func(in *mir.Instr) bool {
			return in.Op.Class != isa.ClassVALU || in.Op.Dst == isa.Scalar || in.Op == isa.VWritelaneB32
		})
}

// destination returns the first block from b on that does anything.
func destination(b *mir.Block) *mir.Block {
	for len(b.Instrs) == 0 && b.Branch == nil && len(b.Succs) == 1 && b.Succs[0].Index > b.Index {
		b = b.Succs[0]
	}
	return b
}

// endsInUnreadExec reports whether b's last instruction only sets EXEC, which
// the next one sets again. That is so before an else that needed no copies,
// and between the ends of nested ifs.
func endsInUnreadExec(b *mir.Block) bool {
	next := destination(b.Succs[0])
	if len(b.Instrs) == 0 || len(next.Instrs) == 0 {
		return false
	}
	last, first := b.Instrs[len(b.Instrs)-1], next.Instrs[0]
	return last.WritesExec() && !last.Op.Has(isa.WritesExec) && first.Has(mir.FlagResume) && first.Args[0].Reg != isa.Exec
}

// removeRepeatedCompares removes a test whose result SCC still holds, as when
// one condition selects each component of a vector.
func removeRepeatedCompares(b *mir.Block) {
	var held *mir.Instr
	b.Instrs = slices.DeleteFunc(b.Instrs, func(in *mir.Instr) bool {
		isTest := in.Op.Format == isa.SOPC || in.Op.Format == isa.SOP2 && in.Defs[0].Reg == isa.Null
		switch {
		case isTest && held != nil && held.Op == in.Op && sameSource(held.Args[0], in.Args[0]) && sameSource(held.Args[1], in.Args[1]):
			return true
		case isTest:
			held = in
		case held != nil && (in.Op.Has(isa.WritesSCC) || writes(in, held.Args[0]) || writes(in, held.Args[1])):
			held = nil
		}
		return false
	})
}

func sameSource(a, b mir.Operand) bool {
	return a.IsReg() == b.IsReg() && a.Reg == b.Reg && a.Value == b.Value
}

// writes reports whether one of in's results overlaps o.
func writes(in *mir.Instr, o mir.Operand) bool {
	return o.IsReg() && slices.ContainsFunc(in.Defs, func(def mir.Operand) bool {
		return def.Reg < o.Reg+isa.Reg(o.Size) && o.Reg < def.Reg+isa.Reg(def.Size)
	})
}
