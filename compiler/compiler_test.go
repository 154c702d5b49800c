package compiler_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

// experiments gives the option that each changes, and its value before.
var experiments = [][2]string{
	{"gcm", "aggressive"}, {"discard", "across-subgroups"}, {"uniform-if", "off"}, {"dot", "any"}, {"phis", "all-sources"},
}

func TestBuiltInCorpusSpansTheSizes(t *testing.T) {
	c := newCompiler(t)
	var sizes []int64
	var sgprSpills, vgprSpills int64
	for _, s := range load(t, testcorpus.BuiltIn(t)) {
		p := mustCompile(t, c, s)
		sizes, sgprSpills, vgprSpills = append(sizes, statistic(p, "Instrs")), sgprSpills+statistic(p, "SpillSGPRs"), vgprSpills+statistic(p, "SpillVGPRs")
	}
	if len(sizes) < 500 || slices.Min(sizes) > 15 || slices.Max(sizes) < 3000 || sgprSpills == 0 || vgprSpills == 0 {
		t.Errorf("%d shaders of %d to %d instructions spill %d SGPRs and %d VGPRs", len(sizes), slices.Min(sizes), slices.Max(sizes), sgprSpills, vgprSpills)
	}
}

// Results are cached by configuration alone, so company must not change them.
func TestSharingWorkChangesNoResult(t *testing.T) {
	t.Parallel()
	compilers := []*compiler.Compiler{newCompiler(t), newCompiler(t, "wave", "32"), newCompiler(t, "disable", "sink")}
	for _, e := range experiments {
		compilers = append(compilers, newCompiler(t, e[0], e[1]))
	}
	affected := make([]int, len(compilers))
	for n, s := range load(t, testcorpus.BuiltIn(t)) {
		together := compiler.CompileEach(s.Input, compilers...)
		for i, c := range compilers {
			shared := together[i].Program
			if shared == nil {
				t.Fatalf("%s: %v", s.id, together[i].Err)
			}
			if !bytes.Equal(shared.Code, together[0].Program.Code) {
				affected[i]++
			}
			if (n+i)%4 != 0 {
				continue
			}
			if alone := mustCompile(t, c, s); !bytes.Equal(alone.Code, shared.Code) || !slices.Equal(alone.Stats, shared.Stats) || !slices.Equal(alone.Fired, shared.Fired) {
				t.Fatalf("%s: configuration %d gives another result in company", s.id, i)
			}
		}
	}
	if slices.Contains(affected[1:], 0) {
		t.Errorf("a configuration affects no shader: %v", affected)
	}
}

func TestChipsShareTheFrontEndAndTheOptimiser(t *testing.T) {
	navi21, navi31 := newCompiler(t), newCompiler(t, "chip", "navi31")
	for _, s := range load(t, testcorpus.BuiltIn(t)[:40]) {
		both := compiler.CompileEach(s.Input, navi21, navi31)
		if both[0].Err != nil || both[1].Err != nil {
			t.Fatalf("%s: %v, %v", s.id, both[0].Err, both[1].Err)
		}
		if p, q := both[0].Program, both[1].Program; !p.SharesIRWith(q) || bytes.Equal(p.Code, q.Code) {
			t.Errorf("%s is optimised for each chip, or has the same code on both", s.id)
		}
	}
}

func TestDotRulesLeaveVertexShadersAlone(t *testing.T) {
	before, after := newCompiler(t, "dot", "any"), newCompiler(t)
	forBothCorpora(t, func(t *testing.T, shaders []named) {
		for _, s := range shaders {
			if s.Module.Stage == "vs" && !bytes.Equal(mustCompile(t, before, s).Code, mustCompile(t, after, s).Code) {
				t.Errorf("%s is affected", s.id)
			}
		}
	})
}

func TestMistakesInAConfiguration(t *testing.T) {
	for want, config := range map[string]compiler.Config{
		`unknown option "gmc"; did you mean "gcm"?`:                       {Options: map[string]string{"gmc": "aggressive"}},
		`option gcm has no value "agressive"; did you mean "aggressive"?`: {Options: map[string]string{"gcm": "agressive"}},
		`unknown pass "unrol"; did you mean "unroll"?`:                    {Disable: []string{"unrol"}},
		"pass scalarize cannot be switched off":                           {Disable: []string{"scalarize"}},
		`mine.rules:1:15: the pattern has no variable "c"`:                {Rules: []compiler.RuleFile{{Name: "mine.rules", Text: []byte("(fadd a b) => c")}}},
	} {
		if _, err := compiler.New(config); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
