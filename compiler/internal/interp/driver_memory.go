package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file has what [Options.AnyDriver] allows of accesses to memory: any order
// of invocations, and any outcome outside a buffer. Both need to know of accesses
// that come later, so a run consults the history of a dry run.

// A history summarises the stores and the stray accesses of a run.
type history struct {
	stores map[site]writers
	// strayed has the buffers that were accessed out of bounds.
	strayed map[device.Key]bool
	// hazards counts what can make a later run less certain than this one.
	hazards int
}

// A site is a granule of memory within a scope.
type site struct {
	region
	index   uint32 // of the descriptor
	address uint64
	scope   scope
}

// anywhere is the address of a store that may have gone to any in its region.
const anywhere = ^uint64(0)

// A scope is a part of a run whose members are in no order. The members of the whole
// run are workgroups. Those of a phase, in which a workgroup is between two of its
// barriers, are waves. Those of an interval of one wave are lanes.
type scope struct{ workgroup, phase, interval uint32 }

// A membership says which member of a scope makes an access.
type membership struct {
	scope  scope
	member uint32
}

// writers describes the stores to a site.
type writers struct {
	member  uint32 // the first
	several bool   // there are other members
	change  change // the first
	mixed   bool   // there are changes whose order matters
}

// A change is what a store or an atomic does. Equal changes commute, unless they
// compare and swap.
type change struct {
	atomic ir.Atomic
	size   uint8
	value  cell // if it is swapped in
}

// memberships lists the scopes in which a lane's access to a region is unordered.
func (w *wave) memberships(r region, lane int) []membership {
	phase := w.phase
	if r.space != ir.SpaceShared && !w.program.ordersDevice {
		phase = 0
	}
	all := []membership{
		{scope{interval: w.interval}, uint32(lane)},
		{scope{workgroup: w.workgroups, phase: phase}, w.number},
		{scope{}, w.workgroups},
	}
	if r.space == ir.SpaceShared {
		return all[:2]
	}
	return all
}

func (h *history) add(at site, member uint32, c change) {
	before, seen := h.stores[at]
	if !seen {
		before = writers{member: member, change: c}
	}
	after := before
	after.several = before.several || member != before.member
	after.mixed = before.mixed || c != before.change || c.atomic == ir.AtomicCompareSwap
	if after.mixed != before.mixed || !seen && at.address == anywhere {
		h.hazards++
	}
	h.stores[at] = after
}

// noteClobber records that some lanes may have stored anywhere in a region.
func (w *wave) noteClobber(r region, lanes uint64) {
	if w.history == nil {
		return
	}
	for lane := range device.Lanes(lanes) {
		for _, m := range w.memberships(r, lane) {
			w.history.add(site{region: r, address: anywhere, scope: m.scope}, m.member, change{})
		}
	}
}

// settle records a lane's change to a scalar. It returns zero if what the scalar
// holds in the end does not depend on the order of invocations.
func (l *locator) settle(lane int, address uint64, c change) (s Tolerance) {
	if !l.v.Has(ir.Visible) {
		return 0
	}
	for _, m := range l.memberships(regionOf(l.v), lane) {
		for offset := uint64(0); offset < uint64(c.size/8); offset += l.program.granule {
			at := site{regionOf(l.v), l.key.Index, address + offset, m.scope}
			l.history.add(at, m.member, c)
			if others := l.foreseen(at); others.several && others.mixed {
				s = Unspecified
			}
		}
	}
	return s
}

// foreseen returns what the dry run stored to a site.
func (l *locator) foreseen(at site) writers {
	if l.dryRun == nil {
		return writers{}
	}
	return l.dryRun.history.stores[at]
}

// contention returns zero unless another invocation may change a scalar either
// before or after a lane reads it.
func (l *locator) contention(lane int, address uint64, size int) Tolerance {
	if l.dryRun == nil || !l.v.ReadsMutable() {
		return 0
	}
	for _, m := range l.memberships(regionOf(l.v), lane) {
		contended := func(index uint32, address uint64) bool {
			others, stored := l.dryRun.history.stores[site{regionOf(l.v), index, address, m.scope}]
			return stored && (others.several || others.member != m.member)
		}
		if contended(0, anywhere) {
			return Unspecified
		}
		for offset := uint64(0); offset < uint64(size); offset += l.program.granule {
			if contended(l.key.Index, address+offset) {
				return Unspecified
			}
		}
	}
	return 0
}

// contendedAtomic returns what an atomic reads and what it leaves, given what they are
// in the interpreter's order.
func (l *locator) contendedAtomic(lane int, at location, old, left cell) (_, _ cell) {
	c, size := change{atomic: ir.Atomic(l.v.Imm), size: l.v.Type.Bits}, int(l.v.Type.Bits/8)
	if c.atomic == ir.AtomicSwap {
		c.value = left
	}
	if !at.memory.Contains(at.address, size) {
		old.tolerance = Undefined // even in a robust buffer
	}
	return old.tainted(l.contention(lane, at.address, size)), left.tainted(l.settle(lane, at.address, c))
}

// widestAccess is the most bytes that a driver is taken to merge into one access.
const widestAccess = 64

// straying returns zero unless a driver is free to do as it likes with an access
// to a buffer. Unless the buffer is robust, one that is out of bounds can also take
// with it those that it is merged with.
func (l *locator) straying(at location) Tolerance {
	end := at.address + uint64(l.v.AccessType().Bytes())
	if l.v.Res.Robust {
		return 0
	}
	if end > at.memory.Size {
		l.history.strayed[l.key] = true
		return Undefined
	}
	nearEnd := at.address < widestAccess || end+widestAccess > at.memory.Size
	if nearEnd && l.dryRun != nil && l.dryRun.history.strayed[l.key] {
		return Undefined
	}
	return 0
}

// runForAnyDriver repeats a run until it has been told of every hazard that it meets.
// All take the same path, and each is at most as certain as the one before.
func (p *Program) runForAnyDriver(world *device.World, o Options) (*Run, error) {
	var dryRun *Run
	for {
		r, err := p.run(world.Fresh(), o, dryRun)
		if err != nil {
			return r, err
		}
		if dryRun != nil && r.history.hazards <= dryRun.history.hazards {
			return p.run(world, o, r)
		}
		r.dryRun, dryRun = nil, r
	}
}

// surveyMemory finds the size of the smallest access to memory that may change, and
// whether any barrier orders buffers and images.
func (p *Program) surveyMemory() {
	p.granule = 4
	for v := range p.shader.Values() {
		if v.Space() != ir.NoSpace && (v.ReadsMutable() || v.Has(ir.Writes)) {
			p.granule = min(p.granule, uint64(v.AccessType().Bits/8))
		}
		if v.Op == ir.OpBarrier && ir.Barrier(v.Imm)&ir.BarrierDevice != 0 {
			p.ordersDevice = true
		}
	}
}
