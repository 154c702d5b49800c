package lower

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// LayOut drops the empty blocks, and ends the others with the branches that
// their order calls for. From here on only the linear graph exists.
func LayOut(p *mir.Program) {
	reached := make([]bool, len(p.Blocks))
	reached[0] = true
	var kept []*mir.Block
	for _, b := range p.Blocks {
		b.Preds = [len(mir.Banks)][]*mir.Block{}
		if !reached[b.Index] {
			continue
		}
		kept = append(kept, b)
		for i, succ := range b.Succs {
			// An empty back edge is one more hop.
			succ = destination(succ)
			if len(succ.Instrs) == 0 && succ.Branch == nil && len(succ.Succs) == 1 && reached[destination(succ.Succs[0]).Index] {
				succ = destination(succ.Succs[0])
			}
			b.Succs[i], reached[succ.Index] = succ, true
		}
	}
	p.Blocks = kept
	if p.EarlyExit != nil {
		shareEnding(kept[len(kept)-1], p.EarlyExit)
		p.Blocks = append(p.Blocks, p.EarlyExit)
	}
	for i, b := range p.Blocks {
		b.Index = i
	}
	for _, b := range p.Blocks {
		addBranches(p, b)
		for _, succ := range b.Succs {
			succ.Preds[mir.SGPR] = append(succ.Preds[mir.SGPR], b)
		}
	}
}

// shareEnding lets the last block run into an early exit that only ends the wave.
func shareEnding(last, exit *mir.Block) {
	end := len(last.Instrs) - 1
	if len(exit.Instrs) > 1 || end < 0 || last.Instrs[end].Op != isa.SEndpgm {
		return
	}
	exit.Instrs[0].Origin = last.Instrs[end].Origin
	last.Instrs, last.Succs = last.Instrs[:end], []*mir.Block{exit}
}

func addBranches(p *mir.Program, b *mir.Block) {
	jump := func(op *isa.Op, to *mir.Block) {
		in := p.NewInstr(op, nil)
		in.Target, b.Instrs = to, append(b.Instrs, in)
	}
	if b.Branch != nil {
		// Of two jumps, the one that repeats a loop should be the first.
		if b.Succs[1].Index == b.Index+1 || b.Succs[0].Index <= b.Index {
			b.Branch, b.Succs[0], b.Succs[1] = mir.OppositeBranch[b.Branch], b.Succs[1], b.Succs[0]
		}
		jump(b.Branch, b.Succs[1])
		b.Branch = nil
	}
	if len(b.Succs) > 0 && b.Succs[0].Index != b.Index+1 {
		jump(isa.SBranch, b.Succs[0])
	}
}
