package compiler

import (
	"maps"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
)

// A Match is an expression that a shader's final IR has.
type Match struct {
	Pattern string
	Count   int
	Example string // the instructions of its first occurrence
}

// A Pattern is the left side of a rule.
type Pattern struct {
	text      string
	automaton *rules.Automaton
}

// ParsePattern reads an expression in the language of rules, or in NIR's tuples.
func ParsePattern(text string) (*Pattern, error) {
	r, err := opt.ParsePattern(text)
	if err != nil {
		return nil, err
	}
	return &Pattern{text, rules.Compile([]*rules.Rule{r})}, nil
}

// Grep finds the values of the final IR that match a pattern.
func (p *Program) Grep(pattern *Pattern) Match {
	match, m := Match{Pattern: pattern.text}, rules.NewMatcher(p.final)
	for v := range p.final.Values() {
		if m.Match(pattern.automaton, v) == nil {
			continue
		}
		if match.Count == 0 {
			match.Example = p.quote(m.Operations())
		}
		match.Count++
	}
	return match
}

// quote returns the lines of the IR that define some values, and their constants.
func (p *Program) quote(values []*ir.Value) string {
	var lines []string
	printer := p.final.NewPrinter()
	for v := range p.final.Values() {
		isOperand := func(user *ir.Value) bool { return slices.Contains(user.Args, v) }
		if slices.Contains(values, v) || v.IsConst() && slices.ContainsFunc(values, isOperand) {
			lines = append(lines, printer.Value(v))
		}
	}
	return strings.Join(lines, "\n")
}

// Shapes counts the ways in which one arithmetic operation of the final IR feeds
// another. Each is a pattern for [Program.Grep], and has no example.
func (p *Program) Shapes() (shapes []Match) {
	counts := map[string]int{}
	for v := range p.final.Values() {
		var seen []string
		for i, operand := range v.Args {
			if isArithmetic(v) && isArithmetic(operand) {
				seen = append(seen, shape(v, i, new(0)))
			}
		}
		for _, s := range slices.Compact(seen) {
			counts[s]++
		}
	}
	for _, s := range slices.Sorted(maps.Keys(counts)) {
		shapes = append(shapes, Match{Pattern: s, Count: counts[s]})
	}
	return shapes
}

func isArithmetic(v *ir.Value) bool { return v.IsALU() && v.Type.Comps == 1 }

// shape spells v with one operand, or none for -1, spelt out too. Where operands
// commute, that one goes first, and a constant last. Variables are named in order.
func shape(v *ir.Value, inner int, variables *int) string {
	order := []int{0, 1, 2}[:len(v.Args)]
	if v.Has(ir.Commutative) && (inner == 1 || inner != 0 && v.Args[0].IsConst()) {
		order[0], order[1] = 1, 0
	}
	text := "(" + v.Op.String()
	for _, i := range order {
		operand := v.Args[i]
		if i == inner {
			text += " " + shape(operand, -1, variables)
			continue
		}
		text += " " + string(rune('a'+*variables))
		*variables++
		if operand.IsConst() {
			text += ":is_const"
		}
	}
	return text + ")"
}
