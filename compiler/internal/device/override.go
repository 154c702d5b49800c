package device

import "maps"

// A Place is a scalar of a shader's inputs, in a memory or in one of the classes
// that are no memory.
type Place struct {
	Key
	// Address is a slot for [Varyings], an offset in the vertices of Key's binding
	// for [Vertices], and an axis for [WorkgroupIDs].
	Address uint64
	Bytes   int
}

// Overrides give some places a value, in place of the one that the seed does.
type Overrides map[Place]uint64

// With returns the world as it was made, but for some more overrides.
func (w *World) With(more Overrides) *World {
	changed := w.Fresh()
	changed.overrides = Overrides{}
	maps.Copy(changed.overrides, w.overrides)
	maps.Copy(changed.overrides, more)
	id, count, moved := [3]uint64{}, dispatchSize, false
	for axis := range id {
		bits, overridden := changed.overrides[WorkgroupPlace(axis)]
		id[axis], count[axis], moved = bits, max(count[axis], bits+1), moved || overridden
	}
	if moved {
		changed.Workgroups = [][]*Launch{w.Workgroup(id, count)}
	}
	return changed
}

// override makes the overrides of a memory its initial contents. Where they overlap,
// the smaller wins.
func (w *World) override(key Key, m *Memory) {
	for _, size := range []int{8, 4, 2, 1} {
		for place, bits := range w.overrides {
			if place.Key != key || place.Bytes != size || !m.Contains(place.Address, size) {
				continue
			}
			for i := range uint64(size) {
				m.page(place.Address + i).bytes[(place.Address+i)%PageSize] = byte(bits >> (8 * i))
			}
		}
	}
}

// VaryingPlace returns that of a fragment input, which is then the same everywhere.
func VaryingPlace(slot uint32) Place { return Place{Key{Class: Varyings}, uint64(slot), 4} }

// VertexPlace returns that of a channel of vertex data, which is then the same in each vertex.
func VertexPlace(binding, offset uint32) Place {
	return Place{Key{Vertices, Descriptor{Binding: binding}}, uint64(offset), 4}
}

// WorkgroupPlace returns that of the ID on an axis. With one, only one workgroup runs.
func WorkgroupPlace(axis int) Place { return Place{Key{Class: WorkgroupIDs}, uint64(axis), 2} }
