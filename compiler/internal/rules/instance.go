package rules

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// An instance is a pattern with sizes chosen, and constants for its variables.
type instance struct {
	*ir.Builder
	rule   *Rule
	random *rand.Rand
	sizes  [maxNodes]uint8
	built  [maxNodes]*ir.Value

	// These excuse an inexact rule.
	peak     float64 // the largest magnitude of a float that has been computed
	singular bool    // whether a float variable is whole, where functions have their poles
}

var emptyShader = ir.Interface{WaveSize: 64}

func newInstance(r *Rule, random *rand.Rand) *instance {
	s := ir.NewShader(emptyShader)
	in := &instance{Builder: s.At(s.Entry().End()), rule: r, random: random}
	for i, n := range r.pattern {
		choices := []uint8{1, 8, 16, 32, 64}
		switch {
		case n.bits != 0:
			choices = []uint8{n.bits}
		case n.sizeOf != i:
			choices = in.sizes[n.sizeOf:][:1]
		case n.float && r.Inexact:
			choices = choices[3:]
		case n.float:
			choices = choices[2:]
		case !isLogic(r):
			choices = choices[1:]
		}
		in.sizes[i] = choices[random.IntN(len(choices))]
	}
	return in
}

// isLogic reports whether a pattern has only operations that take booleans.
func isLogic(r *Rule) bool {
	for _, n := range r.pattern {
		if len(n.args) > 0 && (n.op < ir.OpIAnd || n.op > ir.OpINot) && n.op != ir.OpSelect {
			return false
		}
	}
	return true
}

func (in *instance) build(i int) *ir.Value {
	n, t := &in.rule.pattern[i], ir.Type{Bits: in.sizes[i], Comps: 1}
	switch {
	case n.op == ir.OpConst:
		x, _ := n.literal.bits(t.Bits)
		return in.Const(t, x)
	case n.op != ir.OpInvalid:
		var args []*ir.Value
		for _, arg := range n.args {
			args = append(args, in.build(arg))
		}
		return in.Emit(n.op, t, ir.Attr{}, args...)
	case n.same != i:
		return in.built[n.same]
	}
	in.built[i] = in.Const(t, in.draw(t.Bits, n.float))
	return in.built[i]
}

func (in *instance) draw(size uint8, float bool) uint64 {
	r := in.random
	switch {
	case float && in.rule.Inexact:
		x := []float64{4*r.Float64() - 2, r.Float64(), float64(r.IntN(5) - 2), in.literal().float + 2*r.Float64() - 1}[r.IntN(4)]
		in.singular = in.singular || x == math.Trunc(x)
		return ir.FloatBits(size, x)
	case r.IntN(8) == 0:
		x, _ := in.literal().bits(size)
		return (x + r.Uint64N(3) - 1) & ir.Ones(size)
	case float && r.IntN(4) > 0:
		edges := []float64{0, 1, 0.5, 2, 2.5, 1e-40, 1e10, 65504, 1 << 31, math.Inf(1), math.NaN(), r.Float64(), 8 * r.Float64()}
		return ir.FloatBits(size, edges[r.IntN(len(edges))]) ^ ir.SignBit(size)*r.Uint64N(2)
	}
	x := []uint64{0, 1 << r.IntN(int(size)), r.Uint64N(40), r.Uint64(), r.Uint64() >> r.IntN(64), ir.SignBit(size)}[r.IntN(6)]
	return []uint64{x, x, x - 1, -x}[r.IntN(4)] & ir.Ones(size)
}

// literal returns one of the rule's own constants, which are edges too, or zero.
func (in *instance) literal() literal {
	literals := []literal{{}}
	for _, n := range slices.Concat(in.rule.pattern, in.rule.replacement) {
		if n.op == ir.OpConst {
			literals = append(literals, n.literal)
		}
	}
	return literals[in.random.IntN(len(literals))]
}

// eval reports false where the result is undefined, or for an inexact rule
// passes through a value that is not finite.
func (in *instance) eval(v *ir.Value) (uint64, bool) {
	if !v.IsALU() {
		return v.Imm, true
	}
	var x [3]uint64
	defined := true
	for i, a := range v.Args {
		var ok bool
		x[i], ok = in.eval(a)
		defined = defined && ok
	}
	result := v.Eval(x)
	if in.rule.Inexact && v.Op.Info().Result.Kind == ir.Float {
		f := ir.FloatValue(v.Type.Bits, result)
		in.peak = max(in.peak, math.Abs(f))
		defined = defined && isFinite(f)
	}
	dividesByZero := ir.OpUDiv <= v.Op && v.Op <= ir.OpIRem && x[1] == 0
	return result, defined && !dividesByZero
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
