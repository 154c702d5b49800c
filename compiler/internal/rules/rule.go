// Package rules parses and applies algebraic rewrite rules. The language is
// described in docs/rules.md.
package rules

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Rule rewrites one shape of scalar ALU expression.
type Rule struct {
	// Name is the name that the rule was given, or else its text.
	Name string
	File string
	Line int
	// Set is the section that the rule stands in.
	Set string
	// Inexact rules may change float results, and leave exact operations alone.
	Inexact bool
	// When holds conditions on the stage and the options. All must hold.
	When []Clause

	// pattern and replacement list their nodes in preorder.
	pattern, replacement []node
	// distinct lists pairs of pattern nodes that must match different values.
	distinct [][2]int
}

// A Clause asks that the stage or an option has one of some values.
type Clause struct {
	Key     string
	Values  []string
	Negated bool
}

// Holds reports whether the clause's key may have this value.
func (c Clause) Holds(value string) bool { return slices.Contains(c.Values, value) != c.Negated }

// A node is an operation, a variable or a literal.
type node struct {
	op      ir.Op // OpInvalid for a variable, OpConst for a literal
	args    []int // the operands' node numbers
	name    string
	literal literal
	conds   []condition
	exact   bool // of an operation that is built
	// same is the pattern node that first names a variable.
	same int
	// bits is the node's size. If zero, it is that of pattern node sizeOf.
	bits   uint8
	sizeOf int
	float  bool // the size must be that of a float

	line, column int
}

// has reports whether n has the condition with a name.
func (n *node) has(name string) bool {
	return slices.ContainsFunc(n.conds, func(c condition) bool { return c.name == name })
}

type literal struct {
	isFloat bool
	float   float64
	int     int64
}

// bits returns the literal at a size, and whether it fits.
func (l literal) bits(size uint8) (uint64, bool) {
	if l.isFloat {
		return ir.FloatBits(size, l.float), true
	}
	x := uint64(l.int) & ir.Ones(size)
	return x, int64(x) == l.int || ir.Signed(size, x) == l.int
}
