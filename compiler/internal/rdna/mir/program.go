// Package mir is the machine IR, which the back end's phases hand on: hardware
// instructions and some pseudo-instructions, at first on temporaries in SSA form.
//
// A program has two control-flow graphs over the same blocks. The wave follows
// the linear one, through both sides of a divergent if, and values in SGPRs
// obey it. A lane follows the logical one, and values in VGPRs obey that: the
// two sides can use the same VGPR, since each writes only its own lanes.
// Neither graph has an edge from a block with two successors to one with two
// predecessors, so there is always a place for the copies that a phi needs.
package mir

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

	Target    *Target
	Interface *ir.Interface
	Blocks    []*Block
	// EarlyExit ends a wave whose lanes have all been discarded. Nothing is
	// live there, so it is in neither graph. It is nil if there is no discard.
	EarlyExit *Block
	Classes   []Class // by temp

	// Linear VGPRs keep all their lanes, active or not, and are not allocated
	// like the rest. They come after the others: first the temporaries of
	// operations across lanes, then those that hold spilled SGPRs.
	LaneTemps, SpillVGPRs int
	FirstLinear           isa.Reg
	// Allocated says that every operand has its registers.
	Allocated bool
	// Origin is given to each new instruction.
	Origin Origin
	// Held names what temporaries hold. It is nil unless the shader has a source.
	Held map[Temp]ir.Name
	// Peak is that of the scheduled code, and Unscheduled that before loads were moved
	// up. They too are only found if the shader has a source.
	Peak, Unscheduled Peak

	instrs   []Instr
	operands []Operand
}

// NewProgram returns a program without blocks, for a shader.
func NewProgram(s *ir.Shader, target *Target) *Program {
	p := &Program{
		Binary: isa.Binary{Chip: &target.Chip, WaveSize: s.WaveSize, LDSBytes: int(s.SharedBytes), ScratchBytes: int(s.ScratchBytes)},
		Target: target, Interface: &s.Interface, Classes: make([]Class, 1, s.NumValues()+64),
		Origin: Origin{Place: ir.Prologue},
	}
	if s.Source != nil {
		p.Held = map[Temp]ir.Name{}
	}
	return p
}

// A Block is a node of the linear graph, and perhaps of the logical one.
type Block struct {
	Index  int
	Instrs []*Instr
	// Preds holds the linear predecessors, which SGPRs come from, and the
	// logical ones, which VGPRs come from.
	Preds [len(Banks)][]*Block
	// The wave goes to Succs[1] if Branch, a conditional one, is taken, and
	// otherwise to Succs[0]. The layout phase turns both into instructions.
	Succs  []*Block
	Branch *isa.Op
	Depth  Nesting
	// End is the origin of its branches, and of the copies for the phis that follow.
	End Origin

	LiveIn, LiveOut []Temp // without the results of phis; with their operands
	Offset          int    // in bytes
}

// Nesting counts the constructs around a block.
type Nesting struct {
	Loops, UniformIfs, DivergentIfs int
	// Guarded says that a wave may have ended before, for want of a vertex.
	Guarded bool
}

// AtTopLevel reports whether every wave that has work enters b, once.
func (b *Block) AtTopLevel() bool { return b.Depth == Nesting{Guarded: b.Depth.Guarded} }

// IsLoopHeader reports whether an edge leads back to b.
func (b *Block) IsLoopHeader() bool {
	preds := b.Preds[SGPR]
	return len(preds) > 1 && preds[1].Index >= b.Index
}

// Phis returns the phis at the start of b.
func (b *Block) Phis() []*Instr {
	n := 0
	for n < len(b.Instrs) && b.Instrs[n].IsPhi() {
		n++
	}
	return b.Instrs[:n]
}

// PhiPreds returns the blocks that the operands of one of b's phis come from.
func (b *Block) PhiPreds(phi *Instr) []*Block { return b.Preds[phi.Defs[0].Bank] }

// NewTemp returns a temporary that nothing defines yet.
func (p *Program) NewTemp(c Class) Operand {
	p.Classes = append(p.Classes, c)
	return p.operandOf(Temp(len(p.Classes) - 1))
}

func (p *Program) operandOf(t Temp) Operand {
	return Operand{Kind: Temporary, Temp: t, Class: p.Classes[t]}
}

// NewInstr returns an instruction with copies of the operand lists.
func (p *Program) NewInstr(op *isa.Op, defs []Operand, args ...Operand) *Instr {
	if len(p.instrs) == 0 {
		p.instrs = make([]Instr, 64)
	}
	if n := len(defs) + len(args); len(p.operands) < n {
		p.operands = make([]Operand, max(n, 256))
	}
	in := &p.instrs[0]
	in.Op, in.Defs = op, append(p.operands[:0:len(defs)], defs...)
	in.Args = append(p.operands[len(defs):][:0:len(args)], args...)
	in.Origin = p.Origin
	p.instrs, p.operands = p.instrs[1:], p.operands[len(defs)+len(args):]
	return in
}

// MaskClass returns the class of a lane mask.
func (p *Program) MaskClass() Class { return Class{SGPR, uint8(p.WaveSize / 32)} }

// Exec returns the mask of the active lanes.
func (p *Program) Exec() Operand { return Register(isa.Exec, p.WaveSize/32) }

// MaskOf returns the constant mask of all lanes, or of none.
func (p *Program) MaskOf(all bool) Operand {
	o := Operand{Kind: Constant, Class: p.MaskClass()}
	if all {
		o.Value = ir.Ones(uint8(p.WaveSize))
	}
	return o
}

// Waves returns how many waves fit in a SIMD if each uses so many VGPRs.
func (p *Program) Waves(vgprs int) int { return p.Target.Waves(p.WaveSize, vgprs, p.group()) }

// group returns the waves that are launched together.
func (p *Program) group() isa.Group {
	g := isa.Group{Waves: p.WavesPerWorkgroup(), LDSBytes: p.LDSBytes, CUs: 1}
	switch p.Interface.Stage {
	case ir.Fragment:
		g.LDSBytes = len(p.Locations) * p.Target.LDSPerAttribute
	case ir.Compute, ir.TessControl:
		g.CUs = 2 // RADV launches these on a workgroup processor
	}
	return g
}

// LanesInUse returns how many lanes of a wave run, on average over a workgroup.
func (p *Program) LanesInUse() float64 {
	if !p.Interface.Stage.HasWorkgroups() {
		return float64(p.WaveSize)
	}
	return float64(p.Interface.Invocations()) / float64(p.WavesPerWorkgroup())
}

// Passes returns how often an instruction issues.
func (p *Program) Passes(in *Instr) int {
	if !in.Op.Format.IsVALU() {
		return 1
	}
	return p.Target.VectorPasses(in.Op, in.Has(FlagDPP), p.LanesInUse())
}

// WavesPerWorkgroup returns how many waves hold the invocations of one.
func (p *Program) WavesPerWorkgroup() int {
	return (p.Interface.Lanes() + p.WaveSize - 1) / p.WaveSize
}

// SpareSGPR and the next are never allocated, so that lowering and long jumps
// always have registers.
const SpareSGPR isa.Reg = 104

// Limit returns the most registers of a bank that may be live at once. SGPRs
// need slack for alignment.
func (p *Program) Limit(k Bank) int {
	if k == SGPR {
		return int(SpareSGPR) - 3
	}
	return p.Target.VGPRs - p.SharedVGPRs - p.LaneTemps - p.SpillVGPRs
}

// ArgumentVGPRs returns how many VGPRs it takes to reach the last argument.
func (p *Program) ArgumentVGPRs() (n int) {
	for _, def := range p.Blocks[0].Instrs[0].Defs {
		if def.Bank == VGPR {
			n = max(n, int(def.Reg-isa.V0)+1)
		}
	}
	return n
}

// Weight guesses how often a block runs for each run of the shader.
func (n Nesting) Weight() float64 {
	divergentIfs := n.DivergentIfs
	if n.Guarded {
		divergentIfs++
	}
	w := math.Pow(0.5, float64(n.UniformIfs)) * math.Pow(0.75, float64(divergentIfs))
	for level := range n.Loops {
		w *= float64(max(8>>level, 2))
	}
	return w
}

// Room returns an empty list with room for n operands.
func (p *Program) Room(n int) []Operand {
	if len(p.operands) < n {
		p.operands = make([]Operand, max(n, 256))
	}
	list := p.operands[:0:n]
	p.operands = p.operands[n:]
	return list
}

// One returns a list of one operand.
func (p *Program) One(o Operand) []Operand { return append(p.Room(1), o) }

// Several returns a copy of a list.
func (p *Program) Several(list ...Operand) []Operand { return append(p.Room(len(list)), list...) }

// AddToPC returns code that computes an address in the program. The assembler
// replaces the literal of the second instruction; high is the distance's upper word.
func (p *Program) AddToPC(address, high Operand) []*Instr {
	low := address.Part(0)
	return []*Instr{
		p.NewInstr(isa.SGetpcB64, p.One(address)),
		p.NewInstr(isa.SAddU32, p.One(low), low, Word(1<<20)),
		p.NewInstr(isa.SAddcU32, p.One(address.Part(1)), address.Part(1), high),
	}
}
