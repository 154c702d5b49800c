package spirv_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
)

func compileInterface(t *testing.T, stage string) []byte {
	source, err := os.ReadFile("testdata/interface." + stage)
	if err != nil {
		t.Fatal(err)
	}
	return testcorpus.Transform(t, source, "glslangValidator", "-V", "-g", "-S", stage)
}

func translate(t *testing.T, module []byte, o spirv.Options) *ir.Shader {
	o.Entry, o.WaveSize = "main", 64
	s, err := spirv.Translate(module, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func all(s *ir.Shader, op ir.Op) []*ir.Value {
	return slices.DeleteFunc(slices.Collect(s.Values()), func(v *ir.Value) bool { return v.Op != op })
}

func wantSlots(t *testing.T, s *ir.Shader, want ...uint32) {
	t.Helper()
	var got []uint32
	for _, v := range all(s, ir.OpStoreOutput) {
		got = append(got, v.Base)
	}
	if !slices.Equal(got, want) {
		t.Errorf("slots %v are stored, want %v", got, want)
	}
}

func TestVertexInterface(t *testing.T) {
	consumed, err := spirv.InputSlots(compileInterface(t, "frag"), "main", ir.Fragment)
	if err != nil {
		t.Fatal(err)
	}
	three := []byte{0, 0, 0x40, 0x40}
	s := translate(t, compileInterface(t, "vert"), spirv.Options{Consumed: consumed, Specialization: map[uint32][]byte{7: three}})
	const p, d = ir.SlotPosition, ir.SlotDistance
	wantSlots(t, s, 0, 1, 2, 3, 10, p, p+1, p+2, p+3, d+1, d+2)
	if want := []ir.Input{
		{Kind: ir.Float, Format: ir.Format32(ir.Float, 3)},
		{Location: 2, Kind: ir.Uint, Format: ir.Format32(ir.Uint, 2), Offset: 12},
	}; !slices.Equal(s.Inputs, want) {
		t.Errorf("the inputs are %v, want %v", s.Inputs, want)
	}
	product := all(s, ir.OpFMul)[0]
	if scale, _ := product.Args[1].Component(0); !scale.Is(ir.FloatBits(32, 3)) {
		t.Error("the constant is not specialized")
	}
	if !product.Exact || all(s, ir.OpFSqrt)[0].Exact {
		t.Error("exactly what computes the invariant output should be exact")
	}
}

func TestFragmentInterface(t *testing.T) {
	module := compileInterface(t, "frag")
	s := translate(t, module, spirv.Options{Stage: ir.Fragment})
	wantSlots(t, s, 0, 1, 2, 3, 4)
	if s.Target(0).Format != ir.FormatRGBA16F || s.Target(1).Format != ir.Format32(ir.Uint, 4) {
		t.Errorf("the targets are %v", s.Targets)
	}
	for _, want := range []string{"sysval linear_centroid", "load_input base=10", "address64"} {
		if !strings.Contains(s.String(), want) {
			t.Errorf("no %q in\n%s", want, s)
		}
	}
	sample := all(s, ir.OpSample)[0]
	if sample.Tex != ir.TexImage|ir.TexSampler|ir.TexCoord|ir.TexCompare || sample.Access != ir.NonUniform || sample.Res == sample.Sampler {
		t.Errorf("the sample is %s", s.NewPrinter().Value(sample))
	}
	if loads := all(s, ir.OpLoadGlobal); len(loads) != 2 || loads[1].Base != 8 || loads[1].Access != ir.Reorder {
		t.Errorf("the list is not followed in\n%s", s)
	}
	if sample.Block != s.Body.Last {
		t.Error("the code after a discard is not at the top level")
	}
	masked := &shader.Pipeline{Targets: []shader.Target{{Format: uint32(ir.FormatRGBA16F), WriteMask: 0b1001}}}
	wantSlots(t, translate(t, module, spirv.Options{Stage: ir.Fragment, Pipeline: masked}), 0, 3)
}

func TestLayoutsFollowUse(t *testing.T) {
	source, err := os.ReadFile("testdata/casts.comp")
	if err != nil {
		t.Fatal(err)
	}
	s := translate(t, testcorpus.Transform(t, source, "glslangValidator", "-V"), spirv.Options{Stage: ir.Compute})
	got := map[uint32]string{}
	for _, r := range s.Resources {
		got[r.Binding] = r.Layout.String()
	}
	want := map[uint32]string{0: "0:(0:(0:float32[4*4])[2*16]+20:uint32)", 1: "0:(0:float32[0*4])", 2: "0:(0:uint32[0*4])"}
	if !maps.Equal(got, want) {
		t.Errorf("the layouts are %v, want %v", got, want)
	}
}
