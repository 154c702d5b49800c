package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file flushes denormals as the hardware does: from the operands and the result
// of each float operation, but for negation and magnitude.

// A flusher flushes floats of one size. The zero one keeps all.
type flusher struct {
	size                uint8
	exponent, magnitude uint64
	// paired says that a word holds two halves.
	paired bool
}

var flushers = [...]flusher{
	{size: 16, exponent: 0x7c00, magnitude: 0x7fff},
	{size: 32, exponent: 0x7f80_0000, magnitude: 0x7fff_ffff},
	{size: 64, exponent: 0x7ff << 52, magnitude: 1<<63 - 1},
}

func (f *flusher) flush(bits uint64) uint64 {
	if bits&f.exponent == 0 {
		bits &^= f.magnitude
	}
	if f.paired && bits>>16&f.exponent == 0 {
		bits &^= f.magnitude << 16
	}
	return bits
}

// flusherFor returns the one for an operand or a result of an operation.
func (o *operation) flusherFor(kind ir.Kind, size uint8) (f flusher) {
	paired := o.op >= ir.OpPkAdd && o.op <= ir.OpPkMax
	if paired {
		kind, size = ir.Float, 16
	}
	if kind == ir.Float && o.op != ir.OpFNeg && o.op != ir.OpFAbs && !o.anyDriver && o.modes.LaunchFlushes(size) {
		f = flushers[size/32]
		f.paired = paired
	}
	return f
}

// meetsDenormal reports whether any operand, or their result, is to be flushed.
func (o *operation) meetsDenormal(x, y, z, result uint64) bool {
	return o.in.flush(x) != x || o.op != ir.OpFLdexp && o.in.flush(y) != y || o.in.flush(z) != z || o.out.flush(result) != result
}

// applyFlushing is [operation.apply] where a denormal is met. kept is the result if
// nothing is flushed, which the optimiser may come to as well. But if the shader asks
// for flushing, only the operands may be kept.
func (o *operation) applyFlushing(x, y, z cell, kept uint64) cell {
	other := cell{kept, o.tolerance(x, y, z, kept)}
	required := o.modes.FlushDenormals&uint32(o.out.size) != 0
	if required {
		other.bits = o.out.flush(kept)
	}
	x.bits, z.bits = o.in.flush(x.bits), o.in.flush(z.bits)
	if o.op != ir.OpFLdexp {
		y.bits = o.in.flush(y.bits)
	}
	bits := o.eval(x.bits, y.bits, z.bits)
	result := cell{o.out.flush(bits), o.tolerance(x, y, z, bits)}
	switch {
	case !o.bounded:
	case o.info.Result.Kind == ir.Float:
		result.tolerance = either(o.dst, result, other)
	case result.bits != other.bits:
		result.tolerance = max(result.tolerance, other.tolerance, Unspecified)
	}
	return result
}

// flushableHalf widens the error of a half that may or may not be a denormal.
func flushableHalf(x cell) Tolerance {
	if x.tolerance > 0 && x.tolerance.Known() && math.Abs(ir.FloatValue(16, x.bits))-x.tolerance.now() < half.normal {
		return within(x.tolerance.now() + half.normal)
	}
	return x.tolerance
}

// Exported returns the tolerance of an output that a compressed export has cut to the
// precision of a half. The wave may flush it on the way.
func (u *Uncertainty) Exported(bits uint64, s Tolerance) Tolerance {
	if magnitude := math.Abs(ir.FloatValue(32, bits)); u.flushesHalves && magnitude != 0 && magnitude < half.normal {
		return max(s, within(magnitude))
	}
	return s
}
