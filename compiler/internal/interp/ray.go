package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func (w *wave) sceneAddress(v *ir.Value) {
	uniformity, cells := w.uniformity(v), w.cells(v, 0)
	for lane := range device.Lanes(w.exec) {
		d, s := w.descriptor(v, 0, v.Res, lane)
		cells[lane] = cell{w.World.Scene(d), max(s, uniformity)}
	}
}

// A ray is the operands of an intersection, as [bvh.RayOf] takes them.
type ray struct {
	words  [bvh.RayWords]uint32
	errors [bvh.RayWords]float64
}

func (w *wave) intersectRay(v *ir.Value) {
	var cells [4]*[device.MaxLanes]cell
	for c := range cells {
		cells[c] = w.cells(v, c)
	}
	for lane := range device.Lanes(w.exec) {
		node := w.arg(v, 0).at(lane)
		r, unknown := w.ray(v, lane)
		for c, x := range r.intersect(w.World.Global(), node.bits) {
			cells[c][lane] = x.tainted(max(unknown, node.asBits(64)))
		}
	}
}

func (w *wave) ray(v *ir.Value, lane int) (r ray, unknown Tolerance) {
	i := 0
	for _, a := range v.Args[1:] {
		for c := range int(a.Type.Comps) {
			x := w.register(a, c).at(lane)
			r.words[i] = uint32(x.bits)
			if x.tolerance.Known() {
				r.errors[i] = x.tolerance.now()
			} else {
				unknown = max(unknown, x.tolerance)
			}
			i++
		}
	}
	return r, unknown
}

// rayMargin is how many times its error an operand is moved, to see what that changes. It
// is more than there are operands, so that one stands for all of them moving at once.
const rayMargin = 16

// intersect returns the results for a node. A box's are unspecified if the ray's errors
// can change them, and so are a triangle's if those can decide whether it is met.
func (r *ray) intersect(m *device.Memory, node uint64) (result [4]cell) {
	centre := bvh.Intersect(m, node, bvh.RayOf(&r.words))
	var errors [4]float64
	for i, e := range r.errors {
		if e == 0 {
			continue
		}
		for _, step := range [...]float64{-rayMargin * e, rayMargin * e} {
			moved := r.words
			moved[i] = uint32(ir.FloatBits(32, ir.FloatValue(32, uint64(moved[i]))+step))
			for c, word := range bvh.Intersect(m, node, bvh.RayOf(&moved)) {
				errors[c] += deviation(node, centre[c], word)
			}
		}
	}
	for c, word := range centre {
		result[c].bits = uint64(word)
		if math.IsInf(errors[0]+errors[1]+errors[2]+errors[3], 0) {
			result[c].tolerance = Unspecified
		} else if errors[c] != 0 {
			result[c].tolerance = within(errors[c])
		}
	}
	return result
}

// deviation returns the error that shows in two results for a node, one of them moved.
func deviation(node uint64, centre, moved uint32) float64 {
	a, b := ir.FloatValue(32, uint64(centre)), ir.FloatValue(32, uint64(moved))
	switch {
	case centre == moved:
		return 0
	case node&bvh.KindMask != bvh.KindTriangle || math.IsNaN(a-b):
		return math.Inf(1)
	}
	return math.Abs(a-b)/rayMargin + 2*precisions[1].roundoff*math.Abs(a)
}
