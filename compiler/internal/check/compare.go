package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A comparison is the outcome of comparing two runs on the same inputs.
type comparison struct {
	mismatch          *verdict.Verdict
	results, compared int
	suspect           emu.Suspect // what the mismatch is of
}

// compare checks what an execution did, or why it failed, against a run.
func compare(want *interp.Run, world *device.World, got *device.Result, failure error) (c comparison) {
	switch {
	case failure != nil && want.PathUnknown:
	case failure != nil:
		c.mismatch = &verdict.Verdict{Reason: failure.Error()}
	case len(got.Waves) != len(want.Waves):
		c.mismatch = &verdict.Verdict{Reason: fmt.Sprintf("%d waves ended, not %d", len(got.Waves), len(want.Waves))}
	default:
		for i := 0; i < len(want.Waves) && c.mismatch == nil; i++ {
			c.wave(want.Waves[i], want.Uncertain[i], got.Waves[i])
		}
		for _, key := range union(want.World.Written(), world.Written()) {
			c.memory(want, key, world.Memory(key))
		}
	}
	return c
}

func union[T comparable](a, b []T) []T {
	if slices.Equal(a, b) {
		return a
	}
	known := make(map[T]bool, len(a))
	for _, x := range a {
		known[x] = true
	}
	return append(a, slices.DeleteFunc(b, func(x T) bool { return known[x] })...)
}

// count notes a result. It is really compared if its bound is within a
// hundredth of its value, or a thousandth of 1.
func (c *comparison) count(size uint8, bits uint64, s interp.Tolerance) {
	c.results++
	if s <= 0 || s.Known() && float64(s) <= max(math.Abs(ir.FloatValue(size, bits))/100, 0.001) {
		c.compared++
	}
}

func (c *comparison) wave(want *device.WaveResult, uncertain *interp.Uncertainty, got *device.WaveResult) {
	for lane := range device.MaxLanes {
		if ((want.Live^got.Live)&^uncertain.MaybeKilled)>>lane&1 != 0 {
			states := [...]string{"discarded", "alive"}
			c.mismatch = &verdict.Verdict{Output: "the fragment", Lane: lane, Want: states[want.Live>>lane&1], Got: states[got.Live>>lane&1]}
			c.suspect = emu.Suspect{Slot: emu.Survival, Lane: lane}
			return
		}
	}
	for slot, values := range want.Outputs {
		for lane := 0; values != nil && lane < device.MaxLanes; lane++ {
			if (want.Live&^uncertain.MaybeKilled)>>lane&1 == 0 {
				continue
			}
			bits, tolerance, actual := uint64(values[lane]), uncertain.Outputs[slot][lane], "not written"
			c.count(32, bits, tolerance)
			if !tolerance.Known() {
				continue
			}
			if got.Half[slot] {
				// A negative tolerance lets one NaN stand for another.
				bits = uint64(device.TowardHalf(values[lane]))
				if math.IsNaN(ir.FloatValue(32, bits)) {
					tolerance = -1
				}
				tolerance = uncertain.Exported(bits, tolerance)
			}
			if got.Outputs[slot] != nil {
				if tolerance.Allows(32, bits, uint64(got.Outputs[slot][lane])) {
					continue
				}
				actual = describeValue(32, uint64(got.Outputs[slot][lane]), 0)
			}
			c.mismatch = &verdict.Verdict{Output: describeSlot(slot), Lane: lane, Want: describeValue(32, bits, tolerance), Got: actual}
			c.suspect = emu.Suspect{Slot: uint32(slot), Lane: lane}
			return
		}
	}
}

func (c *comparison) memory(want *interp.Run, key device.Key, got *device.Memory) {
	memory := want.World.Memory(key)
	for _, page := range union(memory.WrittenPages(), got.WrittenPages()) {
		for offset := uint64(0); offset < device.PageSize && c.mismatch == nil; {
			address := page + offset
			s := want.Scalar(key, address)
			size := int(s.Size / 8)
			bits, actual := memory.Load(address, size), got.Load(address, size)
			offset += uint64(size)
			if s.Stored {
				c.count(s.Size, bits, s.Tolerance)
			} else {
				s.Lane = -1
			}
			if !s.Tolerance.Allows(s.Size, bits, actual) {
				c.suspect = emu.Suspect{Place: device.Place{Key: key, Address: address, Bytes: size}}
				c.mismatch = &verdict.Verdict{
					Output: key.Describe(address), Lane: s.Lane,
					Want: describeValue(s.Size, bits, s.Tolerance), Got: describeValue(s.Size, actual, 0),
				}
			}
		}
	}
}
