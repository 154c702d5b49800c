// Package emit is what all subjects of instruction selection share: where each
// IR value is, and how to append an instruction whose operands are legal.
package emit

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// An Emitter appends instructions on temporaries to a block, and knows where the
// values of the IR are.
//
// A boolean is a lane mask, whose bits for inactive lanes mean nothing. An 8-bit
// or 16-bit value is the low part of a register, whose other bits mean nothing.
// SCC is not a temporary: whatever reads it directly follows what wrote it.
type Emitter struct {
	*mir.Program
	// Block is where the wave is, and is nil after a uniform jump.
	Block  *mir.Block
	Ranges *ranges.Analysis
	// Values holds each IR value as registers: one for each word or smaller
	// component, or one mask for each boolean.
	Values   [][]mir.Operand
	Producer []*mir.Instr // by IR value: the last instruction emitted for it
	// InVGPRs says, by IR value, that the vector units must compute it. Another value may
	// be in a VGPR too, for want of a scalar instruction: only its operand tells.
	InVGPRs []bool
	// LiveLanes has those that are not helpers, and is undefined while no helper runs.
	LiveLanes mir.Operand
	// InWholeQuads says that all four lanes of a quad are active, or none is needed again.
	InWholeQuads bool

	args     map[argKey][]mir.Operand
	pointers []*mir.Instr // that widen arguments
	cache    []cacheEntry
	scope    int // the cache's length at the start of the current list
}

// New returns an emitter of code for a shader.
func New(p *mir.Program, s *ir.Shader, inVGPRs []bool) *Emitter {
	return &Emitter{
		Program: p, Ranges: ranges.New(s), InVGPRs: inVGPRs, args: map[argKey][]mir.Operand{},
		Values: make([][]mir.Operand, s.NumValues()), Producer: make([]*mir.Instr, s.NumValues()),
	}
}

// Unsupported is the fault for a value that has no instruction.
func Unsupported(v *ir.Value) *fault.Error {
	t := v.Type
	if len(v.Args) > 0 {
		t = v.Args[v.Op.SizedArg()].Type
	}
	return fault.Unsupported.Errorf("no instruction for %s of %d bits", v.Op, t.Bits)
}

// Dwords returns how many operands hold a value of type t.
func Dwords(t ir.Type) int { return int(t.Comps) * (int(t.Bits)/64 + 1) }

// Word returns a scalar of up to 32 bits as an operand of a real instruction.
func (s *Emitter) Word(v *ir.Value) mir.Operand { return mir.OrZero(s.Values[v.ID][0]) }

// Words is Word for each register of a value.
func (s *Emitter) Words(v *ir.Value) []mir.Operand {
	regs := s.Room(len(s.Values[v.ID]))
	for _, o := range s.Values[v.ID] {
		regs = append(regs, mir.OrZero(o))
	}
	return regs
}

// Mask returns a boolean.
func (s *Emitter) Mask(v *ir.Value) mir.Operand {
	if o := s.Values[v.ID][0]; !o.IsUndef() {
		return o
	}
	return s.MaskOf(false)
}
