package ir

import "math/bits"

// A Sysval is a value that the hardware or the driver provides. All are 32-bit
// scalars, except that FrontFacing is a boolean, and a barycentric is a pair.
type Sysval uint8

// The system values.
const (
	VertexIndex   Sysval = iota // includes BaseVertex
	InstanceIndex               // includes BaseInstance
	BaseVertex
	BaseInstance
	DrawIndex
	ViewIndex
	TaskSlot // the place in its ring of the payload that a mesh shader gets
	PatchVertices

	// Geometry and tessellation shaders run several primitives in a wave.
	PrimitiveID
	PrimitiveSlot // the primitive's place in the rings
	InvocationID
	TessCoordU
	TessCoordV

	FragCoordX
	FragCoordY
	FragCoordZ
	FragCoordW // the interpolated w itself, not its reciprocal
	FrontFacing
	SampleID
	SampleMaskIn
	ShadingRate // log2 of the width, times four, plus log2 of the height
	PerspectiveCenter
	PerspectiveCentroid
	PerspectiveSample
	LinearCenter
	LinearCentroid
	LinearSample

	LocalIDX
	LocalIDY
	LocalIDZ
	WorkgroupIDX
	WorkgroupIDY
	WorkgroupIDZ
	NumWorkgroupsX
	NumWorkgroupsY
	NumWorkgroupsZ
	SubgroupID

	LaneID
	VertexSlot        // the vertex's place in a ring, or among those that are captured
	FragLayer         // of the framebuffer
	SmoothLine        // not zero if a smooth line is being drawn
	FullyCovered      // not zero if the primitive covers all of the fragment
	PrimitiveVertices // how many each of the draw's primitives has
	// ProvokingVertices has two bits for each quad: the number of the vertex that
	// provokes, among those that its barycentrics are of.
	ProvokingVertices

	// These are for merged stages.
	PatchID   // an evaluation shader's PrimitiveID
	PatchSlot // and its PrimitiveSlot
	Corners01 // the lanes of a primitive's first two vertices, in 16 bits each
	Corners23
	Corners45
	WaveVertices     // how many lanes of the wave run the first stage
	WaveInvocations  // and the second
	GroupInvocations // the latter, for the workgroup
	LastProvokes     // not zero if a primitive's last vertex gives its flat outputs
	NumSysvals
)

var sysvalNames = []string{
	"vertex_index", "instance_index", "base_vertex", "base_instance", "draw_index", "view_index", "task_slot", "patch_vertices",
	"primitive_id", "primitive_slot", "invocation_id", "tess_coord_u", "tess_coord_v",
	"frag_coord_x", "frag_coord_y", "frag_coord_z", "frag_coord_w", "front_facing", "sample_id", "sample_mask_in", "shading_rate",
	"perspective_center", "perspective_centroid", "perspective_sample", "linear_center", "linear_centroid", "linear_sample",
	"local_id_x", "local_id_y", "local_id_z", "workgroup_id_x", "workgroup_id_y", "workgroup_id_z",
	"num_workgroups_x", "num_workgroups_y", "num_workgroups_z", "subgroup_id", "lane_id", "vertex_slot", "frag_layer", "smooth_line",
	"fully_covered", "primitive_vertices", "provoking_vertices",
	"patch_id", "patch_slot", "corners_01", "corners_23", "corners_45", "wave_vertices", "wave_invocations", "group_invocations", "last_provokes",
}

func (s Sysval) String() string { return sysvalNames[s] }

// Type returns the type of the value.
func (s Sysval) Type() Type {
	switch {
	case s == FrontFacing:
		return Bool
	case s >= PerspectiveCenter && s <= LinearSample:
		return Word.Vector(2)
	}
	return Word
}

// Uniform reports whether every lane of a wave has the same value.
func (s Sysval) Uniform() bool {
	return s >= BaseVertex && s <= PatchVertices || s >= WorkgroupIDX && s <= SubgroupID || s == SmoothLine ||
		s == PrimitiveVertices || s == ProvokingVertices || s >= WaveVertices
}

// An Atomic is a read-modify-write operation. Its result is the old value.
type Atomic uint8

// The atomic operations.
const (
	AtomicAdd Atomic = iota
	AtomicIMin
	AtomicUMin
	AtomicIMax
	AtomicUMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicSwap
	// AtomicCompareSwap's data is a pair: the new value, then the expected one.
	AtomicCompareSwap
)

var atomicNames = []string{"add", "imin", "umin", "imax", "umax", "and", "or", "xor", "swap", "compare_swap"}

// Apply returns what memory holds after the operation.
func (a Atomic) Apply(size uint8, old, data, expected uint64) uint64 {
	switch {
	case a < AtomicSwap:
		op := [...]Op{OpIAdd, OpIMin, OpUMin, OpIMax, OpUMax, OpIAnd, OpIOr, OpIXor}[a]
		return op.Eval(size, size, old, data, 0)
	case a == AtomicCompareSwap && old != expected:
		return old
	}
	return data
}

// Barrier says what a barrier orders.
type Barrier uint8

// The parts of a barrier.
const (
	BarrierWorkgroup Barrier = 1 << iota // wait for the whole workgroup
	BarrierShared                        // order accesses to shared memory
	BarrierDevice                        // order accesses to buffers and images
	// These bound the section of a fragment shader that overlapping fragments run in
	// the order of their primitives.
	BarrierEnter
	BarrierLeave
)

var barrierNames = []string{"workgroup", "shared", "device", "enter", "leave"}

// TexArgs says which operands an image operation has. They come in the order
// of these bits.
type TexArgs uint16

// The operands of an image operation.
const (
	TexImage   TexArgs = 1 << iota // index into Res
	TexSampler                     // index into Sampler
	// TexCoord has the image's axes and then its layer: floats for sample,
	// gather and query_lod (which has no layer), otherwise integers. Integer
	// cube coordinates are x, y and face + 6 * layer.
	TexCoord
	TexCompare
	TexBias
	TexLod // a float, or an integer where the coordinates are
	TexDdx
	TexDdy
	TexOffset // integers, one for each axis
	TexMinLod
	TexSample
	TexData

	// TexFaces is no operand. It says that a cube's float coordinates are the
	// hardware's: s and t between 1 and 2, and face + 8 * layer. Its
	// derivatives then have two components.
	TexFaces
	// TexResidency is no operand either. It makes a read give only a word that is
	// zero if all its texels are in memory.
	TexResidency
)

var texArgNames = []string{"image", "sampler", "coord", "compare", "bias", "lod", "ddx", "ddy", "offset", "min_lod", "sample", "data", "faces", "residency"}

// Index returns the position of an operand among those in t.
func (t TexArgs) Index(arg TexArgs) int { return bits.OnesCount16(uint16(t & (arg - 1))) }

// TexArg returns an image operation's operand, or nil if it has none such.
func (v *Value) TexArg(arg TexArgs) *Value {
	if v.Tex&arg == 0 {
		return nil
	}
	return v.Args[v.Tex.Index(arg)]
}
