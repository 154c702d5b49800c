package compiler_test

import (
	"os/exec"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
	"gonum.org/v1/gonum/spatial/r3"
)

// The walk must find what trying each triangle of the scene does.
func TestRayQueriesMeetEveryTriangle(t *testing.T) {
	_, err := exec.LookPath("glslangValidator")
	testenv.Require(t, err)
	code, err := testcorpus.Open(t, "testdata/features/ray_query.comp")[0].Translate(64)
	if err != nil {
		t.Fatal(err)
	}
	var met float64
	for seed := range uint64(8) {
		world := device.New(&code.Interface, seed)
		if _, err := interp.Prepare(code).Run(world, interp.Options{StepLimit: 1e6}); err != nil {
			t.Fatal(err)
		}
		instances, rays := world.Instances(world.Scene(device.Descriptor{Binding: 1})), world.Buffer(device.Descriptor{Binding: 2})
		for ray := range uint64(16) {
			vector := func(i uint64) r3.Vec {
				float := func(c uint64) float64 { return ir.FloatValue(32, rays.Load(48*ray+16*i+4*c, 4)) }
				return r3.Vec{X: float(0), Y: float(1), Z: float(2)}
			}
			got, want := vector(2), tryEachTriangle(instances, vector(0), vector(1))
			if r3.Norm(r3.Sub(got, want)) > 1e-3 {
				t.Errorf("seed %d, ray %d: got the distance and counts %v, want %v", seed, ray, got, want)
			}
			met += want.Y
		}
	}
	if met < 100 {
		t.Errorf("the rays meet only %v triangles", met)
	}
}

// tryEachTriangle returns the closest distance, the number of triangles that a ray meets,
// and the number of those that face it.
func tryEachTriangle(instances []bvh.Instance, origin, direction r3.Vec) r3.Vec {
	found := r3.Vec{X: 50}
	for _, in := range instances {
		for _, leaf := range in.Leaves {
			var corners [3]r3.Vec
			for i, v := range leaf.Vertices {
				p := in.ToWorld(v)
				corners[i] = r3.Vec{X: p[0], Y: p[1], Z: p[2]}
			}
			normal := r3.Cross(r3.Sub(corners[1], corners[0]), r3.Sub(corners[2], corners[0]))
			distance := r3.Dot(normal, r3.Sub(corners[0], origin)) / r3.Dot(normal, direction)
			point, meets := r3.Add(origin, r3.Scale(distance, direction)), distance > 0.25 && distance < 50
			for i, corner := range corners {
				meets = meets && r3.Dot(normal, r3.Cross(r3.Sub(corners[(i+1)%3], corner), r3.Sub(point, corner))) >= 0
			}
			if !meets || leaf.Custom || in.Mask&1 == 0 {
				continue
			}
			found.X, found.Y = min(found.X, distance), found.Y+1
			if r3.Dot(normal, direction) < 0 != (in.Flags == bvh.FlipsFacing) {
				found.Z++
			}
		}
	}
	return found
}
