package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// A selector turns IR into instructions on temporaries, in one walk of the tree.
//
// It emits code for every value, and looks through operands to fold modifiers
// and to fuse operations; simplify removes what that leaves unused. A boolean
// is a lane mask, whose bits for inactive lanes mean nothing. An 8-bit or
// 16-bit value is the low part of a register, whose other bits mean nothing.
// SCC is not a temporary: whatever reads it directly follows what wrote it.
type selector struct {
	*Program
	shader *ir.Shader
	ranges *ranges.Analysis
	// values holds each IR value as registers: one for each word or smaller
	// component, or one mask for each boolean.
	values   [][]operand
	producer []*instr // by IR value: the last instruction emitted for it
	inVGPRs  []bool   // by IR value; see chooseBanks
	args     map[argKey][]operand
	cache    []cacheEntry

	flow
	fragment
	pushWords int // that arrive in SGPRs
	outputs   [ir.NumSlots]operand
}

func selectInstructions(shader *ir.Shader, chip *isa.Chip, opts Options) *Program {
	shader.MarkDivergence(opts.UniformIfs)
	inVGPRs := chooseBanks(shader)
	p := &Program{chip: chip, opts: opts, iface: &shader.Interface, classes: make([]class, 1, shader.NumValues()+64)}
	p.WaveSize, p.Bindings = shader.WaveSize, layOutSets(p.iface)
	p.LDSBytes, p.ScratchBytes = int(shader.SharedBytes), int(shader.ScratchBytes)
	if p.LDSBytes > chip.LDSPerCU {
		panic(fault.Limit.Errorf("%d bytes of shared memory; the chip has %d", p.LDSBytes, chip.LDSPerCU))
	}
	s := &selector{
		Program: p, shader: shader, ranges: ranges.New(shader), args: map[argKey][]operand{}, inVGPRs: inVGPRs,
		values: make([][]operand, shader.NumValues()), producer: make([]*instr, shader.NumValues()),
	}
	s.startBlock(nil, nil)
	s.lanes = s.block
	start := s.effect(opStart)
	if shader.Stage == ir.Fragment {
		s.beginFragment()
	}
	s.list(&shader.Body, nil)
	s.endProgram()
	s.defineArgs(start)
	return p
}

func (s *selector) value(v *ir.Value) {
	count := len(s.block.instrs)
	s.values[v.ID] = s.selectValue(v)
	if s.block != nil && len(s.block.instrs) > count {
		s.producer[v.ID] = s.last()
	}
}

func (s *selector) selectValue(v *ir.Value) []operand {
	switch {
	case v.IsALU():
		return s.alu(v)
	case v.Space() != ir.NoSpace:
		return s.memory(v)
	case v.Has(ir.Image):
		return s.image(v)
	case v.Has(ir.Subgroup | ir.Quad):
		return s.acrossLanes(v)
	}
	switch v.Op {
	case ir.OpConst:
		if v.Type == ir.Bool {
			return s.one(s.maskOf(v.Imm != 0))
		}
		return s.several(word(uint32(v.Imm)), word(uint32(v.Imm>>32)))[:dwords(v.Type)]
	case ir.OpUndef:
		return make([]operand, dwords(v.Type))
	case ir.OpVec:
		regs := s.room(dwords(v.Type))
		for _, a := range v.Args {
			regs = append(regs, s.values[a.ID]...)
		}
		return regs
	case ir.OpMov:
		regs, n := s.room(dwords(v.Type)), dwords(v.Type.Scalar())
		for i := range int(v.Type.Comps) {
			regs = append(regs, s.values[v.Args[0].ID][v.Swizzle().At(i)*n:][:n]...)
		}
		return regs
	case ir.OpSysval:
		return s.sysval(ir.Sysval(v.Imm))
	case ir.OpLoadInput, ir.OpInterpolate:
		return s.input(v)
	case ir.OpStoreOutput:
		s.outputs[v.Base] = s.values[v.Args[0].ID][0]
	case ir.OpBufferSize:
		return s.one(s.split(s.descriptor(v.Res, v.Args[0], false))[isa.BufferSizeWord])
	case ir.OpBarrier:
		s.effect(opBarrier).imm = int32(v.Imm)
	case ir.OpDiscardIf, ir.OpDemoteIf:
		s.kill(v)
	case ir.OpIsHelper:
		return s.one(s.isHelper())
	default:
		panic(unsupported(v))
	}
	return nil
}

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
func (s *selector) word(v *ir.Value) operand { return orZero(s.values[v.ID][0]) }

// words is word for each register of a value.
func (s *selector) words(v *ir.Value) []operand {
	regs := s.room(len(s.values[v.ID]))
	for _, o := range s.values[v.ID] {
		regs = append(regs, orZero(o))
	}
	return regs
}

func orZero(o operand) operand {
	if o.isUndef() {
		return word(0)
	}
	return o
}

// mask returns a boolean.
func (s *selector) mask(v *ir.Value) operand {
	if o := s.values[v.ID][0]; !o.isUndef() {
		return o
	}
	return s.maskOf(false)
}
