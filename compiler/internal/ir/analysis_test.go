package ir_test

import (
	"math"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func TestDivergence(t *testing.T) {
	const start = "shader cs\n%u = sysval workgroup_id_x\n%d = sysval lane_id\n%uc:1 = ieq %u, %u\n%dc:1 = ieq %d, %u\n%k = const 1\nentry:\n"
	phiAfter := func(cond string) string { return "if " + cond + " {\na:\n} else {\nb:\n}\n%r = phi a:%u, b:%k" }
	counter := func(cond, inside string) string {
		return "loop {\n%i = phi entry:%u, back:%n\n%n = iadd %i, %k\nif " + cond + " {\nbreak\n}\nback:\n" + inside + "\n}\n"
	}
	// The last value of each shader is the one in question.
	for body, want := range map[string]bool{
		"%r = iadd %u, %k":                               false,
		"%r = iadd %u, %d":                               true,
		"%r = read_first %d":                             false,
		"%r = shuffle %d, %u":                            false,
		"%r = shuffle %u, %d":                            true,
		"%r = reduce %d 64 combine=iadd":                 false,
		"%r = reduce %u 4 combine=iadd":                  true,
		"%r = atomic_shared %u, %u add":                  true,
		phiAfter("%uc"):                                  false,
		phiAfter("%dc"):                                  true,
		counter("%dc", "%r = ineg %i"):                   false,
		counter("%uc", "") + "%r = ineg %i":              false,
		counter("%dc", "") + "%r = ineg %i":              true,
		counter("%uc", "demote_if %dc") + "%r = ineg %i": true,
	} {
		s, err := ir.Parse(start + body)
		if err != nil {
			t.Fatal(err)
		}
		s.MarkDivergence(true)
		var last *ir.Value
		for v := range s.Values() {
			last = v
		}
		if err := s.Validate(); err != nil || last.Divergent != want {
			t.Errorf("divergent is %v, want %v (%v):\n%s", last.Divergent, want, err, body)
		}
	}
}

func TestFloatsRoundOnce(t *testing.T) {
	f := func(x float64) uint64 { return ir.FloatBits(32, x) }
	// The exact result is just above halfway between two floats, by less than a
	// double can hold.
	if got, want := ir.OpFFma.Eval(32, 32, f(1+0x1p-12), f(1+0x1p-12), f(0x1p-80)), f(1+0x1p-11+0x1p-23); got != want {
		t.Errorf("fma gives %#x, want %#x", got, want)
	}
	if got := ir.FloatBits(16, 1+0x1p-11+0x1p-40); got != 0x3c01 {
		t.Errorf("the half is %#x, want 0x3c01", got)
	}
	if got := ir.OpFFract.Eval(32, 32, f(-0x1p-40), 0, 0); got != 0x3f7fffff {
		t.Errorf("fract gives %#x, want the float below 1", got)
	}
	if got := ir.OpFMax.Eval(32, 32, f(math.NaN()), f(2), 0); got != f(2) {
		t.Errorf("fmax gives %#x, want 2", got)
	}
}
