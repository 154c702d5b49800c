package emu

import (
	"fmt"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (w *wave) maskWords() int { return w.binary.WaveSize / 32 }

func (w *wave) exec() uint64 {
	return (uint64(w.sgprs[isa.Exec]) | uint64(w.sgprs[isa.ExecHi])<<32) & ir.Ones(uint8(w.binary.WaveSize))
}

func (w *wave) vcc() uint64 { return w.scalarValue(int(isa.VCC), w.maskWords(), allLanes) }

// lanesOf returns the lanes of a register that an instruction touches.
func (w *wave) lanesOf(reg int) uint64 {
	if reg < v0 {
		return allLanes
	}
	return w.exec()
}

// isShared reports whether the two halves of the wave have one copy of a VGPR.
func (w *wave) isShared(reg int) bool { return reg >= v0+w.binary.VGPRs }

func registerName(reg int) string {
	if reg >= v0 {
		return fmt.Sprintf("v%d", reg-v0)
	}
	return fmt.Sprintf("s%d", reg)
}

func (w *wave) checkExists(reg int) {
	if reg >= v0+len(w.vgprs) || reg >= v0 && w.hasFreedVGPRs || reg < v0 && reg >= sourceZero {
		panic(violation("uses " + registerName(reg) + ", which the wave does not have"))
	}
	w.hazards.touched.add(reg)
}

// check faults unless a register exists, is not awaited, and has been written
// in some lanes.
func (w *wave) check(reg int, needed uint64) {
	w.checkExists(reg)
	if w.awaited[reg] != 0 && w.awaited[reg]&w.lanesOf(reg) != 0 {
		panic(violation("uses " + registerName(reg) + " before its wait count has drained"))
	}
	// With no lane active, masks are computed from whatever a skipped block left.
	if needed&^w.written[reg] != 0 && !w.lenient && w.exec() != 0 {
		panic(violation("reads " + registerName(reg) + ", which was never written"))
	}
}

// source returns a VGPR, which must have been written in some lanes.
func (w *wave) source(reg int, needed uint64) *lanes {
	w.check(reg, needed)
	if reg < v0 {
		panic(violation("has a scalar where it needs a VGPR"))
	}
	return &w.vgprs[reg-v0]
}

// target returns a VGPR that is about to be written in some lanes.
func (w *wave) target(reg int, mask uint64) *lanes {
	w.claim(reg)
	w.written[reg] |= mask
	w.watch.noteWrite(w, reg, mask)
	return &w.vgprs[reg-v0]
}

// loadTarget returns a VGPR that a load is about to write in the active lanes. The
// load need not wait for earlier ones of its own unit.
func (w *wave) loadTarget(u unit, reg int) *lanes {
	w.checkExists(reg)
	if w.awaited[reg] == 0 || !w.followsInOrder(u, reg, w.exec()) {
		return w.target(reg, w.exec())
	}
	w.checkExported(reg)
	w.written[reg] |= w.exec()
	w.watch.noteWrite(w, reg, w.exec())
	return &w.vgprs[reg-v0]
}

// mirror completes a write to some lanes of a VGPR, if that is shared.
func (w *wave) mirror(reg int, mask uint64) {
	if !w.isShared(reg) {
		return
	}
	if uint32(mask)&uint32(mask>>32) != 0 {
		panic(violation("writes a shared VGPR from both halves"))
	}
	values := &w.vgprs[reg-v0]
	for lane := range device.Lanes(mask) {
		values[lane^32] = values[lane]
	}
	other := bits.RotateLeft64(mask, 32)
	w.written[reg] = w.written[reg]&^other | bits.RotateLeft64(w.written[reg], 32)&other
}

func (w *wave) claim(reg int) {
	w.check(reg, 0)
	w.checkExported(reg)
}

func (w *wave) checkExported(reg int) {
	if w.isBeingExported(reg) {
		panic(violation("overwrites " + registerName(reg) + " before its export has drained"))
	}
}

// checkAlignment faults unless n SGPRs from reg on can be one operand.
func checkAlignment(reg, n int) {
	if reg%min(n, 4) != 0 {
		panic(violation("uses a misaligned " + registerName(reg)))
	}
}

// scalarValue returns one or two SGPRs, which a move need not have written.
func (w *wave) scalarValue(reg, n int, needed uint64) (x uint64) {
	if reg == int(isa.Null) {
		return 0
	}
	checkAlignment(reg, n)
	for i := range n {
		w.check(reg+i, needed)
		x |= uint64(w.sgprs[reg+i]) << (32 * i)
	}
	return x
}

func (w *wave) setScalar(reg, n int, x uint64) {
	if reg == int(isa.Null) {
		return
	}
	checkAlignment(reg, n)
	for i := range n {
		w.claim(reg + i)
		w.sgprs[reg+i], w.written[reg+i] = uint32(x>>(32*i)), ^uint64(0)
	}
}

var inlineFloats = [...]float64{0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3}

// uniformSource returns a source that is no VGPR, as an operand of a type. A constant
// for 16 bits has 32, of which the instruction selects some.
func (w *wave) uniformSource(in *instruction, code int, t isa.Type, needed uint64) uint64 {
	n := t.Dwords(w.binary.WaveSize)
	size := uint8(32 * n)
	switch {
	case code < sourceZero:
		return w.scalarValue(code, n, needed)
	case code <= sourceZero+64:
		return uint64(code - sourceZero)
	case code <= sourceZero+80:
		return uint64(sourceZero+64-code) & ir.Ones(size)
	case code >= sourceFloats && code < sourceFloats+len(inlineFloats):
		if t == isa.F16 || t == isa.F16x2 {
			size = 16
		}
		return ir.FloatBits(size, inlineFloats[code-sourceFloats])
	case code == sourceLiteral && t == isa.F64:
		return uint64(in.literal) << 32
	case code == sourceLiteral && t == isa.B64 && in.op.Has(isa.Signed):
		return uint64(int32(in.literal))
	case code == sourceLiteral:
		return uint64(in.literal)
	case code == sourceVCCZ:
		return truth(w.vcc() == 0)
	case code == sourceExecZ:
		return truth(w.exec() == 0)
	case code == int(isa.ExitingWave):
		return w.section.exitingWave()
	case code == sourceSCC:
		return truth(w.scc)
	}
	panic(unmodelled("has a source that is not emulated"))
}
