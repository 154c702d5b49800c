package rules

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Counterexample is a case in which a rule changes the result.
type Counterexample struct {
	Values    string // of the variables, as in "a@32 = 1.5, b@32 = -2"
	Want, Got string // the values of the pattern and of the replacement
}

const (
	// A rule is tried on this many instances that it matches, of at most so many.
	wantedTrials, maxAttempts = 500, 20_000
	// Rounding may be amplified without bound, as by the reciprocal of a small
	// difference, so an inexact rule is only wrong if it is far off more often.
	inexactAllowance = 4
)

// Check applies a rule to seeded random and edge values. It returns the plainest
// counterexample or nil, and on how many instances the rule could be tried.
func Check(r *Rule) (found *Counterexample, trials int) {
	r = r.onValues()
	automaton, random := Compile([]*Rule{r}), rand.New(rand.NewPCG(1, 2))
	var wrong []*Counterexample
	for attempt := 0; attempt < maxAttempts && trials < wantedTrials; attempt++ {
		in := newInstance(r, random)
		root := in.build(0)
		m := NewMatcher(in.Shader)
		if m.Match(automaton, root) == nil {
			continue
		}
		want, defined := in.eval(root)
		if !defined {
			continue
		}
		trials++
		got, _ := in.eval(m.Build())
		if in.agree(root, want, got) {
			continue
		}
		wrong = append(wrong, in.counterexample(m, want, got))
	}
	if len(wrong) == 0 || r.Inexact && len(wrong) <= inexactAllowance {
		return nil, trials
	}
	return slices.MinFunc(wrong, func(a, b *Counterexample) int { return a.obscurity() - b.obscurity() }), trials
}

// obscurity puts short numbers first. A rule that fails on those must not seem to
// fail only on NaN.
func (c *Counterexample) obscurity() int {
	return len(c.Values) + 100*(strings.Count(c.Values, "NaN")+strings.Count(c.Values, "Inf"))
}

// onValues returns a copy of r without structural conditions, so that constants
// can stand for all its variables.
func (r *Rule) onValues() *Rule {
	relaxed := *r
	relaxed.pattern = slices.Clone(r.pattern)
	for i := range relaxed.pattern {
		n := &relaxed.pattern[i]
		n.conds = slices.DeleteFunc(slices.Clone(n.conds), func(c condition) bool { return c.isStructural })
	}
	return &relaxed
}

// agree lets one NaN stand for another, and an inexact rule round differently.
func (in *instance) agree(root *ir.Value, want, got uint64) bool {
	if want == got || !in.rule.pattern[0].float {
		return want == got
	}
	x, y := ir.FloatValue(root.Type.Bits, want), ir.FloatValue(root.Type.Bits, got)
	switch {
	case math.IsNaN(x) && math.IsNaN(y):
		return true
	case !in.rule.Inexact:
		return false
	case !isFinite(y):
		return in.singular // as a*rsq(a), for sqrt(a), is at zero
	}
	tolerance := 1e-4
	if in.hasHalfFloats() {
		tolerance = 2e-2
	}
	return math.Abs(x-y) <= tolerance*max(math.Abs(x), 1, in.peak/100)
}

func (in *instance) hasHalfFloats() bool {
	isHalf := func(n node) bool { return n.float && n.bits == 16 }
	return slices.ContainsFunc(in.rule.pattern, isHalf) || slices.ContainsFunc(in.rule.replacement, isHalf)
}

// counterexample takes the variables from the match, which may have swapped operands.
func (in *instance) counterexample(m *Matcher, want, got uint64) *Counterexample {
	var values []string
	for i := range in.rule.pattern {
		n := &in.rule.pattern[i]
		if n.op == ir.OpInvalid && n.same == i {
			x, _ := in.eval(m.values[i])
			values = append(values, fmt.Sprintf("%s@%d = %s", n.name, m.size(n), format(n, m.size(n), x)))
		}
	}
	root := &in.rule.pattern[0]
	return &Counterexample{strings.Join(values, ", "), format(root, m.size(root), want), format(root, m.size(root), got)}
}

func format(n *node, size uint8, x uint64) string {
	switch {
	case n.float:
		return strconv.FormatFloat(ir.FloatValue(size, x), 'g', -1, int(max(size, 32)))
	case size == 1:
		return strconv.FormatBool(x != 0)
	}
	return strconv.FormatInt(ir.Signed(size, x), 10)
}
