package compiler_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/internal/shader"
)

func TestIRMustSuitItsStage(t *testing.T) {
	c, _ := compiler.New(compiler.Config{})
	for text, want := range map[string]string{
		"shader vs\n%c:1 = const true\ndiscard_if %c":                                                        "discard_if %0: the stage vs has no such thing",
		"shader cs\n%x = sysval frag_coord_x\nstore_shared %x, %x":                                           "the stage cs has no such thing",
		"shader fs\n%x = const 0\nstore_output %x base=4":                                                    "there is no target 1",
		"shader fs\nresource @0 image dim=2d\n%x = const 0\n%y:32x4 = image_load %x, %x @0 with=image+coord": "the image needs 2 coordinates",
		"shader cs workgroup=4x0x1":                                                                          "a workgroup has 1 to 1024 invocations",
	} {
		_, err := c.Compile(shader.Input{Module: shader.Module{IR: text}})
		if err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// FuzzIR checks that text which parses is compiled or refused, and never panics.
func FuzzIR(f *testing.F) {
	paths, _ := filepath.Glob("internal/rdna/testdata/*.ir")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	for _, text := range []string{
		"shader fs\n%x = load_input\nstore_output %x",
		"shader vs\n%x = load_input base=40\nstore_output %x",
		"shader cs\n%x = load_input\nstore_output %x",
		"shader cs workgroup=0x0x0\n%x = sysval local_id_x\nstore_shared %x, %x",
		"shader cs\n%x = const 0\n%y = load_push %x\nstore_buffer %x, %x, %y",
		"shader fs\n%x = const 1\nstore_output %x base=4000",
		"shader fs\nresource @0 sampler\n%x = const 1\nstore_buffer %x, %x, %x @0",
	} {
		f.Add(text)
	}
	c, err := compiler.New(compiler.Config{})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := c.Compile(shader.Input{Module: shader.Module{IR: text + "\n"}})
		if err == nil && len(p.Code) == 0 {
			t.Error("there is neither code nor a failure")
		}
	})
}
