package rules

import (
	"math"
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
		if problem := falsify(r); problem != "" {
			t.Errorf("%s:%d: %s: %s", r.File, r.Line, r.Name, problem)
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
			m.values[0] = root
			want := slices.IndexFunc(rules, func(r *Rule) bool { m.rule = r; return m.matchFrom(0) })
			if got := slices.Index(rules, m.Match(automaton, root)); got != want {
				t.Fatalf("rule %d matches, want rule %d, in\n%s", got, want, in.Shader)
			}
		}
	}
}

func TestWrongRulesAreFalsified(t *testing.T) {
	for _, text := range []string{
		"(fadd a 0.0) => a", "~(fmax a b) => (fmin a b)", "(ushr (ishl a b) b) => a", "(inot (flt a b)) => (fge a b)", "~(fadd (fadd a b) c) => (fadd a b)",
	} {
		rules, err := Parse("wrong", []byte(text), words)
		if err != nil || falsify(rules[0]) == "" {
			t.Errorf("%s passed (%v)", text, err)
		}
	}
}

// falsify matches a rule against instances of its own pattern, and describes
// the first on which it changes the result.
func falsify(r *Rule) string {
	const wanted, attempts = 200, 20_000
	automaton := Compile([]*Rule{r})
	random, matched := rand.New(rand.NewPCG(1, 2)), 0
	for i := 0; i < attempts && matched < wanted; i++ {
		in := newInstance(r, random)
		root := in.build(0)
		m := NewMatcher(in.Shader)
		if m.Match(automaton, root) == nil {
			continue
		}
		want, defined := in.eval(root)
		if !defined {
			continue
		}
		matched++
		replacement := m.Build()
		if got, _ := in.eval(replacement); replacement.Type != root.Type || !agree(r, root, want, got) {
			return in.Shader.String() + in.describe() + "gives " + ir.FormatConst(root.Type.Bits, got) + ", want " + ir.FormatConst(root.Type.Bits, want)
		}
	}
	if matched < wanted/10 {
		return "it hardly ever matches its own pattern"
	}
	return ""
}

// agree lets one NaN stand for another, and an inexact rule round differently.
func agree(r *Rule, root *ir.Value, want, got uint64) bool {
	size := root.Type.Bits
	if want == got || root.Op.Info().Result.Kind != ir.Float {
		return want == got
	}
	x, y := ir.FloatValue(size, want), ir.FloatValue(size, got)
	return x != x && y != y || r.Inexact && math.Abs(x-y) <= 1e-4*max(math.Abs(x), 1)
}

// An instance is a pattern with sizes and values chosen.
type instance struct {
	*ir.Builder
	rule   *Rule
	random *rand.Rand
	sizes  [maxNodes]uint8
	built  [maxNodes]*ir.Value
	inputs map[*ir.Value]uint64 // of the variables that are not constants
}

var emptyShader = ir.Interface{WaveSize: 64}

func newInstance(r *Rule, random *rand.Rand) *instance {
	s := ir.NewShader(emptyShader)
	in := &instance{Builder: s.At(s.Entry().End()), rule: r, random: random, inputs: map[*ir.Value]uint64{}}
	for i, n := range r.pattern {
		choices := []uint8{1, 8, 16, 32, 64}
		switch {
		case n.bits != 0:
			choices = []uint8{n.bits}
		case n.sizeOf != i:
			choices = in.sizes[n.sizeOf:][:1]
		case n.float && r.Inexact:
			choices = choices[3:]
		case n.float:
			choices = choices[2:]
		case !isLogic(r):
			choices = choices[1:]
		}
		in.sizes[i] = choices[random.IntN(len(choices))]
	}
	return in
}

// isLogic reports whether a pattern has only operations that take booleans.
func isLogic(r *Rule) bool {
	for _, n := range r.pattern {
		if len(n.args) > 0 && (n.op < ir.OpIAnd || n.op > ir.OpINot) && n.op != ir.OpSelect {
			return false
		}
	}
	return true
}

func (in *instance) build(i int) *ir.Value {
	n, t := &in.rule.pattern[i], ir.Type{Bits: in.sizes[i], Comps: 1}
	switch {
	case n.op == ir.OpConst:
		x, _ := n.literal.bits(t.Bits)
		return in.Const(t, x)
	case n.op != ir.OpInvalid:
		var args []*ir.Value
		for _, arg := range n.args {
			args = append(args, in.build(arg))
		}
		return in.Emit(n.op, t, ir.Attr{}, args...)
	case n.same != i:
		return in.built[n.same]
	}
	// A constant meets the conditions on ranges; an opaque value meets the rest.
	x := in.draw(t.Bits, n.float)
	in.built[i] = in.Const(t, x)
	for _, cond := range n.conds {
		if m := NewMatcher(in.Shader); !cond.holds(m.ranges, in.built[i]) {
			in.built[i] = in.Undef(t)
			in.inputs[in.built[i]] = x
		}
	}
	return in.built[i]
}

func (in *instance) draw(size uint8, float bool) uint64 {
	r := in.random
	switch {
	case float && in.rule.Inexact:
		return ir.FloatBits(size, []float64{4*r.Float64() - 2, r.Float64(), float64(r.IntN(5) - 2)}[r.IntN(3)])
	case float && r.IntN(4) > 0:
		edges := []float64{0, 1, 0.5, 2, 2.5, 1e-40, 1e10, 65504, 1 << 31, math.Inf(1), math.NaN(), r.Float64(), 8 * r.Float64()}
		return ir.FloatBits(size, edges[r.IntN(len(edges))]) ^ ir.SignBit(size)*r.Uint64N(2)
	}
	x := []uint64{0, 1 << r.IntN(int(size)), r.Uint64N(40), r.Uint64(), r.Uint64() >> r.IntN(64), ir.SignBit(size)}[r.IntN(6)]
	return []uint64{x, x, x - 1, -x}[r.IntN(4)] & ir.Ones(size)
}

// eval reports false where the result is undefined, or for an inexact rule
// passes through a value that is not an ordinary number.
func (in *instance) eval(v *ir.Value) (uint64, bool) {
	if !v.IsALU() {
		return v.Imm | in.inputs[v], true
	}
	var x [3]uint64
	defined := true
	for i, a := range v.Args {
		var ok bool
		x[i], ok = in.eval(a)
		defined = defined && ok
	}
	result := v.Eval(x)
	if f := ir.FloatValue(v.Type.Bits, result); in.rule.Inexact && v.Op.Info().Result.Kind == ir.Float && !(math.Abs(f) < 1e3) {
		return result, false
	}
	return result, defined && (v.Op < ir.OpUDiv || v.Op > ir.OpIRem || x[1] != 0)
}

func (in *instance) describe() (text string) {
	for v := range in.Shader.Values() {
		if x, ok := in.inputs[v]; ok {
			text += "with undef = " + ir.FormatConst(v.Type.Bits, x) + ", "
		}
	}
	return text
}
