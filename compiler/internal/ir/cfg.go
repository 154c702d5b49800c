package ir

import "slices"

// successors returns where control goes from b, by the structure alone.
func (b *Block) successors() (first, second *Block) {
	owner := b.List.Owner
	switch {
	case b.Breaks():
		for !owner.IsLoop {
			owner = owner.Before.List.Owner
		}
		return owner.After, nil
	case b.Next != nil && b.Next.IsLoop:
		return b.Next.Body.First, nil
	case b.Next != nil:
		return b.Next.Then.First, b.Next.Else.First
	case owner == nil:
		return nil, nil
	case owner.IsLoop:
		return owner.Body.First, nil
	}
	return owner.After, nil
}

// UpdateCFG numbers the blocks, and computes edges, loop nesting and
// dominance. It deletes unreachable code, and phi operands that arrive along
// no edge.
func (s *Shader) UpdateCFG() {
	for b := range s.Body.Blocks() {
		b.Preds, b.Succs = b.Preds[:0], b.Succs[:0]
	}
	s.Blocks = make([]*Block, 0, len(s.Blocks))
	for b := s.Entry(); b != nil; b = b.following() {
		b.ID = int32(len(s.Blocks))
		s.Blocks = append(s.Blocks, b)
		b.Reachable = b.ID == 0 || len(b.Preds) > 0
		b.setLoop()
		// Only forward edges are known here, and back edges do not change
		// who dominates a loop header.
		b.Idom = nil
		for _, p := range b.Preds {
			b.Idom = CommonDominator(b.Idom, p)
		}
		if !b.Reachable {
			b.truncate(b.First)
			continue
		}
		if b.Breaks() {
			b.truncate(nil)
		}
		first, second := b.successors()
		for _, succ := range [...]*Block{first, second} {
			if succ != nil {
				b.Succs, succ.Preds = append(b.Succs, succ), append(succ.Preds, b)
			}
		}
	}
	for _, b := range s.Blocks {
		for phi := range b.Phis() {
			for i := len(phi.From) - 1; i >= 0; i-- {
				if !slices.Contains(b.Preds, phi.From[i]) {
					phi.RemoveSource(i)
				}
			}
		}
	}
	s.numberDominatorTree()
}

func (b *Block) setLoop() {
	switch owner := b.List.Owner; {
	case owner == nil:
		b.Loop, b.LoopDepth = nil, 0
	case owner.IsLoop:
		b.Loop, b.LoopDepth = owner, owner.Before.LoopDepth+1
	default:
		b.Loop, b.LoopDepth = owner.Before.Loop, owner.Before.LoopDepth
	}
}

func (s *Shader) numberDominatorTree() {
	size := make([]int32, len(s.Blocks))
	for _, b := range slices.Backward(s.Blocks) {
		size[b.ID]++
		if b.Idom != nil {
			size[b.Idom.ID] += size[b.ID]
		}
	}
	// While children are numbered, leave is the parent's next free number.
	for _, b := range s.Blocks {
		switch {
		case b.Idom != nil:
			b.enter = b.Idom.leave
			b.Idom.leave += size[b.ID]
		case b.Reachable:
			b.enter = 0
		default:
			b.enter = int32(len(s.Blocks)) + b.ID
		}
		b.leave = b.enter + 1
	}
}

// Dominates reports whether every path to c passes through b. A block
// dominates itself.
func (b *Block) Dominates(c *Block) bool { return b.enter <= c.enter && c.enter < b.leave }

// CommonDominator returns the nearest block that dominates both a and b, which
// are reachable. If a is nil, it returns b.
func CommonDominator(a, b *Block) *Block {
	for a != nil && a != b {
		if a.ID > b.ID {
			a = a.Idom
		} else {
			b = b.Idom
		}
	}
	return b
}
