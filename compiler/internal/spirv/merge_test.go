package spirv_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

func mergedModule(t *testing.T, stage string, defines ...string) shader.Module {
	extension := map[string]string{"vs": "vert", "tcs": "tesc", "tes": "tese", "gs": "geom"}[stage]
	source, err := os.ReadFile("testdata/merged." + extension)
	if err != nil {
		t.Fatal(err)
	}
	code := testcorpus.Transform(t, source, "glslangValidator", append([]string{"-V", "-S", extension}, defines...)...)
	return shader.Module{SPIRV: code, Entry: "main", Stage: stage}
}

func geometry(t *testing.T, output string, invocations, most int) shader.Module {
	return mergedModule(t, "gs", "-DOUTPUT="+output, fmt.Sprint("-DINVOCATIONS=", invocations), fmt.Sprint("-DMOST=", most))
}

func merge(first, second shader.Module, state shader.Pipeline) shader.Input {
	return shader.Input{Module: second, Pipeline: &state, First: &shader.Input{Module: first, Pipeline: &shader.Pipeline{Next: &second}}}
}

// A group is a workgroup of merged stages that has run.
type group struct {
	*interp.Run
}

func runMerged(t *testing.T, in shader.Input, seed uint64) group {
	o, err := spirv.OptionsFor(in, spirv.Hardware{WaveSize: 64})
	if err != nil {
		t.Fatal(err)
	}
	s := translate(t, in.Module.SPIRV, o)
	parsed, err := ir.Parse(s.String())
	if err != nil || parsed.Merge != s.Merge || parsed.ValidateStage() != nil {
		t.Fatalf("the IR does not survive printing: %v\n%s", err, s)
	}
	run, err := interp.Prepare(s).Run(device.New(&s.Interface, seed), interp.Options{StepLimit: 100_000})
	if err != nil {
		t.Fatal(err)
	}
	return group{run}
}

func (g group) sysval(s ir.Sysval, lane uint32) uint32 {
	return g.World.Workgroups[0][lane/64].Sysvals[s][lane%64][0]
}

func (g group) output(slot, lane uint32) uint32 { return g.Waves[lane/64].Outputs[slot][lane%64] }

// primitive returns the vertices of the one that a lane exports, counted from some lane.
func (g group) primitive(lane, first uint32, corners int) (vertices []uint32) {
	word := g.output(ir.SlotConnectivity, lane)
	for i := 0; i < corners && word != ir.NullPrimitive; i++ {
		vertices = append(vertices, word>>(i*ir.CornerBits)%(1<<ir.CornerBits)-first)
	}
	return vertices
}

func TestGeometryShaderExportsItsStrips(t *testing.T) {
	const most = 6
	vertex := mergedModule(t, "vs")
	for output, byProvoking := range map[string][2][most][]uint32{
		"points":         {{{0}, {1}, {2}, {3}, {4}, {5}}, {{0}, {1}, {2}, {3}, {4}, {5}}},
		"line_strip":     {{1: {0, 1}, {1, 2}, {2, 3}, 5: {4, 5}}, {1: {0, 1}, {1, 2}, {2, 3}, 5: {4, 5}}},
		"triangle_strip": {{2: {0, 1, 2}, {1, 3, 2}}, {2: {0, 1, 2}, {2, 1, 3}}},
	} {
		in := merge(vertex, geometry(t, output, 2, most), shader.Pipeline{OtherProvoking: true})
		for seed := range uint64(8) {
			g := runMerged(t, in, seed)
			for lane := range most * g.sysval(ir.GroupInvocations, 0) {
				invocation, i := lane/most, lane%most
				primitives := byProvoking[g.sysval(ir.LastProvokes, 0)]
				got := g.primitive(lane, lane-i, len(primitives[2]))
				if i >= 3 && g.sysval(ir.PrimitiveID, invocation)%2 == 0 {
					wantWords(t, output+" past the end", got)
					continue
				}
				wantWords(t, output, got, primitives[i]...)
				corner := g.sysval(ir.Corners01+ir.Sysval(i/2), invocation) >> (i % 2 * 16) & 0xffff
				wantWords(t, "the tag", []uint32{g.output(0, lane)}, g.sysval(ir.VertexIndex, corner)+i%3*1000)
				if i > 0 {
					wantWords(t, "the ID", []uint32{g.output(ir.SlotPrimitiveID, lane)}, invocation%2)
				}
			}
		}
	}
}

func TestControlShaderReadsItsPatchFromSharedMemory(t *testing.T) {
	vertex, control := mergedModule(t, "vs"), mergedModule(t, "tcs")
	for _, size := range []uint32{0, 5} {
		for seed := range uint64(8) {
			g := runMerged(t, merge(vertex, control, shader.Pipeline{PatchVertices: size}), seed)
			corners := g.sysval(ir.PatchVertices, 0)
			copied := func(patch, i uint32) uint32 { return g.sysval(ir.VertexIndex, (patch+1)*corners-1-i) + 1000*i }
			for lane := range g.sysval(ir.GroupInvocations, 0) {
				wantWords(t, "copied", readRecord(g.World, ring.VerticesOut, uint64(lane), 0, 1), copied(lane/3, lane%3))
				wantWords(t, "the neighbour", readRecord(g.World, ring.VerticesOut, uint64(lane), 4, 1), copied(lane/3, (lane+1)%3))
			}
		}
	}
}

func TestMergedStagesCompileCorrectly(t *testing.T) {
	vertex, evaluation, control := mergedModule(t, "vs"), mergedModule(t, "tes"), mergedModule(t, "tcs")
	inputs := map[string]shader.Input{
		"triangles":             merge(vertex, geometry(t, "triangle_strip", 2, 6), shader.Pipeline{OtherProvoking: true}),
		"too many vertices":     merge(evaluation, geometry(t, "line_strip", 1, 4), shader.Pipeline{Multiview: true}),
		"a workgroup each":      merge(vertex, geometry(t, "points", 32, 200), shader.Pipeline{}),
		"transform feedback":    merge(evaluation, mergedModule(t, "gs", "-DOUTPUT=points", "-DINVOCATIONS=3", "-DMOST=6", "-DCAPTURED"), shader.Pipeline{}),
		"patches of any size":   merge(vertex, control, shader.Pipeline{}),
		"patches of known size": merge(vertex, control, shader.Pipeline{PatchVertices: 32}),
	}
	for _, options := range []map[string]string{{}, {"wave": "32"}, {"chip": "navi31"}, {"chip": "navi31", "wave": "32"}} {
		c, err := compiler.New(compiler.Config{Options: options})
		if err != nil {
			t.Fatal(err)
		}
		for name, in := range inputs {
			v, err := c.Verify(in)
			if err != nil || v.Status != verdict.Correct {
				t.Errorf("%s with %v: %v, %v", name, options, v, err)
			}
		}
	}
}
