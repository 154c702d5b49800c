package emu

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// A unit is a kind of instruction whose registers stay in use after it issues.
// Results are stored at once, but may not be touched until a wait proves that
// the hardware would have them.
type unit uint8

const (
	vectorMemory unit = iota // in order, under vmcnt
	dataShare                // in order, under lgkmcnt
	scalarMemory             // in any order, under lgkmcnt
	exports                  // in any order, under expcnt
	numUnits
)

// A ticket numbers an instruction among those of its unit, from one.
type ticket struct {
	unit   unit
	number int32
}

type counters struct {
	issued, drained [numUnits]int32
	writer          [isa.NumRegs]ticket
	exporter        [isa.NumRegs]int32
}

func (c *counters) isAwaited(reg int) bool {
	return c.writer[reg].number > c.drained[c.writer[reg].unit]
}

func (c *counters) isBeingExported(reg int) bool { return c.exporter[reg] > c.drained[exports] }

// issue counts an instruction that will write n registers from reg on.
func (c *counters) issue(u unit, reg, n int) {
	c.issued[u]++
	for i := range n {
		c.writer[reg+i] = ticket{u, c.issued[u]}
	}
}

func (w *wave) wait(count bitField) {
	drain := func(u unit, left int) { w.drained[u] = max(w.drained[u], w.issued[u]-int32(left)) }
	const noWait = 63
	if vm := count.bits(3, 0) | count.bits(15, 14)<<4; vm != noWait {
		drain(vectorMemory, vm)
	}
	lgkm := count.bits(13, 8)
	if lgkm != noWait {
		drain(dataShare, lgkm)
	}
	if lgkm == 0 {
		drain(scalarMemory, 0)
	}
	if count.bits(6, 4) == 0 {
		drain(exports, 0)
	}
}
