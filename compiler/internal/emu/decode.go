package emu

import (
	"encoding/binary"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An instruction is decoded. Registers and sources are nine-bit source codes.
type instruction struct {
	op        *isa.Op
	execute   func(*wave, *instruction)
	at, words int
	hadLanes  bool // when some run executed it

	dst     int
	src     [4]int
	literal uint32
	imm     int

	// Vector arithmetic.
	compute  arithmetic
	neg, abs uint32
	clamp    bool
	scale    int  // the output modifier: none, 2, 4 or 0.5
	dpp      bool // imm is the control
	zeroFill bool // for a DPP lane that has no source
	// sdwa has a byte for each operand: the piece to read, and whether it is signed.
	sdwa []int
	// A packed instruction has a bit for each operand in these.
	opSel, opSelHigh int

	// Memory. src has the address, the descriptor or scalar base, the sampler or
	// scalar offset, and the data.
	offen, idxen, glc, tfe bool
	mask, dim              int   // also a typed load's format, and a second LDS offset
	addresses              []int // of an image instruction, unless they are adjacent

	done, compressed, validMask bool
}

// Source codes that are not registers.
const (
	sourceZero    = 128
	sourceFloats  = 240
	sourceSDWA    = 249
	sourceDPP     = 250
	sourceLiteral = 255
	v0            = int(isa.V0)
)

type opcodeKey struct {
	format isa.Format
	code   uint32
}

// opcodesOf returns a chip's opcodes by their numbers.
func opcodesOf(chip *isa.Chip) map[opcodeKey]*isa.Op {
	table := make(map[opcodeKey]*isa.Op, len(isa.All))
	for _, op := range isa.All {
		if code, exists := chip.Code(op); exists {
			table[opcodeKey{op.Format, code}] = op
		}
	}
	return table
}

// A decoder reads the words of one instruction.
type decoder struct {
	*instruction
	code    []byte
	opcodes map[opcodeKey]*isa.Op
}

func (d *decoder) next() bitField {
	at := 4 * (d.at + d.words)
	if at+4 > len(d.code) {
		panic(violation("is cut short"))
	}
	d.words++
	return bitField(binary.LittleEndian.Uint32(d.code[at:]))
}

type bitField uint32

// bits returns bits high down to low, as the ISA manual numbers them.
func (f bitField) bits(high, low int) int { return int(f >> low & (1<<(high-low+1) - 1)) }
func (f bitField) bit(n int) bool         { return f>>n&1 != 0 }

func (d *decoder) opcode(format isa.Format, code int) {
	d.op = d.opcodes[opcodeKey{format, uint32(code)}]
	if d.op == nil {
		panic(violation("has an unknown opcode"))
	}
}

// unused refuses the features that are not emulated.
func unused(bits int) {
	if bits != 0 {
		panic(violation("sets a field that is not emulated"))
	}
}

func (m *Machine) decode(at int) *instruction {
	d := decoder{&instruction{at: at}, m.binary.Code[:m.binary.CodeSize], m.opcodes}
	switch w := d.next(); {
	case !w.bit(31):
		d.shortVector(w)
	case !w.bit(30):
		d.scalar(w)
	case w.bits(31, 26) == 0b110101:
		d.longVector(w, d.next())
	case w.bits(31, 26) == 0b110011:
		d.packedVector(w, d.next())
	case w.bits(31, 26) == 0b110010:
		d.opcode(isa.VINTRP, w.bits(17, 16))
		d.execute, d.dst, d.imm, d.mask, d.src[0] = (*wave).interpolate, v0+w.bits(25, 18), w.bits(15, 10), w.bits(9, 8), v0+w.bits(7, 0)
	default:
		d.memory(w, d.next())
	}
	return d.instruction
}

func (d *decoder) scalar(w bitField) {
	d.execute, d.dst, d.src[0], d.src[1] = (*wave).scalar, w.bits(22, 16), w.bits(7, 0), w.bits(15, 8)
	switch top := w.bits(29, 23); {
	case top == 0x7f:
		d.opcode(isa.SOPP, w.bits(22, 16))
	case top == 0x7e:
		d.opcode(isa.SOPC, w.bits(22, 16))
	case top == 0x7d:
		d.opcode(isa.SOP1, w.bits(15, 8))
	case top >= 0x60:
		d.opcode(isa.SOPK, top-0x60)
	default:
		d.opcode(isa.SOP2, top)
	}
	if d.op.Format == isa.SOPP || d.op.Format == isa.SOPK {
		d.execute, d.imm = (*wave).control, int(int16(w))
	}
	d.compute = semantics()[d.op]
	d.readLiteral()
}

func (d *decoder) readLiteral() {
	for i := range d.op.Src {
		if d.src[i] == sourceLiteral {
			d.literal = uint32(d.next())
			return
		}
	}
}

func (d *decoder) shortVector(w bitField) {
	d.dst, d.src = v0+w.bits(24, 17), [4]int{w.bits(8, 0), v0 + w.bits(16, 9), int(isa.VCC)}
	switch top := w.bits(30, 25); top {
	case 0x3f:
		d.opcode(isa.VOP1, w.bits(16, 9))
	case 0x3e:
		d.opcode(isa.VOPC, w.bits(24, 17))
		d.dst = v0 + int(isa.VCC)
	default:
		d.opcode(isa.VOP2, top)
	}
	switch d.op {
	case isa.VFmamkF32:
		d.src[1], d.src[2] = sourceLiteral, d.src[1]
	case isa.VFmaakF32:
		d.src[2] = sourceLiteral
	}
	switch d.src[0] {
	case sourceDPP:
		w = d.next()
		d.dpp, d.src[0], d.imm, d.zeroFill = true, v0+w.bits(7, 0), w.bits(16, 8), w.bit(19)
		unused(w.bits(31, 20) ^ 0xff0 | w.bits(18, 17))
	case sourceSDWA:
		d.subDword(d.next())
	}
	d.finishVector()
}

func (d *decoder) subDword(w bitField) {
	const wholeResult = 6
	unused(w.bits(15, 8) ^ wholeResult)
	d.src[0] = v0 + w.bits(7, 0)
	for i := range d.op.Src {
		fields := w >> (16 + 8*i)
		d.sdwa = append(d.sdwa, fields.bits(3, 0))
		d.neg, d.abs = d.neg|uint32(fields.bits(4, 4))<<i, d.abs|uint32(fields.bits(5, 5))<<i
		d.src[i] -= v0 * fields.bits(7, 7)
	}
}

func (d *decoder) packedVector(w, x bitField) {
	d.opcode(isa.VOP3P, w.bits(22, 16))
	d.dst, d.src = v0+w.bits(7, 0), [4]int{x.bits(8, 0), x.bits(17, 9), x.bits(26, 18)}
	d.clamp, d.abs, d.neg = w.bit(15), uint32(w.bits(10, 8)), uint32(x.bits(31, 29))
	d.opSel, d.opSelHigh = w.bits(13, 11), w.bits(14, 14)<<2|x.bits(28, 27)
	d.finishVector()
}

func (d *decoder) longVector(w, x bitField) {
	switch code := w.bits(25, 16); {
	case code < 0x100:
		d.opcode(isa.VOPC, code)
	case code < 0x140:
		d.opcode(isa.VOP2, code-0x100)
	case code >= 0x180 && code < 0x200:
		d.opcode(isa.VOP1, code-0x180)
	default:
		d.opcode(isa.VOP3, code)
	}
	d.dst, d.src = v0+w.bits(7, 0), [4]int{x.bits(8, 0), x.bits(17, 9), x.bits(26, 18)}
	d.clamp, d.abs, d.neg = w.bit(15), uint32(w.bits(10, 8)), uint32(x.bits(31, 29))
	d.scale = x.bits(28, 27)
	unused(w.bits(14, 11))
	d.finishVector()
}

func (d *decoder) finishVector() {
	if d.op.Dst == isa.Mask || d.op.Dst == isa.Scalar {
		d.dst -= v0
	}
	d.execute, d.compute = laneMoves[d.op], semantics()[d.op]
	if d.execute == nil {
		d.execute = (*wave).vector
	}
	d.readLiteral()
	scalars := map[int]bool{}
	for i, t := range d.op.Src {
		if code := d.src[i]; code < sourceZero || code == sourceLiteral {
			scalars[code] = true
		} else if code >= v0 && (t == isa.Mask || t == isa.Scalar) {
			panic(violation("has a VGPR where it needs a scalar"))
		}
	}
	if len(scalars) > 2 {
		panic(violation("reads three scalar values"))
	}
}

func (d *decoder) memory(w, x bitField) {
	address, data := v0+x.bits(7, 0), v0+x.bits(15, 8)
	switch w.bits(31, 26) {
	case 0b111101:
		d.opcode(isa.SMEM, w.bits(25, 18))
		d.execute, d.dst, d.imm = (*wave).scalarLoad, w.bits(12, 6), x.bits(20, 0)
		d.src[1], d.src[2] = 2*w.bits(5, 0), x.bits(31, 25)
	case 0b110110:
		d.opcode(isa.DS, w.bits(25, 18))
		d.execute, d.dst, d.imm = (*wave).accessShared, v0+x.bits(31, 24), w.bits(15, 0)
		d.src = [4]int{address, 0, v0 + x.bits(23, 16), data}
		unused(w.bits(17, 16))
	case 0b111000, 0b111010:
		d.execute = (*wave).accessBuffer
		if w.bit(27) {
			d.opcode(isa.MTBUF, w.bits(18, 16)|x.bits(21, 21)<<3)
			d.execute, d.mask = (*wave).fetchVertex, w.bits(25, 19)
		} else {
			d.opcode(isa.MUBUF, w.bits(25, 18))
		}
		d.dst, d.imm, d.offen, d.idxen, d.glc = data, w.bits(11, 0), w.bit(12), w.bit(13), w.bit(14)
		d.src = [4]int{address, 4 * x.bits(20, 16), x.bits(31, 24), data}
	case 0b110111:
		d.opcode([]isa.Format{isa.Pseudo, isa.Scratch, isa.Global, isa.Pseudo}[w.bits(15, 14)], w.bits(24, 18))
		d.execute, d.dst, d.imm, d.glc = (*wave).accessFlat, v0+x.bits(31, 24), int(int32(w<<20)>>20), w.bit(16)
		d.src = [4]int{address, x.bits(22, 16), 0, data}
	case 0b111100:
		d.image(w, x)
	case 0b111110:
		d.op, d.execute, d.mask, d.imm = isa.Exp, (*wave).export, w.bits(3, 0), w.bits(9, 4)
		d.compressed, d.done, d.validMask = w.bit(10), w.bit(11), w.bit(12)
		d.src = [4]int{address, data, v0 + x.bits(23, 16), v0 + x.bits(31, 24)}
	default:
		panic(violation("has an unknown encoding"))
	}
}

func (d *decoder) image(w, x bitField) {
	d.opcode(isa.MIMG, w.bits(24, 18)|w.bits(0, 0)<<7)
	d.execute, d.dst, d.mask, d.dim, d.glc = (*wave).accessImage, v0+x.bits(15, 8), w.bits(11, 8), w.bits(5, 3), w.bit(13)
	d.src = [4]int{v0 + x.bits(7, 0), 4 * x.bits(20, 16), 4 * x.bits(25, 21), d.dst}
	d.tfe = w.bit(16)
	unused(w.bits(17, 17) | w.bits(15, 15) | x.bits(31, 30))
	for range w.bits(2, 1) {
		more := d.next()
		for low := 0; low < 32; low += 8 {
			d.addresses = append(d.addresses, v0+more.bits(low+7, low))
		}
	}
}
