package emu

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A column is an operand's value in each lane.
type column [device.MaxLanes]uint64

// sizeOf returns the bits in a number of a type, which may hold two.
func sizeOf(t isa.Type) uint8 {
	if isHalf(t) || isPair(t) {
		return 16
	}
	return uint8(32 * t.Dwords(0))
}

// fetch reads operand i of a vector instruction in every lane, and applies its
// modifiers. It returns the lanes that may run, which DPP can limit, and those in which
// the operand had been written, which must include the needed ones.
func (w *wave) fetch(in *instruction, i int, into *column, needed uint64) (enabled, written uint64) {
	enabled, written = allLanes, w.read(in, i, into, needed)
	if i == 0 && in.sourceLanes != nil {
		enabled, written = w.permute(in, into, written)
	}
	t := in.types[i]
	if isPair(t) {
		selectPair(in, i, into)
		return enabled, written
	}
	if in.pieces[i].width != 0 {
		in.pieces[i].extract(into)
	}
	if isHalf(t) || (in.abs|in.neg)>>i&1 != 0 {
		size := sizeOf(t)
		keep := ir.Ones(size) &^ (uint64(in.abs>>i&1) << (size - 1))
		flip := uint64(in.neg>>i&1) << (size - 1)
		for lane := range into {
			into[lane] = into[lane]&keep ^ flip
		}
	}
	return enabled, written
}

// read is fetch without modifiers. A mask gives each lane its bit.
func (w *wave) read(in *instruction, i int, into *column, needed uint64) (written uint64) {
	code, t := in.src[i], in.types[i]
	if code >= v0 {
		for lane, x := range w.source(code, needed) {
			into[lane] = uint64(x)
		}
		if t.Dwords(0) == 2 {
			for lane, x := range w.source(code+1, needed) {
				into[lane] |= uint64(x) << 32
			}
		}
		return w.written[code]
	}
	x := w.uniformSource(in, code, t, needed)
	for lane := range into {
		into[lane] = x
	}
	if t == isa.Mask {
		for lane := range into {
			into[lane] = x >> lane & 1
		}
	}
	if code < sourceZero && code != int(isa.Null) {
		return w.written[code]
	}
	return allLanes
}

func (p piece) extract(x *column) {
	for lane, word := range x {
		word = word >> p.offset & ir.Ones(p.width)
		if p.signed {
			word = uint64(uint32(ir.Signed(p.width, word)))
		}
		x[lane] = word
	}
}

// selectPair arranges and negates the halves of packed operand i.
func selectPair(in *instruction, i int, x *column) {
	low, high := in.opSel>>i&1*16, in.opSelHigh>>i&1*16
	flip := uint64(in.neg>>i&1)<<15 | uint64(in.abs>>i&1)<<31
	for lane, word := range x {
		x[lane] = (word>>low&0xffff | word>>high&0xffff<<16) ^ flip
	}
}

// deliver writes a result to the active lanes.
func (w *wave) deliver(in *instruction, result *column, active uint64) {
	if in.op.Format == isa.VOPC {
		w.deliverMask(in.dst, result, active)
		return
	}
	if in.dstPiece.width != 0 {
		in.dstPiece.insert(w.target(in.dst, active), result, in.dstRest, active)
		return
	}
	for i := range in.op.Dst.Dwords(0) {
		target := w.target(in.dst+i, active)
		for left := active; left != 0; left &= left - 1 {
			lane := bits.TrailingZeros64(left) % device.MaxLanes
			target[lane] = uint32(result[lane] >> (32 * i))
		}
	}
}

// deliverMask gathers a bit from each lane. Those that are not active give zero.
func (w *wave) deliverMask(reg int, result *column, active uint64) {
	var mask uint64
	for lane := range device.Lanes(active) {
		mask |= result[lane] << lane
	}
	w.setScalar(reg, w.maskWords(), mask)
}

func (p piece) insert(target *lanes, result *column, around rest, active uint64) {
	mask := uint32(ir.Ones(p.width)) << p.offset
	for lane := range device.Lanes(active) {
		word := uint32(result[lane]) << p.offset & mask
		switch around {
		case restSign:
			word = uint32(ir.Signed(p.width, result[lane])) << p.offset
		case restKept:
			word |= target[lane] &^ mask
		}
		target[lane] = word
	}
}
