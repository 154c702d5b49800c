package compiler_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

const (
	formatRGB32F  = 106
	formatRGBA32F = 109
)

func glsl(t *testing.T, extension string, source []byte) shader.Module {
	stage := map[string]string{"vert": "vs", "tesc": "tcs", "tese": "tes", "geom": "gs", "frag": "fs"}[extension]
	code := testcorpus.Transform(t, append([]byte("#version 450\n"), source...), "glslangValidator", "-V", "-S", extension)
	return shader.Module{SPIRV: code, Entry: "main", Stage: stage}
}

// linkCase reads a file of testdata/link: a producer, a fragment shader, and the
// slots that should pass between them. The pipeline has two attributes and one
// target, and sets specialization constant 0 to 1.
func linkCase(t *testing.T, name string) (producer shader.Input, slots string) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "link", name))
	if err != nil {
		t.Fatal(err)
	}
	var modules [2]shader.Module
	for i := range modules {
		modules[i] = glsl(t, archive.Files[i].Name, archive.Files[i].Data)
		modules[i].Specialization = map[uint32][]byte{0: {1, 0, 0, 0}}
	}
	return shader.Input{Module: modules[0], Pipeline: &shader.Pipeline{
		Attributes: []shader.Attribute{{Format: formatRGBA32F}, {Location: 1, Format: formatRGB32F, Offset: 16}},
		Targets:    []shader.Target{{Format: formatRGBA32F, WriteMask: 0xf}},
		Next:       &modules[1], Linked: true,
	}}, strings.TrimSpace(string(archive.Files[2].Data))
}

// fragmentOf returns the job for the stage that a producer is linked to.
func fragmentOf(producer shader.Input) shader.Input {
	p := *producer.Pipeline
	p.Attributes, p.Next, p.Previous = nil, nil, &producer.Module
	return shader.Input{Module: *producer.Pipeline.Next, Pipeline: &p}
}

func source(t *testing.T, c *compiler.Compiler, s shader.Input) *ir.Shader {
	t.Helper()
	shader, err := c.Source(s)
	if err == nil {
		err = shader.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return shader
}

// varyingSlots lists the slots with a location that a shader exports or interpolates.
func varyingSlots(s *ir.Shader) string {
	var slots []uint32
	for v := range s.Values() {
		reads := v.Op == ir.OpLoadInput || v.Op == ir.OpInterpolate
		if v.Base < ir.SlotPosition && (s.Stage == ir.Fragment && reads || s.Stage != ir.Fragment && v.Op == ir.OpStoreOutput) {
			slots = append(slots, v.Base)
		}
	}
	slices.Sort(slots)
	return strings.Trim(fmt.Sprint(slices.Compact(slots)), "[]")
}

// rasterise runs a producer, and builds the triangle of its first three vertices
// into a fragment shader, in place of the inputs.
func rasterise(t *testing.T, producer, fragment *ir.Shader, seed uint64) (*ir.Shader, *device.WaveResult) {
	run, err := interp.Prepare(producer).Run(device.New(&producer.Interface, seed), interp.Options{StepLimit: check.DefaultStepLimit})
	if err != nil {
		t.Fatal(err)
	}
	s := fragment.Clone()
	for v := range s.Values() {
		if v.Op != ir.OpLoadInput && v.Op != ir.OpInterpolate || v.Base >= ir.SlotPosition {
			continue
		}
		b := s.Replacing(v)
		var comps []*ir.Value
		for slot := v.Base; len(comps) < int(v.Type.Comps); slot++ {
			corner := func(lane int) *ir.Value {
				if values := run.Waves[0].Outputs[slot]; values != nil && run.Uncertain[0].Outputs[slot][lane].Known() {
					return b.Word(values[lane])
				}
				return b.Undef(ir.Word)
			}
			x := corner(0)
			for k := 0; k < 2 && v.Op == ir.OpInterpolate; k++ {
				x = b.ALU(ir.OpFFma, b.Extract(v.Args[0], k), b.ALU(ir.OpFAdd, corner(k+1), b.ALU(ir.OpFNeg, corner(0))), x)
			}
			comps = append(comps, x)
		}
		v.Replace(b.Vec(comps...))
	}
	return s, run.Waves[0]
}

// drawsTheSame runs a pair of stages with and without linking, and reports
// whether any result could be compared. The linked stages do not share a
// compiler, so each finds the plan for itself.
func drawsTheSame(t *testing.T, id string, producer shader.Input, compilers [3]*compiler.Compiler) (compared bool) {
	t.Helper()
	apart := [2]*ir.Shader{source(t, compilers[0], producer), source(t, compilers[0], fragmentOf(producer))}
	linked := [2]*ir.Shader{source(t, compilers[1], producer), source(t, compilers[2], fragmentOf(producer))}
	config := testcorpus.Config(t, nil)
	for seed := range uint64(device.Profiles) {
		want, wantVertices := rasterise(t, apart[0], apart[1], seed)
		got, gotVertices := rasterise(t, linked[0], linked[1], seed)
		for slot := ir.SlotPosition; slot < ir.NumSlots; slot++ {
			if a, b := wantVertices.Outputs[slot], gotVertices.Outputs[slot]; (a == nil) != (b == nil) {
				t.Errorf("%s: the built-in output in slot %d comes or goes", id, slot)
			}
		}
		r := check.Run(check.Subject{Source: want, Final: got, Config: config}, check.Options{Seeds: []uint64{seed}})
		if r.Status == verdict.Miscompiled {
			t.Errorf("%s: %s", id, r)
		}
		compared = compared || r.Status == verdict.Correct
	}
	return compared
}

func linkCompilers(t *testing.T) [3]*compiler.Compiler {
	return [3]*compiler.Compiler{newCompiler(t, "link", "off"), newCompiler(t), newCompiler(t)}
}

func TestLinking(t *testing.T) {
	files, _ := filepath.Glob("testdata/link/*.txtar")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	compilers := linkCompilers(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			producer, want := linkCase(t, filepath.Base(file))
			for _, s := range []shader.Input{producer, fragmentOf(producer)} {
				if v, err := compilers[1].Verify(s); err != nil || v.Status != verdict.Correct {
					t.Errorf("%s: %+v, %v", s.Module.Stage, v, err)
				}
				if got := varyingSlots(source(t, compilers[1], s)); got != want && s.Module.Stage != "gs" {
					t.Errorf("%s has the slots %s, want %s", s.Module.Stage, got, want)
				}
			}
			if producer.Module.Stage != "gs" && !drawsTheSame(t, file, producer, compilers) {
				t.Error("no result was compared")
			}
		})
	}
}

func TestLinkedFossilsDrawTheSame(t *testing.T) {
	t.Parallel()
	compilers, pairs, compared := linkCompilers(t), 0, 0
	for _, s := range load(t, testcorpus.Fossils(t)) {
		if p := s.Pipeline; p != nil && p.Linked && p.Next != nil && s.Module.Stage != "gs" {
			pairs++
			if drawsTheSame(t, s.id, s.Input, compilers) {
				compared++
			}
		}
	}
	t.Logf("%d of %d pairs were compared", compared, pairs)
	if pairs < 100 || compared*100 < pairs*95 {
		t.Error("that is too few")
	}
}

func TestGeometryShaderStoresWhatIsRead(t *testing.T) {
	producer, _ := linkCase(t, "geometry.txtar")
	stores := func(c *compiler.Compiler) int {
		return strings.Count(source(t, c, producer).String(), "store_shared")
	}
	if apart, linked := stores(newCompiler(t, "link", "off")), stores(newCompiler(t)); linked != apart-6 {
		t.Errorf("%d stores become %d, though six of the eight words are not read", apart, linked)
	}
}

func TestLinkingWithoutAFragmentShader(t *testing.T) {
	producer, _ := linkCase(t, "packing.txtar")
	producer.Pipeline.Next = nil
	if got := varyingSlots(source(t, newCompiler(t), producer)); got != "" {
		t.Errorf("a whole pipeline exports the slots %s", got)
	}
	producer.Pipeline.Linked = false
	if got := varyingSlots(source(t, newCompiler(t), producer)); !strings.HasPrefix(got, "0 1 2 4 ") {
		t.Errorf("a library exports the slots %s", got)
	}
}

func TestABrokenNeighbourFailsOnlyItself(t *testing.T) {
	producer, _ := linkCase(t, "packing.txtar")
	c, apart := newCompiler(t), newCompiler(t, "link", "off")
	for _, broken := range []*shader.Module{&producer.Module, producer.Pipeline.Next} {
		whole := broken.SPIRV
		broken.SPIRV = whole[:len(whole)-40]
		for _, s := range []shader.Input{producer, fragmentOf(producer)} {
			p, err := c.Compile(s)
			if (err != nil) != (s.Module.Stage == broken.Stage) {
				t.Errorf("%s is broken, and %s gives the error %v", broken.Stage, s.Module.Stage, err)
			} else if err == nil && !bytes.Equal(p.Code, mustCompile(t, apart, named{s, "unlinked"}).Code) {
				t.Errorf("%s is linked to a broken stage", s.Module.Stage)
			}
		}
		broken.SPIRV = whole
	}
}

// The fragment shader is not told the attributes, so the plan cannot rest on them.
func TestLinkingIgnoresTheAttributes(t *testing.T) {
	producer, want := linkCase(t, "packing.txtar")
	for n, fetches := range []int{0, 1} {
		producer.Pipeline.Attributes = []shader.Attribute{{Format: formatRGBA32F}}[:n]
		c := newCompiler(t)
		if got := varyingSlots(source(t, c, producer)); got != want || verifyAll(t, c, []named{{producer, "packing"}}) != 1 {
			t.Errorf("with %d attributes, the slots are %s", n, got)
		}
		if got := statistic(mustCompile(t, c, named{producer, "packing"}), "VMEM"); got != int64(fetches) {
			t.Errorf("%d attributes take %d fetches, want %d", n, got, fetches)
		}
	}
}

// A compiler remembers stages, but its answer may depend only on its input.
func TestLinkingDoesNotDependOnEarlierWork(t *testing.T) {
	producer, _ := linkCase(t, "dead.txtar")
	seasoned, before := newCompiler(t), ""
	for i, change := range []func(*shader.Pipeline){
		func(*shader.Pipeline) {},
		func(p *shader.Pipeline) { p.Next.Specialization = nil },
		func(p *shader.Pipeline) { p.Targets = append(p.Targets, p.Targets[0]) },
	} {
		change(producer.Pipeline)
		var both string
		for _, s := range []shader.Input{producer, fragmentOf(producer)} {
			together := compiler.CompileEach(s, newCompiler(t, "link", "off"), seasoned)[1].Program
			if !bytes.Equal(together.Code, mustCompile(t, newCompiler(t), named{s, "alone"}).Code) {
				t.Errorf("after change %d, %s has stale code", i, s.Module.Stage)
			}
			both += varyingSlots(source(t, seasoned, s))
		}
		if both == before {
			t.Errorf("change %d has no effect", i)
		}
		before = both
	}
}
