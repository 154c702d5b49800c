package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

const (
	acquires = spv.MemorySemanticsAcquire | spv.MemorySemanticsAcquireRelease | spv.MemorySemanticsSequentiallyConsistent
	releases = spv.MemorySemanticsRelease | spv.MemorySemanticsAcquireRelease | spv.MemorySemanticsSequentiallyConsistent
)

// orderedBy returns the memory that some semantics name.
func orderedBy(s spv.MemorySemantics) (b ir.Barrier) {
	if s&spv.MemorySemanticsWorkgroupMemory != 0 {
		b |= ir.BarrierShared
	}
	if s&(spv.MemorySemanticsUniformMemory|spv.MemorySemanticsCrossWorkgroupMemory|spv.MemorySemanticsImageMemory) != 0 {
		b |= ir.BarrierDevice
	}
	return b
}

func barrier(t *value.Table, b ir.Barrier) {
	if b != 0 {
		t.Emit(ir.OpBarrier, ir.Void, ir.Attr{Imm: uint64(b)})
	}
}

// ControlBarrier translates an OpControlBarrier.
func ControlBarrier(t *value.Table) {
	b := orderedBy(spv.MemorySemantics(t.Literal(2)))
	if spv.Scope(t.Literal(0)) == spv.ScopeWorkgroup && t.Shader.Stage.HasWorkgroups() {
		// Early versions of glslang gave barrier() no semantics.
		b |= ir.BarrierWorkgroup | ir.BarrierShared
	}
	if stage := t.Shader.Stage; stage == ir.TessControl || stage == ir.Task || stage == ir.Mesh {
		b |= ir.BarrierDevice // for the rings
	}
	if s := t.Shader; s.Stage == ir.TessControl && s.IsMerged() && s.WaveSize%s.Invocations() != 0 {
		b |= ir.BarrierWorkgroup // a patch may straddle two waves
	}
	barrier(t, b)
}

// MemoryBarrier translates an OpMemoryBarrier.
func MemoryBarrier(t *value.Table) { barrier(t, orderedBy(spv.MemorySemantics(t.Literal(1)))) }

// Interlock translates the beginning or the end of a fragment shader's ordered section.
func Interlock(t *value.Table, bound ir.Barrier) {
	t.RequireStage(ir.Fragment)
	barrier(t, bound)
}

// fence emits the barrier that an atomic instruction's semantics ask for, if
// they include one of some orders.
func fence(t *value.Table, orders spv.MemorySemantics) {
	if s := spv.MemorySemantics(t.Literal(2)); s&orders != 0 {
		barrier(t, orderedBy(s))
	}
}
