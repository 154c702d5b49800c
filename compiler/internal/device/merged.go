package device

import (
	"cmp"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A mergedGroup is the work of one workgroup of merged stages.
type mergedGroup struct {
	corners, each         int // vertices and invocations of a primitive
	vertices, invocations int
}

// newMergedGroup fills a workgroup, or more often a part of one. The primitives of a
// geometry shader share some vertices.
func (w *World) newMergedGroup() mergedGroup {
	m := &w.iface.Merge
	g := mergedGroup{corners: int(cmp.Or(m.Corners, 3+uint32(w.draw(ir.PatchVertices)%2))), each: w.iface.Invocations()}
	primitives := max(min(int(m.Vertices)/g.corners, int(m.Invocations)/g.each), 1)
	if h := w.draw(ir.GroupInvocations); h%4 != 0 {
		primitives = 1 + int(h/4%uint64(primitives))
	}
	g.vertices, g.invocations = primitives*g.corners, min(primitives*g.each, int(m.Invocations))
	if w.iface.Stage == ir.Geometry {
		g.vertices -= int(w.draw(ir.WaveVertices) % uint64(g.vertices-g.corners+1))
	}
	return g
}

// launchMerged returns the waves of one workgroup, in which every lane starts active.
func (w *World) launchMerged() (waves []*Launch) {
	g, size := w.newMergedGroup(), w.iface.WaveSize
	lanes := max(g.vertices, g.invocations*max(int(w.iface.Merge.Emitted), 1))
	for first := 0; first < lanes; first += size {
		l := w.launchVertices()
		l.Active, l.Live = ir.Ones(uint8(size)), ir.Ones(uint8(size))
		for lane := range MaxLanes {
			l.Sysvals[ir.VertexIndex][lane][0] += uint32(first)
			l.set(ir.SubgroupID, lane, uint64(first/size))
			l.set(ir.WaveVertices, lane, uint64(min(max(g.vertices-first, 0), size)))
			l.set(ir.WaveInvocations, lane, uint64(min(max(g.invocations-first, 0), size)))
			l.set(ir.GroupInvocations, lane, uint64(g.invocations))
			l.set(ir.LastProvokes, lane, w.draw(ir.LastProvokes)%2)
			w.setDomainPoint(l, lane, first+lane)
			w.setInvocation(l, lane, min(first+lane, g.invocations-1), g)
		}
		waves = append(waves, l)
	}
	return waves
}

// setDomainPoint gives a lane the inputs of a workgroup's nth evaluated vertex.
func (w *World) setDomainPoint(l *Launch, lane, n int) {
	slot := uint64(n % w.values.variety)
	l.set(ir.PatchSlot, lane, slot)
	l.set(ir.PatchID, lane, slot+w.draw(ir.PatchID)%4)
	w.setTessCoord(l, lane, n)
}

// setInvocation gives a lane the inputs of a workgroup's nth invocation.
func (w *World) setInvocation(l *Launch, lane, n int, g mergedGroup) {
	slot, id := uint64(n/g.each), uint64(n%g.each)
	if g.invocations < g.each {
		id = w.draw(ir.InvocationID) % uint64(g.each) // each has a workgroup to itself
	}
	l.set(ir.PrimitiveSlot, lane, slot)
	l.set(ir.PrimitiveID, lane, slot+w.draw(ir.PrimitiveID)%4)
	l.set(ir.InvocationID, lane, id)
	l.set(ir.PatchVertices, lane, uint64(g.corners))
	for pair := ir.Corners01; pair <= ir.Corners45; pair++ {
		l.set(pair, lane, w.draw(pair, slot, 0)%uint64(g.vertices)|w.draw(pair, slot, 1)%uint64(g.vertices)<<16)
	}
}
