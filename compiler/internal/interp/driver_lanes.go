package interp

import (
	"math"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file has what [Options.AnyDriver] allows of operations across lanes.

// helpers returns the lanes that a driver may or may not count in a subgroup
// operation. Those whose quad has stopped may still be running, on any path.
func (w *wave) helpers() uint64 { return w.exec&^w.live | w.retired }

// swayed returns the lanes in which the result of a subgroup operation depends on
// whether helpers take part. It must be called before the operation is executed.
func (w *wave) swayed(v *ir.Value) uint64 {
	helpers := w.helpers()
	if !w.options.AnyDriver || helpers == 0 {
		return 0
	}
	swayed := helpers
	for lane := range device.Lanes(w.exec & w.live) {
		if w.concerned(v, lane)&helpers != 0 {
			swayed |= 1 << lane
		}
	}
	return swayed & w.exec
}

// concerned returns the lanes whose presence can change a live lane's result.
func (w *wave) concerned(v *ir.Value, lane int) uint64 {
	live := w.exec & w.live
	belowFirst := uint64(1)<<bits.TrailingZeros64(live) - 1
	switch v.Op {
	case ir.OpVoteAny, ir.OpVoteAll, ir.OpBallot:
		counted, u := w.test(w.arg(v, 0))
		if v.Op == ir.OpVoteAll {
			counted = w.exec &^ counted
		}
		if v.Op != ir.OpBallot && counted&live&^u.lanes != 0 {
			return 0
		}
		return counted | u.lanes | w.retired
	case ir.OpReadFirst:
		return belowFirst
	case ir.OpElect:
		if live&(1<<lane-1) != 0 {
			return 0
		}
		return belowFirst
	case ir.OpReadLane, ir.OpShuffle:
		return 1 << w.arg(v, 1).at(lane).bits
	case ir.OpReduce:
		return ir.Ones(uint8(v.Imm)) << (uint64(lane) &^ (v.Imm - 1))
	}
	return 1<<lane - 1
}

// inAnyOrder returns a term of a reduction or a scan, with the error that it gathers
// if it is the first that a driver takes.
func (w *wave) inAnyOrder(v *ir.Value, x cell) cell {
	if !w.options.AnyDriver || v.Combine != ir.OpFAdd && v.Combine != ir.OpFMul || !x.tolerance.Known() {
		return x
	}
	f, a := formatOf(v.Type.Bits, v.Relaxed), ir.FloatValue(v.Type.Bits, x.bits)
	e := x.tolerance.merged() + 2*f.roundoff*math.Abs(a)*float64(bits.OnesCount64(w.exec))
	s := within(e)
	if x.tolerance <= 0 && f.isShort(a) && s.Known() {
		s = min(s, -s)
	}
	return cell{x.bits, s}
}

// skew returns how far the differences of a quad's coordinates vary between its
// rows, or between its columns. A driver may take either for a level of detail.
func skew(quad *[4]lookup) (e float64) {
	for axis := range quad[0].Coord {
		at := func(lane int) float64 { return float64(quad[lane].Coord[axis]) }
		e += math.Abs(at(0) - at(1) - at(2) + at(3))
	}
	return e
}
