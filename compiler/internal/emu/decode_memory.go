package emu

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// memoryFields are those of accesses and exports. For an access, src has the
// address, the descriptor or scalar base, the sampler or scalar offset, and the data.
type memoryFields struct {
	glc, slc, dlc bool
	offen, idxen  bool
	tfe, lwe      bool // either adds a word of status to the result
	lds, gds      bool
	vectorAddress bool // scratch memory may have none

	mask int // of channels; also a typed load's format, and an attribute's channel

	dim         int
	unorm, r128 bool
	a16, d16    bool  // addresses, and data, are halves
	addresses   []int // the registers after the first, unless they are adjacent
	imageOperands

	done, compressed, validMask, byRow bool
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
	if d.lds || d.gds || d.r128 != (d.op == isa.ImageBvh64IntersectRay) {
		d.execute = (*wave).refuse
	}
}

func (d *decoder) scalarMemory(w, x bitField) {
	d.opcode(isa.SMEM, w.bits(25, 18))
	d.dst, d.imm = w.bits(12, 6), x.signed(20)
	d.src[1], d.src[2] = 2*w.bits(5, 0), x.bits(31, 25)
	d.glc, d.dlc = w.bit(16), w.bit(14)
	if d.isRDNA3() {
		d.glc, d.dlc = w.bit(14), w.bit(13)
	}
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
	typedOpcode := w.bits(18, 16) | x.bits(21, 21)<<3
	if d.isRDNA3() {
		typedOpcode = w.bits(18, 15)
		d.offen, d.idxen, d.tfe = x.bit(22), x.bit(23), x.bit(21)
		d.glc, d.slc, d.dlc = w.bit(14), w.bit(12), w.bit(13)
	} else {
		d.offen, d.idxen, d.tfe = w.bit(12), w.bit(13), x.bit(23)
		d.glc, d.slc, d.dlc = w.bit(14), x.bit(22), w.bit(15)
	}
	if w.bit(27) {
		d.opcode(isa.MTBUF, typedOpcode)
		d.execute, d.mask = (*wave).fetchVertex, w.bits(25, 19)
	} else {
		d.opcode(isa.MUBUF, w.bits(25, 18))
		d.execute, d.lds = (*wave).accessBuffer, w.bit(16)
	}
	d.dst, d.imm = v0+x.bits(15, 8), w.bits(11, 0)
	d.src = [4]int{v0 + x.bits(7, 0), 4 * x.bits(20, 16), x.bits(31, 24), d.dst}
}

var segments = [...]isa.Format{isa.Pseudo, isa.Scratch, isa.Global, isa.Pseudo}

func (d *decoder) flat(w, x bitField) {
	d.execute, d.dst = (*wave).accessFlat, v0+x.bits(31, 24)
	d.src = [4]int{v0 + x.bits(7, 0), x.bits(22, 16), 0, v0 + x.bits(15, 8)}
	if d.isRDNA3() {
		d.opcode(segments[w.bits(17, 16)], w.bits(24, 18))
		d.imm, d.vectorAddress = w.signed(12), x.bit(23)
		d.glc, d.slc, d.dlc = w.bit(14), w.bit(15), w.bit(13)
		return
	}
	d.opcode(segments[w.bits(15, 14)], w.bits(24, 18))
	d.imm, d.vectorAddress = w.signed(11), d.src[1] == int(isa.Null)
	d.glc, d.slc, d.dlc, d.lds = w.bit(16), w.bit(17), w.bit(12), w.bit(13)
	if d.src[1] == int(isa.ExecHi) {
		d.src[1] = int(isa.Null)
	}
}

func (d *decoder) image(w, x bitField) {
	d.execute, d.dst, d.mask, d.r128 = (*wave).accessImage, v0+x.bits(15, 8), w.bits(11, 8), w.bit(15)
	d.src = [4]int{v0 + x.bits(7, 0), 4 * x.bits(20, 16), 0, d.dst}
	if d.isRDNA3() {
		d.imageFields11(w, x)
	} else {
		d.imageFields10(w, x)
	}
	d.imageOperands = imageOperandsOf(d.op)
	if d.op == isa.ImageBvh64IntersectRay {
		d.execute = (*wave).intersectRay
	} else if d.action == otherImageAction {
		d.execute = (*wave).refuse
	}
}

func (d *decoder) imageFields10(w, x bitField) {
	d.opcode(isa.MIMG, w.bits(24, 18)|w.bits(0, 0)<<7)
	d.src[2], d.dim = 4*x.bits(25, 21), w.bits(5, 3)
	d.glc, d.slc, d.dlc = w.bit(13), w.bit(25), w.bit(7)
	d.unorm, d.tfe, d.lwe = w.bit(12), w.bit(16), w.bit(17)
	d.a16, d.d16 = x.bit(30), x.bit(31)
	d.scatteredAddresses(w.bits(2, 1))
}

func (d *decoder) imageFields11(w, x bitField) {
	d.opcode(isa.MIMG, w.bits(25, 18))
	d.src[2], d.dim = 4*x.bits(30, 26), w.bits(4, 2)
	d.glc, d.slc, d.dlc = w.bit(14), w.bit(12), w.bit(13)
	d.unorm, d.tfe, d.lwe = w.bit(7), x.bit(21), x.bit(22)
	d.a16, d.d16 = w.bit(16), w.bit(17)
	d.scatteredAddresses(w.bits(0, 0))
}

func (d *decoder) scatteredAddresses(words int) {
	for range words {
		more := d.next()
		for low := 0; low < 32; low += 8 {
			d.addresses = append(d.addresses, v0+more.bits(low+7, low))
		}
	}
}

func (d *decoder) export(w, x bitField) {
	d.op, d.execute, d.mask, d.imm = isa.Exp, (*wave).export, w.bits(3, 0), w.bits(9, 4)
	d.compressed, d.done, d.validMask = w.bit(10), w.bit(11), w.bit(12)
	d.byRow = w.bit(13)
	d.src = [4]int{v0 + x.bits(7, 0), v0 + x.bits(15, 8), v0 + x.bits(23, 16), v0 + x.bits(31, 24)}
}
