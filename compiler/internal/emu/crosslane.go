package emu

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// laneMoves are the vector instructions that move bits, depend on the lane, or are
// otherwise more than arithmetic on columns.
var laneMoves = map[*isa.Op]func(*wave, *instruction){
	isa.VNop:                (*wave).ignore,
	isa.VMovB32:             (*wave).move,
	isa.VMovB16:             (*wave).move,
	isa.VSwapB16:            (*wave).swapPieces,
	isa.VCndmaskB16:         (*wave).conditionalMove,
	isa.VSwapB32:            (*wave).swap,
	isa.VCndmaskB32:         (*wave).conditionalMove,
	isa.VReadfirstlaneB32:   (*wave).readLane,
	isa.VReadlaneB32:        (*wave).readLane,
	isa.VWritelaneB32:       (*wave).writeLane,
	isa.VPermlane16B32:      (*wave).permuteRows,
	isa.VPermlanex16B32:     (*wave).permuteRows,
	isa.VPermlane64B32:      (*wave).swapHalves,
	isa.VMbcntLoU32B32:      (*wave).countBelow,
	isa.VMbcntHiU32B32:      (*wave).countBelow,
	isa.VWmmaF3216x16x16F16: (*wave).multiplyMatrices,
	isa.VWmmaF1616x16x16F16: (*wave).multiplyMatrices,
	isa.VWmmaI3216x16x16Iu8: (*wave).multiplyMatrices,
	isa.VMqsadU32U8:         (*wave).quadDifferences,
}

// The DPP controls, after those that permute a quad. All but the mirrors have an
// amount in their low four bits.
const (
	dppShiftLeft  = 0x100
	dppShiftRight = 0x110
	dppRotate     = 0x120
	dppMirror     = 0x140
	dppHalfMirror = 0x141
	dppShare      = 0x150
	dppXor        = 0x160
)

// dppSource returns the lane that another reads, or -1 if that is outside its row.
func dppSource(control, lane int) int {
	kind, amount := control&^15, control&15
	from := lane % 16
	switch {
	case control < dppShiftLeft:
		from = from&^3 | control>>(lane%4*2)&3
	case kind == dppShiftLeft:
		from += amount
	case kind == dppShiftRight:
		from -= amount
	case kind == dppRotate:
		from = (from - amount) & 15
	case control == dppMirror:
		from ^= 15
	case control == dppHalfMirror:
		from ^= 7
	case kind == dppShare:
		from = amount
	case kind == dppXor:
		from ^= amount
	default:
		panic(violation("has a DPP control that the chip lacks"))
	}
	if from < 0 || from > 15 {
		return -1
	}
	return lane&^15 | from
}

// permute applies DPP to a column. It returns the lanes that run, and those whose new
// value had been written.
func (w *wave) permute(in *instruction, x *column, wasWritten uint64) (active, written uint64) {
	old, readable := *x, w.exec()
	if in.fetchInactive {
		readable = allLanes
	}
	for lane := range device.Lanes(w.exec()) {
		if in.rowMask>>(lane/16)&1 == 0 || in.bankMask>>(lane/4%4)&1 == 0 {
			continue
		}
		if from := in.sourceLanes[lane]; from >= 0 && readable>>from&1 != 0 {
			x[lane] = old[from]
			active |= 1 << lane
			written |= wasWritten >> from & 1 << lane
		} else if in.zeroFill {
			x[lane] = 0
			active |= 1 << lane
			written |= 1 << lane
		}
	}
	return active, written
}

// carry is deliver for a move, which passes on whether its source was written.
func (w *wave) carry(in *instruction, x *column, active, written uint64) {
	unused(in.scale | int(truth(in.clamp)))
	w.deliver(in, x, active)
	w.written[in.dst] &^= active &^ written
	w.mirror(in.dst, active)
}

func (w *wave) move(in *instruction) {
	var x column
	enabled, written := w.fetch(in, 0, &x, 0)
	w.carry(in, &x, w.exec()&enabled, written)
}

func (w *wave) swap(in *instruction) {
	w.source(in.src[0], 0)
	a, b := w.target(in.dst, 0), w.target(in.src[0], 0)
	for lane := range device.Lanes(w.exec()) {
		a[lane], b[lane] = b[lane], a[lane]
	}
	differ := (w.written[in.dst] ^ w.written[in.src[0]]) & w.exec()
	w.written[in.dst] ^= differ
	w.written[in.src[0]] ^= differ
}

func (w *wave) swapPieces(in *instruction) {
	var a, b column
	active := w.exec()
	w.fetch(in, 0, &a, 0)
	for lane, word := range w.source(in.dst, 0) {
		b[lane] = uint64(word >> in.dstPiece.offset)
	}
	in.pieces[0].insert(w.target(in.src[0], active), &b, restKept, active)
	w.deliver(in, &a, active)
}

func (w *wave) conditionalMove(in *instruction) {
	var no, yes column
	mask := w.uniformSource(in, in.src[2], isa.Mask, allLanes)
	enabled, noWritten := w.fetch(in, 0, &no, 0)
	_, yesWritten := w.fetch(in, 1, &yes, 0)
	for lane := range device.Lanes(mask) {
		no[lane] = yes[lane]
	}
	w.carry(in, &no, w.exec()&enabled, noWritten&^mask|yesWritten&mask)
}

// readLane does not insist that the lane was written: it also reloads spills.
// The source program may name a lane that is not active, and get anything.
func (w *wave) readLane(in *instruction) {
	lane, needed := bits.TrailingZeros64(w.exec())%w.binary.WaveSize, w.exec()
	if in.op == isa.VReadlaneB32 {
		lane, needed = int(w.uniformSource(in, in.src[1], isa.Scalar, allLanes))%w.binary.WaveSize, 0
	}
	w.setScalar(in.dst, 1, uint64(w.source(in.src[0], needed&(1<<lane))[lane]))
}

func (w *wave) writeLane(in *instruction) {
	lane := int(w.uniformSource(in, in.src[1], isa.Scalar, allLanes)) % w.binary.WaveSize
	w.target(in.dst, 1<<lane)[lane] = uint32(w.uniformSource(in, in.src[0], isa.Scalar, 0))
}

// permuteRows reads the lane that a nibble names, in the same row or in the other
// of its half. The first two bits of op_sel do what fi and bound_ctrl do for DPP.
func (w *wave) permuteRows(in *instruction) {
	source := w.source(in.src[0], w.exec())
	selectors := w.uniformSource(in, in.src[1], isa.Scalar, allLanes) | w.uniformSource(in, in.src[2], isa.Scalar, allLanes)<<32
	fetchInactive, zeroFill := in.opSel&1 != 0, in.opSel&2 != 0
	across := 16 * int(truth(in.op == isa.VPermlanex16B32))
	var x column
	var active uint64
	for lane := range device.Lanes(w.exec()) {
		from := lane&^15 ^ across | int(selectors>>(lane%16*4)&15)
		if fetchInactive || w.exec()>>from&1 != 0 {
			x[lane] = uint64(source[from])
		} else if !zeroFill {
			continue
		}
		active |= 1 << lane
	}
	w.deliver(in, &x, active)
}

// swapHalves reads the same lane of the wave's other half, active or not. A wave of 32 has none.
func (w *wave) swapHalves(in *instruction) {
	if w.binary.WaveSize == 32 {
		return
	}
	var x column
	for lane, word := range w.source(in.src[0], 0) {
		x[lane^32] = uint64(word)
	}
	w.carry(in, &x, w.exec(), bits.RotateLeft64(w.written[in.src[0]], 32))
}

func (w *wave) countBelow(in *instruction) {
	var mask, sum column
	w.fetch(in, 0, &mask, w.exec())
	w.fetch(in, 1, &sum, w.exec())
	for lane := range device.Lanes(w.exec()) {
		if in.op == isa.VMbcntHiU32B32 {
			mask[lane] <<= 32
		}
		sum[lane] += uint64(bits.OnesCount64(mask[lane] & (1<<lane - 1)))
	}
	w.deliver(in, &sum, w.exec())
}
