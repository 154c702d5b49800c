package output

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
)

// Strips is the state of a geometry shader that exports its own vertices. Each
// invocation leaves them in shared memory, and then each lane exports one. A vertex
// that was not emitted is exported too, but no primitive has it.
type Strips struct {
	ring.Packing
	// Counts is where in shared memory each invocation says how many it emitted.
	Counts uint32

	written [][]uint8    // for each leaf, by the end of the shader
	length  *ir.Variable // of the open strip
	// places has the line for which each slot is sent on.
	places [ir.NumSlots]ir.Place
}

// PlanStrips studies a geometry shader that has been translated. It returns nil if its
// vertices have to stay in a ring: for transform feedback, or because they are too many.
func (w *Writer) PlanStrips() *Strips {
	if w.Captures || w.Rings.OutputVertices > ir.MaxMergedLanes {
		return nil
	}
	s := new(Strips)
	for slot, word := range w.slots() {
		s.Slots[slot] = word != nil
	}
	s.Slots[ir.SlotConnectivity] = true
	for _, o := range w.all {
		s.written = append(s.written, o.copy.Written)
	}
	return s
}

func (w *Writer) startStrips() {
	for i, o := range w.all {
		copy(o.copy.Written, w.Strips.written[i])
	}
	w.Strips.length = w.Shader.NewVariable(ir.Word, 1)
	w.endStrip()
}

func (w *Writer) endStrip() { w.StoreVar(w.Strips.length, w.Word(0), w.Word(0)) }

// extendStrip stores a vertex, unless the invocation has emitted all that it may.
func (w *Writer) extendStrip() {
	zero, room := w.Word(0), int64(w.Shader.Merge.Emitted)
	count, length := w.LoadVar(w.emitted, zero), w.LoadVar(w.Strips.length, zero)
	fits := w.If(w.WithInt(ir.OpULt, count, int64(w.Rings.OutputVertices)))
	vertex := w.ALU(ir.OpIAdd, w.WithInt(ir.OpIMul, w.Rings.Lane(), room), count)
	// A word has the place of the last store to its output, if the builder has none.
	w.Place = ir.Unplaced
	slots := w.slots()
	w.Place = w.lastEmit
	slots[ir.SlotConnectivity] = w.connect(vertex, length)
	for slot, word := range slots {
		if word != nil {
			w.Place = word.Origin.Place.LineOr(w.lastEmit)
			w.Strips.places[slot] = w.Place
			w.Strips.Store(w.Table, vertex, uint32(slot), word)
		}
	}
	w.Place = w.lastEmit
	w.StoreVar(w.emitted, zero, w.WithInt(ir.OpIAdd, count, 1))
	w.StoreVar(w.Strips.length, zero, w.WithInt(ir.OpIAdd, length, 1))
	w.Leave(fits)
}

// connect returns the primitive that a vertex completes, in a strip that had some length.
func (w *Writer) connect(vertex, length *ir.Value) *ir.Value {
	const first, second, third = 1, 1 << ir.CornerBits, 1 << (2 * ir.CornerBits)
	var corners *ir.Value
	switch w.Corners {
	case 2:
		corners = w.WithInt(ir.OpIAdd, w.WithInt(ir.OpIMul, vertex, first+second), -first)
	case 3:
		corners = w.WithInt(ir.OpIAdd, w.WithInt(ir.OpIMul, vertex, first+second+third), -2*first-second)
		// Every other triangle has two vertices swapped, neither of which provokes.
		swap := w.WithInt(ir.OpIAdd, w.Word(second), -third)
		if w.State.OtherProvoking {
			swap = w.ALU(ir.OpSelect, w.IsNonZero(w.Sysval(ir.LastProvokes)), w.WithInt(ir.OpIAdd, w.Word(first), -second), swap)
		}
		isOdd := w.IsNonZero(w.WithInt(ir.OpIAnd, length, 1))
		corners = w.ALU(ir.OpIAdd, corners, w.ALU(ir.OpSelect, isOdd, swap, w.Word(0)))
	default:
		return vertex
	}
	return w.ALU(ir.OpSelect, w.WithInt(ir.OpUGe, length, int64(w.Corners-1)), corners, w.Word(ir.NullPrimitive))
}

// countOf returns where the number of an invocation's vertices is.
func (w *Writer) countOf(invocation *ir.Value) memory.Address {
	start := memory.Address{Space: ir.SpaceShared, Offset: memory.Sum{Constant: int64(w.Strips.Counts)}}
	return start.Advanced(w.Table, value.Subscript{SSA: invocation}, 4)
}

// ExportStrips has the workgroup export what its invocations have emitted.
func (w *Writer) ExportStrips() {
	vertex, room := w.Rings.Lane(), int64(w.Shader.Merge.Emitted)
	total := w.WithInt(ir.OpIMul, w.Sysval(ir.GroupInvocations), room)
	w.Emit(ir.OpDiscardIf, ir.Void, ir.Attr{}, w.ALU(ir.OpUGe, vertex, total))
	var slots [ir.NumSlots]*ir.Value
	for slot := range uint32(ir.NumSlots) {
		if w.Strips.Slots[slot] {
			w.Place = w.Strips.places[slot].LineOr(w.Emitting())
			slots[slot] = w.Strips.Load(w.Table, vertex, slot)
		}
	}
	w.Place = w.Emitting()
	// A lane's number is so small that a reciprocal of 16 bits divides it exactly.
	invocation := w.WithInt(ir.OpUShr, w.WithInt(ir.OpIMul, vertex, (1<<16+room-1)/room), 16)
	count := w.countOf(invocation).Emit(w.Table, ir.OpLoadShared, ir.Word, 0, nil)
	wasEmitted := w.ALU(ir.OpULt, vertex, w.ALU(ir.OpIAdd, w.WithInt(ir.OpIMul, invocation, room), count))
	slots[ir.SlotConnectivity] = w.ALU(ir.OpSelect, wasEmitted, slots[ir.SlotConnectivity], w.Word(ir.NullPrimitive))
	w.Place = ir.Unplaced
	w.storeOutputs(slots)
}
