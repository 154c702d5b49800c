package compiler_test

import (
	"bytes"
	"flag"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/lines"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

var linesCorpus = flag.String("lines", "", "have TestLinesOfCorpora take all the shaders at `PATH`, or with \"all\" of its own corpora")

// TestLinesOfCorpora compiles shaders without debug information and with it. A module
// that has no lines is given one for each instruction, by which the attribution is judged.
func TestLinesOfCorpora(t *testing.T) {
	corpora := map[string]func(testing.TB) []string{
		"builtin": func(testing.TB) []string { return nil },
		"fossils": func(t testing.TB) []string { return []string{testenv.Shared(t, "fossils")} },
		"modern":  func(t testing.TB) []string { return []string{testenv.Shared(t, "modern")} },
	}
	if *linesCorpus != "" && *linesCorpus != "all" {
		corpora = map[string]func(testing.TB) []string{"given": func(testing.TB) []string { return []string{*linesCorpus} }}
	}
	for name, paths := range corpora {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, err := corpus.Open(paths(t)...)
			if err != nil {
				t.Fatal(err)
			}
			shaders := c.Merged().Shaders
			checkLines(t, shaders, 0, "chip", "navi21")
			checkLines(t, shaders, 1, "chip", "navi31", "wave", "32")
		})
	}
}

// linesSample is about how many shaders of a corpus are taken, unless all are asked for.
const linesSample = 120

func checkLines(t *testing.T, shaders []corpus.Shader, first int, options ...string) {
	plain := newCompiler(t, options...)
	following, stride := plain.WithLines(), 1
	if *linesCorpus == "" {
		stride += len(shaders) / linesSample
	}
	var byPlace [lines.FirstLine + 1]int
	compiled := 0
	for i := first % stride; i < len(shaders); i += stride {
		s := shaders[i]
		bare, err := s.Load()
		if err != nil || bare.Module.IR != "" {
			continue
		}
		want, err := plain.Compile(edited(*bare, func(code []byte) []byte { return testcorpus.Stripped(t, code) }))
		if err != nil {
			continue
		}
		lined, ops := withLines(t, s)
		got := mustCompile(t, following, named{lined, s.ID()})
		if !bytes.Equal(got.Code, want.Code) || !slices.Equal(got.Stats, want.Stats) {
			t.Errorf("%s: debug information changes the code", s.ID())
		}
		p := got.Profile()
		checkSums(t, s.ID(), got, p)
		checkCauses(t, s.ID(), got, p, ops)
		for _, in := range p.Code {
			byPlace[min(in.Place, lines.FirstLine)]++
		}
		compiled++
	}
	share := 100 * float64(byPlace[lines.FirstLine]) / float64(byPlace[lines.FirstLine]+byPlace[lines.NoLine]+byPlace[lines.Epilogue])
	t.Logf("%s: %.2f%% of the instructions outside the prologue have a line, in %d shaders (no line, prologue, epilogue, lines: %d)", options, share, compiled, byPlace)
	if share < 95 || compiled == 0 {
		t.Error("that is too few")
	}
}

// edited returns a shader with all its modules changed, those of its neighbours too.
func edited(in shader.Input, edit func([]byte) []byte) shader.Input {
	module := func(m *shader.Module) *shader.Module {
		if m == nil || m.SPIRV == nil {
			return m
		}
		changed := *m
		changed.SPIRV = edit(m.SPIRV)
		return &changed
	}
	in.Module = *module(&in.Module)
	if in.Pipeline != nil {
		in.Pipeline = new(*in.Pipeline)
		in.Pipeline.Previous, in.Pipeline.Next = module(in.Pipeline.Previous), module(in.Pipeline.Next)
	}
	if in.First != nil {
		in.First = new(edited(*in.First, edit))
	}
	return in
}

// withLines returns a shader with its own lines, or else numbered. For one module that
// is numbered, it returns the opcode on each line too.
func withLines(t *testing.T, s corpus.Shader) (shader.Input, []spv.Op) {
	in, err := s.LoadWithLines()
	if err != nil {
		t.Fatal(err)
	}
	if hasLines(in.Module.SPIRV) {
		return *in, nil
	}
	var ops []spv.Op
	if in.First == nil {
		_, ops = testcorpus.Numbered(t, in.Module.SPIRV)
	}
	return edited(*in, func(code []byte) []byte {
		code, _ = testcorpus.Numbered(t, code)
		return code
	}), ops
}

func hasLines(code []byte) bool {
	b, _ := spv.Read(code)
	for in := range b.Instructions {
		set, _, _ := in.Text(0)
		if in.Op == spv.OpLine || in.Op == spv.OpExtInstImport && strings.HasPrefix(set, "NonSemantic.Shader.DebugInfo.") {
			return true
		}
	}
	return false
}

func checkSums(t *testing.T, id string, program *compiler.Program, p *lines.Profile) {
	if err := p.Check(); err != nil || !p.HasLines() {
		t.Fatalf("%s has no sound profile: %v", id, err)
	}
	cycles := 0.0
	for _, in := range p.Code {
		cycles += in.Cycles
		if in.Live > p.Peak.VGPRs || in.Cycles < 0 {
			t.Errorf("%s: %+v, with a peak of %d", id, in, p.Peak.VGPRs)
		}
	}
	if int64(len(p.Code)) != statistic(program, "Instrs") || math.Abs(cycles-float64(statistic(program, "Latency"))) > 0.501 {
		t.Errorf("%s: %d instructions and %f cycles, but the statistics are %v", id, len(p.Code), cycles, program.Stats)
	}
	for _, peak := range []lines.Peak{p.Peak, p.Unscheduled} {
		held := 0
		for _, v := range peak.Values {
			held += v.VGPRs
		}
		if held != peak.VGPRs {
			t.Errorf("%s: the values of %+v take %d VGPRs", id, peak, held)
		}
	}
	o, spills := p.Occupancy, statistic(program, "SpillVGPRs") > 0
	if int64(p.Unscheduled.VGPRs) > statistic(program, "PreVGPRs") || int64(o.Waves*o.WaveSize/32) != statistic(program, "MaxWaves") ||
		spills != (p.Peak.VGPRs > o.Room) || !spills && p.Peak.VGPRs+o.Reserved > o.VGPRs {
		t.Errorf("%s: peaks of %d and %d with %+v, but the statistics are %v", id, p.Peak.VGPRs, p.Unscheduled.VGPRs, o, program.Stats)
	}
}

// causes has, for machine instructions that only some of SPIR-V's can lead to, the names
// of those.
var causes = []struct{ machine, spirv *regexp.Regexp }{
	{regexp.MustCompile(`^image_(sample|gather)`), regexp.MustCompile(`^OpImage.*(Sample|Gather)`)},
	{regexp.MustCompile(`^image_store`), regexp.MustCompile(`^Op(ImageWrite|AtomicStore)`)},
	{regexp.MustCompile(`^\w+_atomic`), regexp.MustCompile(`^OpAtomic`)},
	{regexp.MustCompile(`^v_(sin|cos|exp|log|sqrt|rsq)_f32`), regexp.MustCompile(`^Op(ExtInst|FDiv|FMul|FMod|FRem)`)},
	{regexp.MustCompile(`^(tbuffer_load|v_interp_p1_)`), regexp.MustCompile(`^Op(Load|ExtInst|CopyMemory|AccessChain)`)},
	{regexp.MustCompile(`^s_barrier`), regexp.MustCompile(`^Op(ControlBarrier|Emit)`)},
	{regexp.MustCompile(`^exp (mrt[1-7]|param)`), regexp.MustCompile(`^Op(Store|CopyMemory|ExtInst|Emit)`)},
	{regexp.MustCompile(`^s_cbranch_execn?z`), regexp.MustCompile(`^Op(Branch|Switch|FunctionCall|Image|ArrayLength|Load|Store|Atomic|Ray|Emit|Group|Kill|Terminate|Demote|.Div|.Mod|SRem|SetMesh|EndPrim|Cooperative)`)},
}

func checkCauses(t *testing.T, id string, program *compiler.Program, p *lines.Profile, ops []spv.Op) {
	if ops == nil {
		return
	}
	code := instructionsOf(program)
	for i, in := range p.Code {
		if in.Place < lines.FirstLine {
			continue
		}
		op := ops[p.Places[in.Place].Line].String()
		for _, c := range causes {
			if c.machine.MatchString(code[i]) && !c.spirv.MatchString(op) {
				t.Errorf("%s: %q is charged to an %s", id, code[i], op)
			}
		}
	}
}
