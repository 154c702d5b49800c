package rules

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

var words = Vocabulary{
	Sets: []string{"early", "range", "late"},
	Keys: map[string][]string{"stage": {"vs", "fs", "gs"}, "dot": {"any", "used-once"}},
}

func shippedRules(t *testing.T) (all []*Rule) {
	paths, _ := filepath.Glob("../opt/rules/*.rules")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rules, err := Parse(path, text, words)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, rules...)
	}
	if len(all) < 300 {
		t.Fatalf("only %d rules were found", len(all))
	}
	return all
}

func TestShippedRulesAgreeWithTheOperationTable(t *testing.T) {
	for _, r := range shippedRules(t) {
		found, trials := Check(r)
		if found != nil || trials < 20 {
			t.Errorf("%s:%d: %s: %+v in %d trials", r.File, r.Line, r.Name, found, trials)
		}
	}
}

func TestTheAutomatonFindsTheFirstRuleThatMatches(t *testing.T) {
	// So many come first that the rules for an operation fill several batches.
	idle, err := Parse("idle", []byte(strings.Repeat("(iadd (udiv a 77) (udiv a 78)) => a\n", batchSize-3)), words)
	if err != nil {
		t.Fatal(err)
	}
	rules := append(idle, shippedRules(t)...)
	automaton, random := Compile(rules), rand.New(rand.NewPCG(3, 4))
	for _, r := range rules {
		for range 20 {
			in := newInstance(r, random)
			root, m := in.build(0), NewMatcher(in.Shader)
			for _, variable := range in.built {
				if variable != nil && random.IntN(2) == 0 {
					variable.Op = ir.OpUndef
				}
			}
			m.values[0] = root
			want := slices.IndexFunc(rules, func(r *Rule) bool { m.rule = r; return m.matchFrom(0) })
			if got := slices.Index(rules, m.Match(automaton, root)); got != want {
				t.Fatalf("rule %d matches, want rule %d, in\n%s", got, want, in.Shader)
			}
		}
	}
}

func check(t *testing.T, text string) (*Counterexample, int) {
	t.Helper()
	rules, err := Parse("user", []byte(text), words)
	if err != nil {
		t.Fatal(err)
	}
	return Check(rules[0])
}

func TestWrongRulesAreFalsified(t *testing.T) {
	for _, text := range []string{
		"(fadd a 0.0) => a", "~(fmax a b) => (fmin a b)", "(ushr (ishl a b) b) => a", "(inot (flt a b)) => (fge a b)", "~(fadd (fadd a b) c) => (fadd a b)",
		"(fmin (fmax a b) c) => (fmax (fmin a c) b)", "~(fmin (fmax a b) c) => (fmax (fmin a c) b)", "~(fmax a 0.0) => a",
		"(fmul:is_only_used_by_fadd a b) => a", "(fabs:is_used_once a:is_not_const:is_finite) => a",
		"(ult a@32 1000) => (ult a 999)", "~(fmin a 5000.0) => a", "~(fabs a) => (fsqrt (fmul a (fabs a)))", "~(fadd a@16 b) => a",
	} {
		found, _ := check(t, text)
		if found == nil {
			t.Errorf("%s passed", text)
		}
	}
}

func TestSoundRulesPass(t *testing.T) {
	for _, text := range []string{
		"~(fadd a (fmul t:is_not_const (fadd c:is_not_const (fneg a:is_not_const)))) => (fadd (fmul a (fadd (fneg t) 1.0)) (fmul c t))",
		"~(fsqrt a) => (fmul a (frsq a))",
		"~(fmul a@16 (fadd b c)) => (fadd (fmul a b) (fmul a c))",
		"~(fmul a@32 b) => (f2f@32 (fmul (f2f@16 a) (f2f@16 b)))",
		"~(frcp (fadd (fadd a b) c)) => (frcp (fadd a (fadd b c)))",
		"~(fadd (fadd a 1000000.0) -1000000.0) => a",
	} {
		found, trials := check(t, text)
		if found != nil || trials < wantedTrials {
			t.Errorf("%s: %+v in %d trials", text, found, trials)
		}
	}
}

func TestEveryOperationCanBeChecked(t *testing.T) {
	for _, name := range aluNames {
		op, _ := ir.ParseOp(name)
		expression := "(" + name + " " + "a b c"[:2*len(op.Info().Args)-1] + ")"
		for _, prefix := range []string{"", "~"} {
			rules, err := Parse("user", []byte(prefix+expression+" => "+expression), words)
			if err != nil {
				// A conversion needs its size.
				expression = strings.Replace(expression, " ", "@32 ", 1)
				rules, err = Parse("user", []byte(prefix+expression+" => "+expression), words)
			}
			if err != nil {
				t.Fatal(err)
			}
			found, trials := Check(rules[0])
			if found != nil || trials == 0 {
				t.Errorf("%s: %+v in %d trials", rules[0].Name, found, trials)
			}
		}
	}
}

func TestCounterexampleGivesItsValues(t *testing.T) {
	got, _ := check(t, "(ult a@32 1000) => (ult a 999)")
	want := Counterexample{Values: "a@32 = 999", Want: "true", Got: "false"}
	if got == nil || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
