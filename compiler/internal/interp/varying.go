package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A plane is a fragment input across a primitive.
type plane struct {
	device.Attribute
	tolerances [3]Tolerance // at the vertices
}

func (w *wave) plane(primitive uint8, slot uint32) plane {
	if w.options.Varying == nil {
		return plane{Attribute: w.World.Attribute(primitive, slot)}
	}
	vertices, tolerances := w.options.Varying(primitive, slot)
	fromFirst := func(i int) uint32 {
		return math.Float32bits(math.Float32frombits(vertices[i]) - math.Float32frombits(vertices[0]))
	}
	return plane{device.Attribute{P0: vertices[0], P10: fromFirst(1), P20: fromFirst(2)}, tolerances}
}

// atVertex returns an input that is read for each vertex. The hardware then holds the
// values at the vertices in place of a plane.
func (w *wave) atVertex(primitive uint8, slot uint32, vertex uint64) cell {
	if w.options.Varying != nil {
		vertices, tolerances := w.options.Varying(primitive, slot)
		return cell{uint64(vertices[vertex]), tolerances[vertex]}
	}
	a := w.World.Attribute(primitive, slot)
	return cell{bits: uint64([...]uint32{a.P0, a.P10, a.P20}[vertex])}
}

func (w *wave) fragmentInput(v *ir.Value, slot uint32, cells *[device.MaxLanes]cell) {
	if v.Op == ir.OpLoadVertex {
		for lane := range device.Lanes(w.exec) {
			cells[lane] = w.atVertex(w.launch.Primitive[lane], slot, v.Imm)
		}
		return
	}
	fma, primitive := w.exactOperation(ir.OpFFma, 32), -1
	fma.flushes, fma.truncates = false, false // an input need not be, in any mode
	inexact := w.options.AnyDriver || w.options.Varying != nil
	var p plane
	for lane := range device.Lanes(w.exec) {
		if int(w.launch.Primitive[lane]) != primitive {
			primitive = int(w.launch.Primitive[lane])
			p = w.plane(uint8(primitive), slot)
		}
		x := cell{uint64(p.P0), p.tolerances[0]}
		if v.Op == ir.OpInterpolate {
			i, j := w.register(v.Args[0], 0).at(lane), w.register(v.Args[0], 1).at(lane)
			x = fma.apply(j, cell{bits: uint64(p.P20)}, fma.apply(i, cell{bits: uint64(p.P10)}, x))
			if inexact {
				x.tolerance = p.tolerance(formatOf(32, w.options.AnyDriver && isNarrowed(v)), i, j)
			}
		}
		cells[lane] = x
	}
}

// isNarrowed reports whether an input is taken in 16 bits, or may be.
func isNarrowed(v *ir.Value) bool {
	for _, u := range v.Uses {
		if u.User.Op == ir.OpF2F && u.User.Type.Bits == 16 || u.User.Op == ir.OpLeeway && ir.Leeway(u.User.Imm) == ir.LeewayNarrowFloat {
			return true
		}
		if (u.User.IsMov() || u.User.IsVec()) && isNarrowed(u.User) {
			return true
		}
	}
	return false
}

// tolerance returns that of the value at some barycentric coordinates.
//
// Linear arithmetic may be moved to either side of an interpolation, whose rounding
// is then in proportion to the largest term at any vertex, whatever its weight. The
// vertices' errors are in proportion to their terms, so the largest counts twice.
func (p *plane) tolerance(f *format, i, j cell) Tolerance {
	const roundings = 16
	if s := max(i.tolerance, j.tolerance, p.tolerances[0], p.tolerances[1], p.tolerances[2]); !s.Known() {
		return s
	}
	float := func(bits uint32) float64 { return float64(math.Float32frombits(bits)) }
	p0, p10, p20, u, v := float(p.P0), float(p.P10), float(p.P20), float(uint32(i.bits)), float(uint32(j.bits))
	largest := max(math.Abs(p0), math.Abs(p0+p10), math.Abs(p0+p20))
	passed := max(p.tolerances[0].merged(), p.tolerances[1].merged(), p.tolerances[2].merged())
	weights := math.Abs(1-u-v) + math.Abs(u) + math.Abs(v)
	e := weights*(2*passed+roundings*f.roundoff*largest) + math.Abs(p10)*i.tolerance.merged() + math.Abs(p20)*j.tolerance.merged()
	if e != 0 {
		e += f.normal
	}
	return within(e)
}
