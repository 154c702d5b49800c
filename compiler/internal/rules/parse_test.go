package rules

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestMistakesHaveALineAndColumn(t *testing.T) {
	for text, want := range map[string]string{
		"# a comment\n(fad a b) => a":                 `2:2: unknown operation "fad"; did you mean "fadd"?`,
		"(fadd a) => a":                               "1:1: fadd takes 2 operands, not 1",
		"(fadd a b) => c":                             `1:15: the pattern has no variable "c"`,
		"(fadd a b)":                                  `1:11: expected "=>", found the end of the line`,
		"(fadd a b\n":                                 `2:1: expected an operand or ")", found the end of the file`,
		"(fadd a:is_konst b) => a":                    `1:9: unknown condition "is_konst"; did you mean "is_const"?`,
		"(fadd a b) => a:is_const":                    "1:16: only a pattern's variables and operations take conditions",
		"(fadd a@16 b@32) => a":                       "1:12: this would have both 16 and 32 bits",
		"(flt a b) => a":                              "1:1: there is no float of 1 bits",
		"(iadd a b) => (u2u (u2u a))":                 "1:20: nothing gives this a bit size; add one, such as @32",
		"(fadd a@7 b) => a":                           `1:9: unknown bit size "7"`,
		"[lait]":                                      `1:2: unknown rule set "lait"; did you mean "late"?`,
		"(fneg a) => a when stage = ps":               `1:28: unknown stage "ps"`,
		"(fneg a) => a when colour = red":             `1:20: unknown key "colour"`,
		"(fneg a) => a a":                             `1:15: expected the end of the line, found "a"`,
		"a => a":                                      `1:1: expected a pattern such as (iadd a 0), found "a"`,
		strings.Repeat("(fneg ", 1000) + "a) => a)))": "1:193: an expression may have at most 32 parts",
	} {
		if _, err := Parse("mine.rules", []byte(text), words); err == nil || !strings.HasPrefix(err.Error(), "mine.rules:"+want) {
			t.Errorf("%.40q:\n got %v\nwant %s", text, err, want)
		}
	}
}

const sample = "(iadd  a 0) => a # identity\n\n[late]\nfuse: ~(fadd (fmul a b)\n  c)\n  => (ffma a b c)\n  when stage != vs|gs, dot = any\n"

func TestAnyEditorsFileReadsAlike(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"plain": sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "CR": strings.ReplaceAll(sample, "\n", "\r"),
		"BOM": "\ufeff" + sample, "UTF-16": string(wide), "no last newline": strings.TrimSpace(sample),
		"no-break spaces": strings.ReplaceAll(sample, " ", "\u00a0"),
	} {
		rules, err := Parse("mine.rules", []byte(text), words)
		if err != nil || len(rules) != 2 {
			t.Fatalf("%s: %d rules, %v", name, len(rules), err)
		}
		first, second := rules[0], rules[1]
		if first.Name != "(iadd a 0) => a" || first.Set != "early" || first.Inexact ||
			second.Name != "fuse" || second.Set != "late" || second.Line != 4 || !second.Inexact || len(second.When) != 2 ||
			!slices.Equal(second.When[0].Values, []string{"vs", "gs"}) || second.When[0].Holds("gs") || !second.When[1].Holds("any") {
			t.Errorf("%s: got %+v and %+v", name, first, second)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("(select@32 a:is_not_const true -1.5) => (u2u@32 (b2i@8 a))"))
	f.Add([]byte("late_optimizations = [(('~fsub@32', '#a(is_odd)', 1 << 3), ('!fneg', a), 'a != b')]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		_, err := Parse("fuzz", text, words)
		if mistake, ok := errors.AsType[*Error](err); err != nil && (!ok || mistake.Line < 1) {
			t.Errorf("an error with no position: %v", err)
		}
	})
}
