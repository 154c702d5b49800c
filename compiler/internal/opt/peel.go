package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// peel unrolls a loop of unknown length as far as the arrays that its counter
// indexes reach, as NIR's partial unrolling does. The loop stays for any further
// iterations, but without its accesses to those arrays, which would be out of
// bounds. Often nothing is then left of it.
//
//	float a[2];
//	for (i = 0; i < n; i++)    becomes    if (0 < n) { a[0] = f(0);
//		a[i] = f(i);                          if (1 < n) { a[1] = f(1); } }
//
// It also removes the subscripts that say nothing of a loop, which would only
// hide their operands from other passes.
func peel(c *context) bool {
	progress := false
	reach := map[*ir.Construct]int{}
	for v := range c.Values() {
		if v.Op != ir.OpSubscript {
			continue
		}
		if trips := tripsInBounds(v); trips > 0 && trips <= maxUnrolledExits {
			loop := v.Args[0].Block.Loop
			reach[loop] = max(reach[loop], trips)
		} else {
			v.Replace(v.Args[0])
			progress = true
		}
	}
	var chosen []countedLoop
	for _, b := range c.Blocks {
		loop := b.Prev
		if reach[loop] == 0 || loop.DontUnroll || len(chosen) > 0 && loop.Contains(chosen[len(chosen)-1].loop.Before) {
			continue
		}
		info, counted := countLoop(c, loop, forcedTrips)
		if counted || len(info.exits) != 1 || !loop.Body.FallsThrough() {
			continue
		}
		info.trips = reach[loop]
		info.measure(c, nil)
		limit := unrollCost
		if loop.Unroll {
			limit = forcedCost
		}
		if info.trips == 1 || info.trips*info.cost <= limit {
			chosen = append(chosen, info)
		}
	}
	if len(chosen) == 0 || c.Size() > maxUnrolledSize {
		return progress
	}
	for _, info := range chosen {
		c.CloseLoop(info.loop)
	}
	copier := c.NewCopier(c.At(ir.Cursor{}))
	for _, info := range chosen {
		counters := slices.Collect(info.loop.Body.First.Phis())
		passed := make([]bool, len(counters))
		for i, phi := range counters {
			_, passed[i] = counterOf(phi)
		}
		rest := expand(c, copier, info)
		rest.DontUnroll = true
		for i, phi := range slices.Collect(rest.Body.First.Phis()) {
			for _, u := range slices.Clone(phi.Uses) {
				if passed[i] && u.User.Op == ir.OpSubscript {
					removeAccesses(c, u.User)
				}
			}
		}
	}
	c.UpdateCFG()
	return true
}

// A counter is a loop's phi that rises from a constant in constant steps.
type counter struct{ start, step uint64 }

func counterOf(phi *ir.Value) (counter, bool) {
	if phi.Op != ir.OpPhi || !phi.Block.IsLoopHeader() || len(phi.Args) != 2 {
		return counter{}, false
	}
	loop := phi.Block.List.Owner
	start, next := phi.Source(loop.Before), phi.Source(loop.Body.Last)
	if rest, step := splitOffset(next); start.IsConst() && rest == phi && step > 0 && step < 1<<16 {
		return counter{start.Imm, step}, true
	}
	return counter{}, false
}

// tripsInBounds returns for how many iterations a subscript by a counter is
// defined, and zero for any other.
func tripsInBounds(subscript *ir.Value) int {
	i, ok := counterOf(subscript.Args[0])
	length := subscript.Args[1]
	if !ok || !length.IsConst() || i.start >= length.Imm || !subscript.Args[0].Block.Loop.Contains(subscript.Block) {
		return 0
	}
	return int((length.Imm - i.start + i.step - 1) / i.step)
}

// removeAccesses removes the loads and stores whose offset is computed from v.
func removeAccesses(c *context, v *ir.Value) {
	for _, u := range slices.Clone(v.Uses) {
		switch user := u.User; {
		case user.Block == nil:
		case user.Op == ir.OpIAdd || user.Op == ir.OpIMul || user.Op == ir.OpIShl:
			removeAccesses(c, user)
		case u.Index != 0:
		case user.Op == ir.OpStoreVar || user.Op == ir.OpStoreShared:
			user.Remove()
		case user.Op == ir.OpLoadVar || user.Op == ir.OpLoadShared:
			user.Replace(c.At(ir.Before(user)).Undef(user.Type))
		}
	}
}
