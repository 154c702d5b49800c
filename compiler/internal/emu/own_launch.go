package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// ownHost is the host of our own back end's code. It plays the driver too, and makes
// up what one would have written to memory.
type ownHost struct{}

// Addresses that the launch state hands out.
const (
	codeAddress    = 0x7000<<32 - 0x100 // so that adding to the PC carries
	scratchAddress = 0x6000<<32 - 0x400
	epilogAddress  = isa.AddressHigh<<32 | 0xe91100
	scratchOffset  = 0x800
)

func (ownHost) launch(w *wave) {
	w.mode = launchMode(w.iface)
	if w.binary.TruncatesHalves {
		w.mode |= roundTowardZero << 2
	}
	for i, a := range w.binary.Args {
		w.setArg(a, i)
	}
	switch {
	case w.iface.IsMerged():
		w.launchMerged()
	case w.binary.NGG:
		w.launchPrimitives()
	}
}

func (ownHost) jump(w *wave, address uint64) {
	if address == epilogAddress {
		w.runEpilog()
		return
	}
	w.pc = int(address-codeAddress) / 4
}

func (ownHost) hasScratch(w *wave) bool {
	return uint64(w.scratchBase[0])|uint64(w.scratchBase[1])<<32 == scratchAddress+scratchOffset
}

func (w *wave) setArg(a isa.Arg, number int) {
	reg, sysvals := int(a.Reg), &w.start.Sysvals
	// Helper lanes get their inputs too, though they start outside EXEC.
	set := func(reg int, value func(lane int) uint32) {
		if reg < v0 {
			w.setScalar(reg, 1, uint64(value(0)))
			return
		}
		target := w.target(reg, w.start.Active)
		for lane := range device.Lanes(w.start.Active) {
			target[lane] = value(lane)
		}
	}
	switch a.Kind {
	case isa.ArgSet, isa.ArgVertexBuffers, isa.ArgPushAddress, isa.ArgRings:
		w.setScalar(reg, 1, uint64(argAddress(number)))
	case isa.ArgEpilog:
		w.setScalar(reg, 1, epilogAddress&(1<<32-1))
	case isa.ArgAttribute:
		in := w.iface.Input(a.Index)
		format, _ := in.Format.Channels()
		for c := range 4 {
			set(reg+c, func(lane int) uint32 {
				return w.world.Vertex(in.Binding, w.start.Element(in, lane), device.ChannelOffset(format, c), format.Numeric)
			})
		}
		w.issue(vectorMemory, reg, 4)
	case isa.ArgPushWord:
		w.setScalar(reg, 1, w.world.Push().Load(4*uint64(a.Index), 4))
	case isa.ArgSysval:
		for c := range int(ir.Sysval(a.Index).Type().Comps) {
			set(reg+c, func(lane int) uint32 { return sysvals[a.Index][lane][c] })
		}
	case isa.ArgPrimitive:
		w.setScalar(reg, 1, primitiveToken)
	case isa.ArgCollision:
		w.setScalar(reg, 1, uint64(w.collide()))
	case isa.ArgWaveInfo:
		w.setScalar(reg, 1, uint64(sysvals[ir.SubgroupID][0][0]<<6|junk(reg, 0)&^0xfc0))
	case isa.ArgScratch:
		w.setScalar(reg, 1, scratchAddress&(1<<32-1))
		w.setScalar(reg+1, 1, scratchAddress>>32)
	case isa.ArgScratchWave:
		w.setScalar(reg, 1, scratchOffset)
	case isa.ArgVertexID:
		set(reg, func(lane int) uint32 { return sysvals[ir.VertexIndex][lane][0] - sysvals[ir.BaseVertex][lane][0] })
	case isa.ArgInstanceID:
		set(reg, func(lane int) uint32 { return sysvals[ir.InstanceIndex][lane][0] - sysvals[ir.BaseInstance][lane][0] })
	case isa.ArgLocalIDs:
		set(reg, w.packedLocalIDs)
	case isa.ArgAncillary:
		set(reg, func(lane int) uint32 {
			rate := sysvals[ir.ShadingRate][lane][0]
			return sysvals[ir.FragLayer][lane][0]<<16 | sysvals[ir.SampleID][lane][0]<<8 | rate&3<<4 | rate&12 | junk(reg, lane)&^0x1fff0f3c
		})
	}
}
