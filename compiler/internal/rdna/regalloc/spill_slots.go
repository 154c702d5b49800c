package regalloc

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A lifetime is the stretch of the program in which a spill slot is in use.
type lifetime struct {
	first, last int
	size        int
	transfers   []*mir.Instr
}

// assignSlots lets the spill slots of a bank share memory where their lifetimes
// do not overlap. It leaves in each spill and reload the place of its first
// word, and returns how many words there are.
func assignSlots(p *mir.Program, k mir.Bank, count int) (words int) {
	lives := lifetimes(p, k, count)
	slices.SortStableFunc(lives, func(a, b lifetime) int { return a.first - b.first })
	var busyUntil []int
	for _, life := range lives {
		place := 0
		for i := 0; i < min(place+life.size, len(busyUntil)); i++ {
			if busyUntil[i] >= life.first {
				place = i + 1
			}
		}
		for i := place; i < place+life.size; i++ {
			if i == len(busyUntil) {
				busyUntil = append(busyUntil, 0)
			}
			busyUntil[i] = life.last
		}
		for _, in := range life.transfers {
			in.Imm = int32(place)
		}
	}
	return len(busyUntil)
}

func lifetimes(p *mir.Program, k mir.Bank, count int) []lifetime {
	lives := make([]lifetime, count)
	starts := make([]int, len(p.Blocks)+1)
	for _, b := range p.Blocks {
		starts[b.Index+1] = starts[b.Index] + len(b.Instrs)
		for i, in := range b.Instrs {
			if in.Op != mir.OpSpill && in.Op != mir.OpReload || in.Transferred().Bank != k {
				continue
			}
			life := &lives[in.Imm]
			if life.transfers == nil {
				life.first, life.size = starts[b.Index]+i, int(in.Transferred().Size)
			}
			life.last, life.transfers = starts[b.Index]+i, append(life.transfers, in)
		}
	}
	// A slot that is in use at either end of a loop is in use throughout.
	for _, b := range slices.Backward(p.Blocks) {
		if !b.IsLoopHeader() {
			continue
		}
		start, end := starts[b.Index], starts[b.Preds[mir.SGPR][1].Index+1]
		for i := range lives {
			if life := &lives[i]; life.first < end && life.last >= start && (life.first < start || life.last >= end) {
				life.first, life.last = min(life.first, start), max(life.last, end)
			}
		}
	}
	return lives
}
