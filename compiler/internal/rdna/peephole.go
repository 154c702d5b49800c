package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// peephole removes scalar instructions that turned out to be for nothing.
func peephole(p *Program) {
	for _, b := range slices.Backward(p.blocks) {
		removeRepeatedCompares(b)
		if b.branch != nil && destination(b.succs[0]) == destination(b.succs[1]) || skipsLittle(b) {
			b.branch, b.succs = nil, b.succs[:1]
		}
		for b.branch == nil && len(b.succs) == 1 && endsInUnreadExec(b) {
			b.instrs = b.instrs[:len(b.instrs)-1]
		}
	}
}

// maxUnskipped is how many vector instructions take less time than a branch
// over them, which is seldom taken.
const maxUnskipped = 4

// skipsLittle reports whether b's branch skips only a few instructions that do
// nothing when no lane is active.
func skipsLittle(b *block) bool {
	if b.branch != isa.SCbranchExecz {
		return false
	}
	side := b.succs[0]
	return side.branch == nil && len(side.succs) == 1 && len(side.instrs) <= maxUnskipped &&
		side.succs[0].index > side.index && destination(side.succs[0]) == destination(b.succs[1]) &&
		!slices.ContainsFunc(side.instrs, func(in *instr) bool {
			return in.op.Class != isa.ClassVALU || in.op.Dst == isa.Scalar || in.op == isa.VWritelaneB32
		})
}

// destination returns the first block from b on that does anything.
func destination(b *block) *block {
	for len(b.instrs) == 0 && b.branch == nil && len(b.succs) == 1 && b.succs[0].index > b.index {
		b = b.succs[0]
	}
	return b
}

// endsInUnreadExec reports whether b's last instruction only sets EXEC, which
// the next one sets again. That is so before an else that needed no copies,
// and between the ends of nested ifs.
func endsInUnreadExec(b *block) bool {
	next := destination(b.succs[0])
	if len(b.instrs) == 0 || len(next.instrs) == 0 {
		return false
	}
	last, first := b.instrs[len(b.instrs)-1], next.instrs[0]
	return last.writesExec() && !last.op.Has(isa.WritesExec) && first.has(flagResume) && first.args[0].reg != isa.Exec
}

// removeRepeatedCompares removes a test whose result SCC still holds, as when
// one condition selects each component of a vector.
func removeRepeatedCompares(b *block) {
	var held *instr
	b.instrs = slices.DeleteFunc(b.instrs, func(in *instr) bool {
		isTest := in.op.Format == isa.SOPC || in.op.Format == isa.SOP2 && in.defs[0].reg == isa.Null
		switch {
		case isTest && held != nil && held.op == in.op && sameSource(held.args[0], in.args[0]) && sameSource(held.args[1], in.args[1]):
			return true
		case isTest:
			held = in
		case held != nil && (in.op.Has(isa.WritesSCC) || in.writes(held.args[0]) || in.writes(held.args[1])):
			held = nil
		}
		return false
	})
}

func sameSource(a, b operand) bool {
	return a.isReg() == b.isReg() && a.reg == b.reg && a.value == b.value
}

// writes reports whether one of in's results overlaps o.
func (in *instr) writes(o operand) bool {
	return o.isReg() && slices.ContainsFunc(in.defs, func(def operand) bool {
		return def.reg < o.reg+isa.Reg(o.size) && o.reg < def.reg+isa.Reg(def.size)
	})
}
