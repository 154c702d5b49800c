package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A Program is one shader on its way to machine code, and at the end its code
// and statistics.
type Program struct {
	isa.Binary
	Stats Stats

	chip   *isa.Chip
	opts   Options
	iface  *ir.Interface
	blocks []*block
	// earlyExit ends a wave whose lanes have all been discarded. Nothing is
	// live there, so it is in neither graph. It is nil if there is no discard.
	earlyExit *block
	classes   []class // by temp

	// Linear VGPRs keep all their lanes, active or not, and are not allocated
	// like the rest. They come after the others: first the temporaries of
	// operations across lanes, then those that hold spilled SGPRs.
	laneTemps, spillVGPRs int
	firstLinear           isa.Reg

	instrs   []instr
	operands []operand
}

// A block is a node of the linear graph, and perhaps of the logical one.
type block struct {
	index  int
	instrs []*instr
	// preds holds the linear predecessors, which SGPRs come from, and the
	// logical ones, which VGPRs come from.
	preds [len(banks)][]*block
	// The wave goes to succs[1] if branch, a conditional one, is taken, and
	// otherwise to succs[0]. layOut turns both into instructions.
	succs  []*block
	branch *isa.Op
	depth  nesting

	liveIn, liveOut []temp // without the results of phis; with their operands
	offset          int    // in bytes
}

// nesting counts the constructs around a block.
type nesting struct{ loops, uniformIfs, divergentIfs int }

func (b *block) atTopLevel() bool { return b.depth == nesting{} }

func (b *block) isLoopHeader() bool {
	preds := b.preds[sgpr]
	return len(preds) > 1 && preds[1].index >= b.index
}

// phis returns the phis at the start of b.
func (b *block) phis() []*instr {
	n := 0
	for n < len(b.instrs) && b.instrs[n].isPhi() {
		n++
	}
	return b.instrs[:n]
}

// phiPreds returns the blocks that the operands of one of b's phis come from.
func (b *block) phiPreds(phi *instr) []*block { return b.preds[phi.defs[0].bank] }

func (p *Program) newTemp(c class) operand {
	p.classes = append(p.classes, c)
	return p.operandOf(temp(len(p.classes) - 1))
}

func (p *Program) operandOf(t temp) operand {
	return operand{kind: temporary, temp: t, class: p.classes[t]}
}

// newInstr returns an instruction with copies of the operand lists.
func (p *Program) newInstr(op *isa.Op, defs []operand, args ...operand) *instr {
	if len(p.instrs) == 0 {
		p.instrs = make([]instr, 64)
	}
	if n := len(defs) + len(args); len(p.operands) < n {
		p.operands = make([]operand, max(n, 256))
	}
	in := &p.instrs[0]
	in.op, in.defs = op, append(p.operands[:0:len(defs)], defs...)
	in.args = append(p.operands[len(defs):][:0:len(args)], args...)
	p.instrs, p.operands = p.instrs[1:], p.operands[len(defs)+len(args):]
	return in
}

func (p *Program) maskClass() class { return class{sgpr, uint8(p.WaveSize / 32)} }
func (p *Program) exec() operand    { return register(isa.Exec, p.WaveSize/32) }

// maskOf returns the constant mask of all lanes, or of none.
func (p *Program) maskOf(all bool) operand {
	o := operand{kind: constant, class: p.maskClass()}
	if all {
		o.value = ir.Ones(uint8(p.WaveSize))
	}
	return o
}

// waves returns how many waves fit in a SIMD if each uses so many VGPRs.
func (p *Program) waves(vgprs int) int {
	g := isa.Group{Waves: p.wavesPerWorkgroup(), LDSBytes: p.LDSBytes, CUs: 1}
	switch p.iface.Stage {
	case ir.Fragment:
		g.LDSBytes = len(p.Locations) * p.chip.LDSPerAttribute
	case ir.Compute, ir.TessControl:
		g.CUs = 2 // RADV launches these on a workgroup processor
	}
	return p.chip.Waves(p.WaveSize, vgprs, g)
}

// vectorPasses returns how often a vector instruction issues. The chip does 32
// lanes at a time, and skips the half of a wave that a workgroup leaves empty.
func (p *Program) vectorPasses() int {
	if p.iface.Stage.HasWorkgroups() && p.iface.Invocations() <= 32 {
		return 1
	}
	return p.WaveSize / 32
}

func (p *Program) wavesPerWorkgroup() int {
	return (p.iface.Invocations() + p.WaveSize - 1) / p.WaveSize
}
