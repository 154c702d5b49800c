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
		s.allocateExports(counts)
	}
	s.EnableFirst(s.Binary(ir.OpIShl, counts, mir.Word(16-isa.WavePrimitives.Offset)))
	s.unless(isa.SCbranchExecz, func() {
		primitive := s.Effect(isa.Exp, s.Arg(isa.ArgConnectivity, 0)[0], mir.Operand{}, mir.Operand{}, mir.Operand{})
		primitive.Imm, primitive.Components = isa.ExpPrimitive, 1
		primitive.Flags |= mir.FlagDone
	})
	s.EnableFirst(s.SALU(isa.SPackLlB32B16, mir.Word(0), counts))
	s.EarlyExit = &mir.Block{}
	s.Effect(isa.SCbranchExecz).Target = s.EarlyExit
}

// allocateExports has the workgroup's first wave ask for room.
func (s *selector) allocateExports(counts mir.Operand) {
	s.SALU(isa.SAnd.B32, counts, mir.Word((1<<isa.WaveNumber.Width-1)<<isa.WaveNumber.Offset))
	s.unless(isa.SCbranchScc1, func() {
		s.enterSide(&s.depth.UniformIfs)
		group := s.Arg(isa.ArgGroupCounts, 0)[0]
		primitives := s.Binary(ir.OpIShl, s.Field(group, isa.GroupPrimitives), mir.Word(isa.AllocatedPrimitivesShift))
		s.Emit(isa.SOr.B32, []mir.Operand{mir.Register(isa.M0, 1)}, primitives, s.Field(group, isa.GroupVertices)).Flags |= mir.FlagEffect
		s.Effect(isa.SSendmsg).Imm = isa.MessageAllocate
	})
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
