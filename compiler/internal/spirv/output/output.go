// Package output sends a stage's outputs to the next stage, to colour targets and to
// transform feedback.
package output

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A Writer collects a stage's output variables, and sends on their values.
type Writer struct {
	*value.Table
	Rings *ring.Set
	State shader.Pipeline
	Loose bool // there is no pipeline, and the state is zero
	// NextReads reports whether the next stage reads a slot. Nil means that it reads all.
	NextReads func(slot uint32) bool
	// Captures says that the stage has transform feedback.
	Captures bool
	// Corners is how many vertices a geometry shader's output primitive has.
	Corners uint32
	// Strips is set if a geometry shader exports its vertices.
	Strips *Strips

	all          []leaf
	floatColours [maxTargets]bool // by location
	// A geometry shader counts its vertices, and notes which streams have an open strip.
	emitted, openStrips *ir.Variable
	lastEmit            ir.Place
}

// A leaf is a scalar or vector of an output variable. The shader works on a
// private copy, which is stored to the real slots at its end.
type leaf struct {
	varying.Position
	typ     *value.Type
	copy    memory.Local
	capture capture
}

func (o *leaf) written() uint8 {
	return o.copy.Written[o.copy.Index.Constant] & (1<<o.typ.SSA.Comps - 1)
}

var builtInOutputs = map[spv.BuiltIn]struct {
	stage       ir.Stage
	slot, count uint64
}{
	spv.BuiltInPosition:                {ir.Vertex, ir.SlotPosition, 4},
	spv.BuiltInPointSize:               {ir.Vertex, ir.SlotPointSize, 1},
	spv.BuiltInPrimitiveShadingRateKHR: {ir.Vertex, ir.SlotShadingRate, 1},
	spv.BuiltInLayer:                   {ir.Vertex, ir.SlotLayer, 1},
	spv.BuiltInViewportIndex:           {ir.Vertex, ir.SlotViewport, 1},
	spv.BuiltInClipDistance:            {ir.Vertex, ir.SlotDistance, varying.MaxDistances},
	spv.BuiltInCullDistance:            {ir.Vertex, ir.SlotDistance, varying.MaxDistances},
	spv.BuiltInFragDepth:               {ir.Fragment, ir.SlotDepth, 1},
	spv.BuiltInFragStencilRefEXT:       {ir.Fragment, ir.SlotStencil, 1},
	spv.BuiltInSampleMask:              {ir.Fragment, ir.SlotSampleMask, 1},
	spv.BuiltInPrimitiveId:             {ir.Geometry, ir.SlotPrimitiveID, 1},
}

// Variable returns the place of an output variable.
func (w *Writer) Variable(ty *value.Type, q value.Qualifiers) value.Place {
	if p, inRing := w.Rings.Output(ty, q); inRing {
		return p
	}
	if w.Shader.Stage.HasWorkgroups() {
		panic(w.Invalid("an output in stage %s", w.Shader.Stage))
	}
	l := memory.NewLocal(w.Table, ty)
	w.addOutputs(varying.At(q), capture{}.with(&q), ty, l)
	return l
}

func (w *Writer) addOutputs(v varying.Position, c capture, ty *value.Type, l memory.Local) {
	switch {
	case ty.HasParts():
		for i := range int(ty.Length) {
			w.Spend(1 + len(ty.Members)/8)
			w.addOutputs(v.Part(ty, i), c.at(ty, i), ty.Part(i), l.Part(w.Table, ty, value.Subscript{N: int64(i)}).(memory.Local))
		}
	case !ty.IsNumeric():
		panic(w.Invalid("an output of type %s", ty.Op))
	case len(w.all) >= 2*ir.NumSlots || l.Variable.Len > ir.NumSlots:
		panic(fault.Limit.Errorf("more outputs than the %d locations hold", ir.NumLocations))
	default:
		if l.Written == nil {
			l.Written = make([]uint8, l.Variable.Len)
		}
		w.all = append(w.all, leaf{v, ty, l, c})
	}
}

// widened returns an output's value in components of at least 32 bits.
func (w *Writer) widened(o *leaf) *ir.Value {
	return w.Resize(o.typ.Kind, max(o.typ.SSA.Bits, 32), w.Load(o.copy, o.typ).SSA)
}

// Finish sends the outputs on, at the end of the shader.
func (w *Writer) Finish() {
	switch {
	case w.Shader.Stage == ir.Geometry:
		w.finishGeometry()
	case w.Rings.SharedOut != nil:
		w.packVertex()
	case w.Shader.FeedsRing:
		w.storeVertex(w.Rings.At(ring.VerticesOut, w.Sysval(ir.VertexSlot), ring.RecordBytes))
	default:
		if w.Shader.ExportsVertices() {
			w.captureOutputs()
		}
		w.storeOutputs(w.slots())
	}
}

// slots returns the words of each component that was written and is wanted.
func (w *Writer) slots() (slots [ir.NumSlots]*ir.Value) {
	for _, o := range w.all {
		if o.written() == 0 {
			continue
		}
		first, wanted := w.outputSlot(&o)
		wanted &= o.written()
		if wanted == 0 {
			continue
		}
		for c, comp := range w.Split(w.widened(&o)) {
			if wanted>>c&1 != 0 {
				words := w.Split(w.Bitcast(comp, 32))
				copy(slots[int(first)+c*len(words):], words)
			}
		}
	}
	return slots
}

func (w *Writer) storeOutputs(slots [ir.NumSlots]*ir.Value) {
	if w.State.Multiview && w.Shader.ExportsVertices() && slots[ir.SlotLayer] == nil {
		slots[ir.SlotLayer] = w.Sysval(ir.ViewIndex)
	}
	if w.State.NoPoints {
		slots[ir.SlotPointSize] = nil
	}
	if rate := slots[ir.SlotShadingRate]; rate != nil {
		slots[ir.SlotShadingRate] = w.clampRate(rate)
	}
	w.finishAlphas(&slots)
	for slot, v := range slots {
		if v != nil {
			w.Emit(ir.OpStoreOutput, ir.Void, ir.Attr{Base: uint32(slot)}, v)
		}
	}
	slices.SortFunc(w.Shader.Targets, func(a, b ir.Target) int { return cmp.Compare(a.Location, b.Location) })
}

// clampRate limits a shading rate to two pixels each way, as the hardware's are.
func (w *Writer) clampRate(rate *ir.Value) *ir.Value {
	const twoWide, twoHigh = 4, 1 // and the bit above each asks for four
	return w.WithInt(ir.OpIAnd, w.ALU(ir.OpIOr, rate, w.Shift(ir.OpUShr, rate, 1)), twoWide|twoHigh)
}

// outputSlot returns an output's first slot, and which of its components the
// pipeline takes.
func (w *Writer) outputSlot(o *leaf) (first uint32, wanted uint8) {
	if o.typ.SSA.Bits == 64 && (o.Has(spv.DecorationBuiltIn) || w.Shader.Stage == ir.Fragment) {
		panic(fault.Invalid.Errorf("a built-in or colour output of 64 bits"))
	}
	if o.Has(spv.DecorationBuiltIn) {
		return w.builtInSlot(o), 0xf
	}
	first = varying.Slot(w.Table, o.Position, o.typ)
	if w.Shader.Stage == ir.Fragment {
		return w.colourSlot(o, first)
	}
	return first, w.consumed(first, o.typ)
}

// consumed returns which components of an output the next stage reads.
func (w *Writer) consumed(first uint32, ty *value.Type) (mask uint8) {
	for i := range ty.Slots() {
		if w.NextReads == nil || w.NextReads(first+i) {
			mask |= 1 << (i * uint32(ty.SSA.Comps) / ty.Slots())
		}
	}
	return mask
}

func (w *Writer) builtInSlot(o *leaf) uint32 {
	b, ok := builtInOutputs[o.BuiltIn]
	if !ok || b.stage != w.Shader.Stage && (b.stage != ir.Vertex || w.Shader.Stage == ir.Fragment) {
		panic(fault.Unsupported.Errorf("built-in output %s in stage %s", o.BuiltIn, w.Shader.Stage))
	}
	element := o.Slot
	if o.BuiltIn == spv.BuiltInCullDistance {
		for _, clip := range w.all {
			if clip.BuiltIn == spv.BuiltInClipDistance && clip.written() != 0 {
				element = max(element, o.Slot+clip.Slot+1)
			}
		}
	}
	if element+uint64(o.typ.SSA.Comps) > b.count {
		panic(fault.Limit.Errorf("built-in output %s has more than %d components", o.BuiltIn, b.count))
	}
	return uint32(b.slot + element)
}

// storeVertex stores in a record the outputs that are read or captured later. A
// geometry shader may not have written them yet, if it is in a loop.
func (w *Writer) storeVertex(record memory.Address) {
	for _, o := range w.all {
		w.Spend(1)
		if o.written() == 0 && w.Shader.Stage != ir.Geometry {
			continue
		}
		if slot := ring.Slot(w.Table, o.Position, o.typ); w.consumed(slot, o.typ) != 0 || w.isCaptured(&o) {
			ring.StoreSlot(w.Table, record, slot, w.widened(&o))
		}
	}
}

// packVertex leaves in shared memory what the stage that is merged with this one reads.
func (w *Writer) packVertex() {
	vertex := w.Rings.Lane()
	for _, o := range w.all {
		if o.written() == 0 {
			continue
		}
		slot := ring.Slot(w.Table, o.Position, o.typ)
		for _, comp := range w.Split(w.widened(&o)) {
			for _, word := range w.Split(w.Bitcast(comp, 32)) {
				w.Rings.SharedOut.Store(w.Table, vertex, slot, word)
				slot++
			}
		}
	}
}
