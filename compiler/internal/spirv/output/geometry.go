package output

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// StartGeometry prepares for a geometry shader, whose outputs are stored each time
// that it emits a vertex. At its end it stores how many there were.
func (w *Writer) StartGeometry() {
	zero := w.Word(0)
	w.emitted, w.openStrips = w.Shader.NewVariable(ir.Word, 1), w.Shader.NewVariable(ir.Word, 1)
	w.StoreVar(w.emitted, zero, zero)
	w.StoreVar(w.openStrips, zero, zero)
	// In a loop, an output may be first mentioned after the vertex that has it.
	declared := w.Module.Variables(spv.StorageClassOutput)
	for _, variable := range slices.Concat(w.Module.Mentioned(declared), declared) {
		w.Value(variable)
	}
	if w.Strips != nil {
		w.startStrips()
	}
}

// Emitting returns the place of what a geometry shader does for its vertices at its end.
func (w *Writer) Emitting() ir.Place { return w.lastEmit.LineOr(ir.Epilogue) }

func (w *Writer) finishGeometry() {
	w.Place = w.Emitting()
	if w.Strips != nil {
		w.countOf(w.Rings.Lane()).Emit(w.Table, ir.OpStoreShared, ir.Void, 0, w.LoadVar(w.emitted, w.Word(0)))
		return
	}
	ring.StoreSlot(w.Table, w.Rings.At(ring.Counts, w.emitter(), ring.RecordBytes), 0, w.LoadVar(w.emitted, w.Word(0)))
}

// emitter numbers the invocation among all.
func (w *Writer) emitter() *ir.Value {
	return w.ALU(ir.OpIAdd, w.WithInt(ir.OpIMul, w.Rings.Owner(), int64(w.Shader.Workgroup[0])), w.Sysval(ir.InvocationID))
}

// stream returns the stream that an emit or an end of a primitive names.
func (w *Writer) stream() uint32 {
	if w.Shader.Stage != ir.Geometry {
		panic(w.In.Unsupported())
	}
	if w.In.Op == spv.OpEmitVertex || w.In.Op == spv.OpEndPrimitive {
		return 0
	}
	return w.Literal(0) & 3
}

// EmitVertex adds a vertex to a stream, of which only the first is rasterised.
func (w *Writer) EmitVertex() {
	w.lastEmit = w.Place
	switch stream := w.stream(); {
	case w.Strips == nil:
		w.emitToRing(stream)
	case stream == 0:
		w.extendStrip()
	}
}

// emitToRing stores the outputs in the next record. Vertices past the declared
// number all go to a spare one.
func (w *Writer) emitToRing(stream uint32) {
	zero := w.Word(0)
	count, open := w.LoadVar(w.emitted, zero), w.LoadVar(w.openStrips, zero)
	record := w.Rings.At(ring.VerticesOut, w.emitter(), (w.Rings.OutputVertices+1)*ring.RecordBytes)
	record = record.Advanced(w.Table, value.Subscript{SSA: count}, ring.RecordBytes)
	w.storeVertex(record)
	continues := w.WithInt(ir.OpIAnd, w.WithInt(ir.OpUShr, open, int64(stream)), 1)
	ring.StoreSlot(w.Table, record, ring.SlotEmitFlags, w.WithInt(ir.OpIXor, w.WithInt(ir.OpIShl, continues, 2), int64(4|stream)))
	w.StoreVar(w.openStrips, zero, w.WithInt(ir.OpIOr, open, 1<<stream))
	w.StoreVar(w.emitted, zero, w.WithInt(ir.OpUMin, w.WithInt(ir.OpIAdd, count, 1), int64(w.Rings.OutputVertices)))
}

// EndPrimitive closes the strip of a stream.
func (w *Writer) EndPrimitive() {
	switch stream, zero := w.stream(), w.Word(0); {
	case w.Strips == nil:
		w.StoreVar(w.openStrips, zero, w.WithInt(ir.OpIAnd, w.LoadVar(w.openStrips, zero), ^(int64(1)<<stream)))
	case stream == 0:
		w.endStrip()
	}
}
