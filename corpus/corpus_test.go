package corpus_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/corpus/internal/sample"
	"github.com/shaderstat/shaderstat/internal/shader"
)

var (
	vertex   = sample.Module(sample.EntryPoint{Model: sample.Vertex, Name: "main"})
	fragment = sample.Module(sample.EntryPoint{Model: sample.Fragment, Name: "main"})
	compute  = sample.Module(sample.EntryPoint{Model: sample.Compute, Name: "main"})
)

type files map[string][]byte

// write puts the files in a new folder named "root".
func (f files) write(t *testing.T) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "root")
	for name, data := range f {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func open(t *testing.T, paths ...string) *corpus.Corpus {
	t.Helper()
	c, err := corpus.Open(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func load(t *testing.T, s corpus.Shader) *shader.Input {
	t.Helper()
	in, err := s.Load()
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func wantShaders(t *testing.T, c *corpus.Corpus, want ...string) {
	t.Helper()
	var got []string
	for _, s := range c.Shaders {
		if s.Err == nil {
			got = append(got, s.ID())
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("shaders = %q, want %q; problems: %v", got, want, c.Problems)
	}
}

func wantUnreadable(t *testing.T, c *corpus.Corpus, want ...string) {
	t.Helper()
	var got []string
	for _, s := range c.Shaders {
		_, err := s.Load()
		if err != nil {
			got = append(got, s.ID())
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("unreadable shaders = %q, want %q", got, want)
	}
}

func wantNoProblems(t *testing.T, c *corpus.Corpus) {
	t.Helper()
	if len(c.Problems) > 0 {
		t.Errorf("problems: %v", c.Problems)
	}
}

func wantProblem(t *testing.T, c *corpus.Corpus, file, cause string, warning bool) {
	t.Helper()
	if len(c.Problems) != 1 {
		t.Fatalf("problems = %v, want one", c.Problems)
	}
	if p := c.Problems[0]; filepath.Base(p.File) != file || !strings.Contains(p.Cause, cause) || p.Warning != warning {
		t.Errorf("problem = %#v, want %q in %s with Warning %v", p, cause, file, warning)
	}
	if counted := slices.ContainsFunc(c.Shaders, func(s corpus.Shader) bool { return s.Err != nil }); counted == warning {
		t.Errorf("a shader stands for the problem: %v, want %v", counted, !warning)
	}
}

func TestLooseNames(t *testing.T) {
	root := files{
		"top.spv":           compute,
		"game/fx/bloom.SPV": fragment,
		"game/notes.txt":    []byte("not a shader"),
		"game/no-extension": vertex,
		"tool/several.spv":  sample.Module(sample.EntryPoint{Name: "b"}, sample.EntryPoint{Name: "a"}, sample.EntryPoint{Model: sample.Fragment, Name: "c"}),
	}.write(t)
	c := open(t, root)
	wantShaders(t, c, "game/fx/bloom.SPV/fs", "root/top.spv/cs", "tool/several.spv/fs", "tool/several.spv:a/vs", "tool/several.spv:b/vs")
	wantNoProblems(t, c)
	want := &shader.Input{Module: shader.Module{SPIRV: fragment, Entry: "main", Stage: "fs"}}
	if got := load(t, c.Shaders[0]); !reflect.DeepEqual(got, want) || c.Shaders[0].Size != len(fragment) {
		t.Errorf("input = %+v of size %d, want %+v", got, c.Shaders[0].Size, want)
	}
	if c.Shaders[3].Digest == c.Shaders[4].Digest {
		t.Error("two entry points share a digest")
	}

	named := filepath.Join(root, "game", "no-extension")
	c = open(t, named, named)
	wantShaders(t, c, "game/no-extension/vs")
	wantNoProblems(t, c)
}

func TestByteOrder(t *testing.T) {
	swapped := slices.Clone(vertex)
	for w := range slices.Chunk(swapped, 4) {
		slices.Reverse(w)
	}
	c := open(t, files{"big.spv": swapped, "little.spv": vertex}.write(t))
	wantShaders(t, c, "root/big.spv/vs", "root/little.spv/vs")
	if c.Shaders[0].Digest != c.Shaders[1].Digest || !bytes.Equal(load(t, c.Shaders[0]).Module.SPIRV, vertex) {
		t.Error("the big-endian module differs from the little-endian one")
	}
}

func TestSymbolicLinks(t *testing.T) {
	root := files{"a/x.spv": vertex}.write(t)
	for link, target := range map[string]string{"b": "a", "a/loop": "..", "gone.spv": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	c := open(t, root)
	wantShaders(t, c, "a/x.spv/vs", "b/x.spv/vs")
	wantProblem(t, c, "gone.spv", "no such file", false)
}

func TestBadFiles(t *testing.T) {
	newer := sample.Archive()
	newer[15] = 7
	cache := sample.Archive(sample.Raw(0, 0, []byte("binary")))
	copy(cache[16:], "3f786850e387550fdab836ed7e6dc881de23001b")
	for _, test := range []struct {
		file  string
		data  []byte
		cause string
	}{
		{"empty.spv", nil, "empty file"},
		{"empty.foz", nil, "empty file"},
		{"text.spv", []byte("#version 450\n"), "not a SPIR-V module"},
		{"text.foz", []byte("version https://git-lfs"), "not a Fossilize archive"},
		{"cut.spv", vertex[:len(vertex)-4], "truncated SPIR-V"},
		{"library.spv", sample.Module(), "no entry point"},
		{"opencl.spv", sample.Module(sample.EntryPoint{Model: 6, Name: "k"}), "not a Vulkan stage"},
		{"cut.foz", sample.Archive()[:9], "truncated Fossilize archive"},
		{"newer.foz", newer, "version 7"},
		{"foz_cache.foz", cache, "Mesa disk cache"},
	} {
		t.Run(test.file, func(t *testing.T) {
			c := open(t, files{test.file: test.data, "good.spv": vertex}.write(t))
			wantShaders(t, c, "root/good.spv/vs")
			wantProblem(t, c, test.file, test.cause, test.file == "foz_cache.foz")
		})
	}
}

func TestUnreadableFilesKeepTheirNames(t *testing.T) {
	t.Setenv("PATH", "")
	root := files{
		"game/good.spv":       vertex,
		"game/fx/cut.spv":     vertex[:len(vertex)-4],
		"game/empty.frag":     nil,
		"game/a.ps.hlsl":      []byte("float4 main();"),
		"game/b.spvasm":       []byte("OpNop"),
		"game/c.shader_test":  []byte("[vertex shader]\n[fragment shader]\n"),
		"more/other.1234.foz": []byte("foreign"),
	}.write(t)
	wantUnreadable(t, open(t, root), "game/a.ps.hlsl/fs", "game/b.spvasm/unknown", "game/c.shader_test/fs", "game/c.shader_test/vs",
		"game/empty.frag/fs", "game/fx/cut.spv/unknown", "other/other.1234.foz/unknown")
}

func TestUnreadableFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("the superuser can read any folder")
	}
	root := files{"good.spv": vertex}.write(t)
	err := os.Mkdir(filepath.Join(root, "game"), 0)
	if err != nil {
		t.Fatal(err)
	}
	wantUnreadable(t, open(t, root), "game/./unknown")
}

func TestModuleSizeLimit(t *testing.T) {
	root := files{"huge.spv": vertex, "good.spv": vertex}.write(t)
	if err := os.Truncate(filepath.Join(root, "huge.spv"), 64<<20+4); err != nil {
		t.Fatal(err)
	}
	wantProblem(t, open(t, root), "huge.spv", "over the limit of 64 MiB", false)
}

func TestOpenErrors(t *testing.T) {
	root := files{"docs/notes.txt": []byte("text"), "bad/x.spv": nil}.write(t)
	for path, want := range map[string]string{
		"absent":         "cannot read",
		"docs":           "expected .spv or .foz files",
		"docs/notes.txt": "neither a SPIR-V module nor a Fossilize archive",
		"bad":            "x.spv: empty file",
	} {
		if _, err := corpus.Open(filepath.Join(root, path)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%s) = %v, want an error with %q", path, err, want)
		}
	}
}

func TestLoadRefusesChangedFile(t *testing.T) {
	s := open(t, files{"x.spv": vertex}.write(t)).Shaders[0]
	if err := os.WriteFile(s.File, fragment, 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Load(); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("Load = %v, want an error that the file has changed", err)
	}
}
