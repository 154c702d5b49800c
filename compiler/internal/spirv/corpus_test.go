package spirv_test

import (
	"errors"
	"flag"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

var extra = flag.String("corpus", "", "a folder of shaders to translate, besides the usual ones")

func TestCorporaTranslate(t *testing.T) {
	t.Run("built-in", func(t *testing.T) { translateAll(t, testcorpus.BuiltIn(t), false) })
	t.Run("fossils", func(t *testing.T) { translateAll(t, testcorpus.Fossils(t), true) })
	if *extra != "" {
		t.Run("extra", func(t *testing.T) { translateAll(t, testcorpus.Open(t, *extra), true) })
	}
}

// translateAll checks that shaders give IR which stays valid through every pass.
func translateAll(t *testing.T, shaders []testcorpus.Shader, mayBeUnsupported bool) {
	config := testcorpus.Config(t, map[string]string{"validate": "on"})
	unsupported := map[string]int{}
	translated := 0
	for _, shader := range shaders {
		s, err := shader.Translate(64)
		if err == nil {
			err = opt.Run(s, config)[config].Err
		}
		if err == nil {
			_, err = shader.Reference(64)
		}
		if f, ok := errors.AsType[*fault.Error](err); ok && f.Kind == fault.Unsupported && mayBeUnsupported {
			unsupported[f.Detail]++
		} else if err != nil {
			t.Errorf("%s: %v", shader.ID(), err)
		} else {
			translated++
		}
	}
	t.Logf("%d of %d shaders translated; unsupported: %v", translated, len(shaders), unsupported)
	if translated*100 < len(shaders)*95 {
		t.Errorf("only %d of %d shaders translated", translated, len(shaders))
	}
}

func BenchmarkTranslate(b *testing.B) {
	shaders := testcorpus.BuiltIn(b)
	for b.Loop() {
		for _, shader := range shaders {
			if _, err := shader.Translate(64); err != nil {
				b.Fatal(err)
			}
		}
	}
}
