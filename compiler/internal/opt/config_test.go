package opt_test

import (
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

func TestRulesThatNeverSettleAreNamed(t *testing.T) {
	for _, c := range []struct{ rules, want string }{
		{"swap: (fmin a b) => (fmin b a)", "mine.rules:1: swap"},
		{"grow: (fmin a b) => (fneg (fneg (fmin a b)))", "mine.rules:1: grow"},
		{"there: (fmin a b) => (fmax a b)\n[range]\nback: (fmax a b) => (fmin a b)", "mine.rules:1: there; mine.rules:3: back"},
	} {
		extra, err := opt.ParseRules("mine.rules", []byte(c.rules))
		if err != nil {
			t.Fatal(err)
		}
		config := testcorpus.Config(t, nil, extra...)
		err = opt.Run(parse(t, fragment+"%r = fmin %x, %y\nstore_output %r"), config)[config].Err
		if err == nil || !strings.Contains(err.Error(), "rules never settle: "+c.want) {
			t.Errorf("%s: got %v, want it to name %s", c.rules, err, c.want)
		}
	}
}

func TestConfigurationsThatAgreeShareTheirResult(t *testing.T) {
	plain, dot := testcorpus.Config(t, nil), testcorpus.Config(t, map[string]string{"dot": "any"})
	for stage, shared := range map[string]bool{"vs": true, "fs": false} {
		results := opt.Run(parse(t, "shader "+stage), plain, dot)
		if got := results[plain] == results[dot]; got != shared {
			t.Errorf("in stage %s, sharing is %v, want %v", stage, got, shared)
		}
	}
}
