// Package ray translates ray queries. The hardware tests a ray against one node at a time,
// and the walk through an acceleration structure is the shader's own code.
package ray

import (
	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A field is a part of a query's state.
type field struct {
	name string
	ty   ir.Type
}

var (
	address = ir.Type{Bits: 64, Comps: 1}
	triple  = ir.Word.Vector(3)
)

// These are what the shader gave.
var (
	scene          = field{"scene", address}
	rayFlags       = field{"flags", ir.Word}
	cullMask       = field{"mask", ir.Word}
	worldOrigin    = field{"world origin", triple}
	worldDirection = field{"world direction", triple}
	nearest        = field{"nearest", ir.Word}
)

// These say how far the walk has come.
var (
	unfinished = field{"unfinished", ir.Bool}
	// base is the scene, or the structure of the instance that the ray is in.
	base = field{"base", address}
	// The walk goes on in box, after its child visited. That is None at first.
	box     = field{"box", ir.Word}
	visited = field{"visited", ir.Word}
	// These are the ray in the space of base.
	origin    = field{"origin", triple}
	direction = field{"direction", triple}
	inverse   = field{"inverse", triple}
	// instanceFlags are those of the candidate's instance.
	instanceFlags = field{"instance flags", ir.Word}
)

// A hit is an intersection. What its nodes say is loaded when the shader asks for it.
type hit struct{ kind, distance, weights, isFront, leaf, instance field }

func newHit(name string) hit {
	return hit{
		kind: field{name + " kind", ir.Word}, distance: field{name + " distance", ir.Word},
		weights: field{name + " weights", ir.Word.Vector(2)}, isFront: field{name + " is front", ir.Bool},
		leaf: field{name + " leaf", address}, instance: field{name + " instance", address},
	}
}

var (
	candidate = newHit("candidate")
	// committed has the ray's extent as its distance, until there is a hit.
	committed         = newHit("committed")
	candidateIsOpaque = field{"candidate is opaque", ir.Bool}
)

// The kinds of hit, as SPIR-V numbers those that are committed.
const (
	noHit = iota
	triangleHit
	customHit
)

// A query is the one that the current instruction names first.
type query struct {
	*value.Table
	state memory.Local
}

func newQuery(t *value.Table) query {
	p, _ := memory.Pointer(t, 0)
	state, isLocal := p.(memory.Local)
	if !isLocal {
		panic(t.Invalid("the pointer is not to a ray query"))
	}
	return query{t, state}
}

func (q query) get(f field) *ir.Value { return q.LoadVar(q.state.Field(q.Table, f.name, f.ty)) }

func (q query) set(f field, x *ir.Value) {
	variable, index := q.state.Field(q.Table, f.name, f.ty)
	q.StoreVar(variable, index, q.Typed(value.Value{SSA: x}, f.ty))
}

// when emits code that only some lanes run.
func (q query) when(cond *ir.Value, then func()) { q.choose(cond, then, func() {}) }

func (q query) choose(cond *ir.Value, then, otherwise func()) {
	c := q.If(cond)
	then()
	q.Else(c)
	otherwise()
	q.Leave(c)
}

func (q query) equals(x *ir.Value, n int64) *ir.Value { return q.WithInt(ir.OpIEq, x, n) }

func (q query) and(a, b *ir.Value) *ir.Value { return q.ALU(ir.OpIAnd, a, b) }

func (q query) or(a, b *ir.Value) *ir.Value { return q.ALU(ir.OpIOr, a, b) }

func (q query) hasAny(word *ir.Value, bits int64) *ir.Value {
	return q.IsNonZero(q.WithInt(ir.OpIAnd, word, bits))
}

func (q query) asks(flags spv.RayFlags) *ir.Value { return q.hasAny(q.get(rayFlags), int64(flags)) }

// load reads from a node.
func (q query) load(node *ir.Value, offset uint32, ty ir.Type) *ir.Value {
	return q.Emit(ir.OpLoadGlobal, ty, ir.Attr{Base: offset, Access: ir.Reorder}, node)
}

// Change translates an instruction that acts on a query and has no result.
func Change(t *value.Table) {
	q := newQuery(t)
	switch t.In.Op {
	case spv.OpRayQueryInitializeKHR:
		q.initialize()
	case spv.OpRayQueryTerminateKHR:
		q.set(unfinished, q.Zero(ir.Bool))
	case spv.OpRayQueryConfirmIntersectionKHR:
		q.commit()
	default:
		q.generate(q.Typed(q.Arg(1), ir.Word))
	}
}

func (q query) initialize() {
	root := q.Typed(q.Arg(1), address)
	q.set(scene, root)
	q.set(rayFlags, q.SSA(2))
	q.set(cullMask, q.Shift(ir.OpIShl, q.SSA(3), bvh.IndexBits))
	q.set(worldOrigin, q.SSA(4))
	q.set(nearest, q.SSA(5))
	q.set(worldDirection, q.SSA(6))
	q.set(committed.distance, q.SSA(7))
	q.set(committed.kind, q.Word(noHit))
	// A shader may ask about a hit that it does not have, which must not fault.
	for _, f := range []field{committed.leaf, committed.instance, candidate.leaf, candidate.instance} {
		q.set(f, root)
	}
	q.set(unfinished, q.IsNonZero(root))
	q.enterScene(q.Word(bvh.Root), q.Word(bvh.None))
}

// commit makes the candidate the closest hit.
func (q query) commit() {
	q.set(committed.kind, q.get(candidate.kind))
	q.set(committed.distance, q.get(candidate.distance))
	q.set(committed.weights, q.get(candidate.weights))
	q.set(committed.isFront, q.get(candidate.isFront))
	q.set(committed.leaf, q.get(candidate.leaf))
	q.set(committed.instance, q.get(candidate.instance))
	q.set(unfinished, q.and(q.get(unfinished), q.Not(q.asks(spv.RayFlagsTerminateOnFirstHitKHR))))
}

// generate commits a custom primitive at a distance, if that is within the ray.
func (q query) generate(distance *ir.Value) {
	within := q.and(q.Exactly(ir.OpFGe, distance, q.get(nearest)), q.Exactly(ir.OpFGe, q.get(committed.distance), distance))
	q.when(within, func() {
		q.set(candidate.distance, distance)
		q.commit()
	})
}
