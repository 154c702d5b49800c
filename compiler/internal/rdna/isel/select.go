package isel

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/alu"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/lanes"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/stage"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A selector turns IR into instructions on temporaries, in one walk of the tree.
//
// It follows the control flow itself, and hands each value to the selector of its
// subject. Those emit code for every value, and look through operands to fold
// modifiers and to fuse operations; what that leaves unused is removed later.
type selector struct {
	*emit.Emitter
	shader *ir.Shader
	flow
	fragment
	ordered

	arithmetic alu.Selector
	accesses   *memory.Selector
	subgroup   lanes.Selector
	stage      stage.Selector
}

// Select makes a program of a shader, which it changes. With
// uniformIfs, an if whose condition is uniform branches on SCC.
func Select(shader *ir.Shader, target *mir.Target, uniformIfs bool) *mir.Program {
	if int(shader.SharedBytes) > target.LDSPerCU {
		panic(fault.Limit.Errorf("%d bytes of shared memory; the chip has %d", shader.SharedBytes, target.LDSPerCU))
	}
	shader.MarkDivergence(uniformIfs)
	inVGPRs := chooseBanks(shader)
	e := emit.New(mir.NewProgram(shader, target), shader, inVGPRs)
	s := &selector{
		Emitter: e, shader: shader,
		arithmetic: alu.Selector{Emitter: e}, accesses: memory.NewSelector(e), subgroup: lanes.Selector{Emitter: e}, stage: stage.Selector{Emitter: e},
	}
	s.startBlock(nil, nil)
	s.lanes = s.Block
	start := s.Effect(mir.OpStart)
	switch {
	case shader.Stage == ir.Fragment:
		s.beginFragment()
		s.findSectionEnd()
	case shader.IsMerged():
		s.beginMerged()
	case shader.ExportsVertices():
		s.beginNGG()
	}
	s.list(&shader.Body, nil)
	s.endProgram()
	s.DefineArgs(start)
	return s.Program
}

func (s *selector) endProgram() {
	if s.Block != nil {
		s.Origin.Place = s.shader.Source.Return()
		if s.demotes {
			s.leaveQuads()
		}
		s.leaveSectionAt(nil)
		s.stage.FinishOutputs()
	}
	if s.EarlyExit != nil {
		s.Block, s.Origin = s.EarlyExit, s.EarlyExit.End
		s.leaveSectionEarly()
		if s.exitsWithLanes && s.shader.Stage == ir.Fragment {
			s.SetExec(isa.SMov, s.MaskOf(false))
		}
		s.stage.ExitEarly()
	}
}

func (s *selector) value(v *ir.Value) {
	s.LiveLanes = mir.Operand{}
	if s.wholeQuads {
		s.LiveLanes = s.variables[s.live]
	}
	s.InWholeQuads = s.wholeQuads && !s.discarded && len(s.saved) == 0 && s.loop == nil
	count := len(s.Block.Instrs)
	s.Values[v.ID] = s.selectValue(v)
	s.NameTemps(v, s.Values[v.ID])
	if s.Block != nil && len(s.Block.Instrs) > count {
		s.Producer[v.ID] = s.Last()
	}
}

func (s *selector) selectValue(v *ir.Value) []mir.Operand {
	switch {
	case v.IsALU():
		return s.arithmetic.ALU(v)
	case v.Space() != ir.NoSpace:
		return s.accesses.Memory(v)
	case v.Has(ir.Image):
		return s.accesses.Image(v)
	case v.Op == ir.OpMatrixProduct:
		return s.subgroup.MatrixProduct(v)
	case v.Has(ir.Subgroup | ir.Quad):
		return s.subgroup.AcrossLanes(v)
	}
	switch v.Op {
	case ir.OpConst:
		if v.Type == ir.Bool {
			return s.One(s.MaskOf(v.Imm != 0))
		}
		return s.Several(mir.Word(uint32(v.Imm)), mir.Word(uint32(v.Imm>>32)))[:emit.Dwords(v.Type)]
	case ir.OpUndef:
		return make([]mir.Operand, emit.Dwords(v.Type))
	case ir.OpVec:
		regs := s.Room(emit.Dwords(v.Type))
		for _, a := range v.Args {
			regs = append(regs, s.Values[a.ID]...)
		}
		return regs
	case ir.OpMov:
		regs, n := s.Room(emit.Dwords(v.Type)), emit.Dwords(v.Type.Scalar())
		for i := range int(v.Type.Comps) {
			regs = append(regs, s.Values[v.Args[0].ID][v.Swizzle().At(i)*n:][:n]...)
		}
		return regs
	case ir.OpSysval:
		return s.stage.Sysval(ir.Sysval(v.Imm))
	case ir.OpLoadInput, ir.OpInterpolate, ir.OpLoadVertex:
		return s.stage.Input(v)
	case ir.OpStoreOutput:
		s.stage.StoreOutput(v)
	case ir.OpBufferSize:
		return s.One(s.accesses.BufferSize(v))
	case ir.OpSceneAddress:
		return s.accesses.SceneAddress(v)
	case ir.OpIntersectRay:
		return s.accesses.IntersectRay(v)
	case ir.OpBarrier:
		s.barrier(v)
	case ir.OpDiscardIf, ir.OpDemoteIf:
		s.kill(v)
	case ir.OpIsHelper:
		return s.One(s.isHelper())
	default:
		panic(emit.Unsupported(v))
	}
	return nil
}
