package compiler_test

import (
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// Each rule is right but for denormals, and so only wrong under one mode.
func TestMistreatedDenormalsAreCaught(t *testing.T) {
	for _, test := range []struct {
		rule, statement string
		wrongUnder      int
	}{
		// The optimiser itself refuses a rule that replaces the product.
		{"(select c (fmul a 1.0) b) => (select c a b)", "float one = 1; y = mix(b.x, a.x * one, b.y < 0.5)", denormFlushToZero},
		{"(fmax a b) => (select (flt (fabs (select (flt a b) b a)) 1.1754944e-38) 0.0 (select (flt a b) b a))", "y = max(a.x, a.y)", denormPreserve},
	} {
		c, err := compiler.New(compiler.Config{Rules: []compiler.RuleFile{{Name: "mine.rules", Text: []byte("wrong: " + test.rule)}}})
		if err != nil {
			t.Fatal(err)
		}
		for _, mode := range []int{denormPreserve, denormFlushToZero, roundingModeRTE} {
			v, err := c.Verify(withModes(t, test.statement, [2]int{mode, 32}).Input)
			if err != nil {
				t.Fatal(err)
			}
			if caught := v.Status == verdict.Miscompiled; caught != (mode == test.wrongUnder) {
				t.Errorf("%s, under mode %d: %+v", test.rule, mode, *v)
			}
		}
	}
}
