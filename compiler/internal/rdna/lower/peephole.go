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
		if b.Branch != nil && destination(b.Succs[0]) == destination(b.Succs[1]) || skipsLittle(b) {
			b.Branch, b.Succs = nil, b.Succs[:1]
		}
		for b.Branch == nil && len(b.Succs) == 1 && endsInUnreadExec(b) {
			b.Instrs = b.Instrs[:len(b.Instrs)-1]
		}
	}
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
