// Package nirrules translates rules in the tuple syntax of Mesa's
// nir_opt_algebraic.py into the language of package rules.
//
//	(('~fadd', ('fmul(is_used_once)', a, '#b'), c), ('ffma', a, b, c))
//
// becomes
//
//	~(fadd (fmul:is_used_once a b:is_const) c) => (ffma a b c)
package nirrules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Rule is one that a file has.
type Rule struct {
	Line     int
	Spelling string // in the file, on one line
	Late     bool   // it is in a list such as late_optimizations
	// Text is the translation, unless Err says why there is none.
	Text string
	Err  error
}

// IsLiteral reports whether the rule is spelt out, and not computed by Python.
func (r *Rule) IsLiteral() bool { return !errors.Is(r.Err, errNotLiteral) }

// Is reports whether some text is in this syntax. The other has no quotes.
func Is(text string) bool {
	tokens := scan(text)
	for i := 1; i < len(tokens); i++ {
		if tokens[i-1].text == "(" && tokens[i].isString() {
			return true
		}
	}
	return false
}

// Read finds the rules of a file: the tuples at its top level or in its lists.
// It passes over any other code, unless that looks like a mistyped rule.
func Read(text string) (rules []Rule) {
	tokens, late := scan(text), false
	ruleEnd := 0
	var open []string // brackets, and before a call's its name
	for i := 0; i < len(tokens); i++ {
		word, before := tokens[i].text, ","
		if i > ruleEnd && tokens[i-1].line == tokens[i].line {
			before = tokens[i-1].text
		}
		if err := mistyped(tokens[i:], before, open); err != nil {
			rules = append(rules, Rule{Line: tokens[i].line, Spelling: word, Err: err})
			continue
		}
		switch {
		case word == "(" && startsRule(tokens[i:], before, open):
			r, length := readRule(tokens[i:])
			r.Late = late
			rules = append(rules, r)
			ruleEnd = i + length
			i = ruleEnd - 1
		case word == "(":
			open = append(open, before+word)
		case word == "[", word == "{":
			open = append(open, word)
		case len(open) > 0 && strings.Contains(")]}", word):
			open = open[:len(open)-1]
		case len(open) == 0 && listName.MatchString(word):
			late = strings.HasPrefix(word, "late_")
		}
	}
	return rules
}

var listName = regexp.MustCompile(`^\w*optimizations\b|^distribute_src_mods\b`)

func startsRule(tokens []token, before string, open []string) bool {
	if len(tokens) < 3 || !slices.Contains([]string{",", "[", "("}, before) {
		return false
	}
	if len(open) == 0 {
		return tokens[1].text == "(" || tokens[1].isString()
	}
	inside := open[len(open)-1]
	inExtension := inside == "((" && len(open) > 1 && strings.HasSuffix(open[len(open)-2], ".extend(")
	return tokens[1].text == "(" && (inside == "[" || inExtension || strings.HasSuffix(inside, ".append("))
}

// mistyped fails if some tokens between rules show that one would be passed over.
func mistyped(tokens []token, before string, open []string) error {
	inside := ""
	if len(open) > 0 {
		inside = open[len(open)-1]
	}
	switch word := tokens[0].text; {
	case before == "=" && word == ">":
		return errors.New(`a file of tuples cannot also have rules with "=>"`)
	case inside == "[" && word == ")":
		return errors.New(`a "(" is missing`)
	case inside != "" && inside != "[", len(tokens) < 4:
		return nil
	case slices.Contains([]string{"+", "-"}, word) && before == "," && tokens[1].text == "(" && tokens[2].text == "(" && tokens[3].isString():
		return fmt.Errorf("%q before the rule is the mark of a diff: remove it", word)
	}
	return nil
}

// readRule reads the tuple that some tokens start with, and says how many it has.
func readRule(tokens []token) (r Rule, length int) {
	r.Line = tokens[0].line
	var spelling strings.Builder
	for depth := 0; length == 0 || depth > 0; length++ {
		if length == len(tokens) {
			r.Spelling, r.Err = tokens[0].text, errors.New(`a ")" is missing`)
			return r, length
		}
		t := tokens[length]
		if length > 0 && t.offset > tokens[length-1].offset+len(tokens[length-1].text) {
			spelling.WriteByte(' ')
		}
		spelling.WriteString(t.text)
		depth += map[string]int{"(": 1, ")": -1}[t.text]
	}
	r.Spelling = spelling.String()
	r.Text, r.Err = translate(tokens[:length])
	return r, length
}

// distinct matches a condition that two variables differ.
var distinct = regexp.MustCompile(`^['"]\s*(\w+)\s*!=\s*(\w+)\s*['"]$`)

// translate ignores a third item, which says which drivers want the rule, unless
// that is a condition on its variables.
func translate(tokens []token) (string, error) {
	r := reader{tokens: tokens[1:]}
	search := r.value()
	if r.peek() != "," {
		r.refuse(r.peek())
	}
	r.next()
	replace := r.value()
	if r.peek() != "," && r.peek() != ")" {
		r.refuse(r.peek())
	}
	if r.err != nil {
		return "", r.err
	}
	if search.items == nil {
		return "", errors.New("a rule is a pair of a tuple and its replacement")
	}
	var t translator
	text := t.expression(search, true) + " => " + t.expression(replace, false)
	if t.inexact {
		text = "~" + text
	}
	r.next()
	if m := distinct.FindStringSubmatch(r.peek()); m != nil {
		text += fmt.Sprintf(" when %s != %s", m[1], m[2])
	}
	return text, t.err
}
