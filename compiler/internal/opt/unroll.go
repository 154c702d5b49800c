package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

const (
	// A loop is unrolled if it has at most unrollTrips iterations and they add
	// up to at most unrollCost instructions. Both are the figures of RADV.
	unrollTrips = 32
	unrollCost  = 32 * 26
	// These apply instead if the loop has no branches or stores, and loads at addresses
	// that its counter gives, so that the iterations' loads can overlap.
	overlapTrips = 128
	overlapCost  = 128 * 26
	// These apply instead if the source asks for unrolling, or if it would take
	// a variable out of scratch memory.
	forcedTrips = 256
	forcedCost  = 30_000
	// Each exit that stays nests the rest one level deeper, and holds a lane mask.
	maxUnrolledExits = 16
	// Unrolling stops for good once the shader has this many values.
	maxUnrolledSize = 300_000
)

// unroll replaces a loop whose trip count has a known bound with copies of its body. Of
// nested loops it takes the inner first, and leaves the outer to the next round.
//
//	for (i = 0; i < 2; i++) f(i)    becomes    f(0); f(1)
func unroll(c *context) bool {
	var chosen []countedLoop
	budget := -1
	for _, b := range c.Blocks {
		loop := b.Prev
		if loop == nil || !loop.IsLoop || loop.DontUnroll ||
			len(chosen) > 0 && loop.Contains(chosen[len(chosen)-1].loop.Before) {
			continue
		}
		info, ok := countLoop(c, loop, forcedTrips)
		if !ok || !info.worthUnrolling(c) {
			continue
		}
		if budget < 0 {
			budget = max(maxUnrolledSize-c.Size(), 0)
		}
		if growth := info.trips * info.cost; growth <= budget {
			budget -= growth
			chosen = append(chosen, info)
			c.CloseLoop(loop)
		}
	}
	if len(chosen) == 0 {
		return false
	}
	copier := c.NewCopier(c.At(ir.Cursor{}))
	for _, info := range chosen {
		expand(c, copier, info)
	}
	c.UpdateCFG()
	return true
}

func (info *countedLoop) worthUnrolling(c *context) bool {
	switch {
	case info.trips*(len(info.exits)-1) > maxUnrolledExits:
		return false
	case info.hasInnerLoop && info.trips > 1 && !info.indexesVariable:
		// The time goes to the inner loop, which copies would make no faster.
		return false
	case info.loop.Unroll || info.indexesVariable:
		return info.trips*info.cost <= forcedCost
	case info.loadsByCounter && info.canOverlap(c):
		return info.trips <= overlapTrips && info.trips*info.cost <= overlapCost
	}
	return info.trips <= 1 || info.trips <= unrollTrips && info.trips*info.cost <= unrollCost
}

// expand puts the iterations before the loop, and removes it. An exit that may
// or may not be taken becomes an if, with all that follows in its other side.
// If no exit is counted, the iterations end in a copy of the loop, which it returns.
func expand(c *context, copier *ir.Copier, info countedLoop) (rest *ir.Construct) {
	loop, body := info.loop, &info.loop.Body
	phis, results := slices.Collect(body.First.Phis()), slices.Collect(loop.After.Phis())
	copier.Cursor = loop.Before.End()
	sources := func(phis []*ir.Value, from *ir.Block) (values []*ir.Value) {
		for _, phi := range phis {
			values = append(values, copier.Lookup(phi.Source(from)))
		}
		return values
	}
	leave := func(exit *ir.List) []*ir.Value {
		copier.List(exit)
		copier.Lookup(exit.Last.Last).Remove()
		return sources(results, exit.Last)
	}
	var open []earlyExit
	var values []*ir.Value
	incoming := sources(phis, loop.Before)
iterations:
	for trip := 0; ; trip++ {
		if info.counted == nil && trip == info.trips {
			rest = copier.Construct(loop)
			for i, phi := range phis {
				phi = copier.Lookup(phi)
				phi.SetArg(slices.Index(phi.From, rest.Before), incoming[i])
			}
			for _, phi := range results {
				values = append(values, copier.Lookup(phi))
			}
			break
		}
		for i, phi := range phis {
			copier.Bind(phi, incoming[i])
		}
		from := body.First
		for _, exit := range info.exits {
			test := exit.Owner
			copier.Range(from, test.Before)
			from = test.After
			if exit == info.counted && trip == info.trips {
				values = leave(exit)
				break iterations
			} else if exit != info.counted {
				cond := copier.Lookup(test.Cond())
				copier.For = test.Before.Last
				if exit == &test.Then {
					cond = copier.ALU(ir.OpINot, cond)
				}
				branch := copier.If(cond)
				copier.Else(branch)
				open = append(open, earlyExit{branch, leave(exit)})
				copier.Cursor = branch.Then.Last.End()
			}
		}
		copier.Range(from, body.Last)
		incoming = sources(phis, body.Last)
	}
	for _, e := range slices.Backward(open) {
		for i, v := range values {
			values[i] = c.NewPhi(e.branch.After, v.Type)
			values[i].AddSource(e.branch.Then.Last, v)
			values[i].AddSource(e.branch.Else.Last, e.values[i])
		}
	}
	for i, phi := range results {
		phi.Replace(values[i])
	}
	loop.Remove()
	return rest
}

// An earlyExit is an if whose else leaves an unrolled loop with some values.
type earlyExit struct {
	branch *ir.Construct
	values []*ir.Value
}
