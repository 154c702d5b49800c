package steer

import (
	"cmp"
	"iter"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// maxChanges is how many goals may be met in turn to reach one block.
const maxChanges = 6

// solve returns overrides that make a decision and those around it, or nil if it finds
// none. Each variant tries the inputs in another order.
func solve(d interp.Decision, variant int) device.Overrides {
	var p problem
	own := 0
	for at := &d; at != nil; at = at.Outer {
		p.require(at.Condition, map[bool]uint64{true: 1}[at.Holds])
		own = cmp.Or(own, len(p.goals))
	}
	// A goal from around it may seem unmet, since its term is of another lane.
	p.goals = append(p.goals[:own], slices.DeleteFunc(p.goals[own:], func(g goal) bool { return !g.holds(nil) })...)
	var changes []change
	for range maxChanges + 1 {
		unmet := slices.IndexFunc(p.goals, func(g goal) bool { return !g.holds(changes) })
		if unmet < 0 {
			return p.overrides(changes)
		}
		changes = p.meet(&p.goals[unmet], changes, variant)
		if changes == nil {
			break
		}
	}
	return nil
}

// overrides returns those for some changes, or nil if there are none.
func (p *problem) overrides(changes []change) device.Overrides {
	if len(changes) == 0 {
		return nil
	}
	o := device.Overrides{}
	// Only one workgroup will run, so it must be the one that came this far.
	isID := func(place int) bool { return p.places[place].Class == device.WorkgroupIDs }
	if slices.ContainsFunc(changes, func(c change) bool { return isID(c.place) }) {
		for _, g := range p.goals {
			for _, n := range g.inputs(0) {
				if isID(n.place) {
					o[n.Place] = n.Bits
				}
			}
		}
	}
	for _, c := range changes {
		o[p.places[c.place]] = c.bits
	}
	return o
}

// meet returns the changes with one more, or else two, so that a goal is met and the
// fewest others are not. It returns nil if it finds none.
func (p *problem) meet(g *goal, changes []change, variant int) (best []change) {
	fewest := len(p.goals)
	for _, trials := range []iter.Seq[[]change]{g.singles(changes, variant), g.pairs(changes, variant)} {
		for trial := range trials {
			if !g.holds(trial) {
				continue
			}
			if unmet := p.countUnmet(trial); unmet < fewest {
				best, fewest = slices.Clone(trial), unmet
			}
			if fewest == 0 {
				break
			}
		}
		if best != nil {
			break
		}
	}
	return best
}

func (p *problem) countUnmet(changes []change) (n int) {
	for i := range p.goals {
		if !p.goals[i].holds(changes) {
			n++
		}
	}
	return n
}

// singles yields the changes with each guess for each input. It reuses the slice.
func (g *goal) singles(changes []change, variant int) iter.Seq[[]change] {
	return func(yield func([]change) bool) {
		room := slices.Grow(changes, 1)
		for _, input := range g.inputs(variant) {
			for bits := range g.guesses(input.Term, changes) {
				if !yield(append(room, change{input.place, bits & ir.Ones(uint8(8*input.Place.Bytes))})) {
					return
				}
			}
		}
	}
}

// pairs is like singles, but gives two integers one value. Both must grow for their
// minimum to.
func (g *goal) pairs(changes []change, variant int) iter.Seq[[]change] {
	return func(yield func([]change) bool) {
		room := slices.Grow(changes, 2)
		inputs := slices.DeleteFunc(g.inputs(variant), func(n node) bool { return g.readsAsFloat(n.Term) })
		for i, first := range inputs[:min(len(inputs), maxChanges)] {
			for _, second := range inputs[:i] {
				for _, bits := range []uint64{0, 1, 8, 64, 128} {
					if !yield(append(room, change{first.place, bits}, change{second.place, bits})) {
						return
					}
				}
			}
		}
	}
}
