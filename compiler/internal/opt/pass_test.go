package opt

import "testing"

func TestBuiltinRulesParse(t *testing.T) {
	all, err := builtinRules()
	if err != nil {
		t.Fatal(err)
	}
	t.Log(len(all))
}
