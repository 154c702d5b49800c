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
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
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

// The vertices of this one stay in a ring, since transform feedback captures them.
func TestGeometryShader(t *testing.T) {
	w := runRings(t, "geom", ir.Geometry)
	// The second invocation of the second primitive has four records, one spare.
	const emitter, first, firstInput = 3, 12, 32
	wantWords(t, "the count", readRecord(w, ring.Counts, emitter, 0, 1), 3)
	for i, startsStrip := range []uint32{4, 0, 4} {
		record := first + uint64(i)
		wantWords(t, "passed", readRecord(w, ring.VerticesOut, record, 8, 2), readRecord(w, ring.VerticesIn, firstInput+2-uint64(i), 4, 2)...)
		wantWords(t, "the layer", readRecord(w, ring.VerticesOut, record, ir.SlotLayer, 1), 1)
		wantWords(t, "the flags", readRecord(w, ring.VerticesOut, record, ring.SlotEmitFlags, 1), startsStrip)
	}
	wantWords(t, "previous", readRecord(w, ring.VerticesOut, first+2, 12, 1), 1)
}

func TestTessellationControlShader(t *testing.T) {
	w := runRings(t, "tesc", ir.TessControl)
	wantWords(t, "the position", readRecord(w, ring.VerticesOut, 3+2, ir.SlotPosition, 4), readRecord(w, ring.VerticesIn, 32+2, ir.SlotPosition, 4)...)
	wantWords(t, "the levels", readRecord(w, ring.PrimitivesOut, 1, ir.SlotPosition, 3), 0, math.Float32bits(2), math.Float32bits(4))
	wantWords(t, "the sum", readRecord(w, ring.PrimitivesOut, 1, 4, 1), 5)
}

func TestTaskAndMeshShaders(t *testing.T) {
	w := runRings(t, "task", ir.Task)
	wantWords(t, "the payload", readRecord(w, ring.Payload, 0, 0, 4), 10, 11, 12, 13)
	wantWords(t, "the dispatch", readRecord(w, ring.Counts, 0, 0, 3), 4, 2, 1)
	w = runRings(t, "mesh", ir.Mesh)
	wantWords(t, "the counts", readRecord(w, ring.Counts, 0, 0, 2), 4, 2)
	wantWords(t, "a corner", readRecord(w, ring.VerticesOut, 3, 0, 1), 9)
	wantWords(t, "a triangle", readRecord(w, ring.PrimitivesOut, 1, ir.SlotPosition, 3), 1, 2, 3)
}

func TestInterpolateAtSampleReadsTheSamplesOffset(t *testing.T) {
	source := "#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out float y;\nvoid main() { y = interpolateAtSample(x, 3); }"
	s := translate(t, testcorpus.Transform(t, []byte(source), "glslangValidator", "-V", "-S", "frag"), spirv.Options{Stage: ir.Fragment})
	if loads := all(s, ir.OpLoadBuffer); len(loads) != 1 || loads[0].Type.Comps != 2 || len(all(s, ir.OpDdyFine)) != 1 {
		t.Errorf("got:\n%s", s)
	}
}

// readRecord returns n words of a ring's record, from a slot on.
func readRecord(w *device.World, r ring.ID, record, slot, n uint64) (words []uint32) {
	memory := w.Buffer(device.Descriptor{Set: ir.DriverSet, Binding: uint32(r)})
	for i := range n {
		words = append(words, uint32(memory.Load(record*ring.RecordBytes+4*(slot+i), 4)))
	}
	return words
}

// readCaptured returns n words of a transform feedback buffer.
func readCaptured(w *device.World, buffer, first, n uint64) []uint32 {
	return readRecord(w, ring.Capture+ring.ID(buffer), 0, first, n)
}

// connect gives one stage the first records that another wrote, as binding the
// same ring to both would.
func connect(from, to *device.World, records uint64) {
	memory := to.Buffer(device.Descriptor{Set: ir.DriverSet, Binding: uint32(ring.VerticesIn)})
	for i, word := range readRecord(from, ring.VerticesOut, 0, 0, records*ring.RecordBytes/4) {
		memory.Store(4*uint64(i), 4, uint64(word))
	}
}
