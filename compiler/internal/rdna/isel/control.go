package isel

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/alu"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// flow is where selection stands in the control flow.
//
// Code never runs with EXEC empty, unless it is only masks and copies. Other
// code may then take for granted that there is a first lane, and that a loop ends.
type flow struct {
	// lanes is the last block that lanes ran, and is nil after any jump.
	lanes     *mir.Block
	depth     mir.Nesting
	variables []mir.Operand // see variable
	// saved holds the lanes that each enclosing divergent if or loop will resume.
	saved []variable
	loop  *loopContext
	// maybeEmpty says that the lanes may all have left.
	maybeEmpty bool
	kills      int // how many discards and demotes have been selected
}

type loopContext struct {
	exit *join
	// ifs is where the ifs inside the loop start in flow.saved.
	ifs             int
	divergentBreaks int
}

// startBlock begins a block that has one predecessor, or none, in each graph.
func (s *selector) startBlock(wave, lanes *mir.Block) {
	s.Block = &mir.Block{Index: len(s.Blocks), Depth: s.depth, End: s.Origin}
	s.Blocks = append(s.Blocks, s.Block)
	if wave != nil {
		wave.End = s.Origin
		link(wave, s.Block)
	}
	if lanes != nil {
		s.Block.Preds[mir.VGPR], s.lanes = []*mir.Block{lanes}, s.Block
	}
}

func link(from, to *mir.Block) {
	from.Succs, to.Preds[mir.SGPR] = append(from.Succs, to), append(to.Preds[mir.SGPR], from)
}

// list selects l, and takes the lanes that reach its end to next.
func (s *selector) list(l *ir.List, next *join) {
	defer s.LeaveScope(s.EnterScope())
	s.maybeEmpty = false
	owner := s.Origin
	var skips []*ifContext
	guard := func() {
		switch {
		case !s.maybeEmpty:
		case l.Owner.IsLoop:
			s.leaveLoopIf(isa.SCbranchExecnz, s.lanes)
		default:
			skips = append(skips, s.beginUniformThen(isa.SCbranchExecz, &join{}))
		}
		s.maybeEmpty = false
	}
	for b := l.First; b.Reachable; b = b.Next.After {
		for v := range b.Values() {
			if v.Op == ir.OpPhi || v.Op == ir.OpBranch {
				continue
			}
			if !v.IsConst() && !v.IsUndef() {
				guard()
			}
			s.Origin.Place = v.Origin.Place
			s.leaveSectionAt(v)
			s.leaveQuadsAt(v)
			if v.Op == ir.OpBreak {
				s.breakLoop(v.Block)
			} else {
				s.value(v)
			}
		}
		if b.Next == nil {
			break
		}
		guard()
		s.Origin.Place = b.Next.Place
		s.construct(b.Next)
	}
	s.Origin = owner
	if next != nil && l.FallsThrough() {
		if l.Owner.IsLoop {
			guard()
		}
		s.lanesArrive(next, l.Last)
	}
	for _, skip := range slices.Backward(skips) {
		s.beginUniformElse(skip, nil)
		s.endUniformIf(skip)
	}
}

func (s *selector) construct(c *ir.Construct) {
	kills, breaks := s.kills, 0
	if s.loop != nil {
		breaks = s.loop.divergentBreaks
	}
	switch {
	case c.IsLoop:
		s.selectLoop(c)
	case c.Divergent:
		s.divergentIf(c)
	default:
		s.uniformIf(c)
	}
	// The last lane to break leaves the loop, and the last to be killed ends
	// the wave, but lanes that wait elsewhere keep either from happening.
	s.maybeEmpty = s.kills > kills && len(s.saved) > 0 ||
		s.loop != nil && s.loop.divergentBreaks > breaks && len(s.saved) > s.loop.ifs
}

// An ifContext carries an if from one of its three steps to the next.
type ifContext struct {
	merge *join
	fork  waveEdge    // the block that ends in the branch
	depth mir.Nesting // of the block before the if
	saved variable    // of a divergent if
}

func (s *selector) uniformIf(c *ir.Construct) {
	merge := s.newJoin(c.After, false)
	skip := isa.SCbranchScc0
	if inverted := s.arithmetic.Test(c.Cond()); inverted {
		skip = isa.SCbranchScc1
	}
	ic := s.beginUniformThen(skip, merge)
	s.enterSide(&s.depth.UniformIfs)
	s.list(&c.Then, merge)
	s.beginUniformElse(ic, ic.fork.from)
	s.list(&c.Else, merge)
	s.endUniformIf(ic)
}

// enterSide counts the block just begun, and those after it, as one level deeper.
func (s *selector) enterSide(level *int) {
	*level++
	s.Block.Depth = s.depth
}

// beginUniformThen ends the block with a branch that skips the first side.
func (s *selector) beginUniformThen(skip *isa.Op, merge *join) *ifContext {
	s.Block.Branch = skip
	ic := &ifContext{merge: merge, fork: s.here(), depth: s.depth}
	if merge.phis == nil {
		merge.variables = len(s.variables)
	}
	s.startBlock(s.Block, s.lanes)
	return ic
}

// beginUniformElse begins the second side, which lanes reach from a block, or
// never do. A side that ended in a uniform jump has no edge to the merge block;
// one whose lanes all left by divergent jumps has only a linear edge.
func (s *selector) beginUniformElse(ic *ifContext, lanes *mir.Block) {
	s.waveArrives(ic.merge)
	s.variables, s.lanes = append(s.variables[:0], ic.fork.variables...), nil
	s.startBlock(ic.fork.from, lanes)
}

// endUniformIf begins the merge block, if either side reaches it.
func (s *selector) endUniformIf(ic *ifContext) {
	s.waveArrives(ic.merge)
	s.depth = ic.depth
	s.enter(ic.merge)
}

// divergentIf runs an empty side last, where it may need no change of EXEC.
func (s *selector) divergentIf(c *ir.Construct) {
	first, second := &c.Then, &c.Else
	cond, negated := alu.WithoutNots(c.Cond())
	if c.Then.IsEmpty() {
		first, second, negated = second, first, !negated
	}
	narrow := isa.SAndSaveExec
	if negated {
		narrow = isa.SAndN1SaveExec
	}
	ic := s.beginDivergentThen(narrow, s.Mask(cond), s.newJoin(c.After, true), worthSkipping(first) && (negated || !holdsInFirstLane(cond)))
	s.list(first, ic.merge)
	s.beginDivergentElse(ic, worthSkipping(second))
	s.list(second, ic.merge)
	s.endDivergentIf(ic)
}

// holdsInFirstLane reports whether cond compares values with those of the first lane, as
// a waterfall does.
func holdsInFirstLane(cond *ir.Value) bool {
	if cond.Op == ir.OpIAnd {
		return holdsInFirstLane(cond.Args[0]) && holdsInFirstLane(cond.Args[1])
	}
	if cond.Op != ir.OpIEq {
		return false
	}
	x, first := cond.Args[0], cond.Args[1]
	return first.Op == ir.OpReadFirst && first.Access&ir.NonUniform != 0 && first.Args[0] == x
}

// worthSkipping reports whether a side has any code but masks and copies.
func worthSkipping(side *ir.List) bool {
	for v := range side.First.Values() {
		if !v.IsConst() && !v.IsUndef() && !v.IsMov() && !v.IsVec() && v.Op != ir.OpBreak {
			return true
		}
	}
	return side.First != side.Last
}

// beginDivergentThen leaves in EXEC the lanes that an operation picks by cond.
func (s *selector) beginDivergentThen(narrow isa.Pair, cond mir.Operand, merge *join, skip bool) *ifContext {
	ic := &ifContext{merge: merge, depth: s.depth, saved: s.newVariable(s.Masks(narrow, cond))}
	s.saved = append(s.saved, ic.saved)
	merge.fork = s.lanes
	s.beginDivergentSide(ic, skip)
	return ic
}

// beginDivergentElse inverts EXEC, in a block between the two sides.
func (s *selector) beginDivergentElse(ic *ifContext, skip bool) {
	s.endDivergentSide(ic, &join{variables: len(s.variables)})
	s.SetExec(isa.SAndN2, s.variables[ic.saved], s.Exec())
	s.beginDivergentSide(ic, skip)
}

// endDivergentIf brings back the lanes that have not left for good.
func (s *selector) endDivergentIf(ic *ifContext) {
	s.resume(ic.merge, func() { s.endDivergentSide(ic, ic.merge) })
}

// resume runs enter, which begins j's block, and then restores the innermost
// saved lanes.
func (s *selector) resume(j *join, enter func()) {
	saved, keep := s.saved[len(s.saved)-1], j.variables
	s.saved, j.variables = s.saved[:len(s.saved)-1], int(saved)+1
	enter()
	if s.Block != nil {
		restore := s.NewInstr(isa.SMov.For(s.WaveSize), []mir.Operand{s.Exec()}, s.variables[saved])
		restore.Flags = mir.FlagResume
		s.Block.Instrs = slices.Insert(s.Block.Instrs, len(s.Block.Phis()), restore)
	}
	s.variables = s.variables[:keep]
}

func (s *selector) beginDivergentSide(ic *ifContext, skip bool) {
	ic.fork = (waveEdge{})
	if skip {
		s.Block.Branch, ic.fork = isa.SCbranchExecz, s.here()
	}
	s.startBlock(s.Block, ic.merge.fork)
	s.enterSide(&s.depth.DivergentIfs)
}

// endDivergentSide joins the wave that ran a side with the one that skipped it.
func (s *selector) endDivergentSide(ic *ifContext, next *join) {
	s.waveArrives(next)
	if ic.fork.from != nil {
		s.variables = append(s.variables[:0], ic.fork.variables...)
		s.startBlock(ic.fork.from, nil)
		s.waveArrives(next)
	}
	s.depth = ic.depth
	s.enter(next)
}

func (s *selector) selectLoop(c *ir.Construct) {
	outer, exit := s.loop, s.newJoin(c.After, c.Divergent)
	if c.Divergent {
		s.saved = append(s.saved, s.newVariable(s.Masks(isa.SMov, s.Exec())))
	}
	s.loop = &loopContext{exit: exit, ifs: len(s.saved)}
	header := s.newJoin(c.Body.First, false)
	s.lanesArrive(header, c.Before)
	s.waveArrives(header)
	header.isHeader = c.Body.FallsThrough()
	if header.isHeader {
		s.depth.Loops++
		s.Counts.Loops++
	}
	s.enter(header)
	s.list(&c.Body, header)
	if header.isHeader {
		s.closeLoop(header)
		s.depth.Loops--
	} else {
		s.waveArrives(exit)
	}
	s.loop = outer
	if c.Divergent {
		s.resume(exit, func() { s.enter(exit) })
	} else {
		s.enter(exit)
	}
}

// breakLoop takes the active lanes out of the loop. The wave follows at once,
// unless other lanes wait in an if.
func (s *selector) breakLoop(from *ir.Block) {
	s.lanesArrive(s.loop.exit, from)
	waiting := s.saved[s.loop.ifs:]
	if len(waiting) == 0 {
		s.waveArrives(s.loop.exit)
		return
	}
	// The outermost if resumes all that are still in the loop, and sets SCC last.
	for _, saved := range slices.Backward(waiting) {
		s.variables[saved] = s.Masks(isa.SAndN2, s.variables[saved], s.Exec())
	}
	s.leaveLoopIf(isa.SCbranchScc1, nil)
	s.loop.divergentBreaks++
	if !from.List.Owner.Divergent {
		s.SetExec(isa.SMov, s.MaskOf(false))
	}
}

// leaveLoopIf takes the wave, but no lane, out of the loop unless a branch is
// taken. The block after that continues the lanes of a block, or none.
func (s *selector) leaveLoopIf(stay *isa.Op, lanes *mir.Block) {
	fork := s.Block
	fork.Branch = stay
	s.startBlock(fork, nil)
	s.waveArrives(s.loop.exit)
	s.startBlock(fork, lanes)
}
