package corpus_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/corpus/internal/sample"
)

// Stages that use the entries in modules, and state to go with them.
const (
	vsStage = `{"stage":1,"module":"0000000000000001","name":"main"}`
	fsStage = `{"stage":16,"module":"0000000000000002","name":"main",
		"specializationInfo":{"data":"AQIDBAUGBwg=","mapEntries":[{"constantID":7,"offset":4,"size":4}]}}`
	csStage     = `{"stage":32,"module":"0000000000000003","name":"main"}`
	vertexInput = `"vertexInputState":{
		"attributes":[{"location":1,"binding":3,"offset":8,"format":103},{"location":0,"binding":0,"offset":0,"format":106}],
		"bindings":[{"binding":0,"inputRate":0},{"binding":3,"inputRate":1}]}`
	blend     = `"colorBlendState":{"attachments":[{"colorWriteMask":0,"blendEnable":0},{"colorWriteMask":7,"blendEnable":1}]}`
	rendering = `{"sType":1000044002,"colorAttachmentFormats":[0,97]}`
	subpasses = `"attachments":[{"format":44},{"format":97}],
		"subpasses":[{},{"colorAttachments":[{"attachment":4294967295},{"attachment":1}]}]`
	whole = `"stages":[` + fsStage + `,` + vsStage + `],` + vertexInput + `,` + blend
)

var modules = slices.Concat(
	sample.Deflated(4, 1, sample.ModulePayload(1, vertex)),
	sample.Raw(4, 2, sample.ModulePayload(2, fragment)),
	sample.Raw(4, 3, sample.Record("shaderModules", 3,
		fmt.Sprintf(`"codeSize":%d,"code":%q`, len(compute), base64.StdEncoding.EncodeToString(compute)))),
)

func graphics(hash uint64, members string) []byte {
	return sample.Deflated(6, hash, sample.Record("graphicsPipelines", hash, members))
}

func computePipeline(hash uint64, stage string) []byte {
	return sample.Deflated(7, hash, sample.Record("computePipelines", hash, `"stage":`+stage))
}

func openArchive(t *testing.T, entries ...[]byte) *corpus.Corpus {
	t.Helper()
	return open(t, files{"game.foz": sample.Archive(entries...)}.write(t))
}

func TestDigestFollowsInput(t *testing.T) {
	base := whole + `,"pNext":[` + rendering + `]`
	for _, test := range []struct {
		from, to             string
		fsChanges, vsChanges bool
	}{
		{`"stages"`, `"viewportState":{"viewportCount":2},"stages"`, false, false},
		{`"offset":8`, `"offset":12`, false, true},
		{`"inputRate":1`, `"inputRate":0`, false, true},
		{`[0,97]`, `[0,44]`, true, true},
		{`"blendEnable":1`, `"blendEnable":0`, true, true},
		{`"offset":4`, `"offset":0`, true, true},
		{vsStage, strings.Replace(vsStage, "main", "other", 1), true, true},
		{`"constantID":7`, `"constantID":8`, true, true},
	} {
		s := openArchive(t, modules, graphics(10, base), graphics(11, strings.Replace(base, test.from, test.to, 1))).Shaders
		if fs, vs := s[0].Digest != s[2].Digest, s[1].Digest != s[3].Digest; fs != test.fsChanges || vs != test.vsChanges {
			t.Errorf("%s: fs changed: %v, vs changed: %v; want %v, %v", test.to, fs, vs, test.fsChanges, test.vsChanges)
		}
	}
}

// Stored runs are compared by these hashes, so they hold in every release.
func TestSourcesKeepTheirHashes(t *testing.T) {
	s := openArchive(t, modules, graphics(10, whole+`,"pNext":[`+rendering+`]`)).Shaders
	if got, want := fmt.Sprintf("%.16s %.16s", s[0].Source, s[1].Source), "bf487c493e0ba7c3 b9b016aa8d5af4b3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyAWholePipelineLacksAFragmentShader(t *testing.T) {
	alone := `"stages":[` + vsStage + `]`
	s := openArchive(t, modules, graphics(10, alone), graphics(11, `"flags":2048,`+alone)).Shaders
	if whole, library := load(t, s[0]).Pipeline, load(t, s[1]).Pipeline; !whole.Linked || library.Linked || s[0].Digest == s[1].Digest {
		t.Errorf("the pipeline is %+v, and the library %+v", whole, library)
	}
}

func TestLaunchesAreOneApp(t *testing.T) {
	first := computePipeline(10, csStage)
	version5 := sample.Archive(modules, first, computePipeline(11, csStage))
	version5[15] = 5
	c := open(t, files{
		"my.game.f93c6e96adcd7946.1.foz": sample.Archive(modules, first, first),
		"my.game.f93c6e96adcd7946.2.foz": version5,
	}.write(t))
	wantShaders(t, c, "my.game/000000000000000a/cs", "my.game/000000000000000b/cs")
	wantNoProblems(t, c)
	if a, b := c.Shaders[0].Archive, c.Shaders[1].Archive; a != "my.game.f93c6e96adcd7946.1.foz" || b != "my.game.f93c6e96adcd7946.2.foz" {
		t.Errorf("archives = %s, %s", a, b)
	}
	if in := load(t, c.Shaders[0]); !bytes.Equal(in.Module.SPIRV, compute) || in.Pipeline != nil {
		t.Errorf("input = %+v, want the compute module alone", in)
	}
}

func TestModulesInAnotherArchive(t *testing.T) {
	root := files{"modules.foz": sample.Archive(modules), "pipelines.foz": sample.Archive(computePipeline(10, csStage))}.write(t)
	for path, want := range map[string][]string{
		"pipelines.foz": {"pipelines/000000000000000a/cs"},
		"modules.foz":   {"modules/0000000000000001/vs", "modules/0000000000000002/fs", "modules/0000000000000003/cs"},
		".":             {"modules/0000000000000001/vs", "modules/0000000000000002/fs", "pipelines/000000000000000a/cs"},
	} {
		c := open(t, filepath.Join(root, path))
		wantShaders(t, c, want...)
		wantNoProblems(t, c)
		if !bytes.Equal(load(t, c.Shaders[len(want)-1]).Module.SPIRV, compute) {
			t.Errorf("%s: the last shader is not the compute module", path)
		}
	}
}

func TestUnlinkedLibrary(t *testing.T) {
	wantShaders(t, openArchive(t, modules, graphics(10, `"flags":2048,"stages":[`+vsStage+`]`)), "game/000000000000000a/vs")
}

func TestRayTracing(t *testing.T) {
	stage := func(bit int) string {
		return fmt.Sprintf(`{"stage":%d,"module":"0000000000000003","name":"main"}`, bit)
	}
	record := sample.Record("raytracingPipelines", 10, `"stages":[`+stage(0x100)+`,`+stage(0x800)+`,`+stage(0x800)+`]`)
	wantShaders(t, openArchive(t, modules, sample.Raw(9, 10, record)),
		"game/000000000000000a/rgen", "game/000000000000000a:1/rmiss", "game/000000000000000a:2/rmiss")
}

func TestCutShort(t *testing.T) {
	last := computePipeline(11, csStage)
	for _, size := range []int{1, 55, 56, len(last) - 1} {
		c := openArchive(t, modules, computePipeline(10, csStage), last[:size])
		wantShaders(t, c, "game/000000000000000a/cs")
		wantProblem(t, c, "game.foz", "cut short", true)
	}
}

// patched returns an entry with bytes replaced from the given offset.
func patched(entry []byte, at int, data ...byte) []byte {
	entry = slices.Clone(entry)
	copy(entry[at:], data)
	return entry
}

func TestSoundCopyIsUsed(t *testing.T) {
	sound := computePipeline(10, csStage)
	c := openArchive(t, modules, patched(sound, 60, 0, 0), sound)
	wantShaders(t, c, "game/000000000000000a/cs")
	wantNoProblems(t, c)
}

func TestSoundCopyOutsideTheCorpusIsUsed(t *testing.T) {
	sound := computePipeline(10, csStage)
	root := files{"game.foz": sample.Archive(modules, patched(sound, 60, 0, 0)), "other.foz": sample.Archive(sound)}.write(t)
	c := open(t, filepath.Join(root, "game.foz"))
	wantShaders(t, c, "game/000000000000000a/cs")
	wantNoProblems(t, c)
}

func TestBadEntries(t *testing.T) {
	sound := computePipeline(11, csStage)
	orphan := strings.Replace(csStage, "03", "09", 1)
	for cause, entry := range map[string][]byte{
		"checksum mismatch":         patched(sound, 60, 0, 0),
		"unknown compression 3":     patched(sound, 44, 3),
		"its stated 1 bytes":        patched(sound, 52, 1, 0),
		"over the limit of 128 MiB": patched(sound, 55, 0x7f),
		"corrupt entry header":      patched(sound, 0, 'z'),
		"malformed JSON":            sample.Raw(7, 11, []byte("{")),
		"does not hold the object":  sample.Raw(7, 11, []byte("{}")),
		"unknown stage 0x3":         computePipeline(11, `{"stage":3}`),
		"lies outside its data":     computePipeline(11, strings.Replace(fsStage, `"size":4`, `"size":5`, 1)),
		"more than one vs":          graphics(11, `"stages":[`+vsStage+`,`+vsStage+`]`),
		"limit of 16 libraries":     graphics(11, `"pNext":[{"sType":1000290000,"libraries":["000000000000000b"]}]`),
		"has no subpass 2": slices.Concat(
			graphics(11, whole+`,"renderPass":"0000000000000005","subpass":2`), sample.Raw(5, 5, sample.Record("renderPasses", 5, subpasses))),
		"skipped 2 entries, the first being pipeline 000000000000000b: module 0000000000000009 is in no archive": slices.Concat(
			computePipeline(11, orphan), computePipeline(12, orphan)),
	} {
		t.Run(cause, func(t *testing.T) {
			c := openArchive(t, modules, computePipeline(10, csStage), entry)
			wantShaders(t, c, "game/000000000000000a/cs")
			wantProblem(t, c, "game.foz", cause, false)
		})
	}
}

func TestUnreadableEntriesKeepTheirNames(t *testing.T) {
	missing := func(stage int) string {
		return fmt.Sprintf(`{"stage":%d,"module":"0000000000000009","name":"main"}`, stage)
	}
	c := openArchive(t, modules, computePipeline(10, csStage),
		patched(computePipeline(11, csStage), 60, 0, 0),
		graphics(12, `"stages":[`+vsStage+`,`+missing(16)+`]`),
		patched(graphics(13, whole), 60, 0, 0),
		sample.Raw(9, 14, sample.Record("raytracingPipelines", 14, `"stages":[`+missing(0x800)+`,`+missing(0x800)+`]`)),
		patched(computePipeline(15, csStage), 0, 'z'))
	wantUnreadable(t, c, "game/000000000000000b/cs", "game/000000000000000c/fs", "game/000000000000000c/vs", "game/000000000000000d/unknown",
		"game/000000000000000e:0/rmiss", "game/000000000000000e:1/rmiss", "game/game.foz/unknown")
}

func TestSameAtAnyParallelism(t *testing.T) {
	all := files{"modules.foz": sample.Archive(modules), "bad.spv": []byte("not SPIR-V")}
	for launch := range uint64(8) {
		entries := [][]byte{computePipeline(99+launch, `{"stage":3}`)}
		for hash := range 10 * (launch + 1) {
			entries = append(entries, graphics(200+hash, whole))
		}
		all[fmt.Sprintf("game.f93c6e96adcd7946.%d.foz", launch)] = sample.Archive(entries...)
		all[fmt.Sprintf("%d.spv", launch)] = vertex
	}
	root := all.write(t)
	describe := func(threads int) (lines []string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		c := open(t, root)
		for _, s := range c.Shaders {
			lines = append(lines, fmt.Sprintln(s.ID(), s.File, s.Digest))
		}
		return append(lines, fmt.Sprint(c.Problems))
	}
	// There are 80 pipelines, 8 loose files, an unused module, 9 unreadable shaders, and the problems.
	if one, many := describe(1), describe(8); len(one) != 2*80+8+1+9+1 || !slices.Equal(one, many) {
		t.Errorf("one thread read\n%s\nand eight read\n%s", one, many)
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(sample.Archive(modules))
	f.Add(sample.Archive(modules, computePipeline(11, csStage),
		sample.Raw(5, 5, sample.Record("renderPasses", 5, subpasses)),
		sample.Raw(6, 10, sample.Record("graphicsPipelines", 10, whole+`,"renderPass":"0000000000000005","subpass":1`))))
	f.Add(sample.Archive(modules,
		sample.Raw(6, 1, sample.Record("graphicsPipelines", 1, `"flags":2048,"stages":[`+fsStage+`],"pNext":[`+rendering+`]`)),
		sample.Raw(6, 10, sample.Record("graphicsPipelines", 10, `"pNext":[{"sType":1000290000,"libraries":["0000000000000001"]}]`))))
	limitMinimizing(f)
	// Making a folder and a file for each input would cost more than reading it.
	file, err := os.Create(filepath.Join(f.TempDir(), "fuzz.foz"))
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = file.Close() })
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := file.WriteAt(data, 0)
		if err := errors.Join(err, file.Truncate(int64(len(data)))); err != nil {
			t.Fatal(err)
		}
		c, err := corpus.Open(file.Name())
		if err != nil {
			if !strings.Contains(err.Error(), "no shaders in") {
				t.Error(err)
			}
			return
		}
		for _, s := range c.Shaders {
			if s.Err != nil {
				continue
			}
			if size := len(load(t, s).Module.SPIRV); size != s.Size {
				t.Errorf("%s loads %d bytes, but its Size is %d", s.ID(), size, s.Size)
			}
		}
	})
}

// limitMinimizing changes the default of -fuzzminimizetime. An archive states its
// lengths, so hardly a byte can go, and the fuzzer would spend a minute on each
// new input to find that out.
func limitMinimizing(f *testing.F) {
	const name = "test.fuzzminimizetime"
	given := false
	flag.Visit(func(set *flag.Flag) { given = given || set.Name == name })
	if given {
		return
	}
	if err := flag.Set(name, "20x"); err != nil {
		f.Fatal(err)
	}
}
