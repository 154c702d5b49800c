package corpus_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// linesOf returns the text of each file in a shader's module, and how often it gives a line.
func linesOf(t *testing.T, s corpus.Shader) (texts map[string]string, lines int) {
	t.Helper()
	in, err := s.LoadWithLines()
	must(t, err)
	b, err := spv.Read(in.Module.SPIRV)
	must(t, err)
	names, texts, last := map[uint32]string{}, map[string]string{}, ""
	for in := range b.Instructions {
		switch in.Op {
		case spv.OpString:
			names[in.Result], _, _ = in.Text(0)
		case spv.OpSource:
			last = names[in.At(2)]
			texts[last], _, _ = in.Text(3)
		case spv.OpSourceContinued:
			more, _, _ := in.Text(0)
			texts[last] += more
		case spv.OpLine:
			lines++
		case spv.OpExtInst:
			if in.At(1) == uint32(spv.DebugLine) { // a number that GLSL.std.450 does not reach
				lines++
			}
		}
	}
	return texts, lines
}

func TestLinesNameFilesFromTheRoot(t *testing.T) {
	needGlslang(t)
	source := including("../../inc/c.glsl")
	root := files{"game/fx/a.frag": source, "inc/c.glsl": one}.write(t)
	texts, lines := linesOf(t, open(t, root).Shaders[0])
	want := map[string]string{"game/fx/a.frag": string(source), "inc/c.glsl": string(one)}
	if !maps.Equal(texts, want) || lines == 0 {
		t.Errorf("%d lines of %q, want some of %q", lines, texts, want)
	}
}

func TestLinesNameFilesOutsideASCII(t *testing.T) {
	needGlslang(t)
	root := files{"a.frag": including("größe.glsl"), "größe.glsl": one}.write(t)
	texts, _ := linesOf(t, open(t, root).Shaders[0])
	if texts["größe.glsl"] != string(one) {
		t.Errorf("the texts are %q", texts)
	}
}

func TestACommentChangesOnlyTheLines(t *testing.T) {
	needGlslang(t)
	root := files{"a.frag": including("c.glsl"), "c.glsl": one}.write(t)
	before := open(t, root).Shaders[0]
	edited := "// One.\n" + string(one)
	must(t, os.WriteFile(filepath.Join(root, "c.glsl"), []byte(edited), 0o644))
	after := open(t, root).Shaders[0]
	texts, _ := linesOf(t, after)
	if after.Digest != before.Digest || after.Source != before.Source || texts["c.glsl"] != edited {
		t.Errorf("the digests differ, or c.glsl is %q", texts["c.glsl"])
	}
}

func TestBuiltinLines(t *testing.T) {
	for _, s := range open(t).Shaders {
		texts, lines := linesOf(t, s)
		if len(texts) == 0 || lines == 0 {
			t.Fatalf("%s has %d files and %d lines", s.ID(), len(texts), lines)
		}
		for name, text := range texts {
			want, err := os.ReadFile(filepath.Join("internal/builtin/shaders", name))
			must(t, err)
			if text != string(want) {
				t.Fatalf("%s has another text of %s:\n%s", s.ID(), name, text)
			}
		}
	}
}
