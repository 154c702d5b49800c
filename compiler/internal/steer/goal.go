package steer

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// maxTerms bounds the part of a condition that is followed. Beyond, all is constant.
const maxTerms = 96

// A problem is a set of goals, and the places that they read.
type problem struct {
	goals  []goal
	places []device.Place
}

// A goal is a scalar that must have some value.
type goal struct {
	nodes []node // operands first, and the scalar last
	want  uint64
}

// A node is a term within a goal.
type node struct {
	*interp.Term
	args  [3]int // indices of nodes, or -1
	place int    // of an input: its index in the problem's
}

// A change gives a value to one of a problem's places. Of two for one place, the later counts.
type change struct {
	place int
	bits  uint64
}

// require adds the goals that together give a term a value.
func (p *problem) require(t *interp.Term, want uint64) {
	const maxGoals = 4 * maxChanges
	switch {
	case t == nil:
	case t.Op == ir.OpINot:
		p.require(t.Args[0], want^ir.Ones(t.Size))
	case (t.Op == ir.OpIEq && want == 1 || t.Op == ir.OpINe && want == 0) && t.Args[1] == nil && t.Args[0].Op == ir.OpIOr:
		p.require(t.Args[0], t.Operands[1])
	case len(p.goals) < maxGoals && (t.Op == ir.OpIAnd && want == ir.Ones(t.Size) || t.Op == ir.OpIOr && want == 0):
		p.require(t.Args[0], want)
		p.require(t.Args[1], want)
	default:
		g, budget := goal{want: want}, maxTerms
		p.add(&g, t, &budget)
		p.goals = append(p.goals, g)
	}
}

// add lists a term in a goal after its operands, and returns its index.
func (p *problem) add(g *goal, t *interp.Term, budget *int) int {
	if t == nil {
		return -1
	}
	if i := slices.IndexFunc(g.nodes, func(n node) bool { return n.Term == t }); i >= 0 || *budget == 0 {
		return i
	}
	*budget--
	n := node{Term: t}
	for i, a := range t.Args {
		n.args[i] = p.add(g, a, budget)
	}
	if t.IsInput() {
		if !slices.Contains(p.places, t.Place) {
			p.places = append(p.places, t.Place)
		}
		n.place = slices.Index(p.places, t.Place)
	}
	g.nodes = append(g.nodes, n)
	return len(g.nodes) - 1
}

// holds reports whether the goal is met, were some inputs changed.
func (g *goal) holds(changes []change) bool {
	var values [maxTerms]uint64
	for i := range g.nodes {
		n := &g.nodes[i]
		values[i] = n.Bits
		if n.IsInput() {
			for _, c := range changes {
				if c.place == n.place {
					values[i] = c.bits
				}
			}
			continue
		}
		x := n.Operands
		for k, arg := range n.args {
			if arg >= 0 {
				x[k] = values[arg]
			}
		}
		if x != n.Operands {
			values[i] = n.Op.Eval(n.Size, n.OperandSize, x[0], x[1], x[2])
		}
	}
	return values[len(g.nodes)-1] == g.want
}

// inputs returns a node for each place that the goal reads, in a variant's order.
func (g *goal) inputs(variant int) (inputs []node) {
	for _, n := range g.nodes {
		if n.IsInput() && !slices.ContainsFunc(inputs, func(m node) bool { return m.place == n.place }) {
			inputs = append(inputs, n)
		}
	}
	first := variant % max(len(inputs), 1)
	return slices.Concat(inputs[first:], inputs[:first])
}
