package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/measure"
)

// decoded returns the final code in the form that is measured.
func (p *Program) decoded() *measure.Program {
	m := &measure.Program{Binary: &p.Binary, Group: p.group(), Lanes: p.lanesInUse(), Blocks: make([]measure.Block, len(p.blocks))}
	var room []measure.Registers
	registers := func(operands []operand) []measure.Registers {
		if cap(room) < len(operands) {
			room = make([]measure.Registers, 0, max(len(operands), 512))
		}
		list := room
		for i := range operands {
			if o := &operands[i]; o.isReg() {
				list = append(list, measure.Registers{First: o.reg, Count: isa.Reg(o.size)})
			}
		}
		room = list[len(list):]
		return list
	}
	for i, b := range p.blocks {
		decoded := &m.Blocks[i]
		decoded.Weight, decoded.Instrs = b.depth.weight(), make([]measure.Instr, len(b.instrs))
		for _, succ := range b.succs {
			decoded.Succs = append(decoded.Succs, succ.index)
		}
		for k, in := range b.instrs {
			decoded.Instrs[k] = measure.Instr{
				Op: in.op, Reads: registers(in.args), Writes: registers(in.defs), Wait: in.wait, Copy: in.has(flagCopy), Miss: in.has(flagSlow),
			}
		}
	}
	return m
}
