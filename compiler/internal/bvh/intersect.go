package bvh

import (
	"cmp"
	"math"
	"slices"
)

// A Ray has the operands of the instruction after its node, in their order.
type Ray struct {
	Extent                     float32
	Origin, Direction, Inverse [3]float32
}

// RayWords is how many a [Ray] has.
const RayWords = 10

// RayOf reads the words of a ray.
func RayOf(words *[RayWords]uint32) *Ray {
	r := &Ray{Extent: math.Float32frombits(words[0])}
	for axis := range 3 {
		r.Origin[axis] = math.Float32frombits(words[1+axis])
		r.Direction[axis] = math.Float32frombits(words[4+axis])
		r.Inverse[axis] = math.Float32frombits(words[7+axis])
	}
	return r
}

// Memory is where the nodes are.
type Memory interface {
	Load(address uint64, size int) uint64
}

// Intersect tests a ray against one node, in double precision.
//
// For a box, it returns the children that the ray enters within its extent, nearest
// first, and then None. For a triangle, it returns the distance's numerator, a
// denominator that is positive for a front face, and the numerators of the second and
// third vertex's weights. A miss is infinitely far. Any other kind gives None.
func Intersect(m Memory, node uint64, r *Ray) [4]uint32 {
	address := node &^ KindMask << NodeShift
	switch node & KindMask {
	case KindBox:
		return r.enterChildren(m, address)
	case KindTriangle:
		return r.meetTriangle(load(m, address), load(m, address+12), load(m, address+24))
	}
	return [4]uint32{None, None, None, None}
}

func load(m Memory, address uint64) (v Vector) {
	for axis := range v {
		v[axis] = float64(math.Float32frombits(uint32(m.Load(address+4*uint64(axis), 4))))
	}
	return v
}

func (r *Ray) enterChildren(m Memory, box uint64) [4]uint32 {
	type entry struct {
		child    uint32
		distance float64
	}
	var entered []entry
	for i := range uint64(4) {
		child := uint32(m.Load(box+Children+4*i, 4))
		near, far := r.span(load(m, box+Bounds+24*i), load(m, box+Bounds+24*i+12))
		if child != None && near <= far {
			entered = append(entered, entry{child, near})
		}
	}
	slices.SortStableFunc(entered, func(a, b entry) int { return cmp.Compare(a.distance, b.distance) })
	children := [4]uint32{None, None, None, None}
	for i, e := range entered {
		children[i] = e.child
	}
	return children
}

// span returns the part of the ray that lies between two corners. A ray that runs along a
// face gives a NaN for it, which narrows nothing.
func (r *Ray) span(least, greatest Vector) (near, far float64) {
	far = float64(r.Extent)
	for axis, inverse := range r.Inverse {
		in := (least[axis] - float64(r.Origin[axis])) * float64(inverse)
		out := (greatest[axis] - float64(r.Origin[axis])) * float64(inverse)
		if inverse < 0 {
			in, out = out, in
		}
		if in > near {
			near = in
		}
		if out < far {
			far = out
		}
	}
	return near, far
}

// meetTriangle solves for the distance and the weights by Cramer's rule.
func (r *Ray) meetTriangle(a, b, c Vector) [4]uint32 {
	direction, start := widen(r.Direction), widen(r.Origin).minus(a)
	ab, ac := b.minus(a), c.minus(a)
	determinant := volume(ab, direction, ac)
	t, u, v := volume(ac, start, ab), volume(start, direction, ac), volume(direction, start, ab)
	if inside := u/determinant >= 0 && v/determinant >= 0 && (u+v)/determinant <= 1; !inside {
		t, determinant, u, v = math.Inf(1), 1, 0, 0
	}
	return [4]uint32{bitsOf(t), bitsOf(determinant), bitsOf(u), bitsOf(v)}
}

func bitsOf(x float64) uint32 { return math.Float32bits(float32(x)) }

// A Vector is a point or a direction.
type Vector [3]float64

func widen(v [3]float32) Vector { return Vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func (a Vector) minus(b Vector) Vector { return Vector{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// volume returns a · (b × c). The conversions keep any machine from fusing its steps.
func volume(a, b, c Vector) (sum float64) {
	for i := range a {
		j, k := (i+1)%3, (i+2)%3
		sum += float64(a[i] * (float64(b[j]*c[k]) - float64(b[k]*c[j])))
	}
	return sum
}
