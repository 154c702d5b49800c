package spirv

import (
	"cmp"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/output"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
)

// A workgroup of merged stages is made as large as these allow. They are RADV's.
const (
	sharedBudget  = 32 << 10 // in bytes, so that two workgroups fit in a compute unit
	maxPatches    = 64
	maxPrimitives = 128 // of a geometry shader's invocations, and of their vertices
)

// translateMerged makes one shader of two stages; see [ir.Merge].
func translateMerged(binary []byte, o Options) *ir.Shader {
	// What the second stage reads and writes decides the layout of shared memory.
	alone := newTranslator(newShader(o), binary, o)
	alone.executionModes()
	alone.body()
	inputs := &ring.Packing{Slots: alone.rings.Read}
	var strips *output.Strips
	if o.Stage == ir.Geometry {
		strips = alone.outputs.PlanStrips()
	}

	s := newShader(*o.First)
	first, second := newTranslator(s, o.FirstBinary, *o.First), newTranslator(s, binary, o)
	first.rings.SharedOut, second.rings.SharedIn, second.outputs.Strips = inputs, inputs, strips
	alone.planWorkgroup(&s.Interface, o.First.Stage, inputs, strips)

	first.executionModes()
	first.half(ir.WaveVertices)
	first.Place = ir.Prologue // of the second stage
	first.workgroupBarrier()
	firstPush, firstRounding := s.Push, s.RoundToZero

	s.Stage, s.FeedsRing, s.RoundToZero, second.Cursor = o.Stage, false, 0, first.Cursor
	second.executionModes()
	if s.RoundToZero != firstRounding || s.FlushDenormals&s.KeepDenormals != 0 {
		panic(fault.Unsupported.Errorf("different float controls in two stages that are merged"))
	}
	second.half(ir.WaveInvocations)
	if strips != nil {
		second.exportStrips()
	}
	if firstPush.Size() > 0 {
		s.Push = ir.Layout{Fields: []ir.Layout{firstPush, s.Push}}
	}
	complete(s, o, first, second)
	return s
}

// translateExporting translates a geometry shader that has no stage to merge with, once
// it has been studied. Its vertices come from a ring, and it exports like any other.
func translateExporting(alone *translator, strips *output.Strips, binary []byte, o Options) *ir.Shader {
	s := newShader(o)
	t := newTranslator(s, binary, o)
	t.outputs.Strips = strips
	alone.planWorkgroup(&s.Interface, ir.Vertex, new(ring.Packing), strips)
	t.executionModes()
	t.half(ir.WaveInvocations)
	t.exportStrips()
	complete(s, o, t)
	return s
}

// half translates a stage for as many of a wave's lanes as a system value says.
func (t *translator) half(lanes ir.Sysval) {
	runs := t.If(t.ALU(ir.OpULt, t.Sysval(ir.LaneID), t.Sysval(lanes)))
	runs.DontFlatten = true
	t.body()
	t.Leave(runs)
}

// exportStrips waits for all of a geometry shader's invocations, and exports their vertices.
func (t *translator) exportStrips() {
	t.Place = t.outputs.Emitting()
	t.workgroupBarrier()
	t.outputs.ExportStrips()
}

func (t *translator) workgroupBarrier() {
	t.Emit(ir.OpBarrier, ir.Void, ir.Attr{Imm: uint64(ir.BarrierWorkgroup | ir.BarrierShared)})
}

// planWorkgroup sizes the workgroups in which t's stage follows a first one, and lays
// out their shared memory.
func (t *translator) planWorkgroup(merged *ir.Interface, first ir.Stage, inputs *ring.Packing, strips *output.Strips) {
	m := ir.Merge{First: first, Corners: t.corners}
	each, lanes, most := t.Shader.Workgroup[0], uint32(maxPrimitives), uint32(maxPrimitives)
	if t.Shader.Stage == ir.TessControl {
		m.Corners, lanes, most = t.inputs.State.PatchVertices, ir.MaxMergedLanes, maxPatches
	}
	if m.Corners > ring.MaxPatchVertices || m.Corners == 0 && t.Shader.Stage == ir.Geometry {
		panic(fault.Invalid.Errorf("a primitive of %d vertices", m.Corners))
	}
	var outputBytes uint32 // for each invocation
	if strips != nil {
		m.Emitted = max(t.rings.OutputVertices, 1)
		outputBytes = m.Emitted*strips.Stride() + 4
		if each*m.Emitted > ir.MaxMergedLanes || each*outputBytes > sharedBudget {
			each, most = 1, 1 // each invocation has a workgroup to itself
		}
		most = min(most, ir.MaxMergedLanes/(each*m.Emitted))
	}
	corners := cmp.Or(m.Corners, each)
	primitives := max(min(most, lanes/max(corners, each), sharedBudget/(corners*inputs.Stride()+each*outputBytes)), 1)
	m.Vertices, m.Invocations = primitives*corners, primitives*each
	if m.Corners == 0 {
		m.Vertices = max(m.Vertices, ring.MaxPatchVertices)
	}
	merged.Merge, merged.SharedBytes = m, m.Vertices*inputs.Stride()
	if strips != nil {
		strips.Counts, strips.Start = merged.SharedBytes, merged.SharedBytes+4*m.Invocations
		merged.SharedBytes += m.Invocations * outputBytes
	}
}
