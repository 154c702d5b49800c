package rdna

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/measure"
)

// A Program is one shader on its way to machine code.
type Program struct {
	isa.Binary
	Counts measure.Counts

	target *Target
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

// newProgram returns a program without blocks, for a shader.
func newProgram(s *ir.Shader, target *Target) *Program {
	return &Program{
		Binary: isa.Binary{Chip: &target.Chip, WaveSize: s.WaveSize, LDSBytes: int(s.SharedBytes), ScratchBytes: int(s.ScratchBytes)},
		target: target, iface: &s.Interface, classes: make([]class, 1, s.NumValues()+64),
	}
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
func (p *Program) waves(vgprs int) int { return p.target.Waves(p.WaveSize, vgprs, p.group()) }

// group returns the waves that are launched together.
func (p *Program) group() isa.Group {
	g := isa.Group{Waves: p.wavesPerWorkgroup(), LDSBytes: p.LDSBytes, CUs: 1}
	switch p.iface.Stage {
	case ir.Fragment:
		g.LDSBytes = len(p.Locations) * p.target.LDSPerAttribute
	case ir.Compute, ir.TessControl:
		g.CUs = 2 // RADV launches these on a workgroup processor
	}
	return g
}

// lanesInUse returns how many lanes of a wave run, on average over a workgroup.
func (p *Program) lanesInUse() float64 {
	if !p.iface.Stage.HasWorkgroups() {
		return float64(p.WaveSize)
	}
	return float64(p.iface.Invocations()) / float64(p.wavesPerWorkgroup())
}

// wavesPerWorkgroup returns how many waves hold the invocations of one.
func (p *Program) wavesPerWorkgroup() int {
	return (p.iface.Invocations() + p.WaveSize - 1) / p.WaveSize
}

// spareSGPR and the next are never allocated, so that lowering and long jumps
// always have registers.
const spareSGPR isa.Reg = 104

// limit returns the most registers of a bank that may be live at once. SGPRs
// need slack for alignment.
func (p *Program) limit(k bank) int {
	if k == sgpr {
		return int(spareSGPR) - 3
	}
	return p.target.VGPRs - p.SharedVGPRs - p.laneTemps - p.spillVGPRs
}

// argumentVGPRs returns how many VGPRs it takes to reach the last argument.
func (p *Program) argumentVGPRs() (n int) {
	for _, def := range p.blocks[0].instrs[0].defs {
		if def.bank == vgpr {
			n = max(n, int(def.reg-isa.V0)+1)
		}
	}
	return n
}

// weight guesses how often a block runs for each run of the shader.
func (n nesting) weight() float64 {
	w := math.Pow(0.5, float64(n.uniformIfs)) * math.Pow(0.75, float64(n.divergentIfs))
	for level := range n.loops {
		w *= float64(max(8>>level, 2))
	}
	return w
}

// room returns an empty list with room for n operands.
func (p *Program) room(n int) []operand {
	if len(p.operands) < n {
		p.operands = make([]operand, max(n, 256))
	}
	list := p.operands[:0:n]
	p.operands = p.operands[n:]
	return list
}

func (p *Program) one(o operand) []operand { return append(p.room(1), o) }

func (p *Program) several(list ...operand) []operand { return append(p.room(len(list)), list...) }

// addToPC returns code that computes an address in the program. The assembler
// replaces the literal of the second instruction; high is the distance's upper word.
func (p *Program) addToPC(address, high operand) []*instr {
	low := address.part(0)
	return []*instr{
		p.newInstr(isa.SGetpcB64, p.one(address)),
		p.newInstr(isa.SAddU32, p.one(low), low, word(1<<20)),
		p.newInstr(isa.SAddcU32, p.one(address.part(1)), address.part(1), high),
	}
}
