package generate

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

const (
	maxDepth      = 5
	maxIterations = 40 // of nested loops together
)

func (g *generator) statement() {
	g.budget--
	switch n := g.rand.IntN(24); {
	case n < 4 && g.depth < maxDepth:
		g.branch()
	case n < 6 && g.depth < maxDepth && 2*g.iterations <= maxIterations:
		g.loop()
	case n < 8 && g.inLoop:
		g.exit()
	case n == 8:
		g.crowd()
	case n == 9 && g.kill != ir.OpInvalid:
		g.killSome()
	case n == 10 || n == 11:
		g.acrossLanes()
	case n == 12 && g.Shader.Stage == ir.Compute:
		g.shared()
	case n == 12 && g.hasQuads():
		g.acrossQuad()
	case n == 13 || n == 14:
		g.memory()
	case n == 15:
		g.image()
	case n == 16 && g.depth < maxDepth && !g.inLoop:
		g.sweep()
	case n < 18:
		c := pick(g, g.classes...)
		g.absorb(g.expression(c, g.oneIn(4)), c)
	default:
		g.assign()
	}
}

// statements emits a few statements, whose values stay available.
func (g *generator) statements() {
	for n := g.rand.IntN(4); n > 0 && g.budget > 0; n-- {
		g.statement()
	}
}

// nested runs a function in a place one level down, and forgets its values.
func (g *generator) nested(divergent bool, body func()) {
	outer, values := g.place, len(g.pool)
	g.depth, g.divergent = g.depth+1, g.divergent || divergent
	body()
	g.place, g.pool = outer, g.pool[:values]
}

func (g *generator) assign() {
	v := pick(g, g.variables...)
	if v.uniform && g.divergent {
		g.absorb(g.LoadVar(v.Variable, g.index(v.Len, false)), v.class)
		return
	}
	index, data := g.index(v.Len, v.uniform), g.vector(v.class, int(v.Type.Comps), v.uniform)
	switch other := pick(g, g.variables...); {
	case other.Type == v.Type && other.class == v.class && other.uniform == v.uniform && g.oneIn(2):
		// An exchange in a loop makes phis that read each other.
		at := g.index(other.Len, v.uniform)
		data = g.LoadVar(other.Variable, at)
		g.StoreVar(other.Variable, at, g.LoadVar(v.Variable, index))
	case v.Type == ir.Word.Vector(4) && v.class.float && !v.uniform && g.oneIn(2):
		data = g.sample() // a phi of texels may stay a vector
	case g.oneIn(4):
	case v.class.float:
		data = g.ALU(ir.OpFAdd, g.LoadVar(v.Variable, g.index(v.Len, v.uniform)), data)
	default:
		data = g.ALU(ir.OpIXor, g.LoadVar(v.Variable, g.index(v.Len, v.uniform)), data)
	}
	g.StoreVar(v.Variable, index, data)
}

func (g *generator) branch() {
	uniform := g.oneIn(2)
	c := g.If(g.expression(boolean, uniform))
	c.DontFlatten = g.oneIn(2)
	g.nested(!uniform, g.statements)
	g.Else(c)
	if g.oneIn(2) {
		g.nested(!uniform, g.statements)
	}
	g.Leave(c)
}

// loop emits a loop that counts up to a small bound, and may end sooner.
func (g *generator) loop() {
	uniform, most := g.oneIn(2), min(4, maxIterations/g.iterations)
	bound := g.with(ir.OpIAdd, g.index(uint32(most), uniform), 1)
	counter := g.Shader.NewVariable(ir.Word, 1)
	g.StoreVar(counter, g.Word(0), g.Word(0))
	c := g.Loop()
	c.DontUnroll = g.oneIn(2)
	// The loop may come back here after any discard in it.
	g.discarded = g.discarded || g.kill == ir.OpDiscardIf
	var liveOut []value
	g.nested(!uniform, func() {
		g.inLoop, g.breakable, g.iterations = true, !uniform, g.iterations*most
		first := len(g.pool)
		count := g.keep(g.with(ir.OpIAdd, g.LoadVar(counter, g.Word(0)), 1), word, true)
		g.StoreVar(counter, g.Word(0), count)
		g.expression(pick(g, g.classes...), g.oneIn(2))
		liveOut = slices.Clone(g.pool[first:])
		g.statements()
		g.breakIf(g.ALU(ir.OpUGe, count, bound), !uniform)
		g.statements()
		if g.oneIn(3) {
			g.skipRest()
		}
	})
	g.Leave(c)
	for _, v := range liveOut {
		g.keep(v.Value, v.class, v.uniform && uniform)
	}
	g.absorb(liveOut[len(liveOut)-1].Value, liveOut[len(liveOut)-1].class)
}

// sweep emits a loop over the first elements of an array.
func (g *generator) sweep() {
	v := pick(g, g.variables...)
	if v.uniform && g.divergent {
		return
	}
	uniform := v.uniform || g.oneIn(2)
	bound, counter := g.index(min(v.Len, maxIterations)+1, uniform), g.Shader.NewVariable(ir.Word, 1)
	g.StoreVar(counter, g.Word(0), g.Word(0))
	c := g.Loop()
	g.nested(!uniform, func() {
		i := g.LoadVar(counter, g.Word(0))
		done := g.If(g.ALU(ir.OpUGe, i, bound))
		g.Break()
		g.Leave(done)
		at := g.ALU(ir.OpSubscript, i, g.Word(v.Len))
		g.absorb(g.LoadVar(v.Variable, at), v.class)
		g.StoreVar(v.Variable, at, g.vector(v.class, int(v.Type.Comps), v.uniform))
		g.StoreVar(counter, g.Word(0), g.with(ir.OpIAdd, i, 1+uint64(g.below(2))))
	})
	g.Leave(c)
}

// exit leaves the loop early, if it allows for that here.
func (g *generator) exit() {
	if g.breakable || !g.divergent {
		uniform := !g.breakable || g.oneIn(3)
		g.breakIf(g.ALU(ir.OpIAnd, g.expression(boolean, uniform), g.expression(boolean, uniform)), !uniform)
	}
}

func (g *generator) breakIf(cond *ir.Value, divergent bool) {
	inElse := g.oneIn(3)
	if inElse {
		cond = g.ALU(ir.OpINot, cond)
	}
	c := g.If(cond)
	if inElse {
		g.nested(divergent, g.statements)
		g.Else(c)
	}
	if g.oneIn(2) {
		g.nested(divergent, g.statements)
	}
	g.Break()
	g.Leave(c)
}

// skipRest emits what the front end makes of a continue inside two ifs.
func (g *generator) skipRest() {
	flag := g.Shader.NewVariable(ir.Bool, 1)
	g.StoreVar(flag, g.Word(0), g.Bool(true))
	outer := g.If(g.expression(boolean, g.oneIn(2)))
	g.nested(true, func() {
		g.statements()
		inner := g.If(g.expression(boolean, g.oneIn(2)))
		g.StoreVar(flag, g.Word(0), g.Bool(false))
		g.Else(inner)
		g.nested(true, g.statements)
		g.Leave(inner)
	})
	g.Leave(outer)
	rest := g.If(g.LoadVar(flag, g.Word(0)))
	g.nested(true, g.statements)
	g.Leave(rest)
}

// crowd keeps many values alive across some statements. Each is used before
// them, and again after them in the opposite order, so none can be moved out of
// the way.
func (g *generator) crowd() {
	file := g.rand.IntN(2)
	values, uniform := make([]*ir.Value, g.pressure[file]), file == 1
	if len(values) == 0 || g.iterations > 8 {
		return
	}
	g.pressure[file] = 0
	sum := g.expression(word, uniform)
	if !uniform {
		sum = g.ALU(ir.OpIAdd, sum, g.invocation)
	}
	for i := range values {
		sum = g.with(ir.OpIAdd, g.ALU(ir.OpIXor, sum, g.with(ir.OpUShr, sum, uint64(1+i%13))), g.rand.Uint64())
		values[i] = sum
	}
	for range 3 {
		g.keep(pick(g, values...), word, uniform)
		g.statements()
	}
	sum = g.ALU(ir.OpIXor, sum, g.operand(word, uniform))
	for _, v := range slices.Backward(values) {
		sum = g.ALU(ir.OpIXor, g.with(ir.OpIMul, sum, 33), v)
	}
	g.absorb(sum, word)
}

// killSome discards or demotes about an eighth of the lanes.
func (g *generator) killSome() {
	cond := g.with(ir.OpIEq, g.with(ir.OpIAnd, g.ALU(ir.OpIAdd, g.operand(word, false), g.invocation), 7), 0)
	g.discarded = g.discarded || g.kill == ir.OpDiscardIf
	if g.oneIn(2) {
		g.Emit(g.kill, ir.Void, ir.Attr{}, cond)
		return
	}
	c := g.If(cond)
	g.nested(true, g.statements)
	g.Emit(g.kill, ir.Void, ir.Attr{}, g.Bool(true))
	g.Leave(c)
}
