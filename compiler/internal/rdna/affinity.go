package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A group is a place that several temps would like to share, so that no copy is
// needed: the operands of a phi, or the parts of a vector. The first of them to
// be allocated chooses it, and others keep out of it while they can.
type group struct {
	class
	// parent is where the phi or vector itself would like to be.
	parent hint
	until  int // the position at which the last member arrives
	placed bool
	reg    isa.Reg
}

// A hint is a place in a group.
type hint struct {
	group  *group
	offset uint8
}

// findAffinities returns a hint for each temp that has one. It works backwards,
// since a temp's wishes follow from those of what it flows into.
func findAffinities(p *Program) []hint {
	hints := make([]hint, len(p.classes))
	wish := func(o operand, h hint) {
		if o.isTemp() && h.group != nil && o.bank == h.group.bank && hints[o.temp].group == nil {
			hints[o.temp] = h
		}
	}
	position := 0
	for _, b := range p.blocks {
		position += len(b.instrs)
	}
	gather := func(in *instr) {
		def := in.defs[0]
		g := &group{class: def.class, parent: hints[def.temp], until: position}
		hints[def.temp] = hint{g, 0}
		for i, o := range in.args {
			if in.isPhi() {
				wish(o, hint{g, 0})
			} else if o.kill {
				wish(o, hint{g, uint8(i)})
			}
		}
	}
	for _, b := range slices.Backward(p.blocks) {
		if len(b.succs) == 1 && b.succs[0].index <= b.index {
			for _, phi := range b.succs[0].phis() {
				gather(phi)
			}
		}
		for _, in := range slices.Backward(b.instrs) {
			switch position--; {
			case in.op == opVector || in.isPhi() && !b.isLoopHeader():
				gather(in)
			case in.op == opEpilog:
				values := in.args[1:]
				g := &group{class: class{vgpr, uint8(len(values))}, until: position, placed: true, reg: isa.V0}
				for i, o := range values {
					wish(o, hint{g, uint8(i)})
				}
			case in.op == opSplit && in.args[0].kill:
				for i, part := range in.defs {
					if h := hints[part.temp]; h.group != nil && int(h.offset) == i && h.group.size >= in.args[0].size {
						wish(in.args[0], hint{h.group, 0})
					}
				}
			default:
				if o, ok := successorOf(in); ok {
					wish(o, hints[in.defs[0].temp])
				}
			}
		}
	}
	return hints
}

// successorOf returns the operand whose registers in's result should take over:
// that makes a copy vanish, and gives an fma its short encoding.
func successorOf(in *instr) (o operand, ok bool) {
	switch in.op {
	case opCopy:
		o = in.args[0]
	case isa.VFma.For(32), isa.VFma.For(16):
		o = in.args[2]
	default:
		return o, false
	}
	return o, o.isTemp() && o.class == in.defs[0].class && kills(in, o.temp)
}

func kills(in *instr, t temp) bool {
	return slices.ContainsFunc(in.args, func(o operand) bool { return o.temp == t && o.kill })
}
