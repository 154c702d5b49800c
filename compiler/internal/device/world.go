package device

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// MaxLanes is the size of the widest wave.
const MaxLanes = 64

// Lanes visits the lanes of a mask, from the lowest.
func Lanes(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0; mask &= mask - 1 {
			if !yield(bits.TrailingZeros64(mask) % MaxLanes) {
				return
			}
		}
	}
}

// ErrStepLimit is what an executor returns when it gives up on a run.
var ErrStepLimit = errors.New("the step limit was reached")

// An Unmodelled is the error of an executor that met what it cannot follow. It says
// nothing of whether the code is right.
type Unmodelled struct{ What string }

func (e *Unmodelled) Error() string { return e.What }

// A World is the surroundings of one run.
type World struct {
	// Workgroups lists the waves to run. Outside compute shaders it has one wave.
	Workgroups [][]*Launch

	iface     *ir.Interface
	values    values
	overrides Overrides
	memories  map[Key]*Memory
	// fixedSamplers has the first descriptor of each binding of immutable samplers.
	fixedSamplers []Descriptor
	// See [World.UseRealImages].
	realImages bool
	filtered   []Descriptor
	// relaunch numbers the launches of one seed.
	relaunch uint64
}

// New returns the world that a seed gives a shader.
func New(iface *ir.Interface, seed uint64) *World {
	w := &World{iface: iface, values: newValues(iface, seed), memories: map[Key]*Memory{}}
	w.launch()
	return w
}

// Relaunched returns the world with the same resources, and the nth of its other
// launches. Every second one is of a few fragments.
func (w *World) Relaunched(n uint64) *World {
	other := w.Fresh()
	other.Workgroups, other.relaunch, other.values.few = nil, n, n%2 == 1
	other.launch()
	return other
}

// Fresh returns the world as it was made, for another run.
func (w *World) Fresh() *World {
	fresh := *w
	fresh.memories = map[Key]*Memory{}
	return &fresh
}

// A Result is what a run produced, besides its writes to the [World].
type Result struct {
	Waves []*WaveResult // one for each launch, in order
}

// A WaveResult is what one wave exported.
type WaveResult struct {
	// Live has the lanes that reached the end, neither discarded nor helpers.
	Live uint64
	// Outputs has each lane's value by slot, and nil where nothing was stored.
	Outputs [ir.NumSlots]*[MaxLanes]uint32
	// Half says that a slot's 32-bit floats have passed through [TowardHalf].
	Half [ir.NumSlots]bool
}

// Store sets one lane of an output.
func (r *WaveResult) Store(slot uint32, lane int, bits uint32) {
	if r.Outputs[slot] == nil {
		r.Outputs[slot] = new([MaxLanes]uint32)
	}
	r.Outputs[slot][lane] = bits
}

// TowardHalf rounds a 32-bit float toward zero to one that 16 bits can hold, as
// a compressed export does.
func TowardHalf(bits uint32) uint32 {
	x := ir.FloatValue(32, uint64(bits))
	half := ir.FloatBits(16, x)
	if y := ir.FloatValue(16, half); x > 0 && y > x || x < 0 && y < x {
		half--
	}
	return uint32(ir.FloatBits(32, ir.FloatValue(16, half)))
}

// Memory returns the memory that a key names.
func (w *World) Memory(key Key) *Memory {
	m := w.memories[key]
	if m == nil {
		m = w.newMemory(key)
		if key.Class <= Image && w.IsNull(key.Descriptor) {
			m.Size = 0
		}
		w.override(key, m)
		w.memories[key] = m
	}
	return m
}

// Push returns the push constants.
func (w *World) Push() *Memory { return w.Memory(Key{Class: PushConstants}) }

// Global returns the memory that addresses refer to. Every address is valid.
func (w *World) Global() *Memory { return w.Memory(Key{Class: GlobalMemory}) }

// Buffer returns a uniform or storage buffer.
func (w *World) Buffer(d Descriptor) *Memory { return w.Memory(Key{Buffer, d}) }

// Image returns the texels that loads, stores and atomics see: four words
// each, at [TexelAddress]. Every coordinate is valid.
func (w *World) Image(d Descriptor) *Memory { return w.Memory(Key{Image, d}) }

// Written lists the memories that have been stored to, in a fixed order.
func (w *World) Written() []Key {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(w.memories)), func(k Key) bool { return !w.memories[k].written })
	slices.SortFunc(keys, func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding), cmp.Compare(a.Index, b.Index))
	})
	return keys
}

// Views visits the shader's declarations of a descriptor's binding. A heap has
// many, of any kinds, and each element must then do for all of them.
func (w *World) Views(d Descriptor) iter.Seq[*ir.Resource] {
	return func(yield func(*ir.Resource) bool) {
		for _, r := range w.iface.Resources {
			if r.Set == d.Set && r.Binding == d.Binding && !yield(r) {
				return
			}
		}
	}
}

// HasView reports whether any of [World.Views] is of some sort.
func (w *World) HasView(d Descriptor, wanted func(*ir.Resource) bool) bool {
	for r := range w.Views(d) {
		if wanted(r) {
			return true
		}
	}
	return false
}

// texelKind returns what the first of an image's views takes its texels for.
func (w *World) texelKind(image Descriptor) ir.Kind {
	for r := range w.Views(image) {
		if r.IsImage() {
			return r.Texel
		}
	}
	return ir.Untyped
}
