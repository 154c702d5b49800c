package emu

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A unit is a kind of instruction whose registers stay in use after it issues.
// Results are stored at once, but may not be touched until a wait proves that
// the hardware would have them.
type unit uint8

const (
	vectorMemory unit = iota // in order, under vmcnt
	dataShare                // in order, under lgkmcnt
	scalarMemory             // in any order, under lgkmcnt
	exports                  // taken to be in order, under expcnt
	parameters               // in order, under expcnt
	stores                   // in order, under vscnt
	// sampling is counted in order with vectorMemory, but either's results can overtake
	// the other's on the way to a register.
	sampling
	numUnits
)

// counter returns the unit among whose instructions those of u are numbered.
func (u unit) counter() unit {
	if u == sampling {
		return vectorMemory
	}
	return u
}

// A pendingLoad is an instruction whose result has not been waited for.
type pendingLoad struct {
	unit   unit
	number int32 // from one
	reg, n int
	lanes  uint64
}

type counters struct {
	issued, drained [numUnits]int32
	loads           []pendingLoad
	// awaited has the lanes of each register that a load will write. The other side of
	// a divergent branch may use the rest without waiting.
	awaited  [isa.NumRegs]uint64
	exporter [isa.NumRegs]int32
	// The numbers of the last stores to scratch memory and to the attribute ring.
	lastScratchStore, lastRingStore int32
	lastVisibleStore                int32 // to any memory but scratch
}

func (c *counters) isBeingExported(reg int) bool { return c.exporter[reg] > c.drained[exports] }

// issue counts an instruction that will write n registers from reg on.
func (w *wave) issue(u unit, reg, n int) {
	w.issued[u.counter()]++
	l := pendingLoad{u, w.issued[u.counter()], reg, n, w.lanesOf(reg)}
	if w.isShared(reg) || w.binary.Chip.ExposedHazards { // whose loads disturb the other lanes too
		l.lanes = allLanes
	}
	w.loads = append(w.loads, l)
	w.await(l)
}

func (c *counters) await(l pendingLoad) {
	for i := range l.n {
		c.awaited[l.reg+i] |= l.lanes
	}
}

// followsInOrder reports whether a unit's result would reach some lanes of a register
// after all those that are awaited there.
func (c *counters) followsInOrder(u unit, reg int, mask uint64) bool {
	return !slices.ContainsFunc(c.loads, func(l pendingLoad) bool {
		return l.unit != u && reg >= l.reg && reg < l.reg+l.n && l.lanes&mask != 0
	})
}

// wait executes s_waitcnt. A count of all ones is a wait like any other: an
// instruction does not issue while its counter is full.
func (w *wave) wait(in *instruction) {
	loads, shared, exported := in.waitCounts()
	w.drain(vectorMemory, loads)
	w.drain(dataShare, shared)
	w.drain(exports, exported)
	w.retire()
}

// waitCounts returns the fields of s_waitcnt.
func (in *instruction) waitCounts() (loads, shared, exported int) {
	f := bitField(in.imm)
	if in.isRDNA3() {
		return f.bits(15, 10), f.bits(9, 4), f.bits(2, 0)
	}
	return f.bits(3, 0) | f.bits(15, 14)<<4, f.bits(13, 8), f.bits(6, 4)
}

// isCountedAsStore reports whether vscnt counts an instruction.
func (in *instruction) isCountedAsStore() bool {
	return in.op.Class == isa.ClassVMEM && in.op.Has(isa.Stores) && (!in.op.Has(isa.Loads) || !in.glc)
}

func (w *wave) countStore(in *instruction) {
	if !in.isCountedAsStore() {
		return
	}
	w.issued[stores]++
	if in.op.Format == isa.Scratch {
		w.lastScratchStore = w.issued[stores]
	} else {
		w.lastVisibleStore = w.issued[stores]
	}
}

// waitForOne executes a wait that names its counter.
func (w *wave) waitForOne(in *instruction) {
	unused(in.dst ^ int(isa.Null))
	switch count := bitField(in.imm); in.op {
	case isa.SWaitcntVmcnt:
		w.drain(vectorMemory, count.bits(5, 0))
	case isa.SWaitcntVscnt:
		w.drain(stores, count.bits(5, 0))
	case isa.SWaitcntLgkmcnt:
		w.drain(dataShare, count.bits(5, 0))
	default:
		w.drain(exports, count.bits(2, 0))
	}
	w.retire()
}

// drain notes that a unit's counter has fallen to some value. Scalar loads and messages
// share that of LDS, which can only make it wait longer.
func (c *counters) drain(u unit, left int) {
	c.drained[u] = max(c.drained[u], c.issued[u]-int32(left))
	if u == exports {
		c.drain(parameters, left)
	}
	if u == dataShare && left == 0 {
		c.drained[scalarMemory] = c.issued[scalarMemory]
	}
}

// retire frees the registers of the loads that have drained.
func (c *counters) retire() {
	for _, l := range c.loads {
		clear(c.awaited[l.reg : l.reg+l.n])
	}
	c.loads = slices.DeleteFunc(c.loads, func(l pendingLoad) bool { return l.number <= c.drained[l.unit.counter()] })
	for _, l := range c.loads {
		c.await(l)
	}
}
