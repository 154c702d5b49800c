package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// lanes holds a word for each lane.
type lanes [device.MaxLanes]uint32

// A wave is the state of one wave.
type wave struct {
	*run
	start  *device.Launch
	result *device.WaveResult
	pc     int // in words
	ended  bool

	sgprs [sourceZero]uint32
	vgprs []lanes
	scc   bool
	mode  uint8 // FLOAT_MODE: rounding in the low four bits, and denormals in the high
	// written has the lanes in which each register has been written; an SGPR has
	// all or none.
	written [isa.NumRegs]uint64
	counters

	scratch      *device.Memory
	scratchBase  [2]uint32
	exportedDone bool
	sharedStores []sharedStore // since the last barrier
}

// Addresses that the launch state hands out.
const (
	codeAddress    = 0x7000<<32 - 0x100 // so that adding to the PC carries
	scratchAddress = 0x6000<<32 - 0x400
	epilogAddress  = isa.AddressHigh<<32 | 0xe91100
	scratchOffset  = 0x800
	primitiveToken = 0x5a17
)

const keepAllDenormals = 0xf0

// junk returns the arbitrary bits of a register that has not been written.
func junk(reg, lane int) uint32 { return uint32(reg*device.MaxLanes+lane+1) * 0x9e3779b1 }

func (r *run) launch(l *device.Launch) *wave {
	w := &wave{}
	if n := len(r.spare); n > 0 {
		w, r.spare = r.spare[n-1], r.spare[:n-1]
	} else {
		w.vgprs = make([]lanes, min(r.binary.VGPRs+r.binary.SharedVGPRs, v0))
		for reg := range w.vgprs {
			for lane := range w.vgprs[reg] {
				w.vgprs[reg][lane] = junk(v0+reg, lane)
			}
		}
	}
	*w = wave{run: r, start: l, result: &device.WaveResult{Live: l.Live}, vgprs: w.vgprs}
	w.mode = keepAllDenormals
	for reg := range w.sgprs {
		w.sgprs[reg] = junk(reg, 0)
	}
	w.setScalar(int(isa.Exec), 2, l.Live)
	for i, a := range r.binary.Args {
		w.setArg(a, i)
	}
	return w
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
	case isa.ArgSet, isa.ArgVertexBuffers, isa.ArgPushAddress:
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
	case isa.ArgAncillary:
		set(reg, func(lane int) uint32 {
			rate := sysvals[ir.ShadingRate][lane][0]
			return sysvals[ir.FragLayer][lane][0]<<16 | sysvals[ir.SampleID][lane][0]<<8 | rate&3<<4 | rate&12 | junk(reg, lane)&^0x1fff0f3c
		})
	}
}
