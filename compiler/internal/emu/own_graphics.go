package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (ownHost) attribute(w *wave, in *instruction, primitive uint8) device.Attribute {
	if in.imm >= len(w.binary.Locations) || in.op.Format == isa.VOP3 {
		panic(violation("has no such attribute"))
	}
	return w.world.Attribute(primitive, 4*w.binary.Locations[in.imm]+uint32(in.mask))
}

// exportSlot returns the first slot of an export's target.
func (w *wave) exportSlot(target int) uint32 {
	fragment := w.iface.Stage == ir.Fragment
	switch position, parameter := target-isa.ExpPos0, target-isa.ExpParam0; {
	case fragment && target < isa.ExpDepth:
		return 4 * uint32(target)
	case fragment && target <= isa.ExpNull:
		return ir.SlotDepth
	case !fragment && position >= 0 && position < len(w.binary.Positions):
		return w.binary.Positions[position]
	case !fragment && parameter >= 0 && parameter < len(w.binary.Locations):
		return 4 * w.binary.Locations[parameter]
	}
	panic(violation("has a target that was not set up"))
}

func (ownHost) export(w *wave, in *instruction) {
	if in.imm == isa.ExpPrimitive {
		w.exportPrimitives(in)
		return
	}
	w.checkAllocated()
	if w.exportedDone && in.imm < isa.ExpParam0 {
		panic(violation("follows the export that said it was the last"))
	}
	// Helper lanes are in EXEC in whole-quad mode, but cover nothing.
	first, covered := w.exportSlot(in.imm), w.exec()&w.start.Live
	halves := w.iface.Stage == ir.Fragment && w.binary.HalfTargets>>in.imm&1 != 0
	for c := range device.Lanes(in.exportedChannels(halves)) {
		reg := in.src[c]
		if halves {
			reg = in.src[c/2]
		}
		slot, values := first+uint32(c), w.source(reg, covered)
		w.exporter[reg], w.result.Half[slot] = w.issued[exports], halves
		for lane := range device.Lanes(covered) {
			x := values[lane]
			if halves {
				x = uint32(ir.OpF2F.Eval(32, 16, uint64(uint16(x>>(c%2*16))), 0, 0))
			}
			if slot == ir.SlotShadingRate {
				x = w.decodeRate(x)
			}
			w.result.Store(slot, lane, x)
		}
	}
	w.exportedDone = w.exportedDone || in.done
	if in.endsFragments() {
		w.result.Live = covered
	}
}

// runEpilog exports what the shader has left in its registers, and ends the wave.
func (w *wave) runEpilog() {
	if w.exportedDone {
		panic(violation("jumps to the epilog after the export that said it was the last"))
	}
	if w.binary.Chip.Has(isa.SWaitEvent) {
		w.leaveSection()
	}
	w.section.checkLeft()
	covered := w.exec() & w.start.Live
	for i, first := range w.binary.EpilogSlots {
		for c := range 4 {
			values := w.source(v0+4*i+c, 0)
			for lane := range device.Lanes(covered & w.written[v0+4*i+c]) {
				w.result.Store(first+uint32(c), lane, values[lane])
			}
		}
	}
	w.result.Live, w.ended = covered, true
}

func (ownHost) end(w *wave) {
	if !w.exportedDone && (w.issued[exports] > 0 || w.iface.ExportsVertices() && w.result.Live != 0) {
		panic(violation("ends the wave before an export has said that it is the last"))
	}
	w.endPrimitives()
	w.ended = true
}
