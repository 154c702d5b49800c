package device

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Launch is what a wave starts with. Executors do not change it.
type Launch struct {
	// Active has the lanes that run, and Live those of them that are not
	// helpers. A fragment shader's quads are whole, and have a live lane each.
	Active, Live uint64
	// Sysvals has each lane's system values. The second word is the second
	// component of a barycentric. FrontFacing is 0 or 1.
	Sysvals [ir.NumSysvals][MaxLanes][2]uint32
	// Primitive is the one that a fragment belongs to; see [World.Attribute].
	Primitive [MaxLanes]uint8
}

func (l *Launch) set(s ir.Sysval, lane int, x uint64) { l.Sysvals[s][lane][0] = uint32(x) }

func (l *Launch) setFloat(s ir.Sysval, lane, comp int, x float64) {
	l.Sysvals[s][lane][comp] = math.Float32bits(float32(x))
}

func (w *World) newLaunch(lanes int) *Launch {
	l := &Launch{Active: ir.Ones(uint8(lanes)), Live: ir.Ones(uint8(lanes))}
	for lane := range MaxLanes {
		l.set(ir.LaneID, lane, uint64(lane))
		l.set(ir.VertexSlot, lane, uint64(lane))
		l.set(ir.ViewIndex, lane, w.draw(ir.ViewIndex)%2)
		l.set(ir.DrawIndex, lane, w.draw(ir.DrawIndex)%3)
		l.set(ir.TaskSlot, lane, w.draw(ir.TaskSlot)%3)
	}
	return l
}

// draw returns a random number for a system value.
func (w *World) draw(s ir.Sysval, keys ...uint64) uint64 {
	h := w.values.hash(forLaunch, uint64(s)+w.relaunch<<32)
	for _, k := range keys {
		h = mix(h, k)
	}
	return h
}

func (w *World) launch() {
	switch stage := w.iface.Stage; {
	case stage.HasWorkgroups():
		w.launchWorkgroups()
	case w.iface.IsMerged():
		w.Workgroups = [][]*Launch{w.launchMerged()}
	case stage == ir.Fragment:
		w.Workgroups = [][]*Launch{{w.launchFragments()}}
	case stage == ir.Vertex:
		w.Workgroups = [][]*Launch{{w.launchVertices()}}
	default:
		w.Workgroups = [][]*Launch{{w.launchPrimitives()}}
	}
}

// launchPrimitives fills a wave with as many whole primitives or patches as fit.
func (w *World) launchPrimitives() *Launch {
	each := min(w.iface.Invocations(), w.iface.WaveSize)
	l := w.newLaunch(w.iface.WaveSize / each * each)
	for lane := range MaxLanes {
		slot := uint64(lane / each)
		if w.iface.Stage == ir.TessEval {
			slot = uint64(lane * w.values.variety / w.iface.WaveSize)
		}
		l.set(ir.PrimitiveSlot, lane, slot)
		l.set(ir.PrimitiveID, lane, slot+w.draw(ir.PrimitiveID)%4)
		l.set(ir.InvocationID, lane, uint64(lane%each))
		l.set(ir.PatchVertices, lane, 3+w.draw(ir.PatchVertices)%2)
		w.setTessCoord(l, lane, lane)
	}
	return l
}

func (w *World) setTessCoord(l *Launch, lane, vertex int) {
	u := unit(w.draw(ir.TessCoordU, uint64(vertex)))
	l.setFloat(ir.TessCoordU, lane, 0, u)
	l.setFloat(ir.TessCoordV, lane, 0, (1-u)*unit(w.draw(ir.TessCoordV, uint64(vertex))))
}

func (w *World) launchVertices() *Launch {
	l := w.newLaunch(w.iface.WaveSize - int(w.draw(ir.LaneID)%4))
	firstVertex, firstInstance := w.draw(ir.BaseVertex)%2, w.draw(ir.BaseInstance)%2
	perInstance := w.iface.WaveSize / w.values.variety
	for lane := range MaxLanes {
		l.set(ir.BaseVertex, lane, firstVertex)
		l.set(ir.BaseInstance, lane, firstInstance)
		l.set(ir.VertexIndex, lane, firstVertex+uint64(lane%perInstance))
		l.set(ir.InstanceIndex, lane, firstInstance+uint64(lane/perInstance))
	}
	return l
}

// launchFragments scatters quads over some primitives. A quad's pixels are
// close together, so that most quads branch as one and have derivatives.
func (w *World) launchFragments() *Launch {
	const pixel = 1.0 / 64 // in barycentric coordinates
	lanes := w.iface.WaveSize - 4*int(w.draw(ir.LaneID)%2)
	if w.values.few {
		lanes = 4 * int(1+w.draw(ir.LaneID)%3)
	}
	l, width := w.newLaunch(lanes), uint64(32)<<(w.draw(ir.FragCoordX)%3*2) // in quads
	for lane := range MaxLanes {
		quad, x, y := uint64(lane/4), uint64(lane%2), uint64(lane/2%2)
		if h := w.draw(ir.LaneID, quad); h%4 == 0 && h>>2%4 != uint64(lane%4) && h>>(4+lane%4)&1 != 0 {
			l.Live &^= 1 << lane
		}
		// plane returns a value in [0, 1) that changes a little from pixel to pixel.
		plane := func(s ir.Sysval, comp uint64) float64 {
			at := func(k uint64) float64 { return unit(w.draw(s, quad, comp, k)) }
			return at(0)*(1-2*pixel) + pixel*(at(1)*float64(x)+at(2)*float64(y))
		}
		l.Primitive[lane] = uint8(lane * w.values.variety / w.iface.WaveSize)
		// Some quads lie at the origin, where modest floats can bound them.
		screen := 1 + (width-1)*min(quad%8, 1)
		l.setFloat(ir.FragCoordX, lane, 0, float64(w.draw(ir.FragCoordX, quad)%screen*2+x)+0.5)
		l.setFloat(ir.FragCoordY, lane, 0, float64(w.draw(ir.FragCoordY, quad)%screen*2+y)+0.5)
		l.setFloat(ir.FragCoordZ, lane, 0, plane(ir.FragCoordZ, 0))
		l.setFloat(ir.FragCoordW, lane, 0, 0.5+plane(ir.FragCoordW, 0))
		l.set(ir.FrontFacing, lane, w.draw(ir.FrontFacing, uint64(l.Primitive[lane]))%2)
		l.set(ir.SampleID, lane, w.draw(ir.SampleID, quad)%4)
		l.set(ir.ShadingRate, lane, w.draw(ir.ShadingRate, quad)&5)
		l.set(ir.FragLayer, lane, w.draw(ir.FragLayer, uint64(l.Primitive[lane]))%3)
		l.set(ir.SmoothLine, lane, w.draw(ir.SmoothLine)%2)
		l.set(ir.FullyCovered, lane, w.draw(ir.FullyCovered, uint64(lane))%2)
		l.set(ir.PrimitiveVertices, lane, min(1+w.draw(ir.PrimitiveVertices)%4, 3))
		l.set(ir.ProvokingVertices, lane, provokingVertices(w.draw(ir.ProvokingVertices)))
		l.set(ir.SampleMaskIn, lane, 1+w.draw(ir.SampleMaskIn, uint64(lane))%15)
		for s := ir.PerspectiveCenter; s <= ir.LinearSample; s++ {
			// Each is linear over the quad, and their sum is below 1.
			share := unit(w.draw(s, quad))
			l.setFloat(s, lane, 0, share*plane(s, 0))
			l.setFloat(s, lane, 1, (1-share)*plane(s, 1))
		}
	}
	return l
}

// provokingVertices makes each two bits of a random word 0, 1 or 2.
func provokingVertices(h uint64) uint64 { return h &^ (h >> 1 & 0x55555555) }

var dispatchSize = [3]uint64{3, 2, 4} // in workgroups

// launchWorkgroups runs the first workgroup, which bounds checks let through,
// and another, whose ID is not zero. Of large workgroups it runs either.
func (w *World) launchWorkgroups() {
	const large = 64
	other := w.draw(ir.WorkgroupIDX) % 6
	ids := [][3]uint64{{}, {1 + other%2, other / 2 % 2, other / 4}}
	if w.iface.Invocations() > large && w.values.max < 8 {
		ids = ids[:1]
	}
	for _, id := range ids {
		w.Workgroups = append(w.Workgroups, w.Workgroup(id, dispatchSize))
	}
}

// Workgroup returns the waves of one workgroup in a dispatch.
func (w *World) Workgroup(id, count [3]uint64) (waves []*Launch) {
	size, total := w.iface.WaveSize, w.iface.Invocations()
	for first := 0; first < total; first += size {
		l := w.newLaunch(min(size, total-first))
		for lane := range MaxLanes {
			l.set(ir.SubgroupID, lane, uint64(first/size))
			rest := uint64(first + lane)
			for axis := range ir.Sysval(3) {
				l.set(ir.LocalIDX+axis, lane, rest%uint64(w.iface.Workgroup[axis]))
				l.set(ir.WorkgroupIDX+axis, lane, id[axis])
				l.set(ir.NumWorkgroupsX+axis, lane, count[axis])
				rest /= uint64(w.iface.Workgroup[axis])
			}
		}
		waves = append(waves, l)
	}
	return waves
}
