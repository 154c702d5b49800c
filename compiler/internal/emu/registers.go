package emu

import (
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (w *wave) maskWords() int { return w.binary.WaveSize / 32 }

func (w *wave) exec() uint64 {
	return (uint64(w.sgprs[isa.Exec]) | uint64(w.sgprs[isa.ExecHi])<<32) & ir.Ones(uint8(w.binary.WaveSize))
}

func registerName(reg int) string {
	if reg >= v0 {
		return fmt.Sprintf("v%d", reg-v0)
	}
	return fmt.Sprintf("s%d", reg)
}

// check faults unless a register exists, is not awaited, and has been written
// in some lanes.
func (w *wave) check(reg int, needed uint64) {
	if reg >= v0+len(w.vgprs) || reg < v0 && reg >= sourceZero {
		panic(violation("uses " + registerName(reg) + ", which the wave does not have"))
	}
	if w.isAwaited(reg) {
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
	return &w.vgprs[reg-v0]
}

func (w *wave) claim(reg int) {
	w.check(reg, 0)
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

// uniformSource returns a source that is no VGPR, as an operand of a type.
func (w *wave) uniformSource(in *instruction, code int, t isa.Type, needed uint64) uint64 {
	n := t.Dwords(w.binary.WaveSize)
	size := uint8(32 * n)
	if t == isa.F16 {
		size = 16
	}
	switch {
	case code < sourceZero:
		return w.scalarValue(code, n, needed)
	case code <= sourceZero+64:
		return uint64(code - sourceZero)
	case code <= sourceZero+80:
		return uint64(sourceZero+64-code) & ir.Ones(size)
	case code >= sourceFloats && code < sourceFloats+len(inlineFloats):
		return ir.FloatBits(size, inlineFloats[code-sourceFloats])
	case code == sourceLiteral && t == isa.F64:
		return uint64(in.literal) << 32
	case code == sourceLiteral:
		return uint64(in.literal)
	}
	panic(violation("has an unknown source"))
}
