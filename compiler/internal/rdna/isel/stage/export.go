package stage

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// StoreOutput notes an output, which is exported at the end.
func (s *Selector) StoreOutput(v *ir.Value) {
	s.outputs[v.Base] = s.Values[v.Args[0].ID][0]
	s.stored[v.Base/4] = max(s.stored[v.Base/4], v.Origin.Place)
}

// sending charges the code that follows to the store of a slot, if the source has one.
func (s *Selector) sending(slot uint32) { s.Origin.Place = cmp.Or(s.stored[slot/4], ir.Epilogue) }

// ExitEarly ends a wave that has no vertex, or whose fragments have all been discarded.
func (s *Selector) ExitEarly() {
	if s.Interface.Stage == ir.Fragment {
		s.finishFragment(s.exportNothing())
	}
	s.Effect(isa.SEndpgm)
}

func (s *Selector) exportNothing() *mir.Instr {
	target := isa.ExpNull
	if s.Target.PlainExports {
		target = isa.ExpMRT0
	}
	return s.export(target, make([]mir.Operand, 4))
}

// finishFragment makes an export the last, which says which lanes are left.
func (s *Selector) finishFragment(last *mir.Instr) {
	last.Flags |= mir.FlagDone
	if !s.Target.PlainExports {
		last.Flags |= mir.FlagValidMask
	}
}

// FinishOutputs sends the outputs on, and ends the wave.
func (s *Selector) FinishOutputs() {
	end := s.Origin
	switch {
	case s.Interface.Epilog && len(s.Interface.Targets) > 0:
		s.jumpToEpilog()
		return
	case s.Interface.Stage == ir.Fragment:
		s.exportFragment()
	case s.Interface.ExportsVertices():
		s.Origin.Place = ir.Epilogue
		s.exportVertex()
	}
	s.Origin = end
	s.Effect(isa.SEndpgm)
}

// jumpToEpilog leaves the outputs to code that knows the targets, and that says
// which export is the last.
func (s *Selector) jumpToEpilog() {
	depth, used := s.written(ir.SlotDepth)
	if used && s.Interface.DepthInEpilog {
		s.EpilogSlots = append(s.EpilogSlots, ir.SlotDepth)
	} else if used {
		s.export(isa.ExpDepth, depth)
	}
	for _, target := range s.Interface.Targets {
		s.EpilogSlots = append(s.EpilogSlots, 4*target.Location)
	}
	args := []mir.Operand{s.Pointer(isa.ArgEpilog, 0)}
	for _, slot := range s.EpilogSlots {
		args = append(args, s.outputs[slot:][:4]...)
	}
	s.Effect(mir.OpEpilog, args...)
}

// written returns four slots, and whether any of them has a value.
func (s *Selector) written(first uint32) ([]mir.Operand, bool) {
	values := s.outputs[first:][:4]
	return values, slices.ContainsFunc(values, func(o mir.Operand) bool { return !o.IsUndef() })
}

// export emits an export of those of four values that are defined.
func (s *Selector) export(target int, values []mir.Operand) *mir.Instr {
	var args [4]mir.Operand
	var mask uint8
	for i, o := range values {
		if !o.IsUndef() {
			args[i], mask = s.Vector(o), mask|1<<i
		}
	}
	in := s.Effect(isa.Exp, args[:]...)
	in.Imm, in.Components = int32(target), mask
	return in
}

// numTargets is how many colour attachments the hardware has.
const numTargets = 8

func (s *Selector) exportFragment() {
	var last *mir.Instr
	if values, used := s.written(ir.SlotDepth); used {
		s.sending(ir.SlotDepth)
		last = s.export(isa.ExpDepth, values)
	}
	for location := range uint32(numTargets) {
		s.sending(4 * location)
		values, used := s.written(4 * location)
		switch target := s.Interface.Target(location); {
		case !used || target == nil:
		case fitsHalf(target.Format):
			last = s.exportHalves(int(location), values)
		default:
			last = s.export(isa.ExpMRT0+int(location), values)
		}
	}
	// Only an export tells the hardware which lanes were killed.
	if last == nil && (s.EarlyExit != nil || s.MustExport) {
		last = s.exportNothing()
	}
	if last != nil {
		s.finishFragment(last)
	}
}

// fitsHalf reports whether half precision is enough for a target, which halves
// the cost of exporting to it.
func fitsHalf(f ir.Format) bool {
	c, known := f.Channels()
	return known && c.Numeric.Kind() == ir.Float && (c.Bits < 16 || c.Bits == 16 && c.Numeric == ir.Floating)
}

func (s *Selector) exportHalves(location int, values []mir.Operand) *mir.Instr {
	packed := make([]mir.Operand, 4)
	var mask uint8
	for i := range 2 {
		if low, high := values[2*i], values[2*i+1]; !low.IsUndef() || !high.IsUndef() {
			packed[i], mask = s.packHalves(mir.OrZero(low), mir.OrZero(high)), mask|3<<(2*i)
		}
	}
	in := s.export(isa.ExpMRT0+location, packed)
	s.HalfTargets |= 1 << location
	if !s.Target.PlainExports {
		in.Components, in.Flags = mask, in.Flags|mir.FlagCompressed
	}
	return in
}

// packHalves converts two floats, unless both are constants that a half holds exactly.
func (s *Selector) packHalves(low, high mir.Operand) mir.Operand {
	var packed uint32
	for i, o := range []mir.Operand{low, high} {
		half := ir.OpF2F.Eval(16, 32, o.Value, 0, 0)
		if !o.IsConst() || ir.OpF2F.Eval(32, 16, half, 0, 0) != o.Value {
			return s.VALU(isa.VCvtPkrtzF16F32, low, high)
		}
		packed |= uint32(half) << (16 * i)
	}
	return mir.Word(packed)
}
