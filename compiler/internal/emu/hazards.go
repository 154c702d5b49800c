package emu

import (
	"iter"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// hazards follows what RDNA3 leaves it to code to keep apart. The hardware would go on
// with a wrong value, and perhaps only sometimes; here each is a violation.
type hazards struct {
	// underWay has the vector instructions that may not have finished, the latest last.
	underWay []vectorEntry
	previous *instruction
	// lastVector is the latest, finished or not.
	lastVector *instruction

	// touched has the registers that the previous instruction used.
	touched registerSet
	// inMemory has those of the memory instructions that may not have read them yet.
	inMemory [numUnits]registerSet

	// masks are those that a wave of 64 may still be reading, and the others those of
	// them that each unit has overwritten.
	masks, byScalar, byVector registerSet
}

type vectorEntry struct {
	*instruction
	execFollows bool // the scalar unit set EXEC before the next vector instruction
}

// step checks an instruction that is about to execute, and notes it.
func (h *hazards) step(in *instruction) {
	h.notePrevious()
	if in.op == isa.SSendmsg && in.imm == isa.MessageFreeVGPRs && (h.previous == nil || h.previous.op != isa.SNop) {
		panic(violation("does not follow an s_nop"))
	}
	h.previous = in
	switch {
	case in.op.Format.IsVALU():
		h.stepVector(in)
	case in.op.Class == isa.ClassSALU:
		h.stepScalar(in)
	case in.op == isa.LdsParamLoad:
		h.checkParameterLoad(in)
	case in.op.AwaitsVectorUnit():
		h.finishVectors(0)
	case in.op == isa.SWaitcntDepctr:
		h.await(isa.Dependency(in.imm))
	case in.op == isa.SWaitcnt:
		loads, shared, _ := in.waitCounts()
		h.finishMemory(vectorMemory, loads)
		h.finishMemory(dataShare, shared)
	case in.op == isa.SWaitcntVscnt:
		h.finishMemory(stores, in.imm)
	}
}

// notePrevious keeps the registers of a memory instruction. A vector instruction or an
// export issues only when earlier ones have been read.
func (h *hazards) notePrevious() {
	switch in := h.previous; {
	case in == nil:
	case in.op.Format.IsVALU() || in.op == isa.Exp:
		clear(h.inMemory[:])
	case in.op.Class == isa.ClassLDS:
		h.inMemory[dataShare].addAll(&h.touched)
	case in.isCountedAsStore():
		h.inMemory[stores].addAll(&h.touched)
	case in.op.Class == isa.ClassVMEM:
		h.inMemory[vectorMemory].addAll(&h.touched)
	}
	h.touched = registerSet{}
}

func (h *hazards) finishMemory(u unit, left int) {
	if left == 0 {
		h.inMemory[u] = registerSet{}
	}
}

// finishVectors notes that at most so many vector instructions are under way.
func (h *hazards) finishVectors(left int) {
	if left == 0 {
		h.underWay, h.byVector = h.underWay[:0], registerSet{}
	}
}

// await executes s_waitcnt_depctr.
func (h *hazards) await(counts isa.Dependency) {
	h.finishVectors(int(counts & isa.VectorResults))
	if counts&isa.MemorySources == 0 {
		clear(h.inMemory[:])
	}
	if counts&isa.ScalarResults == 0 {
		h.byScalar = registerSet{}
	}
	if counts&isa.MaskResults == 0 {
		h.byVector = h.byVector.common(&vccHalves)
	}
	if counts&isa.VCCResults == 0 {
		h.byVector = h.byVector.common(&plainSGPRs)
	}
}

func (h *hazards) stepScalar(in *instruction) {
	h.checkMasks(in)
	// The scalar unit waits for the vector unit's results of the kinds that it touches.
	if in.reads.meets(&plainSGPRs) || in.writes.meets(&plainSGPRs) {
		h.await(^isa.MaskResults)
	}
	if in.reads.meets(&vccHalves) || in.writes.meets(&vccHalves) {
		h.await(^isa.VCCResults)
	}
	if h.masks.meets(&in.writes) {
		overwritten := in.writes.common(&allButExec)
		h.byScalar.addAll(&overwritten)
	}
	if n := len(h.underWay); n > 0 && in.writes.meets(&execHalves) {
		h.underWay[n-1].execFollows = true
	}
}

func (h *hazards) stepVector(in *instruction) {
	isPermute := in.op == isa.VPermlane16B32 || in.op == isa.VPermlanex16B32 || in.op == isa.VPermlane64B32
	if isPermute && h.lastVector != nil && h.lastVector.op.Has(isa.WritesExec) {
		panic(violation("permutes lanes straight after a comparison has set EXEC"))
	}
	if last := h.lastVector; in.op.Class == isa.ClassMatrix && last != nil && last.op.Class == isa.ClassMatrix {
		var factors registerSet
		factors.addOperand(in.src[0], in.types[0].Dwords(0))
		factors.addOperand(in.src[1], in.types[1].Dwords(0))
		if last.writes.meets(&factors) {
			panic(violation("takes as a factor the product that is just before it"))
		}
	}
	h.checkTranscendentals(in)
	if in.waveSize == 64 {
		h.checkForwarding(in)
		h.checkMasks(in)
		if in.reads.meets(&allButExec) {
			h.masks = registerSet{}
		}
		if h.masks.meets(&in.writes) {
			overwritten := in.writes.common(&allButExec)
			h.byVector.addAll(&overwritten)
		}
		h.masks.addAll(&in.masks)
	}
	if len(h.underWay) == 4*isa.MaxVectorResults {
		h.underWay = slices.Delete(h.underWay, 0, 3*isa.MaxVectorResults)
	}
	h.underWay, h.lastVector = append(h.underWay, vectorEntry{instruction: in}), in
}

// recent yields up to n vector instructions that are under way, the latest first, each
// with how many have followed it.
func (h *hazards) recent(n int) iter.Seq2[int, vectorEntry] {
	return func(yield func(int, vectorEntry) bool) {
		for distance := range min(n, len(h.underWay)) {
			if !yield(distance, h.underWay[len(h.underWay)-1-distance]) {
				return
			}
		}
	}
}

func (h *hazards) checkMasks(in *instruction) {
	if in.reads.meets(&h.byScalar) || in.reads.meets(&h.byVector) {
		panic(violation("reads an SGPR that was overwritten while it was a lane mask, without a wait"))
	}
}

func (h *hazards) checkTranscendentals(in *instruction) {
	later := 0
	for _, earlier := range h.recent(isa.VectorsAfterTranscendental) {
		if !earlier.op.IsTranscendental() {
			continue
		}
		if later < isa.TranscendentalsAfterTranscendental && earlier.writes.meets(&in.reads) {
			panic(violation("reads a transcendental result too soon"))
		}
		later++
	}
}

// checkForwarding looks for two operands, each forwarded, with a change of EXEC between.
func (h *hazards) checkForwarding(in *instruction) {
	sought := in.reads.common(&allVGPRs)
	second, crossed := -1, false
	for distance, earlier := range h.recent(isa.ForwardedAfterExec + isa.ForwardedAcrossExec) {
		crossed = crossed || second >= 0 && earlier.execFollows
		if !earlier.writes.meets(&sought) {
			continue
		}
		if crossed && distance-second-1 < isa.ForwardedAcrossExec {
			panic(violation("reads two results between which EXEC was set, too soon"))
		}
		for i, word := range earlier.writes {
			sought[i] &^= word
		}
		if distance < isa.ForwardedAfterExec {
			second, crossed = distance, false
		}
	}
}

// checkParameterLoad sees that nothing earlier still uses the register. A count of vector
// instructions proves nothing once a transcendental one may have been overtaken.
func (h *hazards) checkParameterLoad(in *instruction) {
	for u := range h.inMemory {
		if h.inMemory[u].has(in.dst) {
			panic(violation("overwrites a register that a memory instruction has yet to read"))
		}
	}
	h.finishVectors(in.allowed)
	inOrder := true
	for distance, earlier := range h.recent(isa.MaxVectorResults) {
		inOrder = inOrder && !earlier.op.IsTranscendental()
		if !earlier.reads.has(in.dst) && !earlier.writes.has(in.dst) {
			continue
		}
		if !inOrder || in.allowed > distance {
			panic(violation("overwrites a register that a vector instruction still uses"))
		}
		return
	}
}
