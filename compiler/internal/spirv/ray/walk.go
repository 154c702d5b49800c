package ray

import (
	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Proceed translates an OpRayQueryProceedKHR: it walks on to the next candidate that the
// shader must judge, and reports whether there was one.
//
// The walk needs no stack. On coming back to a box it tests that again, and takes the
// child after the one that it comes from. Children are sorted by distance, so if a closer
// hit has since removed that one, it has removed all later ones too.
func Proceed(t *value.Table) *ir.Value {
	q := newQuery(t)
	q.when(q.get(unfinished), func() {
		loop := q.Loop()
		loop.DontUnroll = true
		child := q.nextChild()
		q.choose(q.equals(child, bvh.None), q.ascend, func() { q.descend(child) })
		q.Leave(loop)
	})
	return q.get(unfinished)
}

// intersect tests the ray against a node of the current structure.
func (q query) intersect(node *ir.Value) []*ir.Value {
	start := q.Shift(ir.OpUShr, q.WithInt(ir.OpIAnd, q.get(base), 1<<bvh.AddressBits-1), bvh.NodeShift)
	pointer := q.ALU(ir.OpIAdd, start, q.Convert(ir.OpU2U, 64, node))
	return q.Split(q.Emit(ir.OpIntersectRay, ir.Word.Vector(4), ir.Attr{}, pointer, q.get(committed.distance), q.get(origin), q.get(direction), q.get(inverse)))
}

// addressOf returns where a node of the current structure is.
func (q query) addressOf(node *ir.Value) *ir.Value {
	offset := q.Convert(ir.OpU2U, 64, q.WithInt(ir.OpIAnd, node, ^bvh.KindMask))
	return q.ALU(ir.OpIAdd, q.get(base), q.Shift(ir.OpIShl, offset, bvh.NodeShift))
}

func (q query) nextChild() *ir.Value {
	children, last := q.intersect(q.get(box)), q.get(visited)
	next := q.Word(bvh.None)
	for i, child := range children[1:] {
		next = q.Select(q.ALU(ir.OpIEq, children[i], last), child, next)
	}
	return q.Select(q.equals(last, bvh.None), children[0], next)
}

// ascend leaves a box that has no more children to visit.
func (q query) ascend() {
	finished := q.get(box)
	parent := q.load(q.addressOf(finished), bvh.Parent, ir.Word)
	q.set(box, parent)
	q.set(visited, finished)
	q.when(q.equals(parent, bvh.None), func() {
		q.when(q.ALU(ir.OpIEq, q.get(base), q.get(scene)), func() {
			q.set(unfinished, q.Zero(ir.Bool))
			q.Break()
		})
		place := q.load(q.get(candidate.instance), bvh.Place, ir.Word.Vector(2))
		q.enterScene(q.Extract(place, 0), q.Extract(place, 1))
	})
}

func (q query) descend(child *ir.Value) {
	kind := q.WithInt(ir.OpIAnd, child, bvh.KindMask)
	q.choose(q.equals(kind, bvh.KindBox), func() { q.resumeAt(child, q.Word(bvh.None)) }, func() {
		q.set(visited, child)
		node := q.addressOf(child)
		q.choose(q.equals(kind, bvh.KindTriangle), func() { q.visitTriangle(child, node) }, func() {
			q.choose(q.equals(kind, bvh.KindInstance), func() { q.visitInstance(node) }, func() { q.visitCustom(node) })
		})
	})
}

func (q query) resumeAt(parent, child *ir.Value) {
	q.set(box, parent)
	q.set(visited, child)
}

// enterScene goes on among the instances, after a child of a box.
func (q query) enterScene(parent, child *ir.Value) {
	q.enter(q.get(scene), q.get(worldOrigin), q.get(worldDirection))
	q.resumeAt(parent, child)
}

func (q query) enter(structure, from, along *ir.Value) {
	q.set(base, structure)
	q.set(origin, from)
	q.set(direction, along)
	q.set(inverse, q.Exactly(ir.OpFRcp, along))
}

func (q query) visitInstance(instance *ir.Value) {
	head := q.Split(q.load(instance, bvh.Inner, ir.Word.Vector(4)))
	q.when(q.IsNonZero(q.and(head[bvh.CustomIndex/4], q.get(cullMask))), func() {
		rows := q.matrix(instance, bvh.WorldToObject)
		q.set(candidate.instance, instance)
		q.set(instanceFlags, head[bvh.RecordOffset/4])
		q.enter(q.ALU(ir.OpPack64, head[0], head[1]), q.transform(rows, worldOrigin), q.transform(rows, worldDirection))
		q.resumeAt(q.Word(bvh.Root), q.Word(bvh.None))
	})
}

// matrix returns the rows of one of an instance's.
func (q query) matrix(instance *ir.Value, offset uint32) (rows [3]*ir.Value) {
	for i := range rows {
		rows[i] = q.load(instance, offset+16*uint32(i), ir.Word.Vector(4))
	}
	return rows
}

// transform applies a matrix to the world's origin or direction. Like all arithmetic of
// the walk it is exact, so that each copy of the code finds the same hits.
func (q query) transform(rows [3]*ir.Value, f field) *ir.Value {
	v := q.Split(q.get(f))
	return q.Vector(3, func(i int) *ir.Value {
		row := q.Split(rows[i])
		sum := q.Exactly(ir.OpFMul, row[0], v[0])
		if f == worldOrigin {
			sum = q.Exactly(ir.OpFFma, row[0], v[0], row[3])
		}
		return q.Exactly(ir.OpFFma, row[2], v[2], q.Exactly(ir.OpFFma, row[1], v[1], sum))
	})
}

// visitTriangle commits an opaque one that the ray meets, and stops at any other.
func (q query) visitTriangle(name, leaf *ir.Value) {
	result := q.intersect(name)
	scale := q.Exactly(ir.OpFRcp, result[1])
	distance := q.Exactly(ir.OpFMul, result[0], scale)
	within := q.and(q.Exactly(ir.OpFLt, q.get(nearest), distance), q.Exactly(ir.OpFLt, distance, q.get(committed.distance)))

	flags := q.get(instanceFlags)
	isFront := q.ALU(ir.OpIXor, q.Exactly(ir.OpFLt, q.Word(0), result[1]), q.hasAny(flags, bvh.FlipsFacing))
	facesAway := q.Select(isFront, q.asks(spv.RayFlagsCullFrontFacingTrianglesKHR), q.asks(spv.RayFlagsCullBackFacingTrianglesKHR))
	culled := q.or(q.asks(spv.RayFlagsSkipTrianglesKHR), q.and(facesAway, q.Not(q.hasAny(flags, bvh.NeverCulled))))

	q.when(q.and(within, q.Not(culled)), func() {
		q.offer(leaf, triangleHit, func(isOpaque *ir.Value) {
			q.set(candidate.distance, distance)
			q.set(candidate.weights, q.Exactly(ir.OpFMul, q.Vec(result[2], result[3]), q.Splat(scale, 2)))
			q.set(candidate.isFront, isFront)
			q.when(q.Not(isOpaque), q.Break)
			q.commit()
			q.when(q.asks(spv.RayFlagsTerminateOnFirstHitKHR), q.Break)
		})
	})
}

// visitCustom stops at a primitive that the shader intersects.
func (q query) visitCustom(leaf *ir.Value) {
	q.when(q.Not(q.asks(spv.RayFlagsSkipAABBsKHR)), func() {
		q.offer(leaf, customHit, func(isOpaque *ir.Value) {
			q.set(candidateIsOpaque, isOpaque)
			q.Break()
		})
	})
}

// offer makes a leaf the candidate and goes on with it, unless it is culled for being
// opaque or for not being so. The ray overrides the instance, and that the geometry.
func (q query) offer(leaf *ir.Value, kind uint32, then func(isOpaque *ir.Value)) {
	flags := q.get(instanceFlags)
	isOpaque := q.hasAny(q.load(leaf, bvh.Geometry, ir.Word), bvh.OpaqueGeometry)
	isOpaque = q.or(q.hasAny(flags, bvh.ForcesOpaque), q.and(isOpaque, q.Not(q.hasAny(flags, bvh.ForcesNoOpaque))))
	isOpaque = q.or(q.asks(spv.RayFlagsOpaqueKHR), q.and(isOpaque, q.Not(q.asks(spv.RayFlagsNoOpaqueKHR))))
	culled := q.Select(isOpaque, q.asks(spv.RayFlagsCullOpaqueKHR), q.asks(spv.RayFlagsCullNoOpaqueKHR))
	q.when(q.Not(culled), func() {
		q.set(candidate.kind, q.Word(kind))
		q.set(candidate.leaf, leaf)
		then(isOpaque)
	})
}
