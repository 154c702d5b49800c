package mir

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// An Origin says what an instruction is for. It never bears on the code.
//
// A new instruction has [Program.Origin], which is zero at the start of each phase. One
// that a phase only adds, such as a wait, a reload or a copy, can stay so, and is
// charged to the instruction that it precedes. A phase that replaces an instruction
// first sets Program.Origin to that one's.
type Origin struct {
	Place ir.Place
	// Live counts the VGPRs that are needed there, were none spilled.
	Live uint16
}

// NameTemps records that some temporaries hold a value. The first name that one gets
// stays, unless the source has another for that component alone.
func (p *Program) NameTemps(v *ir.Value, operands []Operand) {
	if v.Origin.Name == 0 {
		return
	}
	for _, o := range operands {
		if o.IsTemp() && (p.Held[o.Temp] == 0 || v.IsMov()) {
			p.Held[o.Temp] = v.Origin.Name
		}
	}
}

// SettleOrigins ends a phase, by giving each instruction that has no origin that of
// the next one, or else that of its block's end. A vector that is split takes the name
// of its first part.
func (p *Program) SettleOrigins() {
	p.Origin = Origin{}
	if p.Interface.Source == nil {
		return
	}
	for _, b := range p.Blocks {
		next := b.End
		for _, in := range slices.Backward(b.Instrs) {
			if in.Origin.Place == ir.Unplaced {
				in.Origin = next
			}
			next = in.Origin
			if in.Op == OpSplit && p.Held[in.Args[0].Temp] == 0 {
				p.Held[in.Args[0].Temp] = p.Held[in.Defs[0].Temp]
			}
		}
	}
}
