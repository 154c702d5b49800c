package mir

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/measure"
)

// Decoded returns the final code in the form that is measured.
func (p *Program) Decoded() *measure.Program {
	m := &measure.Program{Binary: &p.Binary, Group: p.group(), Lanes: p.LanesInUse(), Blocks: make([]measure.Block, len(p.Blocks))}
	var room []measure.Registers
	registers := func(operands []Operand) []measure.Registers {
		if cap(room) < len(operands) {
			room = make([]measure.Registers, 0, max(len(operands), 512))
		}
		list := room
		for i := range operands {
			if o := &operands[i]; o.IsReg() {
				list = append(list, measure.Registers{First: o.Reg, Count: isa.Reg(o.Size)})
			}
		}
		room = list[len(list):]
		return list
	}
	for i, b := range p.Blocks {
		decoded := &m.Blocks[i]
		decoded.Weight, decoded.Instrs = b.Depth.Weight(), make([]measure.Instr, len(b.Instrs))
		for _, succ := range b.Succs {
			decoded.Succs = append(decoded.Succs, succ.Index)
		}
		for k, in := range b.Instrs {
			decoded.Instrs[k] = measure.Instr{
				Op: in.Op, Reads: registers(in.Args), Writes: registers(in.Defs), Wait: in.Wait,
				Copies: in.copies(), Miss: in.Has(FlagSlow), DPP: in.Has(FlagDPP),
			}
		}
	}
	return m
}

func (in *Instr) copies() uint8 {
	switch {
	case in.Halves != nil:
		return in.Halves[0].copies() + in.Halves[1].copies()
	case in.Has(FlagCopy):
		return 1
	}
	return 0
}
