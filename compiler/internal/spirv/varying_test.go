package spirv_test

import (
	"math"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
)

func glsl(t *testing.T, extension, source string) []byte {
	return testcorpus.Transform(t, []byte("#version 450\n"+source), "glslangValidator", "-V", "-S", extension)
}

func run(t *testing.T, s *ir.Shader, w *device.World) *device.WaveResult {
	r, err := interp.Prepare(s).Run(w, interp.Options{StepLimit: 10_000})
	if err != nil {
		t.Fatal(err)
	}
	return r.Waves[0]
}

func floats(values ...float32) (words []uint32) {
	for _, x := range values {
		words = append(words, math.Float32bits(x))
	}
	return words
}

func doubles(values ...float64) (words []uint32) {
	for _, x := range values {
		words = append(words, uint32(math.Float64bits(x)), uint32(math.Float64bits(x)>>32))
	}
	return words
}

func TestWideAttributesAndOutputs(t *testing.T) {
	module := glsl(t, "vert", `
		layout(location = 1) in dvec3 a;
		layout(location = 0) out Block { dvec3 v; double last[2]; };
		void main() { v = a.zyx; last[1] = 0.1lf; }`)
	const rgb64f = 118
	s := translate(t, module, spirv.Options{Pipeline: &shader.Pipeline{Attributes: []shader.Attribute{{Location: 1, Format: rgb64f, Binding: 2, Offset: 8}}}})
	wantSlots(t, s, 0, 1, 2, 3, 4, 5, 12, 13)
	w := device.New(&s.Interface, 0)
	var got, want []uint32
	for _, lanes := range run(t, s, w).Outputs {
		if lanes != nil {
			got = append(got, lanes[0])
		}
	}
	for _, offset := range []uint32{24, 28, 16, 20, 8, 12} {
		want = append(want, w.Vertex(2, w.Workgroups[0][0].Sysvals[ir.VertexIndex][0][0], offset, ir.Floating))
	}
	wantWords(t, "the vertex", got, append(want, doubles(0.1)...)...)
}

func TestInterpolateAtAnIndexedInput(t *testing.T) {
	const head = "layout(location = 0) in vec2 v[2];\nlayout(location = 0) out float y;\nvoid main() { int i = int(gl_FragCoord.x) % 2;"
	var results [2][]uint32
	for i, expression := range []string{
		"interpolateAtOffset(v[i], vec2(0.25)).y",
		"mix(interpolateAtOffset(v[0], vec2(0.25)).y, interpolateAtOffset(v[1], vec2(0.25)).y, i == 1)",
	} {
		s := translate(t, glsl(t, "frag", head+"y = "+expression+"; }"), spirv.Options{Stage: ir.Fragment})
		results[i] = run(t, s, device.New(&s.Interface, 0)).Outputs[0][:]
	}
	wantWords(t, "the result", results[0], results[1]...)
}

// The second stage must find each vertex where the first left it.
func TestVerticesPassThroughARing(t *testing.T) {
	const outputs = "layout(location = 3) out dvec3 wide; layout(location = 1) out float unread;"
	geometry := glsl(t, "geom", `
		layout(triangles) in;
		layout(points, max_vertices = 1) out;
		layout(location = 3) in dvec3 wide[];
		layout(location = 0) out dvec2 passed;
		void main() { passed = wide[2].zx; gl_Position = gl_in[1].gl_Position; EmitVertex(); }`)
	consumed, err := spirv.InputSlots(geometry, "main", ir.Geometry)
	if err != nil {
		t.Fatal(err)
	}
	const main = "void main() { int i = ID; wide = dvec3(i, 0, 0.1lf); unread = 1; gl_Position = vec4(i, 2, 3, 4); }"
	for stage, module := range map[ir.Stage][]byte{
		ir.Vertex:   glsl(t, "vert", "#define ID gl_VertexIndex - gl_BaseVertexARB\n#extension GL_ARB_shader_draw_parameters : require\n"+outputs+main),
		ir.TessEval: glsl(t, "tese", "#define ID 5\nlayout(quads) in;"+outputs+main),
	} {
		first := translate(t, module, spirv.Options{Stage: stage, Consumed: consumed, FeedsRing: true})
		wantSlots(t, first)
		if len(all(first, ir.OpStoreBuffer)) != 2 || first.ExportsVertices() {
			t.Errorf("%s should store two outputs, and export none:\n%s", stage, first)
		}
		second := translate(t, geometry, spirv.Options{Stage: ir.Geometry})
		before, after := device.New(&first.Interface, 0), device.New(&second.Interface, 0)
		run(t, first, before)
		connect(before, after, 3)
		exported := run(t, second, after).Outputs
		words := func(first int) []uint32 {
			return []uint32{exported[first][0], exported[first+1][0], exported[first+2][0], exported[first+3][0]}
		}
		ids := map[ir.Stage][2]float32{ir.Vertex: {1, 2}, ir.TessEval: {5, 5}}[stage]
		wantWords(t, "the position", words(ir.SlotPosition), floats(ids[0], 2, 3, 4)...)
		wantWords(t, "passed", words(0), doubles(0.1, float64(ids[1]))...)
	}
}

func TestTransformFeedback(t *testing.T) {
	s := translate(t, glsl(t, "vert", `
		struct Pair { float x; double y; };
		layout(location = 0, xfb_buffer = 0, xfb_stride = 32, xfb_offset = 0) out Pair pairs[2];
		layout(location = 4, xfb_buffer = 1, xfb_stride = 16) out Block { float skipped; layout(xfb_offset = 4) vec2 v; } blocks[2];
		layout(xfb_buffer = 3, xfb_stride = 16) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };
		void main() {
			pairs = Pair[](Pair(1, 2), Pair(3, 4));
			blocks[0].skipped = 5;
			blocks[0].v = vec2(6, 7);
			blocks[1].v = vec2(8, 9);
			gl_Position = vec4(10, 11, 12, 13);
		}`), spirv.Options{Consumed: func(uint32) bool { return false }})
	const p = ir.SlotPosition
	wantSlots(t, s, p, p+1, p+2, p+3)
	w := device.New(&s.Interface, 0)
	run(t, s, w)
	second := func(buffer, stride, offset, n uint64) []uint32 {
		return readCaptured(w, buffer, (stride+offset)/4, n)
	}
	wantWords(t, "the last pair", slices.Concat(second(0, 32, 16, 1), second(0, 32, 24, 2)), slices.Concat(floats(3), doubles(4))...)
	wantWords(t, "the blocks", slices.Concat(second(1, 16, 4, 2), second(2, 16, 4, 2)), floats(6, 7, 8, 9)...)
	wantWords(t, "the position", second(3, 16, 0, 4), floats(10, 11, 12, 13)...)
	if n := len(all(s, ir.OpStoreBuffer)); n != 7 {
		t.Errorf("%d outputs are captured, want 7", n)
	}
}

func TestGeometryShaderKeepsWhatIsCaptured(t *testing.T) {
	s := translate(t, glsl(t, "geom", `
		layout(points) in;
		layout(points, max_vertices = 1) out;
		layout(location = 1, xfb_buffer = 0, xfb_offset = 0) out float captured;
		layout(location = 2) out float unread;
		void main() { captured = unread = 42; EmitVertex(); }`), spirv.Options{Stage: ir.Geometry, Consumed: func(uint32) bool { return false }})
	w := device.New(&s.Interface, 0)
	run(t, s, w)
	wantWords(t, "captured", readRecord(w, ring.VerticesOut, 0, 4, 1), floats(42)...)
	if slices.Equal(readRecord(w, ring.VerticesOut, 0, 8, 1), floats(42)) {
		t.Error("an output that is neither read nor captured is stored")
	}
}
