package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// This file decodes what lets a vector instruction read other lanes, or pieces of registers.

// findUpperHalves turns the top bits of a short instruction's registers into op_sel.
func (d *decoder) findUpperHalves() {
	const upper = 128
	for i, t := range d.op.Src {
		if isHalf(t) && d.src[i] >= v0+upper {
			d.src[i] -= upper
			d.opSel |= 1 << i
		}
	}
	if isHalf(d.op.Dst) && d.dst >= v0+upper {
		d.dst -= upper
		d.opSel |= 1 << 3
	}
}

// readDPP reads the word that the first source may call for.
func (d *decoder) readDPP() {
	if d.isLong && !d.isRDNA3() {
		return
	}
	switch d.src[0] {
	case sourceDPP:
		d.dpp(d.next())
	case sourceDPP8, sourceDPP8Fetch:
		d.dpp8(d.next())
	}
}

func (d *decoder) dpp(w bitField) {
	d.encoding, d.src[0], d.imm = dppEncoding, v0+w.bits(7, 0), w.bits(16, 8)
	d.fetchInactive, d.zeroFill = w.bit(18), w.bit(19)
	if !d.isLong {
		d.neg, d.abs = w.bits(20, 20)|w.bits(22, 22)<<1, w.bits(21, 21)|w.bits(23, 23)<<1
	}
	d.rowMask, d.bankMask = w.bits(31, 28), w.bits(27, 24)
	d.sourceLanes = new([device.MaxLanes]int8)
	for lane := range d.sourceLanes {
		d.sourceLanes[lane] = int8(dppSource(d.imm, lane))
	}
}

func (d *decoder) dpp8(w bitField) {
	d.fetchInactive, d.zeroFill = d.src[0] == sourceDPP8Fetch, true
	d.encoding, d.src[0], d.imm = dpp8Encoding, v0+w.bits(7, 0), w.bits(31, 8)
	d.rowMask, d.bankMask = 0xf, 0xf
	d.sourceLanes = new([device.MaxLanes]int8)
	for lane := range d.sourceLanes {
		d.sourceLanes[lane] = int8(lane&^7 | d.imm>>(lane%8*3)&7)
	}
}

func sdwaPiece(selector int) piece {
	if selector >= len(sdwaPieces) {
		panic(violation("selects no part of a register"))
	}
	return sdwaPieces[selector]
}

func (d *decoder) subDword(w bitField) {
	d.encoding, d.src[0] = sdwaEncoding, v0+w.bits(7, 0)
	for i := range min(len(d.op.Src), 2) {
		fields := w >> (16 + 8*i)
		d.pieces[i] = sdwaPiece(fields.bits(2, 0))
		d.pieces[i].signed = fields.bit(3)
		d.neg |= fields.bits(4, 4) << i
		d.abs |= fields.bits(5, 5) << i
		d.src[i] -= v0 * fields.bits(7, 7)
	}
	if d.op.Format != isa.VOPC {
		d.dstPiece, d.dstRest = sdwaPiece(w.bits(10, 8)), rest(w.bits(12, 11))
		d.clamp, d.scale = w.bit(13), w.bits(15, 14)
	} else if w.bit(15) {
		d.dst = v0 + w.bits(14, 8)
	}
}
