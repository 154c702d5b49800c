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
)

// Options are the back end's choices.
type Options struct {
	// UniformIfs lets an if with a uniform condition branch on SCC.
	UniformIfs bool
}

// phases follow instruction selection.
var phases = []func(*Program){
	// On SSA temporaries.
	simplify,
	schedule,
	spill,
	allocateRegisters,
	// On registers.
	lowerPseudos,
	peephole,
	chooseEncodings,
	layOut,
	insertWaits,
	formClauses,
	encode,
	measure,
}

// Compile generates code for s, which it leaves unchanged.
func Compile(s *ir.Shader, opts Options) (p *Program, err error) {
	defer fault.Catch(&err)
	program := selectInstructions(s.Clone(), &isa.Navi21, opts)
	for _, phase := range phases {
		phase(program)
	}
	return program, nil
}
