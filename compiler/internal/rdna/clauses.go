package rdna

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// sameClause reports whether two memory instructions are alike enough to form
// a clause: of one format and direction, and likely to touch nearby memory.
func sameClause(a, b *instr) bool {
	switch {
	case a.op.Format != b.op.Format || a.op.Class != isa.ClassSMEM && a.op.Class != isa.ClassVMEM,
		len(a.args) == 0 || len(b.args) == 0 || len(a.defs) != len(b.defs):
		return false
	case a.op.Format == isa.Global || a.op.Format == isa.Scratch:
		return true
	case a.op.Format == isa.MIMG && a.args[1].isUndef() != b.args[1].isUndef():
		return false
	}
	// Descriptors are loaded by address, and lie close together.
	return a.args[0].size == b.args[0].size && (a.args[0].size == 2 || a.args[0].reg == b.args[0].reg)
}

// formClauses marks each run of alike loads, so that the hardware issues them
// without turning to another wave, and counts the runs.
func formClauses(p *Program) {
	for _, b := range p.blocks {
		out := make([]*instr, 0, len(b.instrs)+len(b.instrs)/16)
		for rest := b.instrs; len(rest) > 0; {
			first, n := rest[0], 1
			for n < min(len(rest), p.target.MaxClause-1) && sameClause(first, rest[n]) {
				n++
			}
			if first.op.Class == isa.ClassSMEM {
				p.Counts.SClause++
			} else if first.op.Class == isa.ClassVMEM && len(first.args) > 0 {
				p.Counts.VClause++
			}
			if n > 1 && !first.op.Has(isa.Stores) {
				out = append(out, p.newInstr(isa.SClause, nil))
				out[len(out)-1].imm = int32(n - 1)
			}
			out, rest = append(out, rest[:n]...), rest[n:]
		}
		b.instrs = out
	}
}
