package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
)

var histories = flag.Uint64("histories", 6, "how many seeds TestRandomHistories plays")

// TestRandomHistories edits a corpus, and does to its runs all that users do. The
// gate must always name the limits that the model does.
func TestRandomHistories(t *testing.T) {
	modules := smallModules(t)
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{
				terminal: &terminal{T: t, dir: t.TempDir()}, random: rand.New(rand.NewPCG(seed, 0)),
				modules: modules, corpus: snapshot{},
			}
			h.put(anchor, slices.Max(slices.Collect(maps.Keys(modules))))
			h.store()
			steps := []func(){h.night, h.night, h.store, h.merge, h.interrupt, h.export, h.importAndPin, h.prune, h.pin}
			for range 16 {
				h.change()
				steps[h.random.IntN(len(steps))]()
			}
			h.night()
		})
	}
}

// smallModules returns modules by their instructions, and one that fails.
func smallModules(t *testing.T) map[int]string {
	c, err := corpus.Open()
	must(t, err)
	embedded, err := compiler.New(compiler.Config{})
	must(t, err)
	shaders := slices.DeleteFunc(slices.Clone(c.Shaders), func(s corpus.Shader) bool { return s.Stage != "cs" })
	slices.SortStableFunc(shaders, func(a, b corpus.Shader) int { return cmp.Compare(a.Size, b.Size) })
	modules := map[int]string{}
	for _, s := range shaders[:5] {
		in, err := s.Load()
		must(t, err)
		p, err := embedded.Compile(*in)
		must(t, err)
		i := slices.IndexFunc(p.Stats, func(c compiler.Count) bool { return c.Name == "Instrs" })
		modules[int(p.Stats[i].Value)] = string(in.Module.SPIRV)
		modules[fails] = string(unknownOpcode(in.Module.SPIRV))
	}
	return modules
}

// unknownOpcode returns a module whose last OpReturn is no instruction.
func unknownOpcode(module []byte) []byte {
	module = slices.Clone(module)
	copy(module[bytes.LastIndex(module, []byte{0xfd, 0, 1, 0}):], []byte{0xff, 0xff})
	return module
}

// anchor is never removed, so that any two runs pair.
const anchor = "game/a.spv"

var shaderFiles = []string{anchor, "game/-b.spv", "game/ c.spv", "x.spv/=d.spv", "x.spv/e,f.spv"}

// A history is a user's folder, and what the model makes of it.
type history struct {
	*terminal
	random  *rand.Rand
	modules map[int]string

	corpus, exported snapshot
	series           series
}

func (h *history) put(name string, instructions int) {
	h.Logf("%s has %d instructions", name, instructions)
	h.corpus[name] = instructions
	h.write(filepath.Join("corpus", name), h.modules[instructions])
}

// change adds, edits, breaks or removes a shader, or leaves the corpus alone.
func (h *history) change() {
	name, contents := shaderFiles[h.random.IntN(len(shaderFiles))], slices.Sorted(maps.Keys(h.modules))
	switch n := h.random.IntN(len(contents) + 3); {
	case n < len(contents):
		h.put(name, contents[n])
	case n == len(contents) && name != anchor:
		h.Logf("%s is removed", name)
		delete(h.corpus, name)
		must(h, os.RemoveAll(filepath.Join(h.dir, "corpus", name)))
	}
}

func (h *history) do(line string) string {
	h.Log(line)
	return h.run("shaderstat " + line)
}

var breachLine = regexp.MustCompile(`(?m)^  ((?:against the [a-z ]+: )?(?:(?:shader:)?Instrs>0|lost|failed)): `)

// judge runs a command with the model's limits, of which it must name just some.
func (h *history) judge(line string, want []string) {
	h.Helper()
	h.Log(line)
	var messages strings.Builder
	cmd := h.command("shaderstat " + line + " --fail-on " + strings.Join(modelLimits, ","))
	cmd.Stderr = &messages
	_ = cmd.Run() // the status is checked below
	var got []string
	for _, m := range breachLine.FindAllStringSubmatch(messages.String(), -1) {
		got = append(got, m[1])
	}
	slices.Sort(got)
	if status := cmd.ProcessState.ExitCode(); status != min(len(want), exitGate) || !slices.Equal(got, want) {
		h.Fatalf("got status %d and %q, want %q\n%s", status, got, want, &messages)
	}
}

func (h *history) night() {
	h.series.add(h.corpus)
	h.judge("nightly --repeats 0 --verify=false corpus", h.series.verdict())
	if h.exported != nil {
		h.judge("report baseline.csv nightly", slices.Sorted(maps.Keys(breached(h.exported, h.corpus))))
	}
}

func (h *history) review() { h.judge("nightly --stored --verify=false", h.series.verdict()) }

// store adds a run that no gate sees.
func (h *history) store() {
	h.do("run --name nightly corpus")
	h.series.add(h.corpus)
}

func (h *history) merge() {
	other := fmt.Sprintf("other-%d.db", len(h.series.runs))
	h.do("run --name nightly corpus --db " + other)
	h.do("merge " + other)
	h.series.add(h.corpus)
	h.review()
}

// interrupt leaves what a kill does, and then repeats the command.
func (h *history) interrupt() {
	d, err := db.Open(filepath.Join(h.dir, "shaderstat.db"))
	must(h, err)
	must(h, d.Begin(&db.Run{Header: db.Header{Name: "nightly", Started: time.Now()}}))
	must(h, d.Close())
	line := []string{"nightly --stored", "report nightly nightly", "export nightly", "pin nightly"}[h.random.IntN(4)]
	out, err := h.command("shaderstat " + line).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "did not finish") {
		h.Fatalf("after an interruption, %s gave %v:\n%s", line, err, out)
	}
	h.night()
}

func (h *history) export() {
	h.write("baseline.csv", h.do("export nightly"))
	h.exported = h.series.latest()
}

func (h *history) importAndPin() {
	if h.exported == nil {
		h.export()
	}
	h.do("import baseline.csv --name release")
	h.do("pin release --series nightly")
	h.series.pin(h.exported)
}

func (h *history) prune() {
	h.do("prune --keep 1")
	h.review()
}

func (h *history) pin() {
	h.do("pin nightly")
	h.series.pin(h.series.latest())
}
