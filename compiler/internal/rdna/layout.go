package rdna

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// layOut drops the empty blocks, and ends the others with the branches that
// their order calls for. From here on only the linear graph exists.
func layOut(p *Program) {
	reached := make([]bool, len(p.blocks))
	reached[0] = true
	var kept []*block
	for _, b := range p.blocks {
		if b.preds = [len(banks)][]*block{}; !reached[b.index] {
			continue
		}
		kept = append(kept, b)
		for i, succ := range b.succs {
			// An empty back edge is one more hop.
			if succ = destination(succ); len(succ.instrs) == 0 && succ.branch == nil && len(succ.succs) == 1 && reached[destination(succ.succs[0]).index] {
				succ = destination(succ.succs[0])
			}
			b.succs[i], reached[succ.index] = succ, true
		}
	}
	if p.blocks = kept; p.earlyExit != nil {
		p.blocks = append(p.blocks, p.earlyExit)
	}
	for i, b := range p.blocks {
		b.index = i
	}
	for _, b := range p.blocks {
		p.addBranches(b)
		for _, succ := range b.succs {
			succ.preds[sgpr] = append(succ.preds[sgpr], b)
		}
	}
}

func (p *Program) addBranches(b *block) {
	jump := func(op *isa.Op, to *block) {
		in := p.newInstr(op, nil)
		in.target, b.instrs = to, append(b.instrs, in)
	}
	if b.branch != nil {
		// Of two jumps, the one that repeats a loop should be the first.
		if b.succs[1].index == b.index+1 || b.succs[0].index <= b.index {
			b.branch, b.succs[0], b.succs[1] = oppositeBranch[b.branch], b.succs[1], b.succs[0]
		}
		jump(b.branch, b.succs[1])
	}
	if len(b.succs) > 0 && b.succs[0].index != b.index+1 {
		jump(isa.SBranch, b.succs[0])
	}
}
