package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// otherLane returns the cell of any lane, which is undefined unless it executes.
func (w *wave) otherLane(r *register, lane uint64, size uint8) cell {
	if w.exec>>lane&1 == 0 {
		return undefined(size)
	}
	return r.at(int(lane))
}

// tainted returns x, made unknown if s is not zero.
func (x cell) tainted(s Tolerance) cell {
	if s != 0 {
		x.tolerance = max(x.tolerance, s)
	}
	return x
}

func (w *wave) quad(v *ir.Value) {
	add, size := w.exactOperation(ir.OpFAdd, 32), v.Type.Bits
	add.inexact = w.options.AnyDriver
	for c := range int(v.Type.Comps) {
		source, cells := w.register(v.Args[0], c), w.cells(v, c)
		for lane := range device.Lanes(w.exec) {
			first := lane &^ 3
			from := func(i int) cell { return w.otherLane(source, uint64(first+i), size) }
			difference := func(origin, step int) cell {
				x := from(origin)
				return add.apply(from(origin+step), cell{x.bits ^ ir.SignBit(32), x.tolerance}, cell{})
			}
			// A driver may take a coarse derivative from the other row or column.
			coarse := func(step int) cell {
				x := difference(0, step)
				if w.options.AnyDriver {
					x.tolerance = either(size, x, difference(3-step, step))
				}
				return x
			}
			var x cell
			switch v.Op {
			case ir.OpQuadSwizzle:
				x = from(v.Swizzle().At(lane % 4))
			case ir.OpDdxFine:
				x = difference(lane&2, 1)
			case ir.OpDdyFine:
				x = difference(lane&1, 2)
			case ir.OpDdxCoarse:
				x = coarse(1)
			default:
				x = coarse(2)
			}
			if w.options.AnyDriver && v.Op != ir.OpQuadSwizzle && w.exec>>first&0xf != 0xf {
				x.tolerance = Undefined
			}
			cells[lane] = x.tainted(w.taintOf(0xf << first))
		}
	}
}

func (w *wave) subgroup(v *ir.Value) {
	swayed := w.swayed(v)
	w.acrossLanes(v)
	for c := 0; swayed != 0 && c < int(v.Type.Comps); c++ {
		w.register(v, c).taint(swayed, Unspecified)
	}
}

func (w *wave) acrossLanes(v *ir.Value) {
	uncertain, size := w.taintOf(^uint64(0)), v.Type.Bits
	switch v.Op {
	case ir.OpVoteAny, ir.OpVoteAll, ir.OpBallot:
		w.vote(v, uncertain)
	case ir.OpReadFirst:
		w.setAll(v, 0, w.arg(v, 0).at(w.firstLane()).tainted(uncertain))
	case ir.OpReadLane:
		x := w.otherLane(w.arg(v, 0), w.arg(v, 1).at(w.firstLane()).bits, size)
		w.setAll(v, 0, x.tainted(max(uncertain, w.sameInAllLanes(w.arg(v, 1)))))
	case ir.OpElect:
		cells := w.cells(v, 0)
		for lane := range device.Lanes(w.exec) {
			cells[lane] = cell{(w.exec & -w.exec) >> lane & 1, uncertain}
		}
	case ir.OpShuffle:
		cells := w.cells(v, 0)
		for lane := range device.Lanes(w.exec) {
			from := w.arg(v, 1).at(lane)
			cells[lane] = w.otherLane(w.arg(v, 0), from.bits, size).tainted(max(uncertain, from.asBits(32)))
		}
	default:
		sums, cells := w.combine(v), w.cells(v, 0)
		for lane := range device.Lanes(w.exec) {
			cells[lane] = sums[lane].tainted(uncertain)
		}
	}
}

func (w *wave) vote(v *ir.Value, uncertain Tolerance) {
	holds, u := w.test(w.arg(v, 0))
	if v.Op == ir.OpBallot {
		w.setAll(v, 0, cell{holds & ir.Ones(32), max(uncertain, u.tolerance)})
		w.setAll(v, 1, cell{holds >> 32, max(uncertain, u.tolerance)})
		return
	}
	// One lane that is certain can decide the vote.
	deciding, outcome := holds, uint64(1)
	if v.Op == ir.OpVoteAll {
		deciding, outcome = w.exec&^holds, 0
	}
	if deciding == 0 {
		outcome ^= 1
	} else if deciding&^u.lanes != 0 {
		u.tolerance = 0
	}
	w.setAll(v, 0, cell{outcome, max(uncertain, u.tolerance)})
}

// combine computes a reduction or a scan, in the order that the IR defines.
func (w *wave) combine(v *ir.Value) (sums [device.MaxLanes]cell) {
	o, identity := w.exactOperation(v.Combine, v.Type.Bits), cell{bits: v.Combine.Identity(v.Type.Bits)}
	o.inexact, o.relaxed = w.options.AnyDriver, v.Relaxed
	for lane := range sums {
		sums[lane] = identity
		if w.exec>>lane&1 != 0 {
			sums[lane] = w.inAnyOrder(v, w.arg(v, 0).at(lane))
		}
	}
	// round has each lane take in another, unless that is negative.
	round := func(partner func(lane int) int) {
		before := sums
		for lane := range w.program.shader.WaveSize {
			// To a driver, an infinity that only stands for an absent lane is no operand.
			switch other := partner(lane); {
			case other < 0, o.anyDriver && before[other] == identity:
			case o.anyDriver && before[lane] == identity:
				sums[lane] = before[other]
			default:
				sums[lane] = o.apply(before[lane], before[other], cell{})
			}
		}
	}
	if v.Op == ir.OpReduce {
		for step := 1; step < int(v.Imm); step *= 2 {
			round(func(lane int) int { return lane ^ step })
		}
		return sums
	}
	const row = 16
	for step := 1; step < row; step *= 2 {
		round(func(lane int) int {
			if lane%row < step {
				return -1
			}
			return lane - step
		})
	}
	for _, span := range []int{row, 2 * row} {
		round(func(lane int) int {
			if lane&span == 0 {
				return -1
			}
			return lane&^(span-1) - 1
		})
	}
	if v.Op == ir.OpScanExclusive {
		copy(sums[1:], sums[:])
		sums[0] = identity
		if o.anyDriver && v.Combine == ir.OpFAdd {
			sums[w.firstLane()].tolerance = -least // a zero of either sign
		}
	}
	return sums
}
