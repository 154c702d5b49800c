package spirv

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An outputs collects a stage's output variables, and sends on their values.
type outputs struct {
	*table
	rings *rings
	state shader.Pipeline
	loose bool // there is no pipeline, and the state is zero
	// nextReads reports whether the next stage reads a slot. Nil means that it reads all.
	nextReads func(slot uint32) bool
	// captures says that the stage has transform feedback.
	captures bool

	all          []output
	floatColours [maxTargets]bool // by location
	// A geometry shader counts its vertices, and notes which streams have an open strip.
	emitted, openStrips *ir.Variable
}

// An output is a scalar or vector of an output variable. The shader works on a
// private copy, which is stored to the real slots at its end.
type output struct {
	varying
	typ     *typ
	copy    local
	capture capture
}

func (o *output) written() uint8 {
	return o.copy.written[o.copy.index.constant] & (1<<o.typ.ssa.Comps - 1)
}

var builtInOutputs = map[spv.BuiltIn]struct {
	stage       ir.Stage
	slot, count uint64
}{
	spv.BuiltInPosition:          {ir.Vertex, ir.SlotPosition, 4},
	spv.BuiltInPointSize:         {ir.Vertex, ir.SlotPointSize, 1},
	spv.BuiltInLayer:             {ir.Vertex, ir.SlotLayer, 1},
	spv.BuiltInViewportIndex:     {ir.Vertex, ir.SlotViewport, 1},
	spv.BuiltInClipDistance:      {ir.Vertex, ir.SlotDistance, maxDistances},
	spv.BuiltInCullDistance:      {ir.Vertex, ir.SlotDistance, maxDistances},
	spv.BuiltInFragDepth:         {ir.Fragment, ir.SlotDepth, 1},
	spv.BuiltInFragStencilRefEXT: {ir.Fragment, ir.SlotStencil, 1},
	spv.BuiltInSampleMask:        {ir.Fragment, ir.SlotSampleMask, 1},
}

// newOutput returns the place of an output variable.
func (w *outputs) newOutput(ty *typ, q qualifiers) place {
	if p, inRing := w.rings.ringOutput(ty, q); inRing {
		return p
	}
	if w.Shader.Stage.HasWorkgroups() {
		panic(w.invalid("an output in stage %s", w.Shader.Stage))
	}
	l := w.newLocal(ty)
	w.addOutputs(newVarying(q), capture{}.with(&q), ty, l)
	return l
}

func (w *outputs) addOutputs(v varying, c capture, ty *typ, l local) {
	switch {
	case ty.hasParts():
		for i := range int(ty.length) {
			w.spend(1 + len(ty.members)/8)
			w.addOutputs(v.at(ty, i), c.at(ty, i), ty.part(i), l.part(w.table, ty, subscript{n: int64(i)}).(local))
		}
	case !ty.isNumeric():
		panic(w.invalid("an output of type %s", ty.op))
	case len(w.all) >= 2*ir.NumSlots || l.variable.Len > ir.NumSlots:
		panic(fault.Limit.Errorf("more outputs than the %d locations hold", ir.NumLocations))
	default:
		if l.written == nil {
			l.written = make([]uint8, l.variable.Len)
		}
		w.all = append(w.all, output{v, ty, l, c})
	}
}

// widened returns an output's value in components of at least 32 bits.
func (w *outputs) widened(o *output) *ir.Value {
	return w.resize(o.typ.kind, max(o.typ.ssa.Bits, 32), w.load(o.copy, o.typ).ssa)
}

// finishOutputs sends the outputs on, at the end of the shader.
func (w *outputs) finishOutputs() {
	if w.Shader.Stage == ir.Geometry {
		w.storeSlot(w.rings.ringAt(ringCounts, w.emitter(), recordBytes), 0, w.LoadVar(w.emitted, w.uint32(0)))
		return
	}
	if w.Shader.FeedsRing {
		w.storeVertex(w.rings.ringAt(ringVerticesOut, w.Sysval(ir.VertexSlot), recordBytes))
		return
	}
	if w.Shader.ExportsVertices() {
		w.captureOutputs()
	}
	w.storeOutputs()
}

// storeOutputs stores each component that was written and is wanted.
func (w *outputs) storeOutputs() {
	var slots [ir.NumSlots]*ir.Value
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
				words := w.Split(w.bitcast(comp, 32))
				copy(slots[int(first)+c*len(words):], words)
			}
		}
	}
	if w.state.Multiview && w.Shader.ExportsVertices() && slots[ir.SlotLayer] == nil {
		slots[ir.SlotLayer] = w.Sysval(ir.ViewIndex)
	}
	if w.state.NoPoints {
		slots[ir.SlotPointSize] = nil
	}
	w.finishAlphas(&slots)
	for slot, v := range slots {
		if v != nil {
			w.Emit(ir.OpStoreOutput, ir.Void, ir.Attr{Base: uint32(slot)}, v)
		}
	}
	slices.SortFunc(w.Shader.Targets, func(a, b ir.Target) int { return cmp.Compare(a.Location, b.Location) })
}

// outputSlot returns an output's first slot, and which of its components the
// pipeline takes.
func (w *outputs) outputSlot(o *output) (first uint32, wanted uint8) {
	if o.typ.ssa.Bits == 64 && (o.has(spv.DecorationBuiltIn) || w.Shader.Stage == ir.Fragment) {
		panic(fault.Invalid.Errorf("a built-in or colour output of 64 bits"))
	}
	if o.has(spv.DecorationBuiltIn) {
		return w.builtInSlot(o), 0xf
	}
	first = w.genericSlot(o.varying, o.typ)
	if w.Shader.Stage == ir.Fragment {
		return w.colourSlot(o, first)
	}
	return first, w.consumed(first, o.typ)
}

// consumed returns which components of an output the next stage reads.
func (w *outputs) consumed(first uint32, ty *typ) (mask uint8) {
	for i := range ty.slots() {
		if w.nextReads == nil || w.nextReads(first+i) {
			mask |= 1 << (i * uint32(ty.ssa.Comps) / ty.slots())
		}
	}
	return mask
}

func (w *outputs) builtInSlot(o *output) uint32 {
	b, ok := builtInOutputs[o.builtIn]
	if !ok || (b.stage == ir.Vertex) != w.Shader.Stage.MakesVertex() {
		panic(fault.Unsupported.Errorf("built-in output %s in stage %s", o.builtIn, w.Shader.Stage))
	}
	element := o.slot
	if o.builtIn == spv.BuiltInCullDistance {
		for _, clip := range w.all {
			if clip.builtIn == spv.BuiltInClipDistance && clip.written() != 0 {
				element = max(element, o.slot+clip.slot+1)
			}
		}
	}
	if element+uint64(o.typ.ssa.Comps) > b.count {
		panic(fault.Limit.Errorf("built-in output %s has more than %d components", o.builtIn, b.count))
	}
	return uint32(b.slot + element)
}

// storeVertex stores in a record the outputs that are read or captured later. A
// geometry shader may not have written them yet, if it is in a loop.
func (w *outputs) storeVertex(record memory) {
	for _, o := range w.all {
		w.spend(1)
		if o.written() == 0 && w.Shader.Stage != ir.Geometry {
			continue
		}
		if slot := w.ringSlot(o.varying, o.typ); w.consumed(slot, o.typ) != 0 || w.isCaptured(&o) {
			w.storeSlot(record, slot, w.widened(&o))
		}
	}
}
