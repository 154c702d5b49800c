package check

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// compare checks what RADV's code did against a reference. It leaves out what the
// pipeline cannot observe, and allows for the formats that results are stored in.
func (t *trial) compare(want *interp.Run, world *device.World, failure error) comparison {
	if failure != nil {
		return compare(want, world, nil, failure)
	}
	seen, got := *want, t.outcome.Result
	if t.iface.Stage != ir.Compute {
		reference, exported := *want.Waves[0], *got.Waves[0]
		if t.iface.Stage == ir.Vertex {
			keepRasterised(&reference, &exported)
		} else {
			t.fitToTargets(&reference, want.Uncertain[0], &exported)
		}
		seen.Waves, got.Waves = []*device.WaveResult{&reference}, []*device.WaveResult{&exported}
	}
	dropAbsentChannels(want, world)
	return compare(&seen, world, &got, nil)
}

// keepRasterised leaves the position, and the other built-ins that the hardware takes.
func keepRasterised(want, got *device.WaveResult) {
	want.Live = got.Live
	for slot := range want.Outputs {
		if slot < ir.SlotPosition || slot >= ir.SlotPointSize && got.Outputs[slot] == nil {
			want.Outputs[slot] = nil
		}
	}
	fit(want, got, ir.SlotLayer, func(_ int, x, _ uint32) bool { return x >= 1<<11 })
	fit(want, got, ir.SlotViewport, func(_ int, x, _ uint32) bool { return x >= 1<<4 })
}

// fit replaces each value of an output that is as good as the wanted one with that.
func fit(want, got *device.WaveResult, slot uint32, isAsGood func(lane int, want, got uint32) bool) {
	if want.Outputs[slot] == nil || got.Outputs[slot] == nil {
		return
	}
	values := *got.Outputs[slot]
	for lane, x := range want.Outputs[slot] {
		if isAsGood(lane, x, values[lane]) {
			values[lane] = x
		}
	}
	got.Outputs[slot] = &values
}

func (t *trial) fitToTargets(want *device.WaveResult, uncertain *interp.Uncertainty, got *device.WaveResult) {
	// A driver need not export these if no attachment or test needs them.
	for slot := ir.SlotDepth; slot < ir.NumSlots; slot++ {
		if got.Outputs[slot] == nil {
			want.Outputs[slot] = nil
		}
	}
	fit(want, got, ir.SlotStencil, func(_ int, x, y uint32) bool { return uint8(x) == uint8(y) })
	fit(want, got, ir.SlotSampleMask, func(_ int, x, y uint32) bool { return uint8(x) == uint8(y) })
	for _, target := range t.iface.Targets {
		format, _ := target.Format.Channels()
		for slot := 4 * target.Location; slot < 4*target.Location+4; slot++ {
			fit(want, got, slot, func(lane int, x, y uint32) bool {
				return storesAlike(format, slot%4, x, y, uncertain.Outputs[slot][lane])
			})
		}
	}
}

// storesAlike reports whether a channel of an attachment may be given one value for another.
func storesAlike(format ir.Channels, channel uint32, want, got uint32, tolerance interp.Tolerance) bool {
	bits := format.Bits
	if format.Packed && bits == 10 && channel == 3 {
		bits = 2
	}
	switch {
	case bits == 32:
		return false
	case format.Numeric == ir.UInteger: // a value that does not fit is undefined
		return want>>bits != 0
	case format.Numeric == ir.SInteger:
		return ir.Signed(uint8(bits), uint64(want)) != int64(int32(want))
	}
	x, y, e := float64(math.Float32frombits(want)), float64(math.Float32frombits(got)), max(float64(tolerance), 0)
	const largestHalf, halfStep, normalStep = 65504, 0x1p-10, 0x1p-15
	x, y = min(max(x, -largestHalf), largestHalf), min(max(y, -largestHalf), largestHalf)
	// Two colours that are both too bright look the same, but they should not differ. So
	// the format's range counts only if one of them has been clamped to it.
	if format.Numeric == ir.UNorm || format.Numeric == ir.SNorm {
		low := -float64(format.Numeric - ir.UNorm)
		if x == low || y == low || x == 1 || y == 1 {
			x, y = min(max(x, low), 1), min(max(y, low), 1)
		}
	}
	if bits == 16 && format.Numeric != ir.Floating {
		return math.IsNaN(x) || math.Abs(x-y) <= e+normalStep
	}
	return math.IsNaN(x) || math.Abs(x-y) <= e+halfStep*(math.Abs(x)+e)+0x1p-24
}

// dropAbsentChannels makes the channels that an image's format lacks, or that a store
// does not give, equal to the reference's.
func dropAbsentChannels(want *interp.Run, world *device.World) {
	const texelBytes = 16
	for _, key := range want.World.Written() {
		if key.Class != device.Image {
			continue
		}
		channels := uint64(4)
		for r := range world.Views(key.Descriptor) {
			if r.Channels != 0 {
				channels = min(channels, uint64(r.Channels))
			}
		}
		memory := want.World.Memory(key)
		for _, page := range memory.WrittenPages() {
			for address := page; address < page+device.PageSize; address += 4 {
				isAbsent := address%texelBytes/4 >= channels || !want.Scalar(key, address).Stored
				if isAbsent && want.Scalar(key, address&^(texelBytes-1)).Stored {
					world.Memory(key).Store(address, 4, memory.Load(address, 4))
				}
			}
		}
	}
}
