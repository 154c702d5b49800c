package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// An emitter appends instructions on temporaries to a block, and knows where the
// values of the IR are.
//
// A boolean is a lane mask, whose bits for inactive lanes mean nothing. An 8-bit
// or 16-bit value is the low part of a register, whose other bits mean nothing.
// SCC is not a temporary: whatever reads it directly follows what wrote it.
type emitter struct {
	*Program
	// block is where the wave is, and is nil after a uniform jump.
	block  *block
	ranges *ranges.Analysis
	// values holds each IR value as registers: one for each word or smaller
	// component, or one mask for each boolean.
	values   [][]operand
	producer []*instr // by IR value: the last instruction emitted for it
	inVGPRs  []bool   // by IR value: whether the vector units compute it
	// liveLanes has those that are not helpers, and is undefined while no helper runs.
	liveLanes operand

	args  map[argKey][]operand
	cache []cacheEntry
	scope int // the cache's length at the start of the current list
}

// newEmitter returns an emitter of code for a shader.
func newEmitter(p *Program, s *ir.Shader, inVGPRs []bool) *emitter {
	return &emitter{
		Program: p, ranges: ranges.New(s), inVGPRs: inVGPRs, args: map[argKey][]operand{},
		values: make([][]operand, s.NumValues()), producer: make([]*instr, s.NumValues()),
	}
}

// unsupported is the fault for a value that has no instruction.
func unsupported(v *ir.Value) *fault.Error {
	t := v.Type
	if len(v.Args) > 0 {
		t = v.Args[v.Op.SizedArg()].Type
	}
	return fault.Unsupported.Errorf("no instruction for %s of %d bits", v.Op, t.Bits)
}

// dwords returns how many operands hold a value of type t.
func dwords(t ir.Type) int { return int(t.Comps) * (int(t.Bits)/64 + 1) }

// word returns a scalar of up to 32 bits as an operand of a real instruction.
func (s *emitter) word(v *ir.Value) operand { return orZero(s.values[v.ID][0]) }

// words is word for each register of a value.
func (s *emitter) words(v *ir.Value) []operand {
	regs := s.room(len(s.values[v.ID]))
	for _, o := range s.values[v.ID] {
		regs = append(regs, orZero(o))
	}
	return regs
}

// mask returns a boolean.
func (s *emitter) mask(v *ir.Value) operand {
	if o := s.values[v.ID][0]; !o.isUndef() {
		return o
	}
	return s.maskOf(false)
}
