package lower

import (
	"slices"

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

// canMark reports whether the hardware allows a clause of some alike instructions.
func canMark(target *mir.Target, run []*mir.Instr) bool {
	if !target.StoreClauses {
		return !run[0].Op.Has(isa.Stores)
	}
	const direction = isa.Loads | isa.Stores
	return !slices.ContainsFunc(run, func(in *mir.Instr) bool { return in.Op.Flags&direction != run[0].Op.Flags&direction })
}

// FormClauses marks each run of alike accesses, so that the hardware issues them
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
			if n > 1 && canMark(p.Target, rest[:n]) {
				out = append(out, p.NewInstr(isa.SClause, nil))
				out[len(out)-1].Imm = int32(n - 1)
			}
			out, rest = append(out, rest[:n]...), rest[n:]
		}
		b.Instrs = out
	}
}
