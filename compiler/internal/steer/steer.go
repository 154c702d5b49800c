// Package steer finds inputs that take a shader into more of its blocks.
//
// Random inputs seldom pass a comparison such as n == 256, or i < n for a large i. So
// a run is traced, which tells for each if how its condition came from uniforms, push
// constants, buffers and stage inputs: through arithmetic, variables, memory, atomics
// and the results of other ifs. For a side that no run has entered, values of
// those are sought that turn the condition and keep the ones around it. They are tried,
// and if they reach a new block, the search goes on from there.
package steer

import (
	"iter"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

const (
	// maxRuns bounds a search, and attempts how often it aims at one block.
	maxRuns, attempts = 200, 6
)

// A target is a list that a run passed by.
type target struct {
	list     *ir.List
	world    *device.World
	decision interp.Decision
	size     int // in blocks
}

type search struct {
	program *interp.Program
	seen    []bool // by block
	aimed   []int  // by block: how many targets it has been
	targets []target
	steps   int
}

// A Find is a world that enters blocks which no earlier one did.
type Find struct {
	// Number is that of the run. The search is deterministic, so it names the world.
	Number  int
	World   *device.World
	Covered []bool // by block
}

// Search yields what it finds from the first seeds, in about so many steps. No run
// takes more than stepLimit.
func Search(s *ir.Shader, program *interp.Program, steps, stepLimit int) iter.Seq[Find] {
	return func(yield func(Find) bool) {
		c := search{program: program, seen: make([]bool, len(s.Blocks)), aimed: make([]int, len(s.Blocks))}
		for seed := range uint64(device.Profiles) {
			c.run(device.New(&s.Interface, seed), nil, stepLimit)
		}
		c.steps = 0
		for number := 0; number < maxRuns && c.steps < steps && len(c.targets) > 0; {
			t := c.take()
			if c.seen[t.list.First.ID] {
				continue
			}
			overrides := solve(t.decision, number)
			if overrides == nil {
				continue
			}
			world := t.world.With(overrides)
			covered := c.run(world, t.list, min(stepLimit, steps/2))
			number++
			if covered != nil && !yield(Find{number, world.Fresh(), covered}) {
				return
			}
		}
	}
}

// take removes the target with the most blocks, and of those the latest.
func (c *search) take() target {
	best := 0
	for i, t := range c.targets {
		if t.size >= c.targets[best].size {
			best = i
		}
	}
	t := c.targets[best]
	c.targets = slices.Delete(c.targets, best, best+1)
	return t
}

// run returns the blocks that a world enters, if any is new, and adds targets.
func (c *search) run(world *device.World, aim *ir.List, stepLimit int) []bool {
	var passed []target
	noted := map[*ir.List]bool{}
	r, err := c.program.Run(world, interp.Options{StepLimit: stepLimit, NotTaken: func(l *ir.List, d interp.Decision) {
		if id := l.First.ID; !c.seen[id] && c.aimed[id] < attempts && !noted[l] {
			noted[l] = true
			passed = append(passed, target{l, world, d, int(l.Last.ID-id) + 1})
		}
	}})
	c.steps += r.Steps
	isNew := false
	for id, covered := range r.Covered {
		if covered && err == nil && !c.seen[id] {
			c.seen[id], isNew = true, true
		}
	}
	for _, t := range passed {
		// A run that fell short may still be nearer to its aim than the one before.
		if id := t.list.First.ID; !c.seen[id] && (isNew || t.list == aim) {
			c.aimed[id]++
			c.targets = append(c.targets, t)
		}
	}
	if !isNew {
		return nil
	}
	return r.Covered
}
