package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// storeOutput notes an output, which is exported at the end.
func (s *stageSelector) storeOutput(v *ir.Value) { s.outputs[v.Base] = s.values[v.Args[0].ID][0] }

// exitEarly ends a wave whose lanes have all been discarded.
func (s *stageSelector) exitEarly() {
	s.setExec(isa.SMov, s.maskOf(false))
	s.export(isa.ExpNull, make([]operand, 4)).flags |= flagDone | flagValidMask
	s.effect(isa.SEndpgm)
}

// finishOutputs sends the outputs on, and ends the wave.
func (s *stageSelector) finishOutputs() {
	switch {
	case s.iface.Epilog && len(s.iface.Targets) > 0:
		s.jumpToEpilog()
		return
	case s.iface.Stage == ir.Fragment:
		s.exportFragment()
	case s.iface.ExportsVertices():
		s.exportVertex()
	}
	s.effect(isa.SEndpgm)
}

// jumpToEpilog leaves the outputs to code that knows the targets, and that says
// which export is the last.
func (s *stageSelector) jumpToEpilog() {
	depth, used := s.written(ir.SlotDepth)
	if used && s.iface.DepthInEpilog {
		s.EpilogSlots = append(s.EpilogSlots, ir.SlotDepth)
	} else if used {
		s.export(isa.ExpDepth, depth)
	}
	for _, target := range s.iface.Targets {
		s.EpilogSlots = append(s.EpilogSlots, 4*target.Location)
	}
	args := []operand{s.pointer(isa.ArgEpilog, 0)}
	for _, slot := range s.EpilogSlots {
		args = append(args, s.outputs[slot:][:4]...)
	}
	s.effect(opEpilog, args...)
}

// written returns four slots, and whether any of them has a value.
func (s *stageSelector) written(first uint32) ([]operand, bool) {
	values := s.outputs[first:][:4]
	return values, slices.ContainsFunc(values, func(o operand) bool { return !o.isUndef() })
}

// export emits an export of those of four values that are defined.
func (s *stageSelector) export(target int, values []operand) *instr {
	var args [4]operand
	var mask uint8
	for i, o := range values {
		if !o.isUndef() {
			args[i], mask = s.vector(o), mask|1<<i
		}
	}
	in := s.effect(isa.Exp, args[:]...)
	in.imm, in.components = int32(target), mask
	return in
}

func (s *stageSelector) exportVertex() {
	var last *instr
	for slot := uint32(ir.SlotPosition); slot < ir.SlotDepth; slot += 4 {
		// The hardware waits for a position, even if the shader has none.
		if values, used := s.written(slot); used || slot == ir.SlotPosition {
			last = s.export(isa.ExpPos0+len(s.Positions), values)
			s.Positions = append(s.Positions, slot)
		}
	}
	last.flags |= flagDone
	for location := range uint32(ir.NumLocations) {
		if values, used := s.written(4 * location); used {
			s.export(isa.ExpParam0+len(s.Locations), values)
			s.Locations = append(s.Locations, location)
		}
	}
}

// numTargets is how many colour attachments the hardware has.
const numTargets = 8

func (s *stageSelector) exportFragment() {
	var last *instr
	if values, used := s.written(ir.SlotDepth); used {
		last = s.export(isa.ExpDepth, values)
	}
	for location := range uint32(numTargets) {
		values, used := s.written(4 * location)
		switch target := s.iface.Target(location); {
		case !used || target == nil:
		case fitsHalf(target.Format):
			last = s.exportHalves(int(location), values)
		default:
			last = s.export(isa.ExpMRT0+int(location), values)
		}
	}
	// Only an export tells the hardware which lanes were killed.
	if last == nil && s.earlyExit != nil {
		last = s.export(isa.ExpNull, make([]operand, 4))
	}
	if last != nil {
		last.flags |= flagDone | flagValidMask
	}
}

// fitsHalf reports whether half precision is enough for a target, which halves
// the cost of exporting to it.
func fitsHalf(f ir.Format) bool {
	c, known := f.Channels()
	return known && c.Numeric.Kind() == ir.Float && (c.Bits < 16 || c.Bits == 16 && c.Numeric == ir.Floating)
}

func (s *stageSelector) exportHalves(location int, values []operand) *instr {
	packed := make([]operand, 4)
	var mask uint8
	for i := range 2 {
		if low, high := values[2*i], values[2*i+1]; !low.isUndef() || !high.isUndef() {
			packed[i], mask = s.valu(isa.VCvtPkrtzF16F32, orZero(low), orZero(high)), mask|3<<(2*i)
		}
	}
	in := s.export(isa.ExpMRT0+location, packed)
	in.components, in.flags = mask, in.flags|flagCompressed
	return in
}
