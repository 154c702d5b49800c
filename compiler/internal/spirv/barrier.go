package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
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

func (t *table) barrier(b ir.Barrier) {
	if b != 0 {
		t.Emit(ir.OpBarrier, ir.Void, ir.Attr{Imm: uint64(b)})
	}
}

func (t *table) controlBarrier() {
	b := orderedBy(spv.MemorySemantics(t.literal(2)))
	if spv.Scope(t.literal(0)) == spv.ScopeWorkgroup && t.Shader.Stage.HasWorkgroups() {
		// Early versions of glslang gave barrier() no semantics.
		b |= ir.BarrierWorkgroup | ir.BarrierShared
	}
	if stage := t.Shader.Stage; stage == ir.TessControl || stage == ir.Task || stage == ir.Mesh {
		b |= ir.BarrierDevice // for the rings; a patch is within one wave
	}
	t.barrier(b)
}

// memoryBarrier translates an OpMemoryBarrier.
func (t *table) memoryBarrier() { t.barrier(orderedBy(spv.MemorySemantics(t.literal(1)))) }

// fence emits the barrier that an atomic instruction's semantics ask for, if
// they include one of some orders.
func (t *table) fence(orders spv.MemorySemantics) {
	if s := spv.MemorySemantics(t.literal(2)); s&orders != 0 {
		t.barrier(orderedBy(s))
	}
}
