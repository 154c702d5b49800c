package generate

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// Each invocation has a record in the output buffer: bytes to work in, and then
// the final values of its variables.
const (
	workBytes   = 64
	recordBytes = 1024

	tableLength = 64 // of each array of inputs
	// An input table has integers, then floats. Push constants end with an address.
	floatsOffset  = 4 * tableLength
	pushWords     = 8
	addressOffset = 8 * pushWords

	sharedBytes = 16 // for each invocation, and for the counters after them
	descriptors = 3  // in an array
)

type resources struct {
	uniforms, tables, output, counters *ir.Resource
	textures                           []*ir.Resource
	storageImage                       *ir.Resource

	// invocation numbers the invocations of a workgroup or wave, and unique
	// those of the whole run.
	invocation, unique *ir.Value
	checksum           *ir.Variable
}

func array(offset, count uint32, kind ir.Kind) ir.Layout {
	return ir.Layout{Offset: offset, Count: count, Stride: 4, Kind: kind, Bits: 32}
}

func (g *generator) declare(iface *ir.Interface) {
	add := func(r ir.Resource) *ir.Resource {
		r.ID, r.Set, r.Binding, r.Count = len(iface.Resources), g.below(2), uint32(len(iface.Resources)), max(r.Count, 1)
		iface.Resources = append(iface.Resources, &r)
		return &r
	}
	table := ir.Layout{Fields: []ir.Layout{array(0, tableLength, ir.Int), array(floatsOffset, tableLength, ir.Float)}}
	g.uniforms = add(ir.Resource{Kind: ir.UniformBuffer, Layout: table})
	g.tables = add(ir.Resource{Kind: ir.StorageBuffer, Layout: table, Count: descriptors})
	g.output = add(ir.Resource{Kind: ir.StorageBuffer, Layout: ir.Layout{Stride: recordBytes, Fields: []ir.Layout{array(0, recordBytes/4, ir.Uint)}}})
	g.counters = add(ir.Resource{Kind: ir.StorageBuffer, Layout: array(0, tableLength, ir.Uint)})
	g.storageImage = add(ir.Resource{Kind: ir.StorageImage, Dim: ir.Dim2D, Texel: ir.Uint})
	for range 2 {
		dim := pick(g, ir.Dim1D, ir.Dim2D, ir.Dim2D, ir.Dim3D, ir.DimCube)
		g.textures = append(g.textures, add(ir.Resource{
			Kind: ir.CombinedImage, Dim: dim, Arrayed: dim != ir.Dim3D && g.oneIn(3), Texel: ir.Float, Count: pick[uint32](g, 1, descriptors),
		}))
	}
	iface.Push.Fields = []ir.Layout{
		array(0, pushWords, ir.Int), array(4*pushWords, pushWords, ir.Float), {Offset: addressOffset, Kind: ir.Address, Bits: 64},
	}
	switch iface.Stage {
	case ir.Compute:
		iface.Workgroup = pick(g, [][3]uint32{{64, 1, 1}, {32, 1, 1}, {8, 8, 1}, {128, 1, 1}, {5, 3, 2}, {10, 7, 1}}...)
		iface.SharedBytes = sharedBytes * uint32(iface.Invocations()+1)
	case ir.Fragment:
		iface.Inputs = []ir.Input{{Location: 0, Kind: ir.Float}, {Location: 1, Kind: ir.Uint}}
		iface.Targets = []ir.Target{
			{Location: 0, Format: pick(g, ir.FormatRGBA16F, ir.Format32(ir.Float, 4)), Mask: 0xf},
			{Location: 1, Format: ir.Format32(ir.Uint, 1), Mask: 1},
		}
	default:
		const bgra8 = 44
		iface.Inputs = []ir.Input{
			{Location: 0, Kind: ir.Float, Format: pick(g, ir.Format32(ir.Float, 3), ir.FormatRGBA16F, bgra8)},
			{Location: 1, Kind: ir.Uint, Format: ir.Format32(ir.Uint, 2), Binding: 1, Offset: 8, PerInstance: g.oneIn(2)},
		}
	}
}

func (g *generator) begin() {
	g.invocation = g.Sysval(ir.LaneID)
	g.unique = g.invocation
	if s := g.Shader; s.Stage == ir.Compute {
		g.invocation = g.Sysval(ir.LocalIDZ)
		for axis := 1; axis >= 0; axis-- {
			g.invocation = g.ALU(ir.OpIAdd, g.with(ir.OpIMul, g.invocation, uint64(s.Workgroup[axis])), g.Sysval(ir.LocalIDX+ir.Sysval(axis)))
		}
		g.unique = g.ALU(ir.OpIAdd, g.with(ir.OpIMul, g.keep(g.Sysval(ir.WorkgroupIDX), word, true), uint64(s.Invocations())), g.invocation)
		g.clearShared()
	}
	g.keep(g.invocation, word, false)
	g.checksum = g.Shader.NewVariable(ir.Word, 1)
	g.StoreVar(g.checksum, g.Word(0), g.Word(1))
}

// source returns a value that comes from outside the shader.
func (g *generator) source(c class, uniform bool) *ir.Value {
	v := g.read(c.float, uniform)
	switch {
	case c.float:
		v = g.Convert(ir.OpF2F, c.bits, v)
	case c == boolean:
		v = g.with(ir.OpINe, g.with(ir.OpIAnd, v, 1), 0)
	case g.oneIn(2):
		// The device's integers are small.
		v = g.with(ir.OpIMul, g.Convert(ir.OpI2I, c.bits, v), g.rand.Uint64()|1)
	default:
		v = g.Convert(ir.OpI2I, c.bits, v)
	}
	return g.keep(v, c, uniform)
}

// read returns a 32-bit input.
func (g *generator) read(float, uniform bool) *ir.Value {
	location, push, table := uint32(1), uint32(0), uint32(0)
	if float {
		location, push, table = 0, 4*pushWords, floatsOffset
	}
	switch stage := g.Shader.Stage; {
	case uniform && g.oneIn(2):
		return g.Emit(ir.OpLoadPush, ir.Word, ir.Attr{Base: push + 4*g.below(pushWords)}, g.Word(0))
	case uniform:
		return g.Emit(ir.OpLoadUniform, ir.Word, ir.Attr{Res: g.uniforms, Base: table + 4*g.below(tableLength)}, g.Word(0), g.Word(0))
	case stage == ir.Compute || g.oneIn(3):
		element := g.with(ir.OpIAnd, g.with(ir.OpIAdd, g.invocation, uint64(g.below(tableLength))), tableLength-1)
		return g.Emit(ir.OpLoadBuffer, ir.Word, ir.Attr{Res: g.tables, Base: table, Access: ir.Reorder}, g.Word(0), g.with(ir.OpIMul, element, 4))
	case stage == ir.Fragment && float:
		barycentric := g.Sysval(pick(g, ir.PerspectiveCenter, ir.PerspectiveCenter, ir.PerspectiveCentroid, ir.LinearCenter))
		return g.Emit(ir.OpInterpolate, ir.Word, ir.Attr{Base: g.below(4)}, barycentric)
	}
	return g.Emit(ir.OpLoadInput, ir.Word, ir.Attr{Base: 4*location + g.below(4)})
}

// end writes out every variable.
func (g *generator) end() {
	if g.Shader.Stage == ir.Compute {
		g.barrier()
		g.absorb(g.Emit(ir.OpLoadShared, ir.Word.Vector(4), g.sharedCounters(), g.Word(0)), word)
	}
	record, offset := g.with(ir.OpIMul, g.unique, recordBytes), uint32(workBytes)
	store := func(data *ir.Value) {
		if data.Type.Bits == 1 {
			data = g.Convert(ir.OpB2I, 32, data)
		}
		g.Emit(ir.OpStoreBuffer, ir.Void, ir.Attr{Res: g.output, Base: offset}, g.Word(0), record, data)
		offset += (data.Type.Bytes() + 7) &^ 7
	}
	for _, v := range g.variables {
		for range min(v.Len, 2) {
			store(g.LoadVar(v.Variable, g.index(v.Len, false)))
		}
	}
	checksum := g.LoadVar(g.checksum, g.Word(0))
	if g.Shader.Stage == ir.Compute {
		store(checksum)
		return
	}
	first := uint32(0)
	if g.Shader.Stage == ir.Vertex {
		first = ir.SlotPosition
	}
	for c := range uint32(4) {
		g.Emit(ir.OpStoreOutput, ir.Void, ir.Attr{Base: first + c}, g.operand(single, g.oneIn(4)))
	}
	g.Emit(ir.OpStoreOutput, ir.Void, ir.Attr{Base: 4}, checksum)
}
