package spirv

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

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

func (t *translator) newOutput(ty *typ, q qualifiers) local {
	if t.options.Stage.HasWorkgroups() {
		panic(t.invalid("an output in stage %s", t.options.Stage))
	}
	l := local{storage: t.newStorage(ty, 1)}
	t.addOutputs(newVarying(q), capture{}.with(&q), ty, l)
	return l
}

func (t *translator) addOutputs(v varying, c capture, ty *typ, l local) {
	switch {
	case ty.hasParts():
		for i := range int(ty.length) {
			t.spend(1 + len(ty.members)/8)
			t.addOutputs(v.at(ty, i), c.at(ty, i), ty.part(i), l.part(t, ty, subscript{n: int64(i)}).(local))
		}
	case !ty.isNumeric():
		panic(t.invalid("an output of type %s", ty.op))
	case len(t.outputs) >= 2*ir.NumSlots || l.variable.Len > ir.NumSlots:
		panic(fault.Limit.Errorf("more outputs than the %d locations hold", ir.NumLocations))
	default:
		if l.written == nil {
			l.written = make([]uint8, l.variable.Len)
		}
		t.outputs = append(t.outputs, output{v, ty, l, c})
	}
}

// widened returns an output's value in components of at least 32 bits.
func (t *translator) widened(o *output) *ir.Value {
	return t.resize(o.typ.kind, max(o.typ.ssa.Bits, 32), t.load(o.copy, o.typ).ssa)
}

// finishOutputs sends the outputs on, at the end of the shader.
func (t *translator) finishOutputs() {
	if t.shader.FeedsRing {
		t.storeVertex(t.ringAt(ringVerticesOut, t.b.Sysval(ir.VertexSlot), recordBytes))
		return
	}
	if t.shader.ExportsVertices() {
		t.captureOutputs()
	}
	t.storeOutputs()
}

// storeOutputs stores each component that was written and is wanted.
func (t *translator) storeOutputs() {
	var slots [ir.NumSlots]*ir.Value
	for _, o := range t.outputs {
		if o.written() == 0 {
			continue
		}
		first, wanted := t.outputSlot(&o)
		if wanted &= o.written(); wanted == 0 {
			continue
		}
		for c, comp := range t.split(t.widened(&o)) {
			if wanted>>c&1 != 0 {
				words := t.split(t.bitcast(comp, 32))
				copy(slots[int(first)+c*len(words):], words)
			}
		}
	}
	if t.state.Multiview && t.shader.ExportsVertices() && slots[ir.SlotLayer] == nil {
		slots[ir.SlotLayer] = t.b.Sysval(ir.ViewIndex)
	}
	if t.state.NoPoints {
		slots[ir.SlotPointSize] = nil
	}
	t.finishAlphas(&slots)
	for slot, v := range slots {
		if v != nil {
			t.b.Emit(ir.OpStoreOutput, ir.Void, ir.Attr{Base: uint32(slot)}, v)
		}
	}
	slices.SortFunc(t.shader.Targets, func(a, b ir.Target) int { return cmp.Compare(a.Location, b.Location) })
}

// outputSlot returns an output's first slot, and which of its components the
// pipeline takes.
func (t *translator) outputSlot(o *output) (first uint32, wanted uint8) {
	if o.typ.ssa.Bits == 64 && (o.has(spv.DecorationBuiltIn) || t.options.Stage == ir.Fragment) {
		panic(fault.Invalid.Errorf("a built-in or colour output of 64 bits"))
	}
	if o.has(spv.DecorationBuiltIn) {
		return t.builtInSlot(o), 0xf
	}
	first = t.genericSlot(o.varying, o.typ)
	if t.options.Stage == ir.Fragment {
		return t.colourSlot(o, first)
	}
	return first, t.consumed(first, o.typ)
}

// consumed returns which components of an output the next stage reads.
func (t *translator) consumed(first uint32, ty *typ) (mask uint8) {
	for i := range ty.slots() {
		if t.options.Consumed == nil || t.options.Consumed(first+i) {
			mask |= 1 << (i * uint32(ty.ssa.Comps) / ty.slots())
		}
	}
	return mask
}

func (t *translator) builtInSlot(o *output) uint32 {
	b, ok := builtInOutputs[o.builtIn]
	if !ok || (b.stage == ir.Vertex) != t.options.Stage.MakesVertex() {
		panic(fault.Unsupported.Errorf("built-in output %s in stage %s", o.builtIn, t.options.Stage))
	}
	element := o.slot
	if o.builtIn == spv.BuiltInCullDistance {
		for _, clip := range t.outputs {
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

// markInvariant makes exact whatever an Invariant output is computed from,
// including the conditions that decide which stores reach it.
func (t *translator) markInvariant() {
	if !slices.ContainsFunc(t.outputs, func(o output) bool { return o.has(spv.DecorationInvariant) }) {
		return
	}
	stores := make([][]*ir.Value, len(t.shader.Variables))
	breaks := map[*ir.Construct][]*ir.Value{}
	for v := range t.shader.Values() {
		switch v.Op {
		case ir.OpStoreVar:
			stores[v.Var.ID] = append(stores[v.Var.ID], v)
		case ir.OpBreak:
			breaks[v.Block.Loop] = append(breaks[v.Block.Loop], v)
		}
	}
	var work []*ir.Value
	addStores := func(variable *ir.Variable) {
		work, stores[variable.ID] = append(work, stores[variable.ID]...), nil
	}
	for _, o := range t.outputs {
		if o.has(spv.DecorationInvariant) {
			addStores(o.copy.variable)
		}
	}
	seen := make([]bool, t.shader.NumValues())
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; seen[v.ID] {
			continue
		}
		seen[v.ID], v.Exact = true, v.IsALU()
		if work = append(work, v.Args...); v.Op == ir.OpLoadVar {
			addStores(v.Var)
		}
		for owner := v.Block.List.Owner; owner != nil; owner = owner.Before.List.Owner {
			if !owner.IsLoop {
				work = append(work, owner.Before.Last)
				break
			}
			work, breaks[owner] = append(work, breaks[owner]...), nil
		}
	}
}
