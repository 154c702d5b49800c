package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// startGeometry prepares for a geometry shader, whose outputs are stored each time
// that it emits a vertex. At its end it stores how many there were.
func (w *outputs) startGeometry() {
	zero := w.uint32(0)
	w.emitted, w.openStrips = w.Shader.NewVariable(ir.Word, 1), w.Shader.NewVariable(ir.Word, 1)
	w.StoreVar(w.emitted, zero, zero)
	w.StoreVar(w.openStrips, zero, zero)
	// In a loop, an output may be first mentioned after the vertex that has it.
	for _, variable := range w.module.variables(spv.StorageClassOutput) {
		w.value(variable.Result)
	}
}

// emitter numbers the invocation among all.
func (w *outputs) emitter() *ir.Value {
	return w.alu(ir.OpIAdd, w.with(ir.OpIMul, w.rings.owner(), int64(w.Shader.Workgroup[0])), w.Sysval(ir.InvocationID))
}

// stream returns the stream that an emit or an end of a primitive names.
func (w *outputs) stream() uint32 {
	if w.Shader.Stage != ir.Geometry {
		panic(w.in.unsupported())
	}
	if w.in.Op == spv.OpEmitVertex || w.in.Op == spv.OpEndPrimitive {
		return 0
	}
	return w.literal(0) & 3
}

// emitVertex stores the outputs in the next record. Vertices past the declared
// number all go to a spare one.
func (w *outputs) emitVertex() {
	stream, zero := w.stream(), w.uint32(0)
	count, open := w.LoadVar(w.emitted, zero), w.LoadVar(w.openStrips, zero)
	record := w.rings.ringAt(ringVerticesOut, w.emitter(), (w.rings.outputVertices+1)*recordBytes).advanced(w.table, subscript{ssa: count}, recordBytes)
	w.storeVertex(record)
	continues := w.with(ir.OpIAnd, w.with(ir.OpUShr, open, int64(stream)), 1)
	w.storeSlot(record, slotEmitFlags, w.with(ir.OpIXor, w.with(ir.OpIShl, continues, 2), int64(4|stream)))
	w.StoreVar(w.openStrips, zero, w.with(ir.OpIOr, open, 1<<stream))
	w.StoreVar(w.emitted, zero, w.with(ir.OpUMin, w.with(ir.OpIAdd, count, 1), int64(w.rings.outputVertices)))
}

func (w *outputs) endPrimitive() {
	closed, zero := ^(int64(1) << w.stream()), w.uint32(0)
	w.StoreVar(w.openStrips, zero, w.with(ir.OpIAnd, w.LoadVar(w.openStrips, zero), closed))
}
