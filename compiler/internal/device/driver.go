package device

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file fits a world to a real driver, which can be told less than our back end,
// and knows more of how a pipeline is drawn with.

// FixedSampler stands for every immutable sampler, since those cannot be told apart.
var FixedSampler = Descriptor{Set: math.MaxUint32}

// For returns the world that the same seed and overrides give another interface. Some
// bindings, each named by its first descriptor, have immutable samplers.
func (w *World) For(iface *ir.Interface, fixedSamplers []Descriptor) *World {
	other := w.Fresh()
	other.iface, other.fixedSamplers = iface, fixedSamplers
	if !iface.Stage.HasWorkgroups() {
		other.launch()
	}
	return other
}

// Redirect returns the world with the overrides of some places given to others too.
func (w *World) Redirect(places map[Place]Place) *World {
	more := Overrides{}
	for from, to := range places {
		if bits, overridden := w.overrides[from]; overridden {
			more[to] = bits
		}
	}
	return w.With(more)
}

func (w *World) identifySampler(d Descriptor) Descriptor {
	if slices.Contains(w.fixedSamplers, Descriptor{Set: d.Set, Binding: d.Binding}) {
		return FixedSampler
	}
	return d
}

// MemoryOf returns a memory that belongs to no world. The function returns the scalar at
// an address and its size in bytes, and is called for those of a page in order.
func MemoryOf(initial func(address uint64) (bits uint64, size int)) *Memory {
	return &Memory{Size: math.MaxUint64, initial: initial}
}

// IsOverrun reports whether anything past the end has been read or written.
func (m *Memory) IsOverrun() bool { return m.overrun }

// Touched returns the addresses of the pages that have been read or written.
func (m *Memory) Touched() (addresses []uint64) {
	for address := range m.pages {
		addresses = append(addresses, address)
	}
	return addresses
}

// VertexBuffer returns the bytes of the attributes that need no conversion. An address
// has the index of an element in its upper half, and an offset in its lower.
func (w *World) VertexBuffer(binding uint32) *Memory {
	return MemoryOf(func(address uint64) (uint64, int) {
		for _, in := range w.iface.Inputs {
			format, _ := in.Format.Channels()
			at := int(uint32(address) - in.Offset)
			if in.Binding != binding || format.Bits < 16 || at >= format.Count*format.Bits/8 || at%(format.Bits/8) != 0 {
				continue
			}
			x := uint64(w.Vertex(binding, uint32(address>>32), uint32(address), format.Numeric))
			if format.Bits == 16 && format.Numeric == ir.Floating {
				x = ir.OpF2F.Eval(16, 32, x, 0, 0)
			}
			return x, format.Bits / 8
		}
		return 0, 1
	})
}

// Dispatch makes the world's workgroups all those of a dispatch of some size.
func (w *World) Dispatch(count [3]uint64) {
	w.Workgroups = nil
	for n := range count[0] * count[1] * count[2] {
		id := [3]uint64{n % count[0], n / count[0] % count[1], n / count[0] / count[1]}
		w.Workgroups = append(w.Workgroups, w.Workgroup(id, count))
	}
}

// PointCoordinates has the two of a point, at three places between which its fragments lie.
var PointCoordinates = [2][3]float32{{0, 1, 0.5}, {0.25, 0.25, 1}}

// A Draw is what a wave of vertices or fragments is a part of.
type Draw struct {
	View uint32
	// Vertices is how many are in the wave.
	Vertices int
	// Layers has that of each primitive that the fragments are shared among.
	Layers []uint32
	// Whole suits subgroup operations: no fragment starts as a helper, and each quad is of
	// another primitive than the one before.
	Whole bool
}

// Draw makes the world's wave one that a single draw with one sample can give. A driver
// may rely on what that implies, such as that a centroid is the centre.
func (w *World) Draw(d Draw) {
	l := *w.Workgroups[0][0]
	w.Workgroups = [][]*Launch{{&l}}
	if w.iface.Stage == ir.Vertex {
		l.Active = ir.Ones(uint8(d.Vertices))
	}
	if w.iface.Stage == ir.Vertex || d.Whole {
		l.Live = l.Active
	}
	for lane := range MaxLanes {
		l.set(ir.ViewIndex, lane, uint64(d.View))
		// No line or triangle has vertices of two instances.
		l.Sysvals[ir.InstanceIndex][lane] = l.Sysvals[ir.InstanceIndex][lane/6*6]
		for _, s := range []ir.Sysval{ir.DrawIndex, ir.SampleID, ir.ShadingRate, ir.SmoothLine} {
			l.set(s, lane, 0)
		}
		if w.iface.Stage == ir.Fragment {
			if d.Whole {
				l.Primitive[lane] = uint8(lane / 4)
			}
			l.Primitive[lane] %= uint8(len(d.Layers))
			l.set(ir.FragLayer, lane, uint64(d.Layers[l.Primitive[lane]]))
			l.set(ir.SampleMaskIn, lane, l.Live>>lane&1)
			l.set(ir.FullyCovered, lane, l.Live>>lane&1)
			l.centre(ir.PerspectiveCenter, lane)
			l.centre(ir.LinearCenter, lane)
		}
	}
}

// centre gives the centroid and the sample, which follow a centre, its coordinates.
func (l *Launch) centre(s ir.Sysval, lane int) {
	l.Sysvals[s+1][lane], l.Sysvals[s+2][lane] = l.Sysvals[s][lane], l.Sysvals[s][lane]
}
