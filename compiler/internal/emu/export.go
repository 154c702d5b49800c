package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (w *wave) export(in *instruction) {
	unused(int(truth(in.byRow)))
	switch isPosition := in.imm >= isa.ExpPos0 && in.imm < isa.ExpPrimitive; {
	case in.chip.PlainExports && (in.compressed || in.validMask || in.imm == isa.ExpNull),
		in.chip.AttributeRing && in.imm >= isa.ExpParam0:
		panic(violation("is an export that the chip lacks"))
	case isPosition && in.done && w.lastRingStore > w.drained[stores]:
		panic(violation("lets the primitives go before their attributes have been stored"))
	}
	if in.done && w.iface.Stage == ir.Fragment && in.chip.Has(isa.SWaitEvent) {
		w.leaveSection()
	}
	w.issued[exports]++
	w.exporter[isa.Exec] = w.issued[exports]
	w.host.export(w, in)
}

// endsFragments reports whether an export says that only the active lanes are left.
func (in *instruction) endsFragments() bool {
	return in.validMask || in.chip.PlainExports && in.done && (in.imm < isa.ExpPos0 || in.isDualSource())
}

func (in *instruction) isDualSource() bool {
	return in.chip.PlainExports && (in.imm == isa.ExpDualSource0 || in.imm == isa.ExpDualSource0+1)
}

// exportedChannels returns those that an export has, for a target that may take halves.
func (in *instruction) exportedChannels(halves bool) uint64 {
	switch {
	case in.chip.PlainExports && halves:
		return doubleBits(uint64(in.mask&3), 0, 0)
	case in.compressed != halves && in.mask != 0:
		panic(violation("does not have the format that the hardware was told"))
	}
	return uint64(in.mask)
}

// ringOffset is where the workgroup's vertices are in the attribute ring, in its units.
const ringOffset = 0x123

func (w *wave) hasRingOffset(in *instruction) bool {
	return w.uniformSource(in, in.src[2], isa.B32, allLanes) == ringOffset<<isa.RingOffsetShift
}

// A ringStore says where in the attribute ring an instruction stores.
type ringStore struct {
	slot        uint32 // of its first word, among the outputs
	firstVertex uint32 // the index that belongs to the wave's first lane
}

// storesParameter executes an indexed store, if it is one to the attribute ring.
func (w *wave) storesParameter(in *instruction) bool {
	if !in.chip.AttributeRing || !in.op.Has(isa.Stores) {
		return false
	}
	at, isRing := w.host.attributeRing(w, in)
	if !isRing {
		return false
	}
	unused(int(truth(in.op.Has(isa.Loads|isa.Typed) || in.op.Bytes < 4)))
	if w.exportedDone {
		panic(violation("stores an attribute after the last position has been exported"))
	}
	w.lastRingStore = w.issued[stores]
	indices := w.source(in.src[0], w.exec())
	for i := range in.op.Bytes / 4 {
		reg, slot := in.src[3]+i, at.slot+uint32(i)
		values := w.source(reg, 0)
		w.watch.noteExport(w, slot, reg)
		for lane := range device.Lanes(w.exec() & w.written[reg]) {
			vertex := indices[lane] - at.firstVertex
			if vertex >= uint32(w.binary.WaveSize) {
				panic(violation("stores an attribute of another wave's vertex"))
			}
			w.result.Store(slot, int(vertex), values[lane])
		}
	}
	return true
}

// decodeRate returns an exported shading rate as Vulkan has it.
func (w *wave) decodeRate(x uint32) uint32 {
	width, height := x>>2&3, x>>4&3
	if w.binary.Chip.TransposedRates {
		width, height = height, width
	}
	return width<<2 | height
}
