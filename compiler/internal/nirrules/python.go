package nirrules

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// This file reads as much of Python as a literal rule needs.

// A token is a string with its quotes, a number, a name or a mark.
type token struct {
	text         string
	line, offset int
}

func (t token) isString() bool { return t.text != "" && (t.text[0] == '\'' || t.text[0] == '"') }

var lexeme = regexp.MustCompile(`#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|'(?:\\(?s:.)|[^'\\\n])*'|"(?:\\(?s:.)|[^"\\\n])*"|` +
	`0[xX][0-9a-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[A-Za-z_][\w.]*|<<|\n|[^\s\\\p{Z}]`)

func scan(text string) (tokens []token) {
	line := 1
	for _, at := range lexeme.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		if word != "\n" && word[0] != '#' {
			tokens = append(tokens, token{word, line, at[0]})
		}
		line += strings.Count(word, "\n")
	}
	return tokens
}

// A value is a tuple if it has items, and otherwise a string, or a constant as
// the rule language spells it.
type value struct {
	items    []value
	text     string
	isString bool
}

// errNotLiteral is for a rule that only Python could finish.
var errNotLiteral = errors.New("it is not a literal")

// A reader takes values from the tokens of one rule, whose parentheses balance.
type reader struct {
	tokens []token
	err    error // the first
}

func (r *reader) peek() string {
	if len(r.tokens) == 0 {
		return ""
	}
	return r.tokens[0].text
}

func (r *reader) next() (t token) {
	if len(r.tokens) > 0 {
		t, r.tokens = r.tokens[0], r.tokens[1:]
	}
	return t
}

func (r *reader) refuse(word string) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %q is unexpected", errNotLiteral, word)
	}
}

// variables are the names that need no quotes.
const variables = "abcde"

func (r *reader) value() value {
	switch word := r.peek(); {
	case word == "(" && len(r.tokens) > 2 && (r.tokens[1].isString() || r.tokens[1].text == "(" && r.tokens[2].isString()):
		return r.tuple()
	case word == "True", word == "False":
		return value{text: strings.ToLower(r.next().text)}
	case len(word) == 1 && strings.Contains(variables, word):
		return value{text: r.next().text, isString: true}
	case word != "" && r.tokens[0].isString():
		return value{text: strings.Trim(r.next().text, `'"`), isString: true}
	}
	return value{text: r.arithmetic(0).String()}
}

func (r *reader) tuple() (v value) {
	r.next()
	for r.err == nil && r.peek() != ")" {
		v.items = append(v.items, r.value())
		if r.peek() == "," {
			r.next()
		} else if r.peek() != ")" {
			r.refuse(r.peek())
		}
	}
	r.next()
	return v
}

// A number is an integer unless that is nil.
type number struct {
	integer *big.Int
	float   float64
}

func (n number) asFloat() float64 {
	if n.integer == nil {
		return n.float
	}
	x, _ := n.integer.Float64()
	return x
}

// String gives an integer's low 64 bits, and a float with its point.
func (n number) String() string {
	if n.integer != nil {
		return strconv.FormatInt(int64(new(big.Int).And(n.integer, new(big.Int).SetUint64(math.MaxUint64)).Uint64()), 10)
	}
	text := strconv.FormatFloat(n.float, 'g', -1, 64)
	if strings.Trim(text, "-0123456789") == "" {
		text += ".0"
	}
	return text
}

var precedence = map[string]int{"<<": 1, "+": 2, "-": 2, "*": 3, "/": 3}

// arithmetic reads operations that bind more tightly than a precedence.
func (r *reader) arithmetic(above int) number {
	x := r.operand()
	for r.err == nil && precedence[r.peek()] > above {
		op := r.next().text
		x = r.apply(op, x, r.arithmetic(precedence[op]))
	}
	return x
}

func (r *reader) apply(op string, x, y number) number {
	a, b := x.asFloat(), y.asFloat()
	switch {
	case op == "<<" && (x.integer == nil || y.integer == nil || b < 0 || b > 64):
		r.refuse(op)
		return x
	case op == "<<":
		return number{integer: new(big.Int).Lsh(x.integer, uint(b))}
	case op == "/" || x.integer == nil || y.integer == nil:
		return number{float: map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b}[op]}
	}
	z := new(big.Int)
	return number{integer: map[string]func(x, y *big.Int) *big.Int{"+": z.Add, "-": z.Sub, "*": z.Mul}[op](x.integer, y.integer)}
}

func (r *reader) operand() number {
	word := r.next().text
	switch word {
	case "-":
		return r.apply("*", number{integer: big.NewInt(-1)}, r.operand())
	case "~":
		return r.apply("-", number{integer: big.NewInt(-1)}, r.operand())
	case "(":
		x := r.arithmetic(0)
		if end := r.next(); end.text != ")" {
			r.refuse(end.text)
		}
		return x
	case "pi", "math.pi":
		return number{float: math.Pi}
	}
	if n, isInteger := new(big.Int).SetString(word, 0); isInteger {
		return number{integer: n}
	}
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		r.refuse(word)
	}
	return number{float: x}
}
