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
	hazards       hazards
	hasFreedVGPRs bool
	section       orderedSection

	scratch      *device.Memory
	scratchBase  [2]uint32
	exportedDone bool
	primitives   primitiveState // of our own NGG code
	sharedStores []sharedStore  // since the last barrier
}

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
	for reg := range w.sgprs {
		w.sgprs[reg] = junk(reg, 0)
	}
	w.setScalar(int(isa.Exec), 2, l.Live)
	r.host.launch(w)
	return w
}

func (w *wave) packedLocalIDs(lane int) (ids uint32) {
	for axis := range ir.Sysval(3) {
		ids |= w.start.Sysvals[ir.LocalIDX+axis][lane][0] << (axis * isa.LocalIDBits)
	}
	return ids
}
