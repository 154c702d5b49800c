package regalloc

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A group is a place that several temps would like to share, so that no copy is
// needed: the operands of a phi, or the parts of a vector. The first of them to
// be allocated chooses it, and others keep out of it while they can.
type group struct {
	mir.Class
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
func findAffinities(p *mir.Program) []hint {
	hints := make([]hint, len(p.Classes))
	wish := func(o mir.Operand, h hint) {
		if o.IsTemp() && h.group != nil && o.Bank == h.group.Bank && hints[o.Temp].group == nil {
			hints[o.Temp] = h
		}
	}
	position := 0
	for _, b := range p.Blocks {
		position += len(b.Instrs)
	}
	gather := func(in *mir.Instr) {
		def := in.Defs[0]
		g := &group{Class: def.Class, parent: hints[def.Temp], until: position}
		hints[def.Temp] = hint{g, 0}
		for i, o := range in.Args {
			if in.IsPhi() {
				wish(o, hint{g, 0})
			} else if o.Kill {
				wish(o, hint{g, uint8(i)})
			}
		}
	}
	for _, b := range slices.Backward(p.Blocks) {
		if len(b.Succs) == 1 && b.Succs[0].Index <= b.Index {
			for _, phi := range b.Succs[0].Phis() {
				gather(phi)
			}
		}
		for _, in := range slices.Backward(b.Instrs) {
			position--
			switch {
			case in.Op == mir.OpVector || in.IsPhi() && !b.IsLoopHeader():
				gather(in)
			case in.Op == mir.OpEpilog:
				values := in.Args[1:]
				g := &group{Class: mir.VGPR.Class(len(values)), until: position, placed: true, reg: isa.V0}
				for i, o := range values {
					wish(o, hint{g, uint8(i)})
				}
			case in.Op == mir.OpSplit && in.Args[0].Kill:
				for i, part := range in.Defs {
					if h := hints[part.Temp]; h.group != nil && int(h.offset) == i && h.group.Size >= in.Args[0].Size {
						wish(in.Args[0], hint{h.group, 0})
					}
				}
			default:
				if o, ok := successorOf(in); ok {
					wish(o, hints[in.Defs[0].Temp])
				}
			}
		}
	}
	return hints
}

// successorOf returns the operand whose registers in's result should take over:
// that makes a copy vanish, and gives an fma its short encoding.
func successorOf(in *mir.Instr) (o mir.Operand, ok bool) {
	switch in.Op {
	case mir.OpCopy:
		o = in.Args[0]
	case isa.VFma.For(32), isa.VFma.For(16):
		o = in.Args[2]
	default:
		return o, false
	}
	return o, o.IsTemp() && o.Class == in.Defs[0].Class && kills(in, o.Temp)
}

func kills(in *mir.Instr, t mir.Temp) bool {
	return slices.ContainsFunc(in.Args, func(o mir.Operand) bool { return o.Temp == t && o.Kill })
}
