package lower

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// sameClause reports whether two memory instructions are alike enough to form
// a clause: of one format and direction, and likely to touch nearby memory.
func sameClause(a, b *mir.Instr) bool {
	switch {
	case a.Op.Format != b.Op.Format || a.Op.Class != isa.ClassSMEM && a.Op.Class != isa.ClassVMEM,
		len(a.Args) == 0 || len(b.Args) == 0 || len(a.Defs) != len(b.Defs):
		return false
	case a.Op.Format == isa.Global || a.Op.Format == isa.Scratch:
		return true
	case a.Op.Format == isa.MIMG && a.Args[1].IsUndef() != b.Args[1].IsUndef():
		return false
	}
	// Descriptors are loaded by address, and lie close together.
	return a.Args[0].Size == b.Args[0].Size && (a.Args[0].Size == 2 || a.Args[0].Reg == b.Args[0].Reg)
}

// FormClauses marks each run of alike loads, so that the hardware issues them
// without turning to another wave, and counts the runs.
func FormClauses(p *mir.Program) {
	for _, b := range p.Blocks {
		out := make([]*mir.Instr, 0, len(b.Instrs)+len(b.Instrs)/16)
		for rest := b.Instrs; len(rest) > 0; {
			first, n := rest[0], 1
			for n < min(len(rest), p.Target.MaxClause-1) && sameClause(first, rest[n]) {
				n++
			}
			if first.Op.Class == isa.ClassSMEM {
				p.Counts.SClause++
			} else if first.Op.Class == isa.ClassVMEM && len(first.Args) > 0 {
				p.Counts.VClause++
			}
			if n > 1 && !first.Op.Has(isa.Stores) {
				out = append(out, p.NewInstr(isa.SClause, nil))
				out[len(out)-1].Imm = int32(n - 1)
			}
			out, rest = append(out, rest[:n]...), rest[n:]
		}
		b.Instrs = out
	}
}
