package sched

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Simplify removes what selection emitted only in case it was needed.
func Simplify(p *mir.Program) {
	removeTrivialPhis(p)
	removeDeadCode(p)
	widenScalarLoads(p)
	mixExports(p)
	if reuseVectors(p) {
		removeDeadCode(p)
	}
}

// A renaming gives the operand that stands for a temp, or a zero one.
type renaming []mir.Operand

func (r renaming) of(o mir.Operand) mir.Operand {
	for o.IsTemp() && r[o.Temp].Size != 0 {
		o = r[o.Temp]
	}
	return o
}

// apply renames all operands. Only a phi takes a constant in a temp's place.
func (r renaming) apply(p *mir.Program) {
	for _, b := range p.Blocks {
		for _, in := range b.Instrs {
			for i, o := range in.Args {
				for ; o.IsTemp() && r[o.Temp].Size != 0 && (r[o.Temp].IsTemp() || in.IsPhi()); o = in.Args[i] {
					in.Args[i] = r[o.Temp]
					in.Args[i].Modifiers = o.Modifiers
				}
			}
		}
	}
}

// removeTrivialPhis replaces each phi whose operands are one value and itself.
// A loop header has many: one for each variable that the loop leaves alone.
func removeTrivialPhis(p *mir.Program) {
	var names renaming
	for again := true; again; {
		again = false
		for _, b := range p.Blocks {
			for _, phi := range b.Phis() {
				if names == nil {
					names = make(renaming, len(p.Classes))
				}
				if def := phi.Defs[0]; names[def.Temp].Size == 0 {
					names[def.Temp] = soleOperand(phi, names)
					again = again || names[def.Temp].Size != 0
				}
			}
		}
	}
	if names != nil {
		names.apply(p)
	}
}

func soleOperand(phi *mir.Instr, names renaming) (sole mir.Operand) {
	def := phi.Defs[0]
	for _, o := range phi.Args {
		o = names.of(o)
		switch {
		case o.Temp == def.Temp:
		case sole.Size != 0 && o != sole, o.IsTemp() && o.Class != def.Class:
			return mir.Operand{}
		default:
			sole = o
		}
	}
	return sole
}

// reuseVectors replaces a vector that is rebuilt from its own parts, where
// those have no other use.
func reuseVectors(p *mir.Program) bool {
	uses, splitOf := make([]int32, len(p.Classes)), make([]*mir.Instr, len(p.Classes))
	var rebuilds []*mir.Instr
	for _, b := range p.Blocks {
		for _, in := range b.Instrs {
			if in.Op == mir.OpSplit {
				splitOf[in.Defs[0].Temp] = in
			}
			if in.Op == mir.OpVector {
				if split := splitOf[in.Args[0].Temp]; split != nil && split.Args[0].Class == in.Defs[0].Class && slices.Equal(split.Defs, in.Args) {
					rebuilds = append(rebuilds, in)
					continue
				}
			}
			for _, o := range in.Args {
				uses[o.Temp]++
			}
		}
	}
	var names renaming
	for _, in := range rebuilds {
		if !slices.ContainsFunc(in.Args, func(o mir.Operand) bool { return uses[o.Temp] > 0 }) {
			if names == nil {
				names = make(renaming, len(p.Classes))
			}
			names[in.Defs[0].Temp] = splitOf[in.Args[0].Temp].Args[0]
		}
	}
	if names == nil {
		return false
	}
	// An instruction that overwrites its operand keeps its own copy.
	for _, b := range p.Blocks {
		for _, in := range b.Instrs {
			if in.Has(mir.FlagTied) {
				names[in.Args[in.Data()].Temp] = mir.Operand{}
			}
		}
	}
	names.apply(p)
	return true
}

// removeDeadCode sweeps backwards, and again if a loop's phi came alive too late.
func removeDeadCode(p *mir.Program) {
	used := make([]bool, len(p.Classes))
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(p.Blocks) {
			sweep(b, used, func(in *mir.Instr) {
				for _, o := range in.Args {
					if o.IsTemp() && !used[o.Temp] {
						used[o.Temp], again = true, again || in.IsPhi() && b.IsLoopHeader()
					}
				}
			})
		}
	}
	for _, b := range p.Blocks {
		first := len(b.Instrs)
		sweep(b, used, func(in *mir.Instr) {
			first--
			b.Instrs[first] = in
		})
		b.Instrs = b.Instrs[first:]
	}
}

// sweep visits the needed instructions of b, from the last to the first.
func sweep(b *mir.Block, used []bool, visit func(*mir.Instr)) {
	sccRead := b.Branch != nil && b.Branch.Has(isa.ReadsSCC)
	for _, in := range slices.Backward(b.Instrs) {
		needed := in.HasEffect() || sccRead && in.Op.Has(isa.WritesSCC)
		for _, def := range in.Defs {
			needed = needed || used[def.Temp]
		}
		if needed {
			sccRead = in.Op.Has(isa.ReadsSCC) || sccRead && !in.Op.Has(isa.WritesSCC)
			visit(in)
		}
	}
}
