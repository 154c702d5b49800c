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
	// These apply instead if the source asks for unrolling, or if it would take
	// a variable out of scratch memory.
	forcedTrips = 256
	forcedCost  = 30_000
	// Unrolling stops for good once the shader has this many values.
	maxUnrolledSize = 300_000
)

// unroll replaces a loop of a known trip count with copies of its body. Of
// nested loops it takes the inner first, and leaves the outer to the next round.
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
		if !ok || !info.worthUnrolling() {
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
	for _, info := range chosen {
		expand(c, info)
	}
	if len(chosen) > 0 {
		c.UpdateCFG()
	}
	return len(chosen) > 0
}

func (info *countedLoop) worthUnrolling() bool {
	if info.loop.Unroll || info.indexesVariable {
		return info.trips*info.cost <= forcedCost
	}
	return info.trips <= 1 || info.trips <= unrollTrips && info.trips*info.cost <= unrollCost
}

// expand puts the iterations before the loop, and removes it.
func expand(c *context, info countedLoop) {
	loop, body, test := info.loop, &info.loop.Body, info.exit.Owner
	phis := slices.Collect(body.First.Phis())
	incoming := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		incoming[i] = phi.Source(loop.Before)
	}
	copier := c.NewCopier(c.At(loop.Before.End()))
	for trip := 0; ; trip++ {
		for i, phi := range phis {
			copier.Bind(phi, incoming[i])
		}
		if copier.Range(body.First, test.Before); trip == info.trips {
			break
		}
		copier.Range(test.After, body.Last)
		for i, phi := range phis {
			incoming[i] = copier.Lookup(phi.Source(body.Last))
		}
	}
	info.exit.Last.Last.Remove()
	copier.List(info.exit)
	for phi := range loop.After.Phis() {
		phi.Replace(copier.Lookup(phi.Args[0]))
	}
	loop.Remove()
}
