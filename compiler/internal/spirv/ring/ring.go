// Package ring keeps in memory the inputs and outputs of tessellation, geometry, task
// and mesh shaders, which read and write the vertices of other invocations.
//
// Each ring is a buffer in a descriptor set of the driver's own. It has a record for
// each vertex or primitive, with a word for each slot. The driver binds the ring that
// one stage writes as the ring that the next reads. Between stages that are merged,
// shared memory takes the place of a ring.
package ring

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
)

// An ID is the binding of a ring.
type ID uint32

// The rings, and the layout of their records.
const (
	VerticesIn ID = iota
	PatchesIn
	SampleOffsets // not of records: where each sample is, from its pixel's centre
	VerticesOut
	PrimitivesOut // patches too
	Counts        // of the vertices, primitives or workgroups that were asked for
	Payload
	Capture  // not of records: the first of the transform feedback buffers
	numRings = Capture + MaxCaptureBuffers

	// These slots of a record have no other use.
	SlotEmitFlags   = ir.SlotDepth // a vertex's stream, and above it whether it starts a strip
	slotCulled      = ir.SlotStencil
	slotShadingRate = ir.SlotSampleMask

	RecordBytes  = 4 * (varying.SlotPrimitiveID + 4)
	payloadBytes = 16 << 10
)

// The limits of the hardware.
const (
	MaxCaptureBuffers = 4  // for transform feedback
	MaxPatchVertices  = 32 // and invocations of a geometry shader
)

// A Set holds the rings that a shader uses.
type Set struct {
	*value.Table
	// The execution modes give these counts, for each patch, primitive or workgroup.
	OutputVertices, OutputPrimitives uint32

	// These are set if the vertices of that side are in shared memory.
	SharedIn, SharedOut *Packing
	// Read has the slots of input vertices that the shader may read.
	Read Slots

	resources [numRings]*ir.Resource
}

// At returns the start of group number index of a ring, where each has some bytes.
func (s *Set) At(r ID, index *ir.Value, bytes uint32) memory.Address {
	if s.resources[r] == nil {
		record := ir.Layout{Kind: ir.Float, Bits: 32, Count: RecordBytes / 4, Stride: 4}
		s.resources[r] = &ir.Resource{
			ID: len(s.Shader.Resources), Kind: ir.StorageBuffer, Set: ir.DriverSet, Binding: uint32(r), Count: 1,
			Layout: memory.Repeated(record, 0, RecordBytes),
		}
		s.Shader.Resources = append(s.Shader.Resources, s.resources[r])
	}
	m := memory.Address{Space: ir.SpaceBuffer, Res: s.resources[r], Index: s.Word(0), Packed: true}
	if r <= SampleOffsets || r == Payload && s.Shader.Stage == ir.Mesh {
		m.Access = ir.Reorder
	}
	return m.Advanced(s.Table, value.Subscript{SSA: index}, uint64(bytes))
}

// Owner returns the number of the primitive or workgroup that the invocation
// belongs to.
func (s *Set) Owner() *ir.Value {
	if !s.Shader.Stage.HasWorkgroups() {
		return s.OfPrimitive(ir.PrimitiveSlot)
	}
	n := s.Sysval(ir.WorkgroupIDZ)
	for axis := ir.Sysval(2); axis > 0; axis-- {
		n = s.ALU(ir.OpIAdd, s.ALU(ir.OpIMul, n, s.Sysval(ir.NumWorkgroupsX+axis-1)), s.Sysval(ir.WorkgroupIDX+axis-1))
	}
	return n
}

// Payload returns the place of what a task shader hands to its mesh shaders.
// Unlike other global variables, its address is no constant.
func (s *Set) Payload(ty *value.Type) memory.Address {
	if ty.Size > payloadBytes {
		panic(fault.Limit.Errorf("a task payload of more than %d bytes", payloadBytes))
	}
	s.Folding = false
	if s.Shader.Stage == ir.Mesh {
		return s.At(Payload, s.Sysval(ir.TaskSlot), payloadBytes)
	}
	return s.At(Payload, s.Owner(), payloadBytes)
}

// StoreCounts translates an instruction whose first n operands say how much the
// next stage has to do.
func (s *Set) StoreCounts(stage ir.Stage, n int) {
	if s.Shader.Stage != stage {
		panic(s.In.Unsupported())
	}
	counts := s.Vector(n, func(i int) *ir.Value { return s.Typed(s.Arg(i), ir.Word) })
	s.At(Counts, s.Owner(), RecordBytes).Emit(s.Table, ir.OpStoreBuffer, ir.Void, 0, counts)
}
