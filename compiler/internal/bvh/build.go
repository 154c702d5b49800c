package bvh

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Leaf is a triangle, or a custom primitive within the same bounds.
type Leaf struct {
	Vertices       [3]Vector
	Geometry       uint32
	Custom, Opaque bool
}

// An Instance places some leaves in the world. Its transform takes an axis of theirs to the
// next one, scaled, and then shifts them; so its inverse is exact for powers of two.
type Instance struct {
	Leaves              []Leaf
	Scale               float64
	Shift               Vector
	Mask                uint8
	Flags               uint32
	CustomIndex, Record uint32
}

// ToWorld returns where a point of the instance lies.
func (in *Instance) ToWorld(p Vector) (q Vector) {
	for axis := range q {
		q[axis] = in.Scale*p[(axis+2)%3] + in.Shift[axis]
	}
	return q
}

// A subtree is a node that has been written.
type subtree struct {
	name            uint32
	least, greatest Vector
}

func (s *subtree) include(p Vector) {
	for axis, x := range p {
		s.least[axis], s.greatest[axis] = min(s.least[axis], x), max(s.greatest[axis], x)
	}
}

func emptySubtree(name uint32) subtree {
	far := math.Inf(1)
	return subtree{name, Vector{far, far, far}, Vector{-far, -far, -far}}
}

// A builder writes one structure, from some offset in its bytes on.
type builder struct {
	bytes []byte
	start int
}

// Build returns the bytes of a structure of instances that is to lie at an address, and of
// the structures that those place. It makes no effort to group what is near.
func Build(address uint64, instances []Instance) []byte {
	b := new(builder)
	b.begin()
	var nodes []subtree
	for i := range instances {
		nodes = append(nodes, b.instance(address, &instances[i], uint32(i)))
	}
	b.box(Root, None, nodes)
	return b.bytes
}

// begin starts a structure, with room for its root.
func (b *builder) begin() {
	b.start = len(b.bytes)
	b.allocate(KindBox, BoxBytes)
}

func (b *builder) allocate(kind uint32, size int) (name uint32) {
	name = uint32(len(b.bytes)-b.start)>>NodeShift | kind
	b.bytes = append(b.bytes, make([]byte, size)...)
	return name
}

func (b *builder) put(node uint32, offset int, words ...uint32) {
	at := b.bytes[b.start+int(node&^KindMask)<<NodeShift+offset:]
	for i, word := range words {
		binary.LittleEndian.PutUint32(at[4*i:], word)
	}
}

func (b *builder) putVector(node uint32, offset int, v Vector) {
	b.put(node, offset, bitsOf(v[0]), bitsOf(v[1]), bitsOf(v[2]))
}

// box fills a box with some nodes, and with boxes of them if they are too many.
func (b *builder) box(name, parent uint32, nodes []subtree) subtree {
	const children = 4
	whole := emptySubtree(name)
	b.put(name, Children, None, None, None, None)
	b.put(name, Parent, parent)
	for i, group := range slices.Collect(slices.Chunk(nodes, (len(nodes)+children)/children)) {
		child := group[0]
		if len(group) > 1 {
			child = b.box(b.allocate(KindBox, BoxBytes), name, group)
		} else if child.name&KindMask == KindInstance {
			b.put(child.name, Place, name, child.name)
		}
		b.put(name, Children+4*i, child.name)
		b.putVector(name, Bounds+24*i, child.least)
		b.putVector(name, Bounds+24*i+12, child.greatest)
		whole.include(child.least)
		whole.include(child.greatest)
	}
	return whole
}

func (b *builder) leaf(l *Leaf, index uint32) subtree {
	const secondAndThird = 1 | 2<<2
	kind, geometry := uint32(KindTriangle), l.Geometry
	if l.Custom {
		kind = KindCustom
	}
	if l.Opaque {
		geometry |= OpaqueGeometry
	}
	node := emptySubtree(b.allocate(kind, LeafBytes))
	for i, v := range l.Vertices {
		b.putVector(node.name, Vertices+12*i, v)
		node.include(v)
	}
	b.put(node.name, Primitive, index, geometry)
	b.put(node.name, CornerOrder, secondAndThird)
	return node
}

// instance writes one, after the structure that it places.
func (b *builder) instance(address uint64, in *Instance, id uint32) subtree {
	outer := b.start
	b.begin()
	address += uint64(b.start)
	var leaves []subtree
	for i := range in.Leaves {
		leaves = append(leaves, b.leaf(&in.Leaves[i], uint32(i)))
	}
	inner := b.box(Root, None, leaves)
	b.start = outer

	node := emptySubtree(b.allocate(KindInstance, InstanceBytes))
	node.include(in.ToWorld(inner.least))
	node.include(in.ToWorld(inner.greatest))
	b.put(node.name, Inner, uint32(address), uint32(address>>32), in.CustomIndex|uint32(in.Mask)<<IndexBits, in.Record|in.Flags)
	b.put(node.name, InstanceID, id)
	for world, shift := range in.Shift {
		object := (world + 2) % 3
		b.put(node.name, ObjectToWorld+16*world+4*object, bitsOf(in.Scale))
		b.put(node.name, ObjectToWorld+16*world+12, bitsOf(shift))
		b.put(node.name, WorldToObject+16*object+4*world, bitsOf(1/in.Scale))
		b.put(node.name, WorldToObject+16*object+12, bitsOf(-shift/in.Scale))
	}
	return node
}
