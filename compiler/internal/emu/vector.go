package emu

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A column is an operand's value in each lane.
type column [device.MaxLanes]uint64

func floatSize(t isa.Type) uint8 { return 16 << (t - isa.F16) }

// fetch reads operand i in every lane. It returns the lanes in which the
// operand had been written, which must include the needed ones.
func (w *wave) fetch(in *instruction, i int, into *column, needed uint64) (written uint64) {
	code, t := in.src[i], in.op.Src[i]
	written = allLanes
	if code < v0 {
		x := w.uniformSource(in, code, t, needed)
		for lane := range into {
			into[lane] = x
		}
		if code < sourceZero && code != int(isa.Null) {
			written = w.written[code]
		}
	} else {
		for lane, x := range w.source(code, needed) {
			into[lane] = uint64(x)
		}
		written = w.written[code]
		if t.Dwords(0) == 2 {
			for lane, x := range w.source(code+1, needed) {
				into[lane] |= uint64(x) << 32
			}
		}
	}
	if in.sdwa != nil || in.op.Format == isa.VOP3P {
		selectPieces(in, i, into)
		if in.op.Format == isa.VOP3P && t != isa.F32 {
			return written
		}
	}
	if t == isa.F16 || (in.abs|in.neg)>>i&1 != 0 {
		if !t.IsFloat() {
			panic(violation("has a float modifier on an integer"))
		}
		size := floatSize(t)
		keep, flip := ir.Ones(size)&^(uint64(in.abs>>i&1)<<(size-1)), uint64(in.neg>>i&1)<<(size-1)
		for lane := range into {
			into[lane] = into[lane]&keep ^ flip
		}
	}
	return written
}

// selectPieces takes the parts of operand i that an SDWA or packed instruction
// asks for.
func selectPieces(in *instruction, i int, x *column) {
	low, high := in.opSel>>i&1*16, in.opSelHigh>>i&1*16
	for lane, word := range x {
		switch {
		case in.sdwa != nil:
			piece := in.sdwa[i] & 7
			offset, width := [...]uint64{0, 8, 16, 24, 0, 16, 0, 0}[piece], [...]uint8{8, 8, 8, 8, 16, 16, 32, 32}[piece]
			word = word >> offset & ir.Ones(width)
			if in.sdwa[i]&8 != 0 {
				word = uint64(uint32(ir.Signed(width, word)))
			}
		case in.op != isa.VFmaMixF32:
			// The field that holds magnitudes elsewhere negates the upper half.
			word = word>>low&0xffff ^ uint64(in.neg>>i&1)<<15 | (word>>high&0xffff^uint64(in.abs>>i&1)<<15)<<16
		case high != 0:
			word = ir.OpF2F.Eval(32, 16, word>>low&0xffff, 0, 0)
		}
		x[lane] = word
	}
}

// vector executes an instruction that computes each lane from its operands.
func (w *wave) vector(in *instruction) {
	var x [3]column
	op, active := in.op, w.exec()
	for i := range op.Src {
		w.fetch(in, i, &x[i], active)
	}
	if in.dpp {
		active, _ = w.permute(in, &x[0], allLanes)
	}
	if op == isa.VFmac[0] || op == isa.VFmac[1] {
		for lane, old := range w.source(in.dst, active) {
			x[2][lane] = uint64(old) & ir.Ones(floatSize(op.Dst))
		}
	}
	for rest := active; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest) % device.MaxLanes
		x[0][lane] = in.compute(x[0][lane], x[1][lane], x[2][lane])
	}
	if in.scale != 0 {
		if op.Dst != isa.F32 || w.iface.KeepDenormals&32 != 0 {
			panic(violation("has an output modifier that the hardware would ignore"))
		}
		// A scaled zero is positive.
		factor := ir.FloatBits(32, [...]float64{1: 2, 2: 4, 3: 0.5}[in.scale])
		for lane := range device.Lanes(active) {
			x[0][lane] = ir.OpFFma.Eval(32, 32, x[0][lane], factor, 0)
		}
	}
	if in.clamp {
		if !op.Dst.IsFloat() {
			panic(violation("clamps an integer"))
		}
		for lane := range device.Lanes(active) {
			x[0][lane] = ir.OpFSat.Eval(floatSize(op.Dst), floatSize(op.Dst), x[0][lane], 0, 0)
		}
	}
	w.deliver(in, &x[0], active)
}

// deliver writes a result to the active lanes. A half leaves the upper bits alone.
func (w *wave) deliver(in *instruction, result *column, active uint64) {
	if in.op.Dst == isa.Mask {
		var mask uint64
		for lane := range device.Lanes(active) {
			mask |= result[lane] << lane
		}
		w.setScalar(in.dst, w.maskWords(), mask)
		return
	}
	var kept uint32
	if in.op.Dst == isa.F16 && in.sdwa == nil {
		kept = 0xffff0000
	}
	for i := range in.op.Dst.Dwords(0) {
		target := w.target(in.dst+i, active)
		for rest := active; rest != 0; rest &= rest - 1 {
			lane := bits.TrailingZeros64(rest) % device.MaxLanes
			target[lane] = target[lane]&kept | uint32(result[lane]>>(32*i))
		}
	}
}

// permute applies a DPP control to a column. It returns the lanes that run, and
// those whose new value had been written.
func (w *wave) permute(in *instruction, x *column, wasWritten uint64) (active, written uint64) {
	old, exec := *x, w.exec()
	for lane := range device.Lanes(exec) {
		from, amount := -1, in.imm&15
		switch in.imm >> 4 {
		case 0x11: // row_shr
			if lane%16 >= amount {
				from = lane - amount
			}
		case 0x16: // row_xmask
			from = lane ^ amount
		default:
			unused(in.imm >> 8)
			from = lane&^3 | in.imm>>(lane%4*2)&3
		}
		if from >= 0 && exec>>from&1 != 0 {
			x[lane], active, written = old[from], active|1<<lane, written|wasWritten>>from&1<<lane
		} else if in.zeroFill {
			x[lane], active, written = 0, active|1<<lane, written|1<<lane
		}
	}
	return active, written
}

// laneMoves are the vector instructions that move bits, or depend on the lane.
var laneMoves = map[*isa.Op]func(*wave, *instruction){
	isa.VMovB32: (*wave).move, isa.VSwapB32: (*wave).swap, isa.VCndmaskB32: (*wave).conditionalMove,
	isa.VReadfirstlaneB32: (*wave).readLane, isa.VReadlaneB32: (*wave).readLane, isa.VWritelaneB32: (*wave).writeLane,
	isa.VPermlanex16B32: (*wave).permuteRows, isa.VMbcntLoU32B32: (*wave).countBelow, isa.VMbcntHiU32B32: (*wave).countBelow,
}

// carry is deliver for a move, which passes on whether its source was written.
func (w *wave) carry(in *instruction, x *column, active, written uint64) {
	w.deliver(in, x, active)
	w.written[in.dst] &^= active &^ written
	// The two halves of a wave have one copy of a shared VGPR.
	if in.dst >= v0+w.binary.VGPRs {
		if uint32(active)&uint32(active>>32) != 0 {
			panic(violation("writes a shared VGPR from both halves"))
		}
		target := w.target(in.dst, 0)
		for lane := range device.Lanes(active) {
			target[lane^32] = target[lane]
		}
		mirror := bits.RotateLeft64(active, 32)
		w.written[in.dst] = w.written[in.dst]&^mirror | bits.RotateLeft64(written, 32)&mirror
	}
}

func (w *wave) move(in *instruction) {
	var x column
	active, written := w.exec(), w.fetch(in, 0, &x, 0)
	if in.dpp {
		active, written = w.permute(in, &x, written)
	}
	w.carry(in, &x, active, written)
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

func (w *wave) conditionalMove(in *instruction) {
	var no, yes column
	mask := w.uniformSource(in, in.src[2], isa.Mask, allLanes)
	written := w.fetch(in, 0, &no, 0)&^mask | w.fetch(in, 1, &yes, 0)&mask
	for lane := range device.Lanes(mask) {
		no[lane] = yes[lane]
	}
	w.carry(in, &no, w.exec(), written)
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

// permuteRows reads, in the other row of a half, the lane that a nibble names.
func (w *wave) permuteRows(in *instruction) {
	var x column
	source := w.source(in.src[0], w.exec())
	selectors := w.uniformSource(in, in.src[1], isa.Scalar, allLanes) | w.uniformSource(in, in.src[2], isa.Scalar, allLanes)<<32
	var active uint64
	for lane := range device.Lanes(w.exec()) {
		if from := lane&^15 ^ 16 | int(selectors>>(lane%16*4)&15); w.exec()>>from&1 != 0 {
			x[lane], active = uint64(source[from]), active|1<<lane
		}
	}
	w.deliver(in, &x, active)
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
