package isel

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// ordered is the state of a fragment shader's interlock.
//
// Lanes may enter and leave the section anywhere, but the hardware is told once, for the
// whole wave. That happens at the top level after the last that could, and after the last
// kill, so that a wave which ends early has never told it yet.
type ordered struct {
	interlocks bool
	// sectionEnd is the first value after that point, or nil if it is the shader's end.
	sectionEnd *ir.Value
}

// longestSleep ends early when another wave leaves its section.
const longestSleep = 0xffff

// leavesByExport reports whether the last export ends the section, in place of a message.
func (s *selector) leavesByExport() bool { return s.Target.Has(isa.SWaitEvent) }

func (s *selector) findSectionEnd() {
	for v := range s.shader.Values() {
		s.interlocks = s.interlocks || v.IsInterlock()
		switch {
		case v.IsInterlock() || v.IsKill():
			s.sectionEnd = nil
		case s.sectionEnd == nil && v.Block.AtTopLevel() && v.Op != ir.OpPhi && v.Op != ir.OpBranch:
			s.sectionEnd = v
		}
	}
	if !s.interlocks || s.leavesByExport() {
		s.sectionEnd = nil
	}
	s.stage.MustExport = s.interlocks
}

func (s *selector) barrier(v *ir.Value) {
	kind := ir.Barrier(v.Imm)
	s.Effect(mir.OpBarrier).Imm = int32(kind &^ (ir.BarrierEnter | ir.BarrierLeave))
	switch {
	case kind&ir.BarrierEnter == 0:
	case s.leavesByExport():
		s.Effect(isa.SWaitEvent)
	default:
		s.awaitOverlapped()
	}
}

// awaitOverlapped waits for the newest earlier wave that has some of the same pixels. A
// wave that has none must not wait, or it would hang.
func (s *selector) awaitOverlapped() {
	collision := s.Arg(isa.ArgCollision, 0)[0]
	s.Field(collision, isa.CollisionOverlaps)
	s.unless(isa.SCbranchScc0, func() {
		s.enterSide(&s.depth.UniformIfs)
		packer := s.SALU(isa.SLshlAdd[1], s.Field(collision, isa.CollisionPacker), mir.Word(1))
		s.Effect(isa.SSetregB32, packer).Imm = (isa.PackerBits-1)<<11 | isa.PackerRegister
		// Wave numbers wrap, but how far each is behind this one does not.
		age := func(wave mir.Operand) mir.Operand {
			behind := s.SALU(isa.SSubU32, collision, wave)
			s.Last().Flags |= mir.FlagEffect
			return s.SALU(isa.SAnd.B32, behind, mir.Word(1<<isa.CollisionOwnWave.Width-1))
		}
		awaited := age(s.Field(collision, isa.CollisionLastWave))
		s.sleepUntil(func() { s.SALU(isa.SCmpLtU32, age(mir.Register(isa.ExitingWave, 1)), awaited) })
	})
}

// sleepUntil repeats a test until it sets SCC.
func (s *selector) sleepUntil(test func()) {
	exit, header := &join{variables: len(s.variables)}, &join{isHeader: true}
	s.lanesArrive(header, nil)
	s.waveArrives(header)
	s.depth.Loops++
	s.Counts.Loops++
	s.enter(header)
	test()
	again := &join{}
	ic := s.beginUniformThen(isa.SCbranchScc0, again)
	s.lanesArrive(exit, nil)
	s.waveArrives(exit)
	s.beginUniformElse(ic, ic.fork.from)
	s.Effect(isa.SSleep).Imm = longestSleep
	s.lanesArrive(again, nil)
	s.endUniformIf(ic)
	s.lanesArrive(header, nil)
	s.closeLoop(header)
	s.depth.Loops--
	s.enter(exit)
}

// leaveSectionAt lets later waves in if v is where the section ends. Nil is the shader's end.
func (s *selector) leaveSectionAt(v *ir.Value) {
	if s.interlocks && v == s.sectionEnd {
		s.Effect(mir.OpBarrier).Imm = int32(ir.BarrierLeave)
		s.sendOrderedDone()
	}
}

// leaveSectionEarly does so for a wave that has lost all its lanes, in whatever state.
func (s *selector) leaveSectionEarly() {
	if !s.interlocks {
		return
	}
	loads, stores := isa.WaitForNothing, isa.WaitForNothing
	loads[isa.QueueLoad], stores[isa.QueueStore] = 0, 0
	s.Effect(isa.SWaitcnt).Wait = loads
	s.Effect(isa.SWaitcntVscnt, mir.Register(isa.Null, 1)).Wait = stores
	s.sendOrderedDone()
}

func (s *selector) sendOrderedDone() {
	if !s.leavesByExport() {
		s.Effect(isa.SSendmsg).Imm = isa.MessageOrderedDone
	}
}
