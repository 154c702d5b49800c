package emu

import (
	"cmp"
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A Suspect is a result that is wrong: bytes of memory if Bytes is not zero, and
// otherwise a lane of an output, or with [Survival] whether it is alive.
type Suspect struct {
	device.Place
	Slot uint32
	Lane int
}

// Survival stands for a slot.
const Survival = ^uint32(0)

// A watch follows a run, to find the instruction that last wrote a suspect.
type watch struct {
	Suspect
	current *instruction
	writers map[*wave]*writers
	culprit *instruction
}

// writers has the instruction that computed each half of each lane of each register.
type writers [isa.NumRegs][device.MaxLanes][2]*instruction

func (in *instruction) locate() string { return fmt.Sprintf("`%s` at %#x", in, 4*in.at) }

// noteWrite, like the other notes, does nothing if there is no watch.
func (t *watch) noteWrite(w *wave, reg int, mask uint64) {
	if t == nil {
		return
	}
	if t.writers[w] == nil {
		t.writers[w] = new(writers)
	}
	all, in := t.writers[w], t.current
	for lane := range device.Lanes(mask) {
		halves := [2]*instruction{in, in}
		// Nearly every colour is packed last of all, which says nothing of it.
		if in != nil && in.op == isa.VCvtPkrtzF16F32 {
			halves = [2]*instruction{cmp.Or(all[in.src[0]][lane][0], in), cmp.Or(all[in.src[1]][lane][0], in)}
		}
		all[reg][lane] = halves
	}
}

// blame takes the writer of half a register for the culprit, or else the instruction that reads it.
func (t *watch) blame(w *wave, reg, lane, half int) {
	t.culprit = t.current
	if all := t.writers[w]; all != nil {
		t.culprit = cmp.Or(all[reg][lane][half], t.current)
	}
}

func (t *watch) noteExport(w *wave, slot uint32, reg int) {
	if t != nil && t.Bytes == 0 && t.Slot == slot && w.exec()>>t.Lane&1 != 0 {
		t.blame(w, reg, t.Lane, int(slot%2))
	}
}

// step executes an instruction, and sees whether it changes the suspect.
func (t *watch) step(w *wave, in *instruction) {
	t.current = in
	before := t.observe(w)
	in.execute(w, in)
	after := t.observe(w)
	if before == after {
		return
	}
	t.culprit = in
	if t.Bytes == 0 || in.atomic != nil {
		return
	}
	low := uint32(1)<<min(8*t.Bytes, 32) - 1
	for reg := in.src[3]; reg < min(in.src[3]+4, v0+len(w.vgprs)); reg++ {
		for lane := range device.Lanes(w.exec()) {
			if (w.vgprs[reg-v0][lane]^uint32(after))&low == 0 {
				t.blame(w, reg, lane, 0)
				return
			}
		}
	}
}

func (t *watch) observe(w *wave) uint64 {
	switch {
	case t.Bytes != 0:
		return w.world.Memory(t.Key).Load(t.Address, t.Bytes)
	case t.Slot == Survival:
		return w.exec() >> t.Lane & 1
	}
	return 0
}
