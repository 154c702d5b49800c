package opt

import (
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/rules"
)

func TestAPipelineOutOfOrderIsRefused(t *testing.T) {
	err := checkOrder(append(slices.Clone(pipeline), once(passGCM)))
	if want := "pass gcm must come before waterfall"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEveryBuiltInRuleHasANameOfItsOwn(t *testing.T) {
	all, err := builtinRules()
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]*rules.Rule{}
	for _, r := range all {
		if strings.Contains(r.Name, "(") {
			t.Errorf("%s:%d: the rule has no name", r.File, r.Line)
		}
		// Rules may share a name if an option chooses between them.
		if other := named[r.Name]; other != nil && (len(r.When) == 0 || len(other.When) == 0) {
			t.Errorf("%s:%d: %s is also the name of %s:%d", r.File, r.Line, r.Name, other.File, other.Line)
		}
		named[r.Name] = r
	}
}
