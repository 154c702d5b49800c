// Package bvh describes acceleration structures: how their nodes lie in memory, and what
// the hardware makes of one. The hardware fixes the layouts of boxes and of a triangle's
// vertices, and the rest is ours, as it would be a driver's.
package bvh

// A node is named by its offset from the start of its structure, shifted right by
// NodeShift, plus its kind. The instruction takes a whole address in the same form.
const (
	NodeShift = 3
	KindMask  = 7
	// AddressBits is how many of an address the instruction can reach.
	AddressBits = 48

	// Root is at the address that a structure's descriptor holds.
	Root = KindBox
	None = 1<<32 - 1
)

// The kinds of node.
const (
	KindTriangle = 0
	KindBox      = 5
	KindInstance = 6
	KindCustom   = 7 // a primitive that the shader intersects, which has only bounds
)

// The offsets in a box, which bounds four other nodes.
const (
	Children = 0
	Bounds   = 16  // for each child, the least corner and then the greatest
	Parent   = 112 // None for a root
	BoxBytes = 128
)

// The offsets in a triangle, and but for its vertices in a custom primitive.
const (
	Vertices  = 0
	Primitive = 48
	Geometry  = 52 // its index, and [OpaqueGeometry]
	// CornerOrder tells the hardware which vertices the barycentrics are of.
	CornerOrder = 60
	LeafBytes   = 64
)

// The offsets in an instance. A matrix is three rows of four floats.
const (
	Inner         = 0  // the address of the structure that it places
	CustomIndex   = 8  // and above [IndexBits], the mask
	RecordOffset  = 12 // and above [IndexBits], the flags
	WorldToObject = 16
	InstanceID    = 64
	Place         = 68 // its parent, and then its own name
	ObjectToWorld = 80
	InstanceBytes = 128
)

// IndexBits is the size of the indices that share a word with something else.
const IndexBits = 24

// The flags of a geometry and of an instance, where their words have them.
const (
	OpaqueGeometry = 1 << 31

	NeverCulled    = 1 << IndexBits
	FlipsFacing    = 2 << IndexBits
	ForcesOpaque   = 4 << IndexBits
	ForcesNoOpaque = 8 << IndexBits
)

// Descriptor is what the instruction is given with each node. It spans all memory, and
// asks for sorted children and for barycentrics.
var Descriptor = [4]uint32{0, 1 << 31, 1<<32 - 1, 1<<31 | 1<<24 | 1<<10 - 1}
