package steer

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

const (
	// maxTerms bounds the part of a condition that is followed. Beyond, all is constant.
	maxTerms = 96
	// maxChanges is how many inputs may change to reach one block.
	maxChanges = 6
)

// A goal is a boolean that must hold, or must not.
type goal struct {
	terms []*interp.Term // operands first, and the boolean last
	args  [][3]int       // for each, the indices of its operands, or -1
	want  uint64
}

// split appends the goals that together give a term a value.
func split(goals []goal, t *interp.Term, want uint64) []goal {
	switch {
	case t == nil:
		return goals
	case t.Value != nil && t.Value.Op == ir.OpINot:
		return split(goals, t.Args[0], want^1)
	case t.Value != nil && len(goals) < 4*maxChanges && (t.Value.Op == ir.OpIAnd && want == 1 || t.Value.Op == ir.OpIOr && want == 0):
		return split(split(goals, t.Args[0], want), t.Args[1], want)
	}
	g, budget := goal{want: want}, maxTerms
	g.add(t, &budget)
	return append(goals, g)
}

// add lists a term after its operands, and returns its index.
func (g *goal) add(t *interp.Term, budget *int) int {
	if i := slices.Index(g.terms, t); t == nil || i >= 0 || *budget == 0 {
		return i
	}
	*budget--
	var args [3]int
	for i, a := range t.Args {
		args[i] = g.add(a, budget)
	}
	g.terms, g.args = append(g.terms, t), append(g.args, args)
	return len(g.terms) - 1
}

// holds reports whether the goal is met, were some inputs changed.
func (g *goal) holds(changes device.Overrides) bool {
	var values [maxTerms]uint64
	for i, t := range g.terms {
		if t.Value == nil {
			bits, changed := changes[t.Place]
			if !changed {
				bits = t.Bits
			}
			values[i] = bits
			continue
		}
		x := t.Operands
		for k, arg := range g.args[i] {
			if arg >= 0 {
				x[k] = values[arg]
			}
		}
		values[i] = t.Value.Eval(x)
	}
	return values[len(g.terms)-1] == g.want
}

// solve returns changes that make a decision and those around it, or nil if it finds
// none. Each variant tries the inputs in another order.
func solve(d interp.Decision, variant int) device.Overrides {
	var goals []goal
	own := 0
	for at := &d; at != nil; at = at.Outer {
		goals = split(goals, at.Condition, map[bool]uint64{true: 1}[at.Holds])
		own = cmp.Or(own, len(goals))
	}
	changes := device.Overrides{}
	// A goal from around it may seem unmet, since its term is of another lane.
	goals = append(goals[:own], slices.DeleteFunc(goals[own:], func(g goal) bool { return !g.holds(changes) })...)
	for range maxChanges + 1 {
		unmet := slices.IndexFunc(goals, func(g goal) bool { return !g.holds(changes) })
		if unmet < 0 && len(changes) > 0 {
			return changes
		}
		if unmet < 0 || !meet(goals, &goals[unmet], changes, variant) {
			break
		}
	}
	return nil
}

// meet changes one input so that a goal is met, and the fewest others are not.
func meet(goals []goal, g *goal, changes device.Overrides, variant int) bool {
	inputs := slices.DeleteFunc(slices.Clone(g.terms), func(t *interp.Term) bool { return t.Value != nil })
	var best *interp.Term
	bestBits, fewest := uint64(0), len(goals)
	for i := 0; i < len(inputs) && fewest > 0; i++ {
		input := inputs[(i+variant)%len(inputs)]
		trial := maps.Clone(changes)
		for bits := range g.guesses(input) {
			trial[input.Place] = bits & ir.Ones(uint8(8*input.Place.Bytes))
			if !g.holds(trial) {
				continue
			}
			unmet := 0
			for k := range goals {
				if !goals[k].holds(trial) {
					unmet++
				}
			}
			if unmet < fewest {
				best, bestBits, fewest = input, trial[input.Place], unmet
			}
			if fewest == 0 {
				break
			}
		}
	}
	if best != nil {
		changes[best.Place] = bestBits
	}
	return best != nil
}

// guesses yields values for an input. Powers of two come early: a bound that doubles
// passes a row of comparisons in a few runs, where an exact one passes one in each.
func (g *goal) guesses(input *interp.Term) iter.Seq[uint64] {
	size := uint8(8 * input.Place.Bytes)
	if g.readsAsFloat(input) {
		return g.floatGuesses(size, ir.FloatValue(size, input.Bits))
	}
	guesses := []uint64{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096, 0, 3, 1 << 16, ^uint64(0)}
	for _, t := range g.terms {
		if t.Value == nil {
			continue
		}
		for _, x := range t.Operands[:len(t.Value.Args)] {
			guesses = append(guesses, x, x+1, x-1, input.Bits^x, input.Bits|x<<8, x<<16, x<<24, 1<<(x%32))
		}
		gap := t.Operands[0] - t.Operands[1]
		guesses = append(guesses, input.Bits+gap, input.Bits-gap)
	}
	return slices.Values(guesses)
}

func (g *goal) readsAsFloat(input *interp.Term) bool {
	return slices.ContainsFunc(g.terms, func(t *interp.Term) bool {
		i := slices.Index(t.Args[:], input)
		return i >= 0 && t.Value.Op.Info().Args[i].Kind == ir.Float
	})
}

func (g *goal) floatGuesses(size uint8, now float64) iter.Seq[uint64] {
	floats := []float64{0, 1, -1, 0.5, 4, -4, 1.0 / 64, 32, -32, 1024, -1024}
	for _, t := range g.terms {
		if t.Value == nil || len(t.Value.Args) < 2 || t.Value.Op.Info().Args[1].Kind != ir.Float {
			continue
		}
		bits := t.Value.Args[0].Type.Bits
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
