package generate

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// number returns a class other than booleans.
func (g *generator) number() class {
	if c := pick(g, g.classes...); c != boolean {
		return c
	}
	return word
}

func (g *generator) acrossLanes() {
	c := g.number()
	x := g.operand(c, g.oneIn(6))
	switch op := pick(g, ir.OpVoteAny, ir.OpVoteAll, ir.OpBallot, ir.OpElect, ir.OpReadFirst, ir.OpReadLane, ir.OpShuffle,
		ir.OpReduce, ir.OpReduce, ir.OpScanInclusive, ir.OpScanExclusive); op {
	case ir.OpVoteAny, ir.OpVoteAll:
		g.absorb(g.Emit(op, ir.Bool, ir.Attr{}, g.expression(boolean, g.oneIn(6))), boolean)
	case ir.OpBallot:
		g.absorb(g.ballot(g.expression(boolean, g.oneIn(6))), word)
	case ir.OpElect:
		g.absorb(g.Emit(op, ir.Bool, ir.Attr{}), boolean)
	case ir.OpReadFirst:
		g.absorb(g.Emit(op, x.Type, ir.Attr{}, x), c)
	case ir.OpReadLane:
		g.absorb(g.Emit(op, x.Type, ir.Attr{}, x, g.Emit(ir.OpReadFirst, ir.Word, ir.Attr{}, g.activeLane())), c)
	case ir.OpShuffle:
		g.absorb(g.Emit(op, x.Type, ir.Attr{}, x, g.activeLane()), c)
	default:
		attr := ir.Attr{Combine: pick(g, ir.OpIAdd, ir.OpIMul, ir.OpIMin, ir.OpIMax, ir.OpUMin, ir.OpUMax, ir.OpIAnd, ir.OpIOr, ir.OpIXor)}
		if c.float {
			attr.Combine = pick(g, ir.OpFAdd, ir.OpFMul, ir.OpFMin, ir.OpFMax)
		}
		if op == ir.OpReduce {
			attr.Imm = uint64(min(pick(g, 1, 2, 4, 8, 16, 32, 64, 64, 64), g.Shader.WaveSize))
		}
		g.absorb(g.Emit(op, x.Type, attr, x), c)
	}
}

func (g *generator) ballot(cond *ir.Value) *ir.Value {
	return g.Emit(ir.OpBallot, ir.Word.Vector(2), ir.Attr{}, cond)
}

// activeLane returns the number of some lane that is active.
func (g *generator) activeLane() *ir.Value {
	own := g.Sysval(ir.LaneID)
	other := g.with(ir.OpIXor, own, 1<<g.below(5))
	if g.Shader.Stage == ir.Compute && !g.divergent && g.Shader.Invocations()%g.Shader.WaveSize == 0 && g.oneIn(2) {
		return other
	}
	if g.oneIn(2) {
		other = g.with(ir.OpIAnd, g.operand(word, false), uint64(g.Shader.WaveSize-1))
	}
	active := g.ALU(ir.OpUShr, g.ALU(ir.OpPack64, g.Split(g.ballot(g.Bool(true)))...), other)
	return g.ALU(ir.OpSelect, g.with(ir.OpINe, g.with(ir.OpIAnd, active, 1), 0), other, own)
}

// hasQuads reports whether every quad that gets here is whole.
func (g *generator) hasQuads() bool {
	return g.Shader.Stage == ir.Fragment && !g.divergent && !g.discarded
}

func (g *generator) acrossQuad() {
	switch op := pick(g, ir.OpDdxFine, ir.OpDdyFine, ir.OpDdxCoarse, ir.OpDdyCoarse, ir.OpQuadSwizzle, ir.OpIsHelper); op {
	case ir.OpIsHelper:
		g.absorb(g.Emit(op, ir.Bool, ir.Attr{}), boolean)
	case ir.OpQuadSwizzle:
		c := g.number()
		g.absorb(g.Emit(op, c.typ(), ir.Attr{Imm: uint64(g.below(256))}, g.operand(c, false)), c)
	default:
		slope := g.Emit(op, ir.Word, ir.Attr{}, g.operand(single, false))
		g.absorb(g.ALU(ir.OpFMul, slope, g.Float(ir.Word, 64)), single)
	}
}
