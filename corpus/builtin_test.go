package corpus_test

import (
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
)

func TestBuiltin(t *testing.T) {
	c := open(t)
	wantNoProblems(t, c)
	apps, digests := map[string]bool{}, map[corpus.Digest]bool{}
	extensions := map[string]string{"vs": ".vert", "fs": ".frag", "cs": ".comp"}
	for _, s := range c.Shaders {
		apps[s.App], digests[s.Digest] = true, true
		source, _, _ := strings.Cut(s.Name, "+")
		if ext, ok := extensions[s.Stage]; !ok || !strings.HasSuffix(source, ext) {
			t.Errorf("%s: the stage does not match the source file", s.ID())
		}
		if in := load(t, s); len(in.Module.SPIRV) != s.Size {
			t.Errorf("%s loads %d bytes, but its Size is %d", s.ID(), len(in.Module.SPIRV), s.Size)
		}
	}
	if len(digests) != len(c.Shaders) || len(digests) < 500 || len(apps) < 6 {
		t.Errorf("%d shaders, %d distinct, in %d apps; want at least 500, all distinct, in at least 6", len(c.Shaders), len(digests), len(apps))
	}
}
