package nirrules

import (
	"fmt"
	"slices"
	"testing"
)

func TestTranslation(t *testing.T) {
	for tuple, want := range map[string]string{
		`(('iadd', a, 0), a)`: "(iadd a 0) => a",
		`(('~fadd', ('fmul(is_used_once)', a, '#b'), c), ('ffma', a, b, c), '!options->lower_ffma')`: "~(fadd (fmul:is_used_once a b:is_const) c) => (ffma a b c)",
		`(("bcsel@32", 'cond@bool', True, -1.0), ('!fneu', 1e3, 0.5 / 4))`:                           "(select@32 cond@1 true -1.0) => (!fne 1000.0 0.125)",
		`(('fsub(is_used_once,nsz)', a, 'b(is_finite_not_zero)'), a)`:                                "~(fadd:is_used_once a (fneg b:is_finite:is_not_zero)) => a",
		`(('iand', ('u2u16', a), ~0), ('ishl', (1 << 3) - 1, 0xffffffffffffffff))`:                   "(iand (u2u@16 a) -1) => (ishl 7 -1)",
		`(('extract_u8', ('ior', a, b), 3), ('fdiv', a, b), 'a != b')`:                               "~(ushr (ior@32 a b) 24) => (fmul a (frcp b)) when a != b",
		`(('ilt', 'a(is_not_negative)', 0), False)`:                                                  "(ilt a:is_sign_clear 0) => false",

		`(('ilt', 'a(is_gt_zero)', 0), False)`: "is_gt_zero is known only of floats",
		`(('fdot2', a, b), a)`:                 "the IR has no operation like fdot2",
		`(('fneg', 'a.x'), a)`:                 `"a.x" is a swizzle or is malformed; the IR is scalar`,
		`(('extract_u8', a, b), a)`:            "the IR has extract_u8 only with a literal index",
		`(('bcsel', a, b), a)`:                 "bcsel lacks an operand",
		`(('fsub', a, b, c), a)`:               "fsub has too many operands",
		`(('ffma', a, b, c, d), a)`:            "ffma has too many operands",
		`(('ishl', a, n), a)`:                  `it is not a literal: "n" is unexpected`,
		`(('iadd', a, 0) a)`:                   `it is not a literal: "a" is unexpected`,
		`(('iadd', a, 0), a`:                   `a ")" is missing`,
		`('iadd', a, 0), a`:                    "a rule is a pair of a tuple and its replacement",
	} {
		rules := Read(tuple)
		if !Is(tuple) || len(rules) != 1 {
			t.Fatalf("%s has the rules %+v", tuple, rules)
		}
		got := rules[0].Text
		if rules[0].Err != nil {
			got = rules[0].Err.Error()
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", tuple, got, want)
		}
	}
}

func TestRulesAreFoundAmongOtherCode(t *testing.T) {
	rules := Read(`import math
a = 'a'  # (('no', a), a)
optimizations = [
   (('ineg', ('ineg', a)),
    a),
]
for op, other in (('flt', 'fge'), ('ilt', 'ige')):
    optimizations.append((('inot', (op, a, b)), (other, a, b)))
late_optimizations += [(('iabs', a), a)]
`)
	if len(rules) != 3 || rules[0].Line != 4 || rules[0].Spelling != "(('ineg', ('ineg', a)), a)" || rules[0].Late ||
		rules[1].IsLiteral() || !rules[2].Late || rules[2].Err != nil {
		t.Errorf("got %+v", rules)
	}
	if Is("# it's ('quoted')\n(iadd a 0) => a") {
		t.Error("a comment was taken for a tuple")
	}
}

func TestNoRuleIsPassedOver(t *testing.T) {
	const first, second = "(('iadd', a, 0), a)", "(('imul', a, 1), a)"
	for text, want := range map[string]string{
		first + " " + second:                      "(imul a 1) => a",
		"[" + first + ",\n" + second[1:] + ",\n]": `a "(" is missing`,
		first + ",\n+  " + second:                 `"+" before the rule is the mark of a diff: remove it`,
		first + ",\n(imul a 1) => a":              `a file of tuples cannot also have rules with "=>"`,
	} {
		rules := Read(text)
		if !slices.ContainsFunc(rules, func(r Rule) bool { return r.Text == want || fmt.Sprint(r.Err) == want }) {
			t.Errorf("%s:\n got %+v\nwant %s", text, rules, want)
		}
	}
}

func TestAListMayBeExtendedByATuple(t *testing.T) {
	rules := Read("optimizations.extend(((('iadd', a, 0), a), (('imul', a, 1), a)))")
	if len(rules) != 2 || rules[1].Text != "(imul a 1) => a" {
		t.Errorf("got %+v", rules)
	}
}
