// Package rdna is the back end: it turns optimised IR into RDNA2 machine code,
// and measures that code. It is shaped after Mesa's ACO.
//
// Its input is what package opt leaves: scalar arithmetic in sizes that the
// hardware has, and no variables.
//
// A program has two control-flow graphs over the same blocks. The wave follows
// the linear one, through both sides of a divergent if, and values in SGPRs
// obey it. A lane follows the logical one, and values in VGPRs obey that: the
// two sides can use the same VGPR, since each writes only its own lanes.
// Neither graph has an edge from a block with two successors to one with two
// predecessors, so there is always a place for the copies that a phi needs.
package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/measure"
)

// Navi21 is the default target.
var Navi21 = NewTarget(isa.Navi21)

// NewTarget returns a chip with the encoder of its generation.
func NewTarget(chip isa.Chip) *Target {
	t := &Target{Chip: chip}
	t.Encoder = gfx10{&t.Chip}
	return t
}

// Options are the back end's choices.
type Options struct {
	Target *Target
	// UniformIfs lets an if with a uniform condition branch on SCC.
	UniformIfs bool
}

// A Phase is a step of the back end.
type Phase struct {
	Name, Doc string
	run       func(*Program)
}

// Phases lists the steps in order. The first makes the program.
var Phases = []Phase{
	{"select", "choose instructions on temporaries", nil},
	{"simplify", "remove and merge what selection made in vain", simplify},
	{"schedule", "move loads up, and fill stalls", schedule},
	{"spill", "bring the live values within the registers", spill},
	{"regalloc", "give each temporary its registers", allocateRegisters},
	{"lower_pseudos", "expand copies, reductions and spills", lowerPseudos},
	{"peephole", "remove scalar instructions that turned out idle", peephole},
	{"encodings", "give each instruction its shortest form", chooseEncodings},
	{"layout", "drop empty blocks, and add branches", layOut},
	{"waits", "wait for what is loaded before it is used", insertWaits},
	{"clauses", "mark runs of like loads", formClauses},
	{"assemble", "write the bytes, with long jumps where needed", encode},
}

// A Result is a finished program, and its statistics.
type Result struct {
	*Program
	Stats measure.Stats
}

// An Observer is called after each phase. It must not change the program.
type Observer func(phase Phase, p *Program)

// Compile generates code for s, which it leaves unchanged. The observer may be nil.
func Compile(s *ir.Shader, o Options, observe Observer) (r *Result, err error) {
	defer fault.Catch(&err)
	p := selectInstructions(s.Clone(), o.Target, o.UniformIfs)
	for _, phase := range Phases {
		if phase.run != nil {
			phase.run(p)
		}
		if observe != nil {
			observe(phase, p)
		}
	}
	return &Result{p, measure.Measure(p.decoded(), p.Counts)}, nil
}
