package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/nirrules"
	"github.com/shaderstat/shaderstat/compiler/internal/spelling"
)

// A Vocabulary lists the names that a rule file may use.
type Vocabulary struct {
	// Sets are the sections. Rules before any heading are in the first.
	Sets []string
	// Keys gives the values of each key of a when clause.
	Keys map[string][]string
}

// An Error is a mistake in a rule file.
type Error struct {
	File         string
	Line, Column int // the column is zero for a whole rule
	Message      string
}

func (e *Error) Error() string {
	if e.Column == 0 {
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Parse reads a rule file, in either syntax. The error is an [*Error].
func Parse(file string, data []byte, words Vocabulary) ([]*Rule, error) {
	var rules []*Rule
	for _, e := range Survey(file, data, words) {
		if e.Err != nil {
			return nil, e.Err
		}
		rules = append(rules, e.Rule)
	}
	return rules, nil
}

// ParseNative is [Parse] for a file known to be in our syntax. It saves the scan
// that tells the two apart.
func ParseNative(file string, data []byte, words Vocabulary) ([]*Rule, error) {
	return parseText(file, decode(data), words)
}

func parseText(file, text string, words Vocabulary) ([]*Rule, error) {
	p := &parser{file: file, words: words, tokens: scan(text), set: words.Sets[0]}
	if err := p.parse(); err != nil {
		return nil, &p.mistake
	}
	return p.rules, nil
}

// ParsePattern reads the left side of a rule, in either syntax.
func ParsePattern(text string, words Vocabulary) (*Rule, error) {
	whole := text + " => 0"
	if nirrules.Is(text) {
		whole = "(" + text + ", 0)"
	}
	rules, err := Parse("the pattern", []byte(whole), words)
	// The user wrote no arrow, so a mistake must not speak of one.
	if err != nil && !strings.Contains(err.Error(), `"=>"`) {
		return nil, err
	}
	if len(rules) != 1 {
		return nil, &Error{"the pattern", 1, 1, "expected one expression, such as (fadd (fmul a b) c)"}
	}
	return rules[0], nil
}

type parser struct {
	file    string
	words   Vocabulary
	tokens  []token
	pos     int
	set     string
	rules   []*Rule
	mistake Error
}

func (p *parser) parse() (err error) {
	defer fault.Catch(&err)
	for p.skipLines(); p.peek().text != ""; p.skipLines() {
		if p.accept("[") {
			p.set = p.oneOf("rule set", p.words.Sets)
			p.expect("]")
		} else {
			p.rules = append(p.rules, p.rule())
		}
		if t := p.next(); t.text != "\n" {
			p.failAt(t.line, t.column, "expected the end of the line, found "+t.String())
		}
	}
	return nil
}

func (p *parser) failAt(line, column int, message string) {
	p.mistake = Error{p.file, line, column, message}
	panic(fault.Invalid.Errorf("%s", message))
}

func (p *parser) peek() token { return p.tokens[min(p.pos, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.peek()
	p.pos++
	return t
}

func (p *parser) accept(text string) bool {
	if p.peek().text != text {
		return false
	}
	p.pos++
	return true
}

func (p *parser) expect(text string) {
	if t := p.next(); t.text != text {
		p.failAt(t.line, t.column, fmt.Sprintf("expected %q, found %s", text, t))
	}
}

func (p *parser) skipLines() {
	for p.accept("\n") {
	}
}

// acceptBelow accepts a token that may stand on a later line.
func (p *parser) acceptBelow(text string) bool {
	start := p.pos
	p.skipLines()
	if p.accept(text) {
		return true
	}
	p.pos = start
	return false
}

func (p *parser) oneOf(what string, known []string) string {
	t := p.next()
	if ours := nirrules.Spelling(t.text); ours != "" && !slices.Contains(known, t.text) {
		p.failAt(t.line, t.column, fmt.Sprintf("%s is NIR's name: write %s, or give the whole file in NIR's tuples", t, ours))
	}
	if !slices.Contains(known, t.text) {
		p.failAt(t.line, t.column, fmt.Sprintf("unknown %s %s; %s", what, t, spelling.Suggest(t.text, known)))
	}
	return t.text
}

func (p *parser) rule() *Rule {
	r := &Rule{File: p.file, Line: p.peek().line, Set: p.set}
	if isName(p.peek().text) && p.tokens[p.pos+1].text == ":" {
		r.Name = p.next().text
		p.pos++
		p.skipLines()
	}
	start := p.pos
	r.Inexact, r.pattern = p.accept("~"), make([]node, 0, 8)
	if t := p.peek(); t.text != "(" {
		p.failAt(t.line, t.column, "expected a pattern such as (iadd a 0), found "+t.String())
	}
	p.expression(&r.pattern, true)
	if !p.acceptBelow("=>") {
		p.expect("=>")
	}
	p.expression(&r.replacement, false)
	if r.Name == "" {
		r.Name = spell(p.tokens[start:p.pos])
	}
	for more := p.acceptBelow("when"); more; more = p.accept(",") {
		if first := r.variable(p.peek().text); first >= 0 {
			r.distinct = append(r.distinct, [2]int{first, p.otherVariable(r)})
		} else {
			r.When = append(r.When, p.clause())
		}
	}
	p.resolve(r)
	return r
}

// spell writes tokens on one line, with a space wherever they had any.
func spell(tokens []token) string {
	var text strings.Builder
	var last token
	for _, t := range tokens {
		if t.text == "\n" {
			continue
		}
		if last.text != "" && (t.line != last.line || t.column > last.column+len([]rune(last.text))) {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
		last = t
	}
	return text.String()
}

// variable returns the first node of the pattern that has a name, or -1.
func (r *Rule) variable(name string) int {
	return slices.IndexFunc(r.pattern, func(n node) bool { return n.op == ir.OpInvalid && n.name == name })
}

// otherVariable reads a clause such as a != b, and returns the node of b.
func (p *parser) otherVariable(r *Rule) int {
	p.next()
	p.expect("!=")
	t := p.next()
	if r.variable(t.text) < 0 {
		p.failAt(t.line, t.column, "the pattern has no variable "+t.String())
	}
	return r.variable(t.text)
}

func (p *parser) clause() Clause {
	c := Clause{Key: p.oneOf("key", slices.Sorted(maps.Keys(p.words.Keys)))}
	c.Negated = p.accept("!=")
	if !c.Negated {
		p.expect("=")
	}
	for more := true; more; more = p.accept("|") {
		c.Values = append(c.Values, p.oneOf(c.Key, p.words.Keys[c.Key]))
	}
	return c
}

func isName(text string) bool { return text != "" && unicode.IsLetter([]rune(text)[0]) }

// expression appends the nodes of one expression, and returns its root's number.
func (p *parser) expression(nodes *[]node, inPattern bool) int {
	p.skipLines()
	t, index := p.next(), len(*nodes)
	if index == maxNodes {
		p.failAt(t.line, t.column, fmt.Sprintf("an expression may have at most %d parts", maxNodes))
	}
	n := node{line: t.line, column: t.column}
	*nodes = append(*nodes, n)
	switch {
	case t.text == "(":
		n.exact = !inPattern && p.accept("!")
		n.op, _ = ir.ParseOp(p.oneOf("operation", aluNames))
	case t.text == "true":
		n.op, n.bits, n.literal.int = ir.OpConst, 1, 1
	case t.text == "false":
		n.op, n.bits = ir.OpConst, 1
	case isName(t.text):
		n.name = t.text
	default:
		n.op, n.literal = ir.OpConst, p.literal(t)
	}
	if p.accept("@") {
		size, _ := strconv.Atoi(p.oneOf("bit size", []string{"1", "8", "16", "32", "64"}))
		n.bits = uint8(size)
	}
	for colon := p.peek(); p.accept(":"); {
		if !inPattern || n.op == ir.OpConst {
			p.failAt(colon.line, colon.column, "only a pattern's variables and operations take conditions")
		}
		name := p.oneOf("condition", conditionNames)
		c := conditions[name]
		c.name = name
		n.conds = append(n.conds, c)
	}
	if t.text == "(" {
		for !p.acceptBelow(")") {
			n.args = append(n.args, p.expression(nodes, inPattern))
		}
		if want := len(n.op.Info().Args); len(n.args) != want {
			p.failAt(t.line, t.column, fmt.Sprintf("%s takes %d operands, not %d", n.op, want, len(n.args)))
		}
	}
	(*nodes)[index] = n
	return index
}

func (p *parser) literal(t token) literal {
	if n, err := strconv.ParseInt(t.text, 0, 64); err == nil {
		return literal{int: n}
	}
	x, err := strconv.ParseFloat(t.text, 64)
	if err != nil {
		p.failAt(t.line, t.column, "expected an operand or \")\", found "+t.String())
	}
	return literal{isFloat: true, float: x}
}

var conditionNames = slices.Sorted(maps.Keys(conditions))

var aluNames = func() (names []string) {
	for op := range ir.NumOps {
		if op.Info().Eval != nil {
			names = append(names, op.String())
		}
	}
	return names
}()
