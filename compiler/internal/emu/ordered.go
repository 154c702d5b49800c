package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An orderedSection is a wave's place among those whose fragments overlap.
type orderedSection struct {
	// collision is what the wave is launched with. Without it, no packer can be joined.
	collision uint32
	// exiting is the wave that is next to leave, and waits how many more must.
	exiting uint32
	waits   int
	// entered says that the wave has begun to wait.
	entered, left bool
}

func fieldOf(word uint32, f isa.Field) uint32 { return word >> f.Offset & (1<<f.Width - 1) }

// collide makes up the waves before this one, and returns its argument. Three times out of
// four it overlaps one. Its own number is small, so that those before it often wrap.
func (w *wave) collide() uint32 {
	const numbers = 1 << 10
	h := junk(int(w.start.Sysvals[ir.FragCoordZ][0][0]), 0) >> 16
	own, distance, packer, overlaps := h%4, 1+h>>2%4, h>>4%4, min(h>>6%4, 1)
	last := (own - distance) % numbers
	s := &w.section
	s.collision = own | last<<isa.CollisionLastWave.Offset | packer<<isa.CollisionPacker.Offset | overlaps<<isa.CollisionOverlaps.Offset
	s.waits = int(h >> 8 % 4)
	s.exiting = (last + 1 - uint32(s.waits)) % numbers
	return s.collision
}

// joinPacker executes a write of its hardware register.
func (s *orderedSection) joinPacker(x uint32) {
	switch {
	case fieldOf(s.collision, isa.CollisionOverlaps) == 0:
		panic(violation("waits though it overlaps no wave, which may hang"))
	case x%(1<<isa.PackerBits) != 2*fieldOf(s.collision, isa.CollisionPacker)+1:
		panic(violation("joins the wrong packer"))
	case s.left:
		panic(violation("enters the ordered section after leaving it"))
	}
	s.entered = true
}

// exitingWave reads that source.
func (s *orderedSection) exitingWave() uint64 {
	if !s.entered {
		panic(violation("reads the exiting wave before joining a packer"))
	}
	return uint64(s.exiting)
}

// sleep lets one more wave leave, unless this one has no need to wait.
func (s *orderedSection) sleep() {
	if s.entered && s.waits > 0 {
		s.waits--
		s.exiting = (s.exiting + 1) % (1 << isa.CollisionOwnWave.Width)
	}
}

// leaveSection lets the next wave in.
func (w *wave) leaveSection() {
	switch s := &w.section; {
	case s.left:
		panic(violation("leaves the ordered section twice"))
	case !s.entered:
	case s.waits > 0:
		panic(violation("has not waited for the wave that it overlaps"))
	case w.lastVisibleStore > w.drained[stores]:
		panic(violation("leaves the ordered section before its stores have finished"))
	}
	w.section.left = true
}

// checkLeft faults at the end of a wave that would keep its packer waiting.
func (s *orderedSection) checkLeft() {
	if s.entered && !s.left && s.collision != 0 {
		panic(violation("ends the wave inside the ordered section"))
	}
}
