package regalloc

import (
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A holding is one word of a temporary. The zero one is nothing known.
type holding struct {
	temp mir.Temp
	word isa.Reg
}

// holdings say what each register holds.
type holdings [isa.NumRegs]holding

// Check reports an operand whose registers, on some path, do not hold its
// temporary. It follows the allocated code, and shares nothing with [Allocate].
func Check(p *mir.Program) error {
	exits := make([]*holdings, len(p.Blocks))
	for changed := true; changed; {
		changed = false
		for _, b := range p.Blocks {
			h := atEntry(b, exits)
			for _, in := range b.Instrs {
				if i := slices.IndexFunc(in.Args, h.lacks); i >= 0 {
					return fmt.Errorf("%s in BB%d reads %s, which does not hold %%%d", in.Op.Name, b.Index, in.Args[i].Text(true), in.Args[i].Temp)
				}
				h.apply(in)
			}
			changed = changed || exits[b.Index] == nil || *exits[b.Index] != *h
			exits[b.Index] = h
		}
	}
	return nil
}

// atEntry returns what the predecessors that have been followed agree on.
func atEntry(b *mir.Block, exits []*holdings) *holdings {
	h := new(holdings)
	for k, span := range [...][2]isa.Reg{mir.SGPR: {0, isa.V0}, mir.VGPR: {isa.V0, isa.NumRegs}} {
		for i, pred := range b.Preds[k] {
			exit := exits[pred.Index]
			for r := span[0]; exit != nil && r < span[1]; r++ {
				if i == 0 {
					h[r] = exit[r]
				} else if h[r] != exit[r] {
					h[r] = holding{}
				}
			}
		}
	}
	return h
}

func (h *holdings) lacks(o mir.Operand) bool {
	for word := range isa.Reg(o.Size) {
		if o.IsTemp() && h[o.Reg+word] != (holding{o.Temp, word}) {
			return true
		}
	}
	return false
}

// apply writes the results of an instruction. A copy to bare registers moves
// temporaries, all at once.
func (h *holdings) apply(in *mir.Instr) {
	before := h
	if in.Op == mir.OpCopy {
		before = new(*h)
	}
	for i, def := range in.Defs {
		for word := range isa.Reg(def.Size) {
			h[def.Reg+word] = holding{def.Temp, word}
			if in.Op == mir.OpCopy && !def.IsTemp() && in.Args[i].IsReg() {
				h[def.Reg+word] = before[in.Args[i].Reg+word]
			}
		}
	}
}
