package emu

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// memoryFields are those of accesses and exports. For an access, src has the
// address, the descriptor or scalar base, the sampler or scalar offset, and the data.
type memoryFields struct {
	glc, slc, dlc bool
	offen, idxen  bool
	tfe, lwe      bool // either adds a word of status to the result
	lds, gds      bool

	mask int // of channels; also a typed load's format, and an attribute's channel

	dim         int
	unorm, r128 bool
	a16, d16    bool  // addresses, and data, are halves
	addresses   []int // the registers after the first, unless they are adjacent
	imageOperands

	done, compressed, validMask bool
}

func (d *decoder) memory(w, x bitField) {
	switch w.bits(31, 26) {
	case 0b111101:
		d.scalarMemory(w, x)
	case 0b110110:
		d.dataShare(w, x)
	case 0b111000, 0b111010:
		d.buffer(w, x)
	case 0b110111:
		d.flat(w, x)
	case 0b111100:
		d.image(w, x)
	case 0b111110:
		d.export(w, x)
	default:
		panic(violation("has an unknown encoding"))
	}
	if d.lds || d.gds || d.r128 {
		d.execute = (*wave).refuse
	}
}

func (d *decoder) scalarMemory(w, x bitField) {
	d.opcode(isa.SMEM, w.bits(25, 18))
	d.dst, d.imm = w.bits(12, 6), x.signed(20)
	d.src[1], d.src[2] = 2*w.bits(5, 0), x.bits(31, 25)
	d.glc, d.dlc = w.bit(16), w.bit(14)
	switch {
	case d.op.Has(isa.Loads):
		d.execute = (*wave).scalarLoad
	case d.op.Dst == isa.None:
		d.execute = (*wave).ignore
	default:
		d.execute = (*wave).refuse // there is no clock
	}
}

func (d *decoder) dataShare(w, x bitField) {
	d.opcode(isa.DS, w.bits(25, 18))
	d.dst, d.imm, d.gds = v0+x.bits(31, 24), w.bits(15, 0), w.bit(17)
	d.src = [4]int{v0 + x.bits(7, 0), 0, v0 + x.bits(23, 16), v0 + x.bits(15, 8)}
	switch d.op {
	case isa.DSBpermuteB32:
		d.execute = (*wave).backwardPermute
	case isa.DSPermuteB32:
		d.execute = (*wave).forwardPermute
	case isa.DSSwizzleB32:
		d.execute = (*wave).swizzle
	case isa.DSAppend, isa.DSConsume:
		d.execute = (*wave).countLanes
	default:
		d.execute = (*wave).accessShared
	}
}

func (d *decoder) buffer(w, x bitField) {
	if w.bit(27) {
		d.opcode(isa.MTBUF, w.bits(18, 16)|x.bits(21, 21)<<3)
		d.execute, d.mask = (*wave).fetchVertex, w.bits(25, 19)
	} else {
		d.opcode(isa.MUBUF, w.bits(25, 18))
		d.execute, d.lds = (*wave).accessBuffer, w.bit(16)
	}
	d.dst, d.imm = v0+x.bits(15, 8), w.bits(11, 0)
	d.src = [4]int{v0 + x.bits(7, 0), 4 * x.bits(20, 16), x.bits(31, 24), d.dst}
	d.offen, d.idxen, d.tfe = w.bit(12), w.bit(13), x.bit(23)
	d.glc, d.slc, d.dlc = w.bit(14), x.bit(22), w.bit(15)
}

func (d *decoder) flat(w, x bitField) {
	segments := [...]isa.Format{isa.Pseudo, isa.Scratch, isa.Global, isa.Pseudo}
	d.opcode(segments[w.bits(15, 14)], w.bits(24, 18))
	d.execute, d.dst, d.imm = (*wave).accessFlat, v0+x.bits(31, 24), w.signed(11)
	d.src = [4]int{v0 + x.bits(7, 0), x.bits(22, 16), 0, v0 + x.bits(15, 8)}
	d.glc, d.slc, d.dlc, d.lds = w.bit(16), w.bit(17), w.bit(12), w.bit(13)
}

func (d *decoder) image(w, x bitField) {
	d.opcode(isa.MIMG, w.bits(24, 18)|w.bits(0, 0)<<7)
	d.imageOperands = imageOperandsOf(d.op)
	d.execute, d.dst, d.mask, d.dim = (*wave).accessImage, v0+x.bits(15, 8), w.bits(11, 8), w.bits(5, 3)
	d.src = [4]int{v0 + x.bits(7, 0), 4 * x.bits(20, 16), 4 * x.bits(25, 21), d.dst}
	d.glc, d.slc, d.dlc = w.bit(13), w.bit(25), w.bit(7)
	d.unorm, d.r128, d.tfe, d.lwe = w.bit(12), w.bit(15), w.bit(16), w.bit(17)
	d.a16, d.d16 = x.bit(30), x.bit(31)
	for range w.bits(2, 1) {
		more := d.next()
		for low := 0; low < 32; low += 8 {
			d.addresses = append(d.addresses, v0+more.bits(low+7, low))
		}
	}
	if d.action == otherImageAction {
		d.execute = (*wave).refuse
	}
}

func (d *decoder) export(w, x bitField) {
	d.op, d.execute, d.mask, d.imm = isa.Exp, (*wave).export, w.bits(3, 0), w.bits(9, 4)
	d.compressed, d.done, d.validMask = w.bit(10), w.bit(11), w.bit(12)
	d.src = [4]int{v0 + x.bits(7, 0), v0 + x.bits(15, 8), v0 + x.bits(23, 16), v0 + x.bits(31, 24)}
}
