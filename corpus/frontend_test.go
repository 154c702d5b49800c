package corpus_test

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

var vulkanSDK = flag.Bool("vulkan-sdk", false, "also test dxc and slangc, which Debian does not have")

// eachFrontEnd runs a test in a tree of HLSL, which all of them read.
func eachFrontEnd(t *testing.T, test func(t *testing.T, root string)) {
	programs := map[string]string{"glslang": "glslangValidator", "glslc": "glslc"}
	if *vulkanSDK {
		programs["dxc"], programs["slangc"] = "dxc", "slangc"
	}
	for name, program := range programs {
		t.Run(name, func(t *testing.T) {
			_, err := exec.LookPath(program)
			testenv.Require(t, err)
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			test(t, hlslTree(name).write(t))
		})
	}
}

func hlslTree(frontEnd string) files {
	return files{
		"shaderstat.toml": []byte("front-end = '" + frontEnd + "'\ninclude = ['-first', 'last one']\n" +
			"[[shader]]\nfiles = ['fx/*.hlsl']\nentries = { Place = 'vs', Shade = 'fs' }\npermute = ['TINT?']\n"),
		"fx/-a b.hlsl": []byte(`#if TINT
#include "tint $.h"
#else
float tint(float x) { return x; }
#endif
float4 Place(float4 p : POSITION) : SV_Position { return p; }
float4 Shade(float4 p : SV_Position) : SV_Target { return tint(p.x); }
`),
		"-first/other.h":    nil,
		"last one/tint $.h": []byte("float tint(float x) {\n\treturn x * 3;\n}\n"),
	}
}

func TestFrontEndsBuildWhatAnEditReaches(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, root string) {
		c := open(t, root)
		wantShaders(t, c, "fx/-a b.hlsl+TINT:Place/vs", "fx/-a b.hlsl+TINT:Shade/fs", "fx/-a b.hlsl:Place/vs", "fx/-a b.hlsl:Shade/fs")
		for i, file := range []string{"last one/tint $.h", "-first/tint $.h", "fx/tint $.h"} {
			before := c.Shaders[1].Digest
			must(t, os.WriteFile(filepath.Join(root, file), []byte("float tint(float x) { return x * "+"567"[i:i+1]+"; }\n"), 0o644))
			c = open(t, root)
			if c.Shaders[1].Digest == before || i == 0 && c.Built != 2 {
				t.Errorf("after writing %s, %d were built, and the digest is %s, as against %s", file, c.Built, c.Shaders[1].Digest, before)
			}
		}
	})
}

func TestCopiesOfATreeShareTheCache(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, root string) {
		original, other := open(t, root), filepath.Join(t.TempDir(), "deeper", "copy")
		must(t, os.CopyFS(other, os.DirFS(root)))
		if built := open(t, other).Built; built != 0 {
			t.Errorf("%d were built for a copy", built)
		}
		// It includes other files than the original, which must stay in the cache.
		must(t, os.WriteFile(filepath.Join(other, "last one/tint $.h"), []byte("#include \"other.h\"\n#define tint(x) 9\n"), 0o644))
		if open(t, other).Shaders[1].Digest == original.Shaders[1].Digest {
			t.Error("an edited copy has the shader of the original")
		}
		if built := open(t, root).Built; built != 0 {
			t.Errorf("%d were built for the original again", built)
		}
	})
}

func TestFrontEndsGiveLines(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, root string) {
		texts, lines := linesOf(t, open(t, root).Shaders[1])
		names, want := slices.Sorted(maps.Keys(texts)), []string{"fx/-a b.hlsl", "last one/tint $.h"}
		if !slices.Equal(names, want) || lines == 0 || texts[want[1]] != string(hlslTree("")[want[1]]) {
			t.Errorf("%d lines of %q", lines, texts)
		}
	})
}

func TestFrontEndsGiveThePlaceOfAnError(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, root string) {
		must(t, os.WriteFile(filepath.Join(root, "last one/tint $.h"), []byte("float tint(float x) {\n\treturn nonesuch;\n}\n"), 0o644))
		err := open(t, root).Shaders[1].Err
		if err == nil || !strings.Contains(err.Error(), ": last one/tint $.h:2: ") || !strings.Contains(err.Error(), "nonesuch") {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestFrontEndsRefuseAMissingEntryPoint(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, root string) {
		must(t, os.WriteFile(filepath.Join(root, "fx/-a b.hlsl"), []byte("float4 Shade() : SV_Target { return 1; }\n"), 0o644))
		wantShaders(t, open(t, root), "fx/-a b.hlsl+TINT:Shade/fs", "fx/-a b.hlsl:Shade/fs")
	})
}
