package rules

import (
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// maxNodes bounds a pattern or a replacement, and with it the time that trying
// both orders of each commutative operation can take.
const maxNodes = 32

// A Matcher applies rules to the values of one shader.
type Matcher struct {
	// Spent, unless it is nil, gets the time that trying and building each rule takes.
	Spent map[*Rule]time.Duration

	shader *ir.Shader
	ranges *ranges.Analysis
	rule   *Rule
	values [maxNodes]*ir.Value // what each pattern node matched
}

// NewMatcher returns a matcher for s.
func NewMatcher(s *ir.Shader) *Matcher { return &Matcher{shader: s, ranges: ranges.New(s)} }

// Match returns the first of an automaton's rules that matches v, or nil.
func (m *Matcher) Match(a *Automaton, v *ir.Value) *Rule {
	if v.Type.Comps != 1 {
		return nil
	}
	m.values[0] = v
	for _, b := range a.roots[v.Op] {
		for fitting := b.start.accept(v, ^ruleSet(0)); fitting != 0; {
			m.rule, fitting = b.first(fitting)
			start := m.start()
			matches := m.matchFrom(0)
			m.charge(start)
			if matches {
				return m.rule
			}
		}
	}
	return nil
}

func (m *Matcher) start() (now time.Time) {
	if m.Spent != nil {
		now = time.Now()
	}
	return now
}

func (m *Matcher) charge(start time.Time) {
	if m.Spent != nil {
		m.Spent[m.rule] += time.Since(start)
	}
}

// Operations returns those of the latest match, operands first.
func (m *Matcher) Operations() (values []*ir.Value) {
	for i, n := range slices.Backward(m.rule.pattern) {
		if len(n.args) > 0 && !slices.Contains(values, m.values[i]) {
			values = append(values, m.values[i])
		}
	}
	return values
}

// matchFrom matches the pattern's nodes from i on. In preorder, a node's value
// has been chosen by its parent, and all that it is compared with comes before
// it, so going back to try the other order of two operands undoes nothing.
func (m *Matcher) matchFrom(i int) bool {
	if i == len(m.rule.pattern) {
		return !slices.ContainsFunc(m.rule.distinct, func(pair [2]int) bool { return same(m.values[pair[0]], m.values[pair[1]]) })
	}
	n, v := &m.rule.pattern[i], m.values[i]
	if !m.matchNode(n, v) {
		return false
	}
	for k, arg := range n.args {
		m.values[arg] = v.Args[k]
	}
	if m.matchFrom(i + 1) {
		return true
	}
	if len(n.args) == 0 || !v.Has(ir.Commutative) {
		return false
	}
	m.values[n.args[0]], m.values[n.args[1]] = v.Args[1], v.Args[0]
	return m.matchFrom(i + 1)
}

func (m *Matcher) matchNode(n *node, v *ir.Value) bool {
	if n.op != ir.OpInvalid && (v.Op != n.op || v.Exact && m.rule.Inexact) {
		return false
	}
	if v.Type.Bits != m.size(n) || n.float && v.Type.Bits < 16 {
		return false
	}
	switch n.op {
	case ir.OpConst:
		x, fits := n.literal.bits(v.Type.Bits)
		return fits && v.Imm == x
	case ir.OpInvalid:
		if !same(m.values[n.same], v) {
			return false
		}
	}
	for _, cond := range n.conds {
		if !cond.holds(m.ranges, v) {
			return false
		}
	}
	return true
}

func same(v, w *ir.Value) bool { return v == w || v.IsConst() && w.Is(v.Imm) }

func (m *Matcher) size(n *node) uint8 {
	if n.bits != 0 {
		return n.bits
	}
	return m.values[n.sizeOf].Type.Bits
}

// Build inserts the replacement for the latest match before the matched value,
// and returns it. Operations on constants are folded. If any matched operation
// was exact, the new ones are.
func (m *Matcher) Build() *ir.Value {
	defer m.charge(m.start())
	b := m.shader.At(ir.Before(m.values[0]))
	for i := range m.rule.pattern {
		b.Exact = b.Exact || len(m.rule.pattern[i].args) > 0 && m.values[i].Exact
	}
	return m.build(b, &m.rule.replacement[0])
}

func (m *Matcher) build(b *ir.Builder, n *node) *ir.Value {
	t := ir.Type{Bits: m.size(n), Comps: 1}
	switch n.op {
	case ir.OpInvalid:
		return m.values[n.same]
	case ir.OpConst:
		x, _ := n.literal.bits(t.Bits)
		return b.Const(t, x)
	}
	var args [3]*ir.Value
	for i, arg := range n.args {
		args[i] = m.build(b, &m.rule.replacement[arg])
	}
	v := b.Emit(n.op, t, ir.Attr{}, args[:len(n.args)]...)
	v.Exact = v.Exact || n.exact
	if x, ok := v.Fold(); ok {
		v.Remove()
		return b.Const(t, x)
	}
	return v
}
