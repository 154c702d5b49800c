package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// geometryShader translates an entry point whose outputs are stored each time
// that it emits a vertex. At its end it stores how many there were.
func (t *translator) geometryShader(main uint32) {
	zero := t.uint32(0)
	t.emitted, t.openStrips = t.shader.NewVariable(ir.Word, 1), t.shader.NewVariable(ir.Word, 1)
	t.b.StoreVar(t.emitted, zero, zero)
	t.b.StoreVar(t.openStrips, zero, zero)
	// In a loop, an output may be first mentioned after the vertex that has it.
	for _, variable := range t.variables(spv.StorageClassOutput) {
		t.value(variable.Result)
	}
	if _, returns := t.call(main, nil); returns {
		t.ringAt(ringCounts, t.emitter(), recordBytes).emit(t, ir.OpStoreBuffer, ir.Void, 0, t.b.LoadVar(t.emitted, zero))
	}
}

// emitter numbers the invocation among all.
func (t *translator) emitter() *ir.Value {
	return t.alu(ir.OpIAdd, t.with(ir.OpIMul, t.owner(), int64(t.shader.Workgroup[0])), t.b.Sysval(ir.InvocationID))
}

// stream returns the stream that an emit or an end of a primitive names.
func (t *translator) stream() uint32 {
	if t.options.Stage != ir.Geometry {
		panic(t.in.unsupported())
	}
	if t.in.Op == spv.OpEmitVertex || t.in.Op == spv.OpEndPrimitive {
		return 0
	}
	return t.literal(0) & 3
}

// emitVertex stores the outputs in the next record. Vertices past the declared
// number all go to a spare one.
func (t *translator) emitVertex() {
	stream, zero := t.stream(), t.uint32(0)
	count, open := t.b.LoadVar(t.emitted, zero), t.b.LoadVar(t.openStrips, zero)
	record := t.ringAt(ringVerticesOut, t.emitter(), (t.outputVertices+1)*recordBytes).advanced(t, subscript{ssa: count}, recordBytes)
	t.storeVertex(record)
	continues := t.with(ir.OpIAnd, t.with(ir.OpUShr, open, int64(stream)), 1)
	t.storeSlot(record, slotEmitFlags, t.with(ir.OpIXor, t.with(ir.OpIShl, continues, 2), int64(4|stream)))
	t.b.StoreVar(t.openStrips, zero, t.with(ir.OpIOr, open, 1<<stream))
	t.b.StoreVar(t.emitted, zero, t.with(ir.OpUMin, t.with(ir.OpIAdd, count, 1), int64(t.outputVertices)))
}

func (t *translator) endPrimitive() {
	closed, zero := ^(int64(1) << t.stream()), t.uint32(0)
	t.b.StoreVar(t.openStrips, zero, t.with(ir.OpIAnd, t.b.LoadVar(t.openStrips, zero), closed))
}
