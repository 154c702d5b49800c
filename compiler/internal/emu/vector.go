package emu

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// vector executes an instruction that computes each lane from its operands.
func (w *wave) vector(in *instruction) {
	var x [3]column
	active := w.exec()
	for i := range in.operands {
		enabled, _ := w.fetch(in, i, &x[i], active)
		active &= enabled
		if w.mode>>4 != 0xf && !in.seesDenormals {
			w.flushOperand(in.types[i], &x[i])
		}
		if in.types[i] == isa.F16 && in.op.IsMixed() {
			for lane := range device.Lanes(active) {
				x[i][lane] = ir.OpF2F.Eval(32, 16, x[i][lane], 0, 0)
			}
		}
	}
	if in.carryOut != nil {
		var carries column
		apply(in.carryOut, &carries, &x, active)
		w.deliverMask(in.carryDst, &carries, active)
	}
	result := &x[0]
	apply(w.arithmeticOf(in), result, &x, active)
	if isFloat(in.op.Dst) {
		w.finishFloat(in, result, active)
	}
	w.deliver(in, result, active)
}

func apply(f arithmetic, result *column, x *[3]column, active uint64) {
	for left := active; left != 0; left &= left - 1 {
		lane := bits.TrailingZeros64(left) % device.MaxLanes
		result[lane] = f(x[0][lane], x[1][lane], x[2][lane])
	}
}

// arithmeticOf returns what an instruction computes, given its clamp bit and the
// wave's rounding mode.
func (w *wave) arithmeticOf(in *instruction) arithmetic {
	f := in.compute
	switch {
	case in.clamp && !isFloat(in.op.Dst):
		f = in.saturated
	case in.truncated != nil && w.roundsTowardZero(in.op.Dst):
		f = in.truncated
	}
	if f == nil {
		w.refuse(in)
	}
	return f
}

// finishFloat applies the output modifier, the clamp and the denormal mode.
func (w *wave) finishFloat(in *instruction, result *column, active uint64) {
	t, size := in.op.Dst, sizeOf(in.op.Dst)
	if in.scale != 0 {
		if w.keepsDenormals(size, denormalResults) {
			panic(violation("has an output modifier that the hardware would ignore"))
		}
		unused(int(truth(isPair(t))))
		// A scaled zero is positive.
		factor := ir.FloatBits(size, [...]float64{1: 2, 2: 4, 3: 0.5}[in.scale])
		for lane := range device.Lanes(active) {
			result[lane] = ir.OpFFma.Eval(size, size, result[lane], factor, 0)
		}
	}
	if in.clamp {
		for lane := range device.Lanes(active) {
			x := result[lane]
			result[lane] = ir.OpFSat.Eval(size, size, x, 0, 0)
			if isPair(t) {
				result[lane] |= ir.OpFSat.Eval(size, size, x>>16, 0, 0) << 16
			}
		}
	}
	if !w.keepsDenormals(size, denormalResults) {
		flush(t, result)
	}
}

// quadDifferences executes v_mqsad_u32_u8: four masked sums of differences, each a
// byte further into the first operand.
func (w *wave) quadDifferences(in *instruction) {
	unused(int(truth(in.clamp || in.src[2] < v0)))
	var window, reference column
	var sums [4]lanes
	active := w.exec()
	w.fetch(in, 0, &window, active)
	w.fetch(in, 1, &reference, active)
	for i := range sums {
		sums[i] = *w.source(in.src[2]+i, active)
	}
	for i := range sums {
		target := w.target(in.dst+i, active)
		for lane := range device.Lanes(active) {
			target[lane] = sums[i][lane] + uint32(maskedDifferences(window[lane]>>(8*i), reference[lane]))
		}
	}
}
