package isel

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// highestPriority gets positions to the rasteriser ahead of other waves' work.
const highestPriority = 3

// beginNGG does what a wave owes the hardware before it shades its vertices, and leaves
// those in EXEC. Its lanes stand for primitives too, which pass through as they came.
func (s *selector) beginNGG() {
	s.NGG = true
	s.Effect(isa.SSetprio).Imm = highestPriority
	counts := s.Arg(isa.ArgWaveCounts, 0)[0]
	if !s.Target.ImpliedAllocation {
		s.allocateExports()
	}
	s.EnableFirst(s.Binary(ir.OpIShl, counts, mir.Word(16-isa.WavePrimitives.Offset)))
	s.unless(isa.SCbranchExecz, func() { s.stage.ExportPrimitive(s.Arg(isa.ArgConnectivity, 0)[0]) })
	s.EnableFirst(s.SALU(isa.SPackLlB32B16, mir.Word(0), counts))
	s.EarlyExit = &mir.Block{End: s.Origin}
	s.Effect(isa.SCbranchExecz).Target = s.EarlyExit
	s.depth.Guarded, s.Block.Depth.Guarded = true, true
}

// beginMerged turns on every lane, which the hardware leaves to a wave of two stages.
func (s *selector) beginMerged() {
	s.SetExec(isa.SMov, s.MaskOf(true))
	if s.shader.ExportsVertices() {
		s.NGG, s.live = true, s.newVariable(s.MaskOf(true))
		s.allocateExports()
	}
}

// allocateExports has the workgroup's first wave ask for room.
func (s *selector) allocateExports() {
	s.SALU(isa.SAnd.B32, s.Arg(isa.ArgWaveCounts, 0)[0], mir.Word((1<<isa.WaveNumber.Width-1)<<isa.WaveNumber.Offset))
	s.unless(isa.SCbranchScc1, func() {
		s.enterSide(&s.depth.UniformIfs)
		s.requestInM0()
		s.Effect(isa.SSendmsg).Imm = isa.MessageAllocate
	})
}

// requestInM0 says how many vertices and primitives the workgroup exports.
func (s *selector) requestInM0() {
	group, m0 := s.Arg(isa.ArgGroupCounts, 0)[0], []mir.Operand{mir.Register(isa.M0, 1)}
	primitives := s.Field(group, isa.GroupPrimitives)
	if each := s.shader.Merge.Emitted; each > 0 {
		s.Emit(isa.SMulI32, m0, primitives, mir.Word(each<<isa.AllocatedPrimitivesShift|each)).Flags |= mir.FlagEffect
		return
	}
	primitives = s.Binary(ir.OpIShl, primitives, mir.Word(isa.AllocatedPrimitivesShift))
	s.Emit(isa.SOr.B32, m0, primitives, s.Field(group, isa.GroupVertices)).Flags |= mir.FlagEffect
}

// unless emits some code that a branch skips.
func (s *selector) unless(skip *isa.Op, body func()) {
	merge := &join{}
	ic := s.beginUniformThen(skip, merge)
	body()
	s.lanesArrive(merge, nil)
	s.beginUniformElse(ic, ic.fork.from)
	s.lanesArrive(merge, nil)
	s.endUniformIf(ic)
}
