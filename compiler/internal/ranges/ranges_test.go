package ranges

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

var understood = []ir.Op{
	ir.OpIAdd, ir.OpISub, ir.OpIMul, ir.OpINeg, ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpIShl, ir.OpUShr, ir.OpUBfe, ir.OpBitCount,
	ir.OpIMin, ir.OpIMax, ir.OpUMin, ir.OpUMax, ir.OpUDiv, ir.OpUMod, ir.OpUMul24, ir.OpUMulHigh, ir.OpI2F, ir.OpU2F,
	ir.OpFAdd, ir.OpFMul, ir.OpFNeg, ir.OpFAbs, ir.OpFMin, ir.OpFMax, ir.OpFSat, ir.OpFSign, ir.OpFSqrt, ir.OpFExp2,
	ir.OpFSin, ir.OpFCos, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRound, ir.OpFFract,
}

func edgeValue(r *rand.Rand) uint32 {
	floats := []float64{0, 1, 0.5, 2.5, 1e-40, 1e-20, 3e38, math.Inf(1), math.NaN()}
	switch r.IntN(3) {
	case 0:
		return uint32(ir.FloatBits(32, floats[r.IntN(len(floats))])) | r.Uint32()&(1<<31)
	case 1:
		return 1<<r.IntN(33) - uint32(r.IntN(2))
	}
	return r.Uint32() >> r.IntN(32)
}

// TestBoundsHold evaluates random expressions of constants and unknown inputs.
func TestBoundsHold(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	narrowed := 0
	for range 20_000 {
		s := ir.NewShader(ir.Interface{Stage: ir.Fragment, WaveSize: 64})
		b, analysis := s.At(s.Entry().End()), New(s)
		values := []*ir.Value{b.Emit(ir.OpLoadInput, ir.Word, ir.Attr{}), b.Word(edgeValue(r)), b.Word(edgeValue(r))}
		bits := []uint64{uint64(edgeValue(r)), values[1].Imm, values[2].Imm}
		for range 6 {
			op := understood[r.IntN(len(understood))]
			var args []*ir.Value
			var x [3]uint64
			for i := range op.Info().Args {
				k := r.IntN(len(values))
				args, x[i] = append(args, values[k]), bits[k]
			}
			v, result := b.Emit(op, ir.Word, ir.Attr{}, args...), op.Eval(32, 32, x[0], x[1], x[2])
			values, bits = append(values, v), append(bits, result)
			n, f := analysis.Int(v), analysis.Float(v)
			if result > n.Max || result&^n.Mask() != 0 || !holds(f, ir.FloatValue(32, result)) {
				t.Fatalf("the last value is %#x, for the input %#x, but is bounded by %+v and %+v:\n%s", result, bits[0], n, f, s)
			}
			if n.Max < math.MaxUint32 || f.Finite() {
				narrowed++
			}
		}
	}
	if narrowed < 30_000 {
		t.Errorf("only %d of 120,000 values were bounded", narrowed)
	}
}

func holds(r Float, x float64) bool {
	if math.IsNaN(x) {
		return r.NaN
	}
	return x >= r.Min && x <= r.Max && (!r.Integral || x == math.Trunc(x))
}
