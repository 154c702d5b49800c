package corpus_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

func including(name string) []byte {
	return []byte("#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"" + name + "\"\n" +
		"layout(location = 0) out float o;\nvoid main() { o = K; }\n")
}

var one, two = []byte("#define K 1.0\n"), []byte("#define K 2.0\n")

func needGlslang(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("glslangValidator")
	testenv.Require(t, err)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEditsToIncludedFilesAreSeen(t *testing.T) {
	needGlslang(t)
	for name, test := range map[string]struct {
		files  files
		edited string
	}{
		"backslash":     {files{"real/s/a.frag": including(`inc\c.glsl`), "real/s/inc/c.glsl": one}, "real/s/inc/c.glsl"},
		"above a link":  {files{"real/s/a.frag": including("../c.glsl"), "real/c.glsl": one}, "real/c.glsl"},
		"Make's syntax": {files{"real/s/a.frag": including("a $#:b.glsl"), "real/s/a $#:b.glsl": one}, "real/s/a $#:b.glsl"},
		"was missing":   {files{"real/s/a.frag": including("c.glsl"), "real/s/b.spv": vertex}, "real/s/c.glsl"},
		"is found sooner": {files{
			"real/s/a.frag": including("lib/b.glsl"), "real/s/lib/b.glsl": []byte("#include \"c.glsl\"\n"), "real/s/c.glsl": one,
		}, "real/s/lib/c.glsl"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(test.files.write(t))
			must(t, os.Symlink("real/s", "link"))
			before := open(t, "link").Shaders[0]
			must(t, os.WriteFile(test.edited, two, 0o644))
			after := open(t, "link").Shaders[0]
			if after.Err != nil || after.Digest == before.Digest {
				t.Errorf("the shader is as before, or has the error %v", after.Err)
			}
		})
	}
}

func TestSourcesAreCachedUnlessThatIsRefused(t *testing.T) {
	glslang := needGlslang(t)
	root := files{
		"a.frag": including("c.glsl"), "c.glsl": one,
		"bin/glslangValidator": []byte("#!/bin/sh\ntest $1 = --version || printf x >> calls\nexec '" + glslang + "' \"$@\"\n"),
	}.write(t)
	t.Chdir(root)
	t.Setenv("PATH", filepath.Join(root, "bin"))
	must(t, os.Chmod("bin/glslangValidator", 0o755))
	for i, test := range []struct {
		reader corpus.Reader
		calls  int
	}{{corpus.Reader{}, 1}, {corpus.Reader{}, 1}, {corpus.Reader{NoCache: true}, 2}} {
		c, err := test.reader.Open(".")
		must(t, err)
		load(t, c.Shaders[0])
		calls, err := os.ReadFile("calls")
		must(t, err)
		if len(calls) != test.calls {
			t.Errorf("after opening %d times, glslang has run %d times, want %d", i+1, len(calls), test.calls)
		}
	}
}
