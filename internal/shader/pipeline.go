package shader

// Pipeline is the graphics state that shapes a shader's code. A stage has only
// what bears on it, so that pipelines which differ elsewhere share its result.
type Pipeline struct {
	Next *Module // the following stage, if the two are compiled together
	// Linked is set for the two stages on either side of the rasteriser, if they
	// are compiled together or no fragment shader can follow. Each then has the
	// other as Next or Previous, and both have the fragment shader's state.
	Linked   bool
	Previous *Module

	// Multiview is set if the pipeline draws to several views, each a layer.
	Multiview bool

	// For a vertex shader.

	Attributes []Attribute
	// Prolog is set if the attributes are not known until draw time.
	Prolog bool
	// NoPoints is set if no point can be drawn.
	NoPoints bool

	// PatchVertices is how many a tessellation control shader gets, or 0 if that is
	// not known until draw time.
	PatchVertices uint32
	// OtherProvoking is set for a geometry shader, unless the first vertex provokes.
	OtherProvoking bool

	// For a fragment shader.

	Targets []Target // by attachment
	// Locations gives the output that goes to each target, unless they are in order.
	Locations []uint32
	// Epilog is set if what becomes of the colours is not known until draw time.
	Epilog bool

	// These are set unless they are known to be off.
	AlphaToCoverage, AlphaToOne bool
	SmoothLines                 bool
	CoarseShading               bool // a fragment may cover several pixels
	// OtherPrimitives are any but filled triangles whose first vertex provokes.
	OtherPrimitives bool

	SampleShading bool
}

// An Attribute says where a vertex input comes from.
type Attribute struct {
	Location    uint32
	Binding     uint32
	Format      uint32 // a VkFormat
	Offset      uint32
	PerInstance bool
	// Divisor is how many instances share an element, if that is not one.
	Divisor uint32
}

// AllInstances is the divisor of an attribute that has one element for a draw.
const AllInstances = ^uint32(0)

// A Target is one colour attachment.
type Target struct {
	Format    uint32 // a VkFormat; 0 if the attachment is unused
	WriteMask uint32 // VkColorComponentFlags
	Blend     bool
	// These say what the blend equation does without.
	IgnoresAlpha, IgnoresSecondSource bool
}

// A Whole is all stages of a pipeline, as one draw has them. Each knows all of the
// pipeline's state, whichever library has that. What is left to draw time is as plain
// as it can be: all of each colour is written, and nothing else is on.
type Whole struct {
	Stages []*Input // in the order in which they run
	// Targets has the VkFormat of each colour attachment.
	Targets  []uint32
	ViewMask uint32
}
