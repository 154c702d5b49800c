package generate

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// integers returns a type of integers that fits some bytes, and an aligned
// offset that keeps it within them.
func (g *generator) integers(bytes uint32) (class, ir.Type, *ir.Value) {
	c := class{bits: g.number().bits}
	size := uint32(c.bits / 8)
	t := c.typ().Vector(1 + g.rand.IntN(int(min(4, bytes/size))))
	return c, t, g.with(ir.OpIMul, g.index((bytes-t.Bytes())/size+1, false), uint64(size))
}

// descriptor returns an index into a resource, and the access that it needs.
func (g *generator) descriptor(r *ir.Resource) (*ir.Value, ir.Access) {
	if r.Count == 1 || g.oneIn(2) {
		return g.index(r.Count, true), 0
	}
	return g.index(r.Count, false), ir.NonUniform
}

func (g *generator) memory() {
	c, t, offset := g.integers(workBytes)
	own := g.ALU(ir.OpIAdd, g.with(ir.OpIMul, g.unique, recordBytes), offset)
	global := func() *ir.Value {
		base := g.Emit(ir.OpLoadPush, ir.Type{Bits: 64, Comps: 1}, ir.Attr{Base: addressOffset}, g.Word(0))
		return g.ALU(ir.OpIAdd, base, g.Convert(ir.OpU2U, 64, own))
	}
	kind := g.rand.IntN(9)
	if g.Shader.Stage == ir.Fragment && (kind == 3 || kind == 4) {
		kind = 5 // a helper lane cannot read back what it stores
	}
	switch kind {
	case 0, 1:
		g.Emit(ir.OpStoreBuffer, ir.Void, ir.Attr{Res: g.output}, g.Word(0), own, g.vector(c, int(t.Comps), g.oneIn(4)))
	case 2:
		g.Emit(ir.OpStoreGlobal, ir.Void, ir.Attr{}, global(), g.vector(c, int(t.Comps), g.oneIn(4)))
	case 3:
		g.absorb(g.Emit(ir.OpLoadBuffer, t, ir.Attr{Res: g.output}, g.Word(0), own), c)
	case 4:
		g.absorb(g.Emit(ir.OpLoadGlobal, t, ir.Attr{}, global()), c)
	case 5:
		g.absorb(g.Emit(ir.OpLoadUniform, t, ir.Attr{Res: g.uniforms, Base: 8 * g.below(16)}, g.Word(0), offset), c)
	case 6:
		index, access := g.descriptor(g.tables)
		g.absorb(g.Emit(ir.OpLoadBuffer, t, ir.Attr{Res: g.tables, Base: 8 * g.below(16), Access: access | ir.Reorder}, index, offset), c)
	case 7:
		// Sums do not depend on the order of lanes.
		g.Emit(ir.OpAtomicBuffer, ir.Word, ir.Attr{Res: g.counters}, g.Word(0), g.with(ir.OpIMul, g.index(4, false), 4), g.operand(word, false))
	default:
		attr, data := g.atomic(ir.Attr{Res: g.output, Base: 4 * g.below(4)})
		old := g.Emit(ir.OpAtomicBuffer, ir.Word, attr, g.Word(0), g.with(ir.OpIMul, g.unique, recordBytes), data)
		// A helper lane's result is undefined.
		if g.Shader.Stage != ir.Fragment {
			g.absorb(old, word)
		}
	}
}

func (g *generator) atomic(attr ir.Attr) (ir.Attr, *ir.Value) {
	attr.Imm = uint64(g.below(uint32(ir.AtomicCompareSwap) + 1))
	if ir.Atomic(attr.Imm) == ir.AtomicCompareSwap {
		return attr, g.Vec(g.operand(word, false), g.index(3, false))
	}
	return attr, g.operand(word, false)
}

func (g *generator) barrier() {
	g.Emit(ir.OpBarrier, ir.Void, ir.Attr{Imm: uint64(ir.BarrierWorkgroup | ir.BarrierShared)})
}

func (g *generator) sharedCounters() ir.Attr {
	return ir.Attr{Base: g.Shader.SharedBytes - sharedBytes}
}

func (g *generator) clearShared() {
	g.Emit(ir.OpStoreShared, ir.Void, ir.Attr{}, g.with(ir.OpIMul, g.invocation, sharedBytes), g.Splat(g.invocation, 4))
	first := g.If(g.with(ir.OpIEq, g.invocation, 0))
	g.Emit(ir.OpStoreShared, ir.Void, g.sharedCounters(), g.Word(0), g.Const(ir.Word.Vector(4), 0))
	g.Leave(first)
	g.barrier()
}

func (g *generator) shared() {
	c, t, offset := g.integers(sharedBytes)
	of := func(invocation *ir.Value) *ir.Value {
		return g.ALU(ir.OpIAdd, g.with(ir.OpIMul, invocation, sharedBytes), offset)
	}
	g.Emit(ir.OpStoreShared, ir.Void, ir.Attr{}, of(g.invocation), g.vector(c, int(t.Comps), g.oneIn(4)))
	switch {
	case !g.divergent && !g.oneIn(4):
		g.barrier()
		g.absorb(g.Emit(ir.OpLoadShared, t, ir.Attr{}, of(g.index(uint32(g.Shader.Invocations()), false))), c)
		attr, data := g.atomic(g.sharedCounters())
		g.absorb(g.Emit(ir.OpAtomicShared, ir.Word, attr, g.Word(0), data), word)
		g.barrier()
	case g.oneIn(2):
		g.Emit(ir.OpAtomicShared, ir.Word, g.sharedCounters(), g.with(ir.OpIMul, g.index(4, false), 4), g.operand(word, false))
	default:
		c, t, offset = g.integers(sharedBytes)
		g.absorb(g.Emit(ir.OpLoadShared, t, ir.Attr{}, of(g.invocation)), c)
	}
}

func (g *generator) image() {
	attr := ir.Attr{Res: g.storageImage, Tex: ir.TexImage | ir.TexCoord}
	own := g.Vec(g.unique, g.index(3, false))
	switch kind := g.rand.IntN(5); {
	case kind == 0:
		attr.Tex |= ir.TexData
		g.Emit(ir.OpImageStore, ir.Void, attr, g.Word(0), own, g.vector(word, 4, false))
	case kind == 1 && g.Shader.Stage != ir.Fragment:
		g.absorb(g.Emit(ir.OpImageLoad, ir.Word.Vector(4), attr, g.Word(0), own), word)
	default:
		g.absorb(g.Extract(g.sample(), g.rand.IntN(4)), single)
	}
}

// sample returns four components from a texture.
func (g *generator) sample() *ir.Value {
	r := pick(g, g.textures...)
	index, access := g.descriptor(r)
	// modest returns floats that are not huge, or zero, or NaN.
	modest := func(n int) *ir.Value {
		x := g.ALU(ir.OpFSat, g.vector(single, n, g.oneIn(6)))
		return g.ALU(ir.OpFFma, x, g.Float(x.Type, 3), g.Float(x.Type, -1.3))
	}
	axes, layers := r.Dim.Axes(), 0
	if r.Arrayed {
		layers = 1
	}
	op, attr := ir.OpSample, ir.Attr{Res: r, Sampler: r, Access: access, Tex: ir.TexImage | ir.TexSampler | ir.TexCoord}
	args := []*ir.Value{index, index, modest(axes + layers)}
	add := func(arg ir.TexArgs, v *ir.Value) { attr.Tex, args = attr.Tex|arg, append(args, v) }
	switch n := g.rand.IntN(5); {
	case n < 2 && g.hasQuads() && access == 0:
		if n == 0 {
			add(ir.TexBias, modest(1))
		}
	case n == 2:
		add(ir.TexDdx, modest(axes))
		add(ir.TexDdy, modest(axes))
	case n == 3 && r.Dim == ir.Dim2D:
		op, attr.Imm = ir.OpGather, uint64(g.below(4))
	default:
		add(ir.TexLod, modest(1))
	}
	if r.Dim != ir.DimCube && g.oneIn(4) {
		add(ir.TexOffset, g.Splat(g.Word(g.below(15)-7), axes))
	}
	return g.Emit(op, ir.Word.Vector(4), attr, args...)
}
