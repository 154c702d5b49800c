package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A cell is one component of a value in one lane.
type cell struct {
	bits      uint64
	tolerance Tolerance
}

// undefined returns a cell of arbitrary bits, which as a float is about 23.
func undefined(size uint8) cell { return cell{0x4037_4dc5_41b7_4dc5 & ir.Ones(size), Undefined} }

// A register holds a cell for each lane. Most values are the same in all lanes,
// and are then held, and computed, once.
type register struct {
	varying bool
	all     cell
	lanes   *[device.MaxLanes]cell // kept for reuse while not varying
}

func (r *register) at(lane int) cell {
	if r.varying {
		return r.lanes[lane%device.MaxLanes]
	}
	return r.all
}

// overwrite returns the cells, for a caller that sets all which will be read.
func (r *register) overwrite() *[device.MaxLanes]cell {
	if r.lanes == nil {
		r.lanes = new([device.MaxLanes]cell)
	}
	r.varying = true
	return r.lanes
}

// spread returns the cells, for a caller that changes some.
func (r *register) spread() *[device.MaxLanes]cell {
	if !r.varying {
		for lane := range r.overwrite() {
			r.lanes[lane] = r.all
		}
	}
	return r.lanes
}

// assign copies some lanes of another register. Those not in keep may change too.
func (r *register) assign(from *register, mask, keep uint64) {
	switch {
	case keep&^mask != 0 && (r.varying || from.varying || r.all != from.all):
		cells := r.spread()
		for lane := range device.Lanes(mask) {
			cells[lane] = from.at(lane)
		}
	case from.varying:
		*r.overwrite() = *from.lanes
	default:
		r.varying, r.all = false, from.all
	}
}

// taint makes some lanes unknown.
func (r *register) taint(mask uint64, s Tolerance) {
	cells := r.spread()
	for lane := range device.Lanes(mask) {
		cells[lane].tolerance = max(cells[lane].tolerance, s)
	}
}

// wholeQuads returns the lanes that share a quad with one in mask.
func wholeQuads(mask uint64) uint64 {
	mask |= mask >> 1
	return (mask | mask>>2) & 0x1111_1111_1111_1111 * 0xf
}
