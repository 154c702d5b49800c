package rules

import (
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// An Automaton finds the rules whose pattern has the shape of an expression.
//
// It is a top-down tree automaton. Patterns with the same root are merged into
// one tree of states, and a walk of the expression carries the set of rules that
// still fit as the bits of a word. Few rules come out of that, and only those
// have their sizes, literals, repeated variables and other conditions checked.
type Automaton struct{ roots [ir.NumOps][]*batch }

// A batch is as many rules as a ruleSet can hold, in order of priority.
type batch struct {
	rules []*Rule
	start state
}

type ruleSet uint64

const batchSize = 64

// A state says which rules accept what at one place in an expression.
type state struct {
	constant, variable ruleSet // accept any constant, and anything else
	edges              []edge
}

// An edge has the rules that ask for an operation at a place.
type edge struct {
	op       ir.Op
	rules    ruleSet
	usedOnce ruleSet
	inexact  ruleSet
	operands [3]state
}

// Compile returns the automaton for rules, of which the earlier have priority.
func Compile(rules []*Rule) *Automaton {
	a := &Automaton{}
	for _, r := range rules {
		batches := &a.roots[r.pattern[0].op]
		if n := len(*batches); n == 0 || len((*batches)[n-1].rules) == batchSize {
			*batches = append(*batches, &batch{})
		}
		b := (*batches)[len(*batches)-1]
		b.start.add(r, &r.pattern[0], 1<<len(b.rules))
		b.rules = append(b.rules, r)
	}
	return a
}

// Rewrites reports whether any rule has an operation at its root.
func (a *Automaton) Rewrites(op ir.Op) bool { return len(a.roots[op]) > 0 }

func (s *state) add(r *Rule, n *node, bit ruleSet) {
	if len(n.args) == 0 {
		if !n.has("is_not_const") {
			s.constant |= bit
		}
		if n.op != ir.OpConst && !n.has("is_const") && !n.has("is_power_of_two") && !n.has("is_low_mask") {
			s.variable |= bit
		}
		return
	}
	i := slices.IndexFunc(s.edges, func(e edge) bool { return e.op == n.op })
	if i < 0 {
		i, s.edges = len(s.edges), append(s.edges, edge{op: n.op})
	}
	e := &s.edges[i]
	e.rules |= bit
	if n.has("is_used_once") {
		e.usedOnce |= bit
	}
	if r.Inexact {
		e.inexact |= bit
	}
	for k, arg := range n.args {
		e.operands[k].add(r, &r.pattern[arg], bit)
	}
}

// accept returns those of the rules whose pattern fits v at this place.
func (s *state) accept(v *ir.Value, rules ruleSet) ruleSet {
	if v.IsConst() {
		return rules & s.constant
	}
	accepted := rules & s.variable
	for i := 0; i < len(s.edges) && accepted != rules; i++ {
		if e := &s.edges[i]; e.op == v.Op {
			return accepted | e.follow(v, rules&e.rules)
		}
	}
	return accepted
}

func (e *edge) follow(v *ir.Value, rules ruleSet) ruleSet {
	if !v.UsedOnce() {
		rules &^= e.usedOnce
	}
	if v.Exact {
		rules &^= e.inexact
	}
	if rules == 0 {
		return 0
	}
	x := v.Args[0]
	if len(v.Args) == 1 {
		return e.operands[0].accept(x, rules)
	}
	y := v.Args[1]
	accepted := e.operands[1].accept(y, e.operands[0].accept(x, rules))
	if v.Has(ir.Commutative) {
		accepted |= e.operands[1].accept(x, e.operands[0].accept(y, rules&^accepted))
	}
	if len(v.Args) == 3 {
		return e.operands[2].accept(v.Args[2], accepted)
	}
	return accepted
}

// first returns the rule of a set that has priority, and the rest of the set.
func (b *batch) first(rules ruleSet) (*Rule, ruleSet) {
	return b.rules[bits.TrailingZeros64(uint64(rules))], rules & (rules - 1)
}
