package lower

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// GuardHazards adds the waits without which RDNA3 would pass on a stale value, or
// overwrite one that is still to be read. Each function here describes its hazard.
func GuardHazards(p *mir.Program) {
	if !p.Target.ExposedHazards {
		return
	}
	for _, b := range p.Blocks {
		g := guard{block: b, out: make([]*mir.Instr, 0, len(b.Instrs)+len(b.Instrs)/16)}
		for _, in := range b.Instrs {
			var need isa.Dependency
			switch {
			case in.Op == isa.LdsParamLoad:
				in.Unwritten = g.allowedUnwritten(in)
				need = g.overwritesAddress(in)
			case in.Op.Format.IsVALU():
				if in.Op.Class == isa.ClassMatrix && g.multipliesProduct(in) {
					g.out = append(g.out, p.NewInstr(isa.VNop, nil))
				}
				if g.readsTranscendental(in) || p.WaveSize == 64 && g.readsAcrossExec(in) {
					need = isa.VectorResults
				}
			case in.Has(mir.FlagLeaves):
				need = isa.VectorResults | isa.ScalarResults | isa.MemorySources
			}
			g.out = append(awaitDependency(p, g.out, need), in)
		}
		b.Instrs = g.out
	}
	if p.WaveSize == 64 {
		guardMasks(p)
	}
}

// awaitDependency ends some code with a wait, if one is needed.
func awaitDependency(p *mir.Program, code []*mir.Instr, need isa.Dependency) []*mir.Instr {
	if need == 0 {
		return code
	}
	if len(code) == 0 || code[len(code)-1].Op != isa.SWaitcntDepctr {
		code = append(code, p.NewInstr(isa.SWaitcntDepctr, nil))
		code[len(code)-1].Imm = math.MaxUint16
	}
	code[len(code)-1].Imm &^= int32(need)
	return code
}

// drains reports whether nothing of some kind is under way after an instruction has issued.
func drains(in *mir.Instr, d isa.Dependency) bool {
	return in.Op == isa.SWaitcntDepctr && isa.Dependency(in.Imm)&d == 0 || d == isa.VectorResults && in.Op.AwaitsVectorUnit()
}

// A guard searches the code before an instruction, along every path to it.
type guard struct {
	block *mir.Block
	out   []*mir.Instr // the block so far
	// blocksLeft limits a search. One that is cut short counts as having found a hazard.
	blocksLeft int
}

const maxSearchedBlocks = 64

// A trail is what lies between an earlier instruction and the one that is guarded.
type trail struct {
	vectors, transcendentals int
	// These serve readsAcrossExec.
	unwritten registerSet
	nearWrite int // one more than its distance in vector instructions, or zero
	execSet   bool
}

// A finding ends a search along a path, unless it is undecided.
type finding uint8

const (
	undecided finding = iota
	safe
	hazardous
)

// search reports whether a test finds a hazard on some path.
func (g *guard) search(start trail, test func(earlier *mir.Instr, t *trail) finding) bool {
	g.blocksLeft = maxSearchedBlocks
	return g.searchFrom(g.block, g.out, start, test)
}

func (g *guard) searchFrom(b *mir.Block, instrs []*mir.Instr, t trail, test func(*mir.Instr, *trail) finding) bool {
	for _, earlier := range slices.Backward(instrs) {
		if found := test(earlier, &t); found != undecided {
			return found == hazardous
		}
		if earlier.Op.Format.IsVALU() {
			t.vectors++
		}
		if earlier.Op.IsTranscendental() {
			t.transcendentals++
		}
	}
	for _, pred := range b.Preds[mir.SGPR] {
		g.blocksLeft--
		if g.blocksLeft < 0 || g.searchFrom(pred, pred.Instrs, t, test) {
			return true
		}
	}
	return false
}

func vgprsRead(in *mir.Instr) (set registerSet, n int) {
	for r := range in.Reads {
		if r >= isa.V0 && !set.has(r) {
			set.add(r)
			n++
		}
	}
	return set, n
}

// readsTranscendental reports whether in reads such a result before it is written: with
// too few vector instructions, and too few transcendental ones, in between.
func (g *guard) readsTranscendental(in *mir.Instr) bool {
	read, n := vgprsRead(in)
	return n > 0 && g.search(trail{}, func(earlier *mir.Instr, t *trail) finding {
		switch {
		case t.vectors >= isa.VectorsAfterTranscendental || t.transcendentals >= isa.TranscendentalsAfterTranscendental || drains(earlier, isa.VectorResults):
			return safe
		case earlier.Op.IsTranscendental() && read.hasAny(earlier.Writes):
			return hazardous
		}
		return undecided
	})
}

// readsAcrossExec reports whether in reads two recent results, between which the scalar
// unit has set EXEC. A wave of 64 would forward only a part of them.
func (g *guard) readsAcrossExec(in *mir.Instr) bool {
	read, n := vgprsRead(in)
	return n > 1 && g.search(trail{unwritten: read}, func(earlier *mir.Instr, t *trail) finding {
		isNear := t.vectors < isa.ForwardedAfterExec
		switch {
		case !isNear && (t.nearWrite == 0 || t.vectors-t.nearWrite >= isa.ForwardedAcrossExec), drains(earlier, isa.VectorResults):
			return safe
		case earlier.Op.Class == isa.ClassSALU && earlier.WritesExec():
			t.execSet = t.nearWrite > 0
		case !earlier.Op.Format.IsVALU() || !t.unwritten.hasAny(earlier.Writes):
		case t.execSet && t.vectors-t.nearWrite < isa.ForwardedAcrossExec:
			return hazardous
		default:
			for r := range earlier.Writes {
				t.unwritten.remove(r)
			}
			if isNear {
				t.nearWrite, t.execSet = t.vectors+1, false
			}
		}
		return undecided
	})
}

// multipliesProduct reports whether a factor of a product of matrices is the result of
// another, with no vector instruction between the two.
func (g *guard) multipliesProduct(in *mir.Instr) bool {
	read, _ := vgprsRead(&mir.Instr{Op: in.Op, Args: in.Args[:2]})
	return g.search(trail{}, func(earlier *mir.Instr, _ *trail) finding {
		switch {
		case earlier.Op.Class == isa.ClassMatrix && read.hasAny(earlier.Writes):
			return hazardous
		case earlier.Op.Format.IsVALU():
			return safe
		}
		return undecided
	})
}

func touches(in *mir.Instr, regs *registerSet) bool {
	return regs.hasAny(in.Reads) || regs.hasAny(in.Writes)
}

// allowedUnwritten returns how many vector instructions may be under way when a parameter
// load issues, so that none of them still uses its register. They finish in order,
// but for transcendental ones.
func (g *guard) allowedUnwritten(load *mir.Instr) uint8 {
	var target registerSet
	target.addAll(load.Writes)
	allowed := isa.MaxVectorResults
	needsAll := g.search(trail{}, func(earlier *mir.Instr, t *trail) finding {
		switch {
		case t.vectors >= isa.MaxVectorResults || drains(earlier, isa.VectorResults):
			return safe
		case !earlier.Op.Format.IsVALU() || !touches(earlier, &target):
			return undecided
		case t.transcendentals > 0 || earlier.Op.IsTranscendental():
			return hazardous
		}
		allowed = min(allowed, t.vectors)
		return safe
	})
	if needsAll {
		return 0
	}
	return uint8(allowed)
}

// overwritesAddress returns the wait that keeps a parameter load from overtaking a memory
// instruction that uses its register. A vector instruction or an export does that too.
func (g *guard) overwritesAddress(load *mir.Instr) isa.Dependency {
	var target registerSet
	target.addAll(load.Writes)
	found := g.search(trail{}, func(earlier *mir.Instr, _ *trail) finding {
		switch op := earlier.Op; {
		case op.Format.IsVALU() || op == isa.Exp || drains(earlier, isa.MemorySources):
			return safe
		case op.AwaitsVectorUnit() && touches(earlier, &target):
			return hazardous
		}
		return undecided
	})
	if found {
		return isa.MemorySources
	}
	return 0
}
