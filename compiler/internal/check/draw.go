package check

import (
	"math"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
	"github.com/shaderstat/shaderstat/internal/verdict"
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
		vertices := &trial{stage: first, seed: seed, world: world.For(&first.iface, c.fixedSamplers).Redirect(c.sources)}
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
	if last.wrong != nil && fragments.vertices != nil {
		fragments.vertices.shareBlame(*last.wrong)
	}
}

// shareBlame takes wrong fragments for a vertex shader's too, if they may be.
func (t *trial) shareBlame(fragments verdict.Verdict) {
	stray, found := t.strayParameter()
	if !found {
		return
	}
	fragments.Reason = "the fragments are wrong, and it exports a value that is none of its outputs"
	fragments.Instruction = t.blame(stray)
	t.wrong = &fragments
}

// copiedAttributes lets steering choose a varying, by way of the vertex shader.
func copiedAttributes(s *ir.Shader) map[device.Place]device.Place {
	sources := map[device.Place]device.Place{}
	for v := range s.Values() {
		if v.Op != ir.OpStoreOutput || s.Stage != ir.Vertex {
			continue
		}
		value, component := v.Args[0], 0
		if value.IsMov() {
			value, component = value.Args[0], value.Swizzle().At(0)
		}
		if value.Op == ir.OpLoadInput {
			in := s.Input(value.Base / 4)
			format, _ := in.Format.Channels()
			sources[device.VaryingPlace(v.Base)] = device.VertexPlace(in.Binding, in.Offset+device.ChannelOffset(format, int(value.Base%4)+component))
		}
	}
	return sources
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

// strayParameter finds a value that a vertex shader exports, and that is no output of its
// reference. Either that is wrong, or the driver has moved arithmetic into the shader.
func (t *trial) strayParameter() (stray emu.Suspect, found bool) {
	want := t.reference(true)
	for parameter, exported := range t.outcome.Vertices.Parameters {
		if exported == nil || want == nil {
			continue
		}
		closest := ^uint64(0)
		for slot, values := range want.Waves[0].Outputs {
			if values == nil {
				continue
			}
			var wrong uint64
			for lane := range device.Lanes(t.outcome.Vertices.Kept) {
				if !want.Uncertain[0].Outputs[slot][lane].Allows(32, uint64(values[lane]), uint64(exported[lane])) {
					wrong |= 1 << lane
				}
			}
			if bits.OnesCount64(wrong) < bits.OnesCount64(closest) {
				closest = wrong
			}
		}
		if closest != 0 {
			return emu.Suspect{Slot: uint32(parameter), Lane: bits.TrailingZeros64(closest)}, true
		}
	}
	return stray, false
}
