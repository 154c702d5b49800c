// Package gate reads limits on a comparison, and finds those that it passes.
// docs/gate.md describes them.
package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Scope is what a limit holds for.
type Scope string

// The scopes.
const (
	Total     Scope = ""
	PerApp    Scope = "app"
	PerShader Scope = "shader"
)

// A Limit bounds the change of a statistic, or a count of shaders.
type Limit struct {
	Text    string // as it was written
	Where   string // its file and line, if any
	Scope   Scope
	Subject string // a statistic, or a key of counts
	// Amount is how much worse a statistic may get, or with Fall how far it may
	// fall, whichever direction is better.
	Amount        float64
	Percent, Fall bool
}

var syntax = regexp.MustCompile(`^(?:(?i:(app|shader))\s*:\s*)?([^<>=%]+?)(?:\s*([<>])\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(%?))?$`)

// Parse reads limits with commas between them. One that starts with @ names a
// file of more.
func Parse(list string) ([]Limit, error) {
	var limits []Limit
	for _, text := range items(list) {
		if path, ok := strings.CutPrefix(text, "@"); ok {
			more, err := readFile(path)
			if err != nil {
				return nil, fmt.Errorf("gate file %s: %w", path, err)
			}
			limits = append(limits, more...)
			continue
		}
		l, err := parseLimit(text)
		if err != nil {
			return nil, err
		}
		limits = append(limits, l)
	}
	if len(limits) == 0 {
		return nil, errors.New("the gate has no limits: give some, such as 'Instrs>0.5%,lost', or @FILE")
	}
	return limits, nil
}

func items(list string) (texts []string) {
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '\n' }) {
		text = strings.Join(strings.Fields(text), " ")
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// readFile takes the byte order marks, the UTF-16 and the line breaks of any system.
func readFile(path string) (limits []Limit, err error) {
	data, err := os.ReadFile(path)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, e.Err
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		for _, item := range items(line) {
			l, err := parseLimit(item)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			l.Where = fmt.Sprintf("%s:%d", path, i+1)
			limits = append(limits, l)
		}
	}
	if len(limits) == 0 {
		return nil, errors.New("it has no limits")
	}
	return limits, nil
}

func parseLimit(text string) (Limit, error) {
	m := syntax.FindStringSubmatch(text)
	if m == nil {
		return Limit{}, fmt.Errorf("limit %.60q: write it as Instrs>0.5%%, app:VGPRs>8, shader:Latency>10%% or lost, with a point before any decimals", text)
	}
	l := Limit{Text: text, Scope: Scope(strings.ToLower(m[1])), Subject: m[2], Percent: m[5] != "", Fall: m[3] == "<"}
	if m[3] != "" {
		l.Amount, _ = strconv.ParseFloat(m[4], 64) // too many digits give infinity
	}
	if l.Fall {
		l.Amount = -l.Amount
	}
	var problem string
	switch isCount := l.count() != nil; {
	case isCount && (l.Fall || l.Scope == PerShader):
		problem = "a count of shaders takes > and holds in total or for each app"
	case !isCount && m[3] == "":
		problem = "a statistic needs an amount, as in Instrs>0.5%; lost, gained, failed, affected and edited stand alone, and a file is @FILE"
	case l.Amount < 0:
		problem = "write >N for getting worse by more than N, or <-N for falling by more than N"
	default:
		return l, nil
	}
	return l, fmt.Errorf("limit %.60q: %s", text, problem)
}
