package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A countedLoop is a loop that ends after at most a known number of whole
// iterations.
type countedLoop struct {
	loop *ir.Construct
	// exits are the sides that break, in order. Each belongs to an if that stands
	// directly in the body, and whose other side is empty.
	exits []*ir.List
	// counted is the exit that is taken after trips iterations, and never before.
	// It is nil if the loop is only peeled.
	counted *ir.List
	trips   int
	cost    int // instructions in the body
	// indexesVariable says that unrolling would give a variable constant indices.
	indexesVariable bool
	// loadsByCounter says that it reads memory at addresses that the counter gives.
	loadsByCounter bool
	hasInnerLoop   bool
}

// countLoop finds a loop's trip count by running its exit tests on constants,
// for at most limit iterations. That covers any step and any comparison,
// floats too, with the arithmetic that the shader itself would do.
func countLoop(c *context, loop *ir.Construct, limit int) (info countedLoop, ok bool) {
	info.loop, info.exits = loop, simpleExits(loop)
	state := simulation{}
	for phi := range loop.Body.First.Phis() {
		if start := phi.Source(loop.Before); start.IsConst() {
			state[phi] = simulated{start.Imm, true}
		}
	}
	candidates := slices.Clone(info.exits)
	for ; info.trips <= limit && len(candidates) > 0 && loop.Body.FallsThrough(); info.trips++ {
		candidates = slices.DeleteFunc(candidates, func(exit *ir.List) bool { return !state.eval(exit.Owner.Cond()).known })
		for _, exit := range candidates {
			if state.eval(exit.Owner.Cond()).bits != 0 == (exit == &exit.Owner.Then) {
				info.counted = exit
				info.measure(c, state)
				return info, true
			}
		}
		state = state.next(loop)
	}
	return info, false
}

// simpleExits returns a loop's exits, or nil unless all are as countedLoop has them.
func simpleExits(loop *ir.Construct) (exits []*ir.List) {
	for _, from := range loop.After.Preds {
		test := from.List.Owner
		if test.IsLoop || test.Before.List != &loop.Body || test.After.HasPhis() || !test.Then.IsEmpty() && !test.Else.IsEmpty() {
			return nil
		}
		exits = append(exits, from.List)
	}
	return exits
}

func (info *countedLoop) measure(c *context, state simulation) {
	for _, b := range c.BlocksIn(info.loop) {
		info.hasInnerLoop = info.hasInnerLoop || b.Loop != info.loop
		for v := range b.Values() {
			if !isFree(v) && !v.Has(ir.Terminator) {
				info.cost++
			}
			if v.IsLoad() || v.IsTextureRead() {
				info.loadsByCounter = info.loadsByCounter || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return state.dependsOnCounter(a, 5) })
			}
			if v.Var != nil && !v.Args[0].IsConst() && state.dependsOnCounter(v.Args[0], 5) {
				info.indexesVariable = true
			}
		}
	}
}

// canOverlap reports whether unrolling would leave no branch, and nothing else
// that holds the iterations in order.
func (info *countedLoop) canOverlap(c *context) bool {
	const blocksOfOneExit = 4
	blocks := c.BlocksIn(info.loop)
	if len(blocks) != blocksOfOneExit {
		return false
	}
	for _, b := range blocks {
		for v := range b.Values() {
			if v.ReadsMutable() || v.HasEffect() && !v.Has(ir.Terminator) {
				return false
			}
		}
	}
	return true
}

// A simulation holds the values of one iteration.
type simulation map[*ir.Value]simulated

type simulated struct {
	bits  uint64
	known bool
}

func (s simulation) eval(v *ir.Value) simulated {
	if v.IsConst() {
		return simulated{v.Imm, true}
	}
	result, done := s[v]
	if done || !v.IsALU() {
		return result
	}
	s[v] = simulated{}
	var x [3]uint64
	for i, a := range v.Args {
		result = s.eval(a)
		if !result.known {
			return result
		}
		x[i] = result.bits
	}
	s[v] = simulated{v.Eval(x), true}
	return s[v]
}

func (s simulation) next(loop *ir.Construct) simulation {
	next := simulation{}
	for phi := range loop.Body.First.Phis() {
		if s[phi].known {
			next[phi] = s.eval(phi.Source(loop.Body.Last))
		}
	}
	return next
}

// dependsOnCounter reports whether v is computed from a known phi. The rest of
// it may come from the counter of an outer loop, which can be unrolled next.
func (s simulation) dependsOnCounter(v *ir.Value, depth int) bool {
	if !v.IsALU() && !v.IsVec() || depth == 0 {
		return v.Op == ir.OpPhi && s[v].known
	}
	for _, a := range v.Args {
		if s.dependsOnCounter(a, depth-1) {
			return true
		}
	}
	return false
}
