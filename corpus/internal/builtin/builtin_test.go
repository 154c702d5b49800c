package builtin

import (
	"os"
	"testing"

	"github.com/shaderstat/shaderstat/corpus/internal/builtin/bundle"
)

func TestArchivesMatchSources(t *testing.T) {
	sources, err := bundle.HashSources(os.DirFS("shaders"))
	if err != nil {
		t.Fatal(err)
	}
	for name, unpack := range map[string]func() (*bundle.Bundle, error){"shaders.tar.zst": unpack, "lines.tar.zst": unpackLines} {
		b, err := unpack()
		if err != nil {
			t.Fatal(err)
		}
		if b.Sources != sources {
			t.Errorf("shaders/ has changed since %s was made; run go generate ./corpus/...", name)
		}
	}
}
