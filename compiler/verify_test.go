package compiler_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

var (
	extraCorpus  = flag.String("corpus", "", "a folder of shaders for TestExtraCorpus to verify")
	extraOptions = flag.String("options", "", "options for TestExtraCorpus, as name=value,name=value")
)

// verifyAll fails for each miscompile, and returns how many shaders were checked.
func verifyAll(t *testing.T, c *compiler.Compiler, shaders []named, seeds ...uint64) (checked int) {
	t.Helper()
	for _, s := range shaders {
		switch v, err := c.Verify(s.Shader, seeds...); {
		case err != nil:
			t.Errorf("%s: %v", s.id, err)
		case v.Status == compiler.StatusMiscompiled:
			t.Errorf("%s: %+v", s.id, *v)
		case v.Status == compiler.StatusOK:
			checked++
		}
	}
	return checked
}

func TestDefaultMiscompilesNothing(t *testing.T) {
	forBothCorpora(t, func(t *testing.T, shaders []named) {
		checked := verifyAll(t, newCompiler(t, "validate", "on"), shaders)
		if t.Logf("%d of %d shaders checked", checked, len(shaders)); checked*100 < len(shaders)*95 {
			t.Error("that is less than 95%")
		}
	})
}

func TestExtraCorpus(t *testing.T) {
	if *extraCorpus == "" {
		t.Skip("no -corpus was given")
	}
	shaders := load(t, testcorpus.Open(t, *extraCorpus))
	options := strings.FieldsFunc(*extraOptions, func(r rune) bool { return r == ',' || r == '=' })
	t.Logf("%d of %d shaders checked", verifyAll(t, newCompiler(t, options...), shaders), len(shaders))
}
