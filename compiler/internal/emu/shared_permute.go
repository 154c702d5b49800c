package emu

import "github.com/shaderstat/shaderstat/compiler/internal/device"

// The modes of ds_swizzle, by the least offset that selects each. Those below use masks.
const (
	swizzleQuad   = 0x8000
	swizzleRotate = 0xc000
	swizzleFFT    = 0xe000
)

// swizzleSource returns the lane that another reads, both within a half of the wave.
func swizzleSource(offset bitField, lane int) int {
	switch {
	case offset < swizzleQuad:
		return (lane&offset.bits(4, 0) | offset.bits(9, 5)) ^ offset.bits(14, 10)
	case offset < swizzleRotate:
		return lane&^3 | int(offset)>>(lane%4*2)&3
	case offset < swizzleFFT:
		fixed, amount := offset.bits(4, 0), offset.bits(9, 5)
		if offset.bit(10) {
			amount = -amount
		}
		return lane&fixed | (lane+amount)&^fixed&31
	}
	panic(unmodelled("swizzles for a Fourier transform"))
}

// swizzle, like the permutes, goes through LDS but touches no memory. Each half of the
// wave keeps to itself, and a lane that is not active gives zero.
func (w *wave) swizzle(in *instruction) {
	data, active := w.source(in.src[0], 0), w.exec()
	var result lanes
	for lane := range device.Lanes(active) {
		from := lane&32 | swizzleSource(bitField(in.imm), lane%32)
		if active>>from&1 != 0 {
			result[lane] = data[from]
		}
	}
	w.deliverPermuted(in, &result)
}

func addressedLane(in *instruction, addresses *lanes, lane int) int {
	return lane&32 | int(addresses[lane]+uint32(in.imm))/4%32
}

// backwardPermute reads the lane that an address names.
func (w *wave) backwardPermute(in *instruction) {
	addresses, data, active := w.source(in.src[0], 0), w.source(in.src[3], 0), w.exec()
	var result lanes
	for lane := range device.Lanes(active) {
		from := addressedLane(in, addresses, lane)
		if active>>from&1 != 0 {
			result[lane] = data[from]
		}
	}
	w.deliverPermuted(in, &result)
}

// forwardPermute writes the lane that an address names. The highest writer wins.
func (w *wave) forwardPermute(in *instruction) {
	addresses, data := w.source(in.src[0], 0), w.source(in.src[3], 0)
	var result lanes
	for lane := range device.Lanes(w.exec()) {
		result[addressedLane(in, addresses, lane)] = data[lane]
	}
	w.deliverPermuted(in, &result)
}

// deliverPermuted counts a lane as written if the first operand was written there.
func (w *wave) deliverPermuted(in *instruction, result *lanes) {
	active, known := w.exec(), w.written[in.src[0]]
	target := w.loadTarget(dataShare, in.dst)
	for lane := range device.Lanes(active) {
		target[lane] = result[lane]
	}
	w.written[in.dst] &^= active &^ known
	w.mirror(in.dst, active)
	w.issue(dataShare, in.dst, 1)
}
