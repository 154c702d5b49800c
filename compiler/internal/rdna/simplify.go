package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// simplify removes what selection emitted only in case it was needed.
func simplify(p *Program) {
	removeTrivialPhis(p)
	removeDeadCode(p)
	if reuseVectors(p) {
		removeDeadCode(p)
	}
}

// A renaming gives the operand that stands for a temp, or a zero one.
type renaming []operand

func (r renaming) of(o operand) operand {
	for o.isTemp() && r[o.temp].size != 0 {
		o = r[o.temp]
	}
	return o
}

// apply renames all operands. Only a phi takes a constant in a temp's place.
func (r renaming) apply(p *Program) {
	for _, b := range p.blocks {
		for _, in := range b.instrs {
			for i, o := range in.args {
				for ; o.isTemp() && r[o.temp].size != 0 && (r[o.temp].isTemp() || in.isPhi()); o = in.args[i] {
					in.args[i] = r[o.temp]
					in.args[i].modifiers = o.modifiers
				}
			}
		}
	}
}

// removeTrivialPhis replaces each phi whose operands are one value and itself.
// A loop header has many: one for each variable that the loop leaves alone.
func removeTrivialPhis(p *Program) {
	var names renaming
	for again := true; again; {
		again = false
		for _, b := range p.blocks {
			for _, phi := range b.phis() {
				if names == nil {
					names = make(renaming, len(p.classes))
				}
				if def := phi.defs[0]; names[def.temp].size == 0 {
					names[def.temp] = soleOperand(phi, names)
					again = again || names[def.temp].size != 0
				}
			}
		}
	}
	if names != nil {
		names.apply(p)
	}
}

func soleOperand(phi *instr, names renaming) (sole operand) {
	def := phi.defs[0]
	for _, o := range phi.args {
		switch o = names.of(o); {
		case o.temp == def.temp:
		case sole.size != 0 && o != sole, o.isTemp() && o.class != def.class:
			return operand{}
		default:
			sole = o
		}
	}
	return sole
}

// reuseVectors replaces a vector that is rebuilt from its own parts, where
// those have no other use.
func reuseVectors(p *Program) bool {
	uses, splitOf := make([]int32, len(p.classes)), make([]*instr, len(p.classes))
	var rebuilds []*instr
	for _, b := range p.blocks {
		for _, in := range b.instrs {
			if in.op == opSplit {
				splitOf[in.defs[0].temp] = in
			}
			if in.op == opVector {
				if split := splitOf[in.args[0].temp]; split != nil && split.args[0].class == in.defs[0].class && slices.Equal(split.defs, in.args) {
					rebuilds = append(rebuilds, in)
					continue
				}
			}
			for _, o := range in.args {
				uses[o.temp]++
			}
		}
	}
	var names renaming
	for _, in := range rebuilds {
		if !slices.ContainsFunc(in.args, func(o operand) bool { return uses[o.temp] > 0 }) {
			if names == nil {
				names = make(renaming, len(p.classes))
			}
			names[in.defs[0].temp] = splitOf[in.args[0].temp].args[0]
		}
	}
	if names == nil {
		return false
	}
	// An instruction that overwrites its operand keeps its own copy.
	for _, b := range p.blocks {
		for _, in := range b.instrs {
			if in.has(flagTied) {
				names[in.args[in.data()].temp] = operand{}
			}
		}
	}
	names.apply(p)
	return true
}

// removeDeadCode sweeps backwards, and again if a loop's phi came alive too late.
func removeDeadCode(p *Program) {
	used := make([]bool, len(p.classes))
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(p.blocks) {
			sweep(b, used, func(in *instr) {
				for _, o := range in.args {
					if o.isTemp() && !used[o.temp] {
						used[o.temp], again = true, again || in.isPhi() && b.isLoopHeader()
					}
				}
			})
		}
	}
	for _, b := range p.blocks {
		first := len(b.instrs)
		sweep(b, used, func(in *instr) {
			first--
			b.instrs[first] = in
		})
		b.instrs = b.instrs[first:]
	}
}

// sweep visits the needed instructions of b, from the last to the first.
func sweep(b *block, used []bool, visit func(*instr)) {
	sccRead := b.branch != nil && b.branch.Has(isa.ReadsSCC)
	for _, in := range slices.Backward(b.instrs) {
		needed := in.hasEffect() || sccRead && in.op.Has(isa.WritesSCC)
		for _, def := range in.defs {
			needed = needed || used[def.temp]
		}
		if needed {
			sccRead = in.op.Has(isa.ReadsSCC) || sccRead && !in.op.Has(isa.WritesSCC)
			visit(in)
		}
	}
}
