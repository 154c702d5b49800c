package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// Tessellation, geometry, task and mesh shaders read and write the vertices of
// other invocations, so their inputs and outputs are in memory. Each ring is a
// buffer in a descriptor set of the driver's own. It has a record for each
// vertex or primitive, with a word for each slot. The driver binds the ring that
// one stage writes as the ring that the next reads.
type ring uint32

const (
	ringVerticesIn ring = iota
	ringPatchesIn
	ringSampleOffsets // not of records: where each sample is, from its pixel's centre
	ringVerticesOut
	ringPrimitivesOut // patches too
	ringCounts        // of the vertices, primitives or workgroups that were asked for
	ringPayload
	ringCapture // not of records: the first of the transform feedback buffers
	numRings    = ringCapture + maxCaptureBuffers

	// These slots of a record have no other use.
	slotEmitFlags   = ir.SlotDepth // a vertex's stream, and above it whether it starts a strip
	slotCulled      = ir.SlotStencil
	slotShadingRate = ir.SlotSampleMask

	recordBytes  = 4 * (slotPrimitiveID + 4)
	payloadBytes = 16 << 10
)

// The limits of the hardware.
const (
	maxCaptureBuffers = 4  // for transform feedback
	maxPatchVertices  = 32 // and invocations of a geometry shader
)

// rings holds those that a shader uses.
type rings struct {
	*table
	// The execution modes give these counts, for each patch, primitive or workgroup.
	outputVertices, outputPrimitives uint32

	resources [numRings]*ir.Resource
}

// ringAt returns the start of group number index of a ring, where each has some bytes.
func (s *rings) ringAt(r ring, index *ir.Value, bytes uint32) memory {
	if s.resources[r] == nil {
		record := ir.Layout{Kind: ir.Float, Bits: 32, Count: recordBytes / 4, Stride: 4}
		s.resources[r] = &ir.Resource{
			ID: len(s.Shader.Resources), Kind: ir.StorageBuffer, Set: ir.DriverSet, Binding: uint32(r), Count: 1, Layout: repeated(record, 0, recordBytes),
		}
		s.Shader.Resources = append(s.Shader.Resources, s.resources[r])
	}
	m := memory{space: ir.SpaceBuffer, res: s.resources[r], index: s.uint32(0), packed: true}
	if r <= ringSampleOffsets || r == ringPayload && s.Shader.Stage == ir.Mesh {
		m.access = ir.Reorder
	}
	return m.advanced(s.table, subscript{ssa: index}, uint64(bytes))
}

// owner returns the number of the primitive or workgroup that the invocation
// belongs to.
func (s *rings) owner() *ir.Value {
	if !s.Shader.Stage.HasWorkgroups() {
		return s.Sysval(ir.PrimitiveSlot)
	}
	n := s.Sysval(ir.WorkgroupIDZ)
	for axis := ir.Sysval(2); axis > 0; axis-- {
		n = s.alu(ir.OpIAdd, s.alu(ir.OpIMul, n, s.Sysval(ir.NumWorkgroupsX+axis-1)), s.Sysval(ir.WorkgroupIDX+axis-1))
	}
	return n
}

// payload returns the place of what a task shader hands to its mesh shaders.
// Unlike other global variables, its address is no constant.
func (s *rings) payload(ty *typ) memory {
	if ty.size > payloadBytes {
		panic(fault.Limit.Errorf("a task payload of more than %d bytes", payloadBytes))
	}
	s.folding = false
	if s.Shader.Stage == ir.Mesh {
		return s.ringAt(ringPayload, s.Sysval(ir.TaskSlot), payloadBytes)
	}
	return s.ringAt(ringPayload, s.owner(), payloadBytes)
}

// storeCounts translates an instruction whose first n operands say how much the
// next stage has to do.
func (s *rings) storeCounts(stage ir.Stage, n int) {
	if s.Shader.Stage != stage {
		panic(s.in.unsupported())
	}
	counts := s.vector(n, func(i int) *ir.Value { return s.typed(s.arg(i), ir.Word) })
	s.ringAt(ringCounts, s.owner(), recordBytes).emit(s.table, ir.OpStoreBuffer, ir.Void, 0, counts)
}
