package spirv_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

// runRings executes testdata/rings.EXTENSION, and returns what it left in memory.
func runRings(t *testing.T, extension string, stage ir.Stage) *device.World {
	source, err := os.ReadFile("testdata/rings." + extension)
	if err != nil {
		t.Fatal(err)
	}
	module := testcorpus.Transform(t, source, "glslangValidator", "-V", "--target-env", "vulkan1.2", "-S", extension)
	s := translate(t, module, spirv.Options{Stage: stage})
	world := device.New(&s.Interface, 0)
	if _, err := interp.Prepare(s).Run(world, interp.Options{StepLimit: 10_000}); err != nil {
		t.Fatal(err)
	}
	return world
}

func wantWords(t *testing.T, what string, got []uint32, want ...uint32) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %#x, want %#x", what, got, want)
	}
}

func TestGeometryShader(t *testing.T) {
	w := runRings(t, "geom", ir.Geometry)
	// The second invocation of the second primitive has four records, one spare.
	const emitter, first, firstInput = 3, 12, 32
	wantWords(t, "the count", spirv.Record(w, spirv.RingCounts, emitter, 0, 1), 3)
	for i, startsStrip := range []uint32{4, 0, 4} {
		record := first + uint64(i)
		wantWords(t, "passed", spirv.Record(w, spirv.RingVerticesOut, record, 8, 2), spirv.Record(w, spirv.RingVerticesIn, firstInput+2-uint64(i), 4, 2)...)
		wantWords(t, "the layer", spirv.Record(w, spirv.RingVerticesOut, record, ir.SlotLayer, 1), 1)
		wantWords(t, "the flags", spirv.Record(w, spirv.RingVerticesOut, record, spirv.SlotEmitFlags, 1), startsStrip)
	}
	wantWords(t, "previous", spirv.Record(w, spirv.RingVerticesOut, first+2, 12, 1), 1)
}

func TestTessellationControlShader(t *testing.T) {
	w := runRings(t, "tesc", ir.TessControl)
	wantWords(t, "the position", spirv.Record(w, spirv.RingVerticesOut, 3+2, ir.SlotPosition, 4), spirv.Record(w, spirv.RingVerticesIn, 32+2, ir.SlotPosition, 4)...)
	wantWords(t, "the levels", spirv.Record(w, spirv.RingPrimitivesOut, 1, ir.SlotPosition, 3), 0, math.Float32bits(2), math.Float32bits(4))
	wantWords(t, "the sum", spirv.Record(w, spirv.RingPrimitivesOut, 1, 4, 1), 5)
}

func TestTaskAndMeshShaders(t *testing.T) {
	w := runRings(t, "task", ir.Task)
	wantWords(t, "the payload", spirv.Record(w, spirv.RingPayload, 0, 0, 4), 10, 11, 12, 13)
	wantWords(t, "the dispatch", spirv.Record(w, spirv.RingCounts, 0, 0, 3), 4, 2, 1)
	w = runRings(t, "mesh", ir.Mesh)
	wantWords(t, "the counts", spirv.Record(w, spirv.RingCounts, 0, 0, 2), 4, 2)
	wantWords(t, "a corner", spirv.Record(w, spirv.RingVerticesOut, 3, 0, 1), 9)
	wantWords(t, "a triangle", spirv.Record(w, spirv.RingPrimitivesOut, 1, ir.SlotPosition, 3), 1, 2, 3)
}

func TestInterpolateAtSampleReadsTheSamplesOffset(t *testing.T) {
	source := "#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out float y;\nvoid main() { y = interpolateAtSample(x, 3); }"
	s := translate(t, testcorpus.Transform(t, []byte(source), "glslangValidator", "-V", "-S", "frag"), spirv.Options{Stage: ir.Fragment})
	if loads := all(s, ir.OpLoadBuffer); len(loads) != 1 || loads[0].Type.Comps != 2 || len(all(s, ir.OpDdyFine)) != 1 {
		t.Errorf("got:\n%s", s)
	}
}
