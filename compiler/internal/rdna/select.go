package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A selector turns IR into instructions on temporaries, in one walk of the tree.
//
// It follows the control flow itself, and hands each value to the selector of its
// subject. Those emit code for every value, and look through operands to fold
// modifiers and to fuse operations; what that leaves unused is removed later.
type selector struct {
	*emitter
	shader *ir.Shader
	flow
	fragment

	arithmetic aluSelector
	accesses   *memorySelector
	subgroup   laneSelector
	stage      stageSelector
}

// selectInstructions makes a program of a shader, which it changes. With
// uniformIfs, an if whose condition is uniform branches on SCC.
func selectInstructions(shader *ir.Shader, target *Target, uniformIfs bool) *Program {
	if int(shader.SharedBytes) > target.LDSPerCU {
		panic(fault.Limit.Errorf("%d bytes of shared memory; the chip has %d", shader.SharedBytes, target.LDSPerCU))
	}
	shader.MarkDivergence(uniformIfs)
	inVGPRs := chooseBanks(shader)
	e := newEmitter(newProgram(shader, target), shader, inVGPRs)
	s := &selector{
		emitter: e, shader: shader,
		arithmetic: aluSelector{emitter: e}, accesses: newMemorySelector(e), subgroup: laneSelector{emitter: e}, stage: stageSelector{emitter: e},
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
	return s.Program
}

func (s *selector) endProgram() {
	if s.block != nil {
		if s.demotes {
			s.leaveQuads()
		}
		s.stage.finishOutputs()
	}
	if s.earlyExit != nil {
		s.block = s.earlyExit
		s.stage.exitEarly()
	}
}

func (s *selector) value(v *ir.Value) {
	s.liveLanes = operand{}
	if s.wholeQuads {
		s.liveLanes = s.variables[s.live]
	}
	count := len(s.block.instrs)
	s.values[v.ID] = s.selectValue(v)
	if s.block != nil && len(s.block.instrs) > count {
		s.producer[v.ID] = s.last()
	}
}

func (s *selector) selectValue(v *ir.Value) []operand {
	switch {
	case v.IsALU():
		return s.arithmetic.alu(v)
	case v.Space() != ir.NoSpace:
		return s.accesses.memory(v)
	case v.Has(ir.Image):
		return s.accesses.image(v)
	case v.Has(ir.Subgroup | ir.Quad):
		return s.subgroup.acrossLanes(v)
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
		return s.stage.sysval(ir.Sysval(v.Imm))
	case ir.OpLoadInput, ir.OpInterpolate:
		return s.stage.input(v)
	case ir.OpStoreOutput:
		s.stage.storeOutput(v)
	case ir.OpBufferSize:
		return s.one(s.accesses.bufferSize(v))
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
