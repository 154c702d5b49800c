package opt_test

import (
	"math/rand/v2"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// edgeBits returns bits that are likely to be near a boundary.
func edgeBits(r *rand.Rand, size uint8) uint64 {
	x := []uint64{0, 1 << r.IntN(64), r.Uint64(), r.Uint64() >> r.IntN(64), ir.SignBit(size)}[r.IntN(5)] + r.Uint64N(3) - 1
	if r.IntN(3) == 0 {
		x = -x
	}
	return x & ir.Ones(size)
}

// foldedAfter lowers an operation on constants, and folds what comes out.
func foldedAfter(t *testing.T, pass string, op ir.Op, dst, src uint8, x [3]uint64) uint64 {
	s := ir.NewShader(ir.Interface{WaveSize: 64})
	b := s.At(s.Entry().End())
	var args []*ir.Value
	for i, a := range op.Info().Args {
		size := src
		if a.Bits != 0 {
			size = a.Bits
		}
		args = append(args, b.Const(ir.Type{Bits: size, Comps: 1}, x[i]))
	}
	store := b.Emit(ir.OpStoreScratch, ir.Void, ir.Attr{}, b.Word(0), b.Emit(op, ir.Type{Bits: dst, Comps: 1}, ir.Attr{}, args...))
	run(t, s, pass, "fold")
	if !store.Data().IsConst() {
		t.Fatalf("%s did not fold:\n%s", op, s)
	}
	return store.Data().Imm
}

func TestLoweringKeepsEveryResult(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	sizes := []uint8{8, 16, 32, 64}
	for op := range ir.NumOps {
		info := op.Info()
		if info.Eval == nil || info.Args[op.SizedArg()].Bits != 0 {
			continue
		}
		for range 60 {
			src := sizes[r.IntN(4)]
			dst := src
			if info.Result.Bits != 0 {
				dst = info.Result.Bits
			} else if info.Flags&ir.Conversion != 0 {
				dst = sizes[r.IntN(4)]
			}
			var x [3]uint64
			for i, a := range info.Args {
				x[i] = edgeBits(r, src)
				if a.Bits != 0 {
					x[i] = edgeBits(r, a.Bits)
				}
			}
			divides := op >= ir.OpUDiv && op <= ir.OpIRem
			// A long division is a loop; the generated programs run those. A
			// double is rounded to a half in two steps, as Vulkan allows.
			if src == 8 && info.Args[0].Kind == ir.Float || dst == 8 && info.Result.Kind == ir.Float ||
				divides && (src == 64 || x[1] == 0) || op == ir.OpF2F && src == 64 && dst == 16 {
				continue
			}
			for _, pass := range []string{"lower_alu", "div_const"} {
				if got, want := foldedAfter(t, pass, op, dst, src, x), op.Eval(dst, src, x[0], x[1], x[2]); got != want {
					t.Errorf("%s: %s from %d to %d bits of %#x is %#x, want %#x", pass, op, src, dst, x, got, want)
				}
			}
		}
	}
}
