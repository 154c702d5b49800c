// Package generate makes random shaders, to test the compiler with.
//
// A program is built as unoptimised IR. It always ends, and nothing that it
// writes depends on an undefined value: divisors are not zero, indices are in
// range, lanes read only lanes that are active, and each invocation has memory
// of its own except between barriers.
//
// Programs have nested uniform and divergent control flow, values that outlive
// loops, indexed variables, every bit size, shared memory, subgroup operations,
// discards and derivatives, and more live values than there are registers, in both
// wave sizes. The test in package rdna reduces the first one that fails, and
// prints it.
package generate

import (
	"math/rand/v2"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A class is a type of scalar.
type class struct {
	float bool
	bits  uint8
}

var (
	boolean = class{false, 1}
	word    = class{false, 32}
	single  = class{true, 32}
)

func (c class) typ() ir.Type { return ir.Type{Bits: c.bits, Comps: 1} }

// A value is a scalar that later code may use.
type value struct {
	*ir.Value
	class class
	// uniform says that the whole workgroup is certain to agree on it.
	uniform bool
}

// A variable is state that survives control flow, and is written out at the end.
type variable struct {
	*ir.Variable
	class   class
	uniform bool
}

type generator struct {
	*ir.Builder
	resources
	rand *rand.Rand

	classes   []class // those that this program uses, the commonest repeated
	pool      []value // values that dominate the cursor
	variables []variable
	budget    int // statements left
	// pressure is how many values to keep alive at once, one time, in vector
	// and in scalar registers.
	pressure [2]int
	// kill is discard_if or demote_if in a fragment shader that has either.
	kill ir.Op
	// discarded says that a discard may have split a quad.
	discarded bool
	place
}

// A place describes the control flow around the cursor.
type place struct {
	depth  int
	inLoop bool
	// divergent says that some invocations may not be here, and breakable that
	// the innermost loop allows for those that are here leaving it alone.
	divergent, breakable bool
	iterations           int // the most that the code here runs
}

// Program returns the shader for a seed, which also decides its stage and its
// wave size.
func Program(seed uint64) *ir.Shader {
	g := &generator{rand: rand.New(rand.NewPCG(seed, 0)), place: place{iterations: 1}}
	iface := ir.Interface{
		Stage:     pick(g, ir.Compute, ir.Compute, ir.Compute, ir.Fragment, ir.Fragment, ir.Vertex),
		WaveSize:  pick(g, 32, 64),
		Workgroup: [3]uint32{1, 1, 1},
	}
	g.declare(&iface)
	s := ir.NewShader(iface)
	g.Builder = s.At(s.Entry().End())
	// Inexact arithmetic makes some results unspecified, so most programs have none.
	g.Exact = !g.oneIn(4)
	g.chooseFeatures()

	g.begin()
	for range 3 + g.rand.IntN(8) {
		g.newVariable()
	}
	for g.budget > 0 {
		g.statement()
	}
	g.end()
	s.UpdateCFG()
	return s
}

func (g *generator) chooseFeatures() {
	g.classes = []class{word, word, word, single, single, boolean}
	for _, c := range []class{{false, 8}, {false, 16}, {false, 64}, {true, 16}, {true, 64}} {
		if g.oneIn(4) {
			g.classes = append(g.classes, c)
		}
	}
	g.budget = pick(g, 8, 20, 40, 80)
	g.pressure = [2]int{pick(g, 0, 0, 0, 0, 0, 30, 100, 290), pick(g, 0, 0, 0, 0, 0, 20, 70, 130)}
	if g.Shader.Stage == ir.Fragment {
		g.kill = pick(g, ir.OpInvalid, ir.OpDiscardIf, ir.OpDemoteIf)
	}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.rand.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

func (g *generator) below(n uint32) uint32 { return g.rand.Uint32N(n) }

// keep offers a value to later code.
func (g *generator) keep(v *ir.Value, c class, uniform bool) *ir.Value {
	g.pool = append(g.pool, value{v, c, uniform})
	return v
}

// with applies an integer operation to a value and a constant.
func (g *generator) with(op ir.Op, a *ir.Value, x uint64) *ir.Value {
	t := a.Type
	if bits := op.Info().Args[1].Bits; bits != 0 {
		t.Bits = bits
	}
	return g.ALU(op, a, g.Const(t, x))
}

func (g *generator) newVariable() {
	c := pick(g, g.classes...)
	v := variable{g.Shader.NewVariable(c.typ().Vector(pick(g, 1, 1, 1, 2, 3, 4)), pick[uint32](g, 1, 1, 1, 1, 1, 1, 3, 5, 36)), c, g.oneIn(4)}
	element := g.vector(c, int(v.Type.Comps), v.uniform)
	for i := range v.Len {
		g.StoreVar(v.Variable, g.Word(i), element)
		if i < 4 && i+1 < v.Len {
			element = g.vector(c, int(v.Type.Comps), v.uniform)
		}
	}
	g.variables = append(g.variables, v)
}

// index returns an index below n, often a constant.
func (g *generator) index(n uint32, uniform bool) *ir.Value {
	if n == 1 || g.oneIn(3) {
		return g.Word(g.below(n))
	}
	return g.with(ir.OpUMod, g.operand(word, uniform || g.oneIn(3)), uint64(n))
}

// absorb makes a value matter to the results, by mixing it into a variable.
func (g *generator) absorb(x *ir.Value, c class) {
	for _, comp := range g.Split(x) {
		g.keep(comp, c, false)
		sum := g.LoadVar(g.checksum, g.Word(0))
		g.StoreVar(g.checksum, g.Word(0), g.ALU(ir.OpIAdd, g.with(ir.OpIMul, sum, 31), g.digest(comp, c)))
	}
}

// digest reduces a scalar to a word.
func (g *generator) digest(x *ir.Value, c class) *ir.Value {
	switch {
	case c.float:
		return g.Convert(ir.OpF2I, 32, g.ALU(ir.OpFMul, x, g.Float(x.Type, 16)))
	case c.bits == 1:
		return g.Convert(ir.OpB2I, 32, x)
	case c.bits == 64:
		return g.ALU(ir.OpIXor, g.Convert(ir.OpU2U, 32, x), g.ALU(ir.OpHigh32, x))
	}
	return g.Convert(ir.OpU2U, 32, x)
}
