package ir

// A Merge describes a geometry or tessellation control shader whose program runs the
// stage before it too. The first lanes of a workgroup each shade a vertex into shared
// memory. After a barrier, the first lanes each run an invocation of the second stage.
type Merge struct {
	First Stage
	// Vertices and Invocations are the most lanes of a workgroup that run each stage.
	Vertices, Invocations uint32
	// Corners is how many vertices a primitive comes with, or 0 if [PatchVertices] says.
	Corners uint32
	// Emitted is how many vertices each invocation has room for, if they are exported.
	// In the end each lane exports one, and the primitive that it completes; the
	// others are discarded.
	Emitted uint32
}

// MaxMergedLanes is the largest workgroup of merged stages.
const MaxMergedLanes = 256

// A geometry shader exports a primitive as the lanes of its vertices, and its ID as a
// parameter. Both take slots that a vertex has no other use for.
const (
	SlotConnectivity = SlotCoverageAlpha
	SlotPrimitiveID  = SlotDepth
	CornerBits       = 10
	NullPrimitive    = 1 << 31
)

// IsMerged reports whether the shader runs two stages.
func (i *Interface) IsMerged() bool { return i.Merge.Invocations > 0 }

// FirstStage returns the stage that runs first.
func (i *Interface) FirstStage() Stage {
	if i.IsMerged() {
		return i.Merge.First
	}
	return i.Stage
}

// Lanes returns the most lanes that are launched together.
func (i *Interface) Lanes() int {
	if m := &i.Merge; i.IsMerged() {
		return int(max(m.Vertices, m.Invocations*max(m.Emitted, 1)))
	}
	return i.Invocations()
}

// isValidMerge reports whether the hardware can launch the two stages.
func (i *Interface) isValidMerge() bool {
	m := &i.Merge
	stages := i.Stage == Geometry && m.First.MakesVertex() || i.Stage == TessControl && m.First == Vertex && m.Emitted == 0
	return stages && m.Vertices >= max(m.Corners, 1) && max(m.Invocations, m.Emitted) <= MaxMergedLanes && i.Lanes() <= MaxMergedLanes
}
