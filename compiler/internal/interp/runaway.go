package interp

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// This file gives up early on a loop that would outlast the step limit. Inputs that
// put a float's bits or −1 in a loop's bound are common, and running each of those to
// the limit would take longer than all the runs that end.

// steadyTrips is how many trips in a row must close in on the bound at one pace.
const steadyTrips = 16

// exitTest returns the comparison of integers that alone ends a loop, or nil.
func (p *Program) exitTest(loop *ir.Construct) *ir.Value {
	if len(loop.After.Preds) != 1 {
		return nil
	}
	exit := loop.After.Preds[0].List.Owner
	if exit.IsLoop || exit.Before.List != &loop.Body || p.effectsOf(loop).kills {
		return nil
	}
	test := exit.Cond()
	if test.Op == ir.OpINot {
		test = test.Args[0]
	}
	if test.Op < ir.OpILt || test.Op > ir.OpINe || test.Block.Loop != loop {
		return nil
	}
	return test
}

// An approach follows the operands of a loop's exit test from trip to trip.
type approach struct {
	a, b, pace uint64
	trips      int // at that pace
	since      int // the run's steps when they began
}

// forecast is called before a loop's exit test, and stops the run if that will not
// be met in time.
func (w *wave) forecast(test *ir.Value) {
	a, b := w.arg(test, 0).at(w.firstLane()).bits, w.arg(test, 1).at(w.firstLane()).bits
	if test.Op != ir.OpULt && test.Op != ir.OpUGe {
		sign := ir.SignBit(test.Args[0].Type.Bits)
		a, b = a^sign, b^sign
	}
	last := &w.loop.approach
	gap, before := max(a, b)-min(a, b), max(last.a, last.b)-min(last.a, last.b)
	if gap >= before || before-gap != last.pace || a != last.a && b != last.b {
		*last = approach{a: a, b: b, pace: before - gap, since: w.Steps}
		return
	}
	last.a, last.b = a, b
	last.trips++
	if last.trips < steadyTrips {
		return
	}
	// Later trips may take a shorter path.
	const margin = 4
	each := float64(w.Steps-last.since) / float64(last.trips)
	if float64(gap/last.pace)*each > margin*float64(w.options.StepLimit) {
		panic(stepLimitReached{})
	}
}
