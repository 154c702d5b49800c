package builtin

import (
	"os"
	"testing"

	"github.com/shaderstat/shaderstat/corpus/internal/builtin/bundle"
)

func TestArchiveMatchesSources(t *testing.T) {
	b, err := unpack()
	if err != nil {
		t.Fatal(err)
	}
	sources, err := bundle.HashSources(os.DirFS("shaders"))
	if err != nil {
		t.Fatal(err)
	}
	if b.Sources != sources {
		t.Error("shaders/ has changed since shaders.tar.zst was made; run go generate ./corpus/...")
	}
}
