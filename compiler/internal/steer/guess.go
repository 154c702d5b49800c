package steer

import (
	"iter"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// guesses yields values for an input. Powers of two come early: a bound that doubles
// passes a row of comparisons in a few runs, where an exact one passes one in each.
func (g *goal) guesses(input *interp.Term, earlier []change) iter.Seq[uint64] {
	size := uint8(8 * input.Place.Bytes)
	if g.readsAsFloat(input) {
		return g.floatGuesses(size, ir.FloatValue(size, input.Bits))
	}
	guesses := []uint64{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096, 0, 3, 1 << 16, ^uint64(0), g.want}
	for _, t := range g.nodes {
		if t.IsInput() {
			continue
		}
		for _, x := range t.Operands[:len(t.Op.Info().Args)] {
			guesses = append(guesses, x, x+1, x-1, input.Bits^x, input.Bits|x<<8, x<<16, x<<24, 1<<(x%32))
		}
		gap := t.Operands[0] - t.Operands[1]
		guesses = append(guesses, input.Bits+gap, input.Bits-gap)
	}
	for _, c := range earlier {
		guesses = append(guesses, c.bits, c.bits+1)
	}
	return slices.Values(guesses)
}

func (g *goal) readsAsFloat(input *interp.Term) bool {
	return slices.ContainsFunc(g.nodes, func(t node) bool {
		i := slices.Index(t.Args[:], input)
		return i >= 0 && t.Op.Info().Args[i].Kind == ir.Float
	})
}

func (g *goal) floatGuesses(size uint8, now float64) iter.Seq[uint64] {
	floats := []float64{0, 1, -1, 0.5, 4, -4, 1.0 / 64, 32, -32, 1024, -1024}
	for _, t := range g.nodes {
		if len(t.Op.Info().Args) < 2 || t.Op.Info().Args[1].Kind != ir.Float {
			continue
		}
		bits := t.OperandSize
		a, b := ir.FloatValue(bits, t.Operands[0]), ir.FloatValue(bits, t.Operands[1])
		floats = append(floats, a, b, now+2*(a-b), now-2*(a-b))
	}
	return func(yield func(uint64) bool) {
		for _, x := range floats {
			// Results that come of larger ones are seldom compared.
			if math.Abs(x) < 1e6 && !yield(ir.FloatBits(size, x)) {
				return
			}
		}
	}
}
