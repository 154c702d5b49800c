package device

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
)

// Acceleration structures lie in global memory, each in a region of its own, above the
// addresses that buffers hold.
const (
	firstScene = 0x5000 << 32
	sceneBytes = 1 << 16
	numScenes  = 4
)

// Scene returns the address of an acceleration structure, or zero if it is null.
func (w *World) Scene(d Descriptor) uint64 {
	if w.IsNull(d) {
		return 0
	}
	return firstScene + sceneBytes*(w.values.hash(forScenes, d.hash())%numScenes)
}

// Instances returns what the structure at an address holds. Its triangles are large and
// pass near the origin, so that most rays meet several.
func (w *World) Instances(scene uint64) []bvh.Instance {
	instances := make([]bvh.Instance, 5)
	for i := range instances {
		h := w.values.hash(forScenes, scene, uint64(i))
		in := &instances[i]
		in.Scale, in.Shift = math.Ldexp(1, int(h%3)-1), lattice(mix(h, 0), 2)
		in.Mask = [...]uint8{0xff, 0xff, 0x55, 0x02}[h>>8%4]
		in.Flags = [...]uint32{0, 0, bvh.NeverCulled, bvh.FlipsFacing, bvh.ForcesOpaque, bvh.ForcesNoOpaque}[h>>16%6]
		in.CustomIndex, in.Record = uint32(h>>24%8), uint32(h>>32%8)
		for k := range 1 + i%3*2 {
			in.Leaves = append(in.Leaves, newLeaf(mix(h, uint64(1+k))))
		}
	}
	return instances
}

func newLeaf(h uint64) bvh.Leaf {
	l := bvh.Leaf{Geometry: uint32(h % 4), Custom: h>>8%5 == 0, Opaque: h>>16%2 == 0}
	centre, a, b := lattice(mix(h, 0), 3), lattice(mix(h, 1), 32), lattice(mix(h, 2), 32)
	for axis, x := range centre {
		l.Vertices[0][axis], l.Vertices[1][axis], l.Vertices[2][axis] = x+a[axis], x+b[axis], x-a[axis]-b[axis]
	}
	return l
}

// lattice returns a point within some reach of the origin, whose coordinates are so short
// that placing it is exact.
func lattice(h uint64, reach float64) (p bvh.Vector) {
	for axis := range p {
		p[axis] = reach * (float64(h>>(10*axis)%1024) - 512) / 512
	}
	return p
}

// withScenes returns the initial contents of global memory, given those of all the rest.
func (w *World) withScenes(rest func(address uint64) (uint64, int)) func(address uint64) (uint64, int) {
	var built [numScenes][]byte
	return func(address uint64) (uint64, int) {
		n, offset := (address-firstScene)/sceneBytes, address%sceneBytes
		if n >= numScenes {
			return rest(address)
		}
		if built[n] == nil {
			built[n] = bvh.Build(address-offset, w.Instances(address-offset))
		}
		if offset >= uint64(len(built[n])) {
			return rest(address)
		}
		return uint64(built[n][offset]), 1
	}
}
