package check

import (
	"math"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
)

// A driver packs the values that pass between two stages as it likes, and may move
// arithmetic from one to the other. So the two run as the hardware runs them: the
// fragment shader interpolates what the vertex shader exported. The references do the
// same, and only the position and the fragments are compared.

// RADV culls no triangles in a small draw or workgroup. Most seeds have one, so that
// every vertex can be compared. The others have as many as fit, to run the code that culls.
const fewTriangles, manyVertices = 15, 3000

func culls(seed uint64) bool { return seed%uint64(device.Profiles) == 3 }

func (c *pipelineChecker) draw(seed uint64, world *device.World) {
	first, last := c.stages[0], c.stages[len(c.stages)-1]
	d := device.Draw{View: uint32(bits.TrailingZeros32(c.Draw.ViewMask) % 32)}
	fragments := &trial{stage: last, seed: seed, world: world.For(&last.iface, c.fixedSamplers), triangles: []int{0}}
	if first.iface.Stage == ir.Vertex {
		d.Vertices = first.iface.WaveSize / 3 * 3
		if !culls(seed) {
			d.Vertices = min(d.Vertices, 3*fewTriangles)
		}
		vertices := &trial{stage: first, seed: seed, world: world.For(&first.iface, c.fixedSamplers)}
		vertices.world.Draw(d)
		if !c.emulate(vertices) || last == first || last.isOver() {
			return
		}
		fragments.vertices, fragments.triangles = vertices, wholeTriangles(vertices.outcome.Vertices.Kept)
	}
	if fragments.triangles == nil {
		return
	}
	for _, triangle := range fragments.triangles {
		d.Layers = append(d.Layers, fragments.vertices.layer(triangle, d.View))
	}
	// Helpers may or may not take part in a subgroup operation, which hides its result.
	d.Whole = usesSubgroups(last.Source) && seed%5 != 4
	fragments.world.Draw(d)
	c.emulate(fragments)
	if last.wrong != nil && fragments.vertices != nil && fragments.vertices.hasStrayParameter() {
		first.wrong = new(*last.wrong)
		first.wrong.Reason = "the fragments are wrong, and it exports a value that is none of its outputs"
	}
}

func wholeTriangles(kept uint64) (triangles []int) {
	for triangle := range device.MaxLanes / 3 {
		if kept>>(3*triangle)&7 == 7 {
			triangles = append(triangles, triangle)
		}
	}
	return triangles
}

func usesSubgroups(s *ir.Shader) bool {
	for v := range s.Values() {
		if v.Has(ir.Subgroup) {
			return true
		}
	}
	return false
}

// layer returns that of a triangle. The trial may be nil.
func (t *trial) layer(triangle int, view uint32) uint32 {
	if t == nil || t.outcome.Waves[0].Outputs[ir.SlotLayer] == nil {
		return view
	}
	return t.outcome.Waves[0].Outputs[ir.SlotLayer][3*triangle]
}

// varying returns where a reference's fragments get their inputs from, or nil.
func (t *trial) varying(anyDriver bool) func(uint8, uint32) ([3]uint32, [3]interp.Tolerance) {
	if t.vertices == nil {
		return nil
	}
	const undefined = interp.Undefined
	source := t.vertices.reference(anyDriver)
	return func(primitive uint8, slot uint32) (values [3]uint32, tolerances [3]interp.Tolerance) {
		triangle := t.triangles[primitive]
		switch {
		case slot == varying.SlotPrimitiveID && t.vertices.outcome.Vertices.AreTriangles:
			return [3]uint32{uint32(triangle)}, tolerances
		case slot/2 == varying.SlotPointCoord/2:
			for corner, x := range device.PointCoordinates[slot%2] {
				values[corner] = math.Float32bits(x)
			}
			return values, tolerances
		case source == nil || slot >= ir.NumSlots || source.Waves[0].Outputs[slot] == nil:
			return values, [3]interp.Tolerance{undefined, undefined, undefined}
		}
		return [3]uint32(source.Waves[0].Outputs[slot][3*triangle:]), [3]interp.Tolerance(source.Uncertain[0].Outputs[slot][3*triangle:])
	}
}

// hasStrayParameter reports whether a vertex shader exports a value that is no output
// of its reference. Either that is wrong, or the driver has moved arithmetic into it.
func (t *trial) hasStrayParameter() bool {
	want := t.reference(true)
	for _, exported := range t.outcome.Vertices.Parameters {
		found := exported == nil || want == nil
		for slot := 0; slot < ir.NumSlots && !found; slot++ {
			values := want.Waves[0].Outputs[slot]
			found = values != nil
			for lane := range device.Lanes(t.outcome.Vertices.Kept) {
				found = found && want.Uncertain[0].Outputs[slot][lane].Allows(32, uint64(values[lane]), uint64(exported[lane]))
			}
		}
		if !found {
			return true
		}
	}
	return false
}
