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
	waveSize  int
	chip      *isa.Chip

	dst     int
	src     [4]int
	literal uint32
	imm     int // also an offset, an attribute, an export's target or a DPP control

	meaning
	vectorFields
	memoryFields
	footprint
}

// Source codes that are not registers.
const (
	sourceZero      = 128
	sourceDPP8      = 233
	sourceDPP8Fetch = 234
	sourceFloats    = 240
	sourceSDWA      = 249
	sourceDPP       = 250
	sourceVCCZ      = 251
	sourceExecZ     = 252
	sourceSCC       = 253
	sourceLiteral   = 255
	v0              = int(isa.V0)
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
	hasLiteral bool
	code       []byte
	opcodes    map[opcodeKey]*isa.Op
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

// signed returns bits high down to zero as a signed number.
func (f bitField) signed(high int) int { return int(int32(f) << (31 - high) >> (31 - high)) }

func (d *decoder) opcode(format isa.Format, code int) {
	d.op = d.opcodes[opcodeKey{format, uint32(code)}]
	if d.op == nil {
		panic(unmodelled("has an unknown opcode"))
	}
	d.meaning = semantics()[d.op]
}

// unused refuses the features that are not emulated.
func unused(bits int) {
	if bits != 0 {
		panic(unmodelled("sets a field that is not emulated"))
	}
}

// refuse stands in for an instruction that can be decoded, but not executed.
func (*wave) refuse(*instruction) { panic(unmodelled("is not emulated")) }

// ignore executes an instruction that affects only timing, or a cache.
func (*wave) ignore(*instruction) {}

func (m *Machine) decode(at int) *instruction {
	d := decoder{
		instruction: &instruction{at: at, waveSize: m.binary.WaveSize, chip: m.binary.Chip},
		code:        m.binary.Code[:m.binary.CodeSize], opcodes: m.opcodes,
	}
	w := d.next()
	switch {
	case !w.bit(31):
		d.shortVector(w)
	case !w.bit(30):
		d.scalar(w)
	case w.bits(31, 26) == 0b110101:
		d.longVector(w, d.next())
	case w.bits(31, 24) == 0b11001100:
		d.packedVector(w, d.next())
	case w.bits(31, 24) == 0b11001101:
		d.quadInterpolation(w, d.next())
	case w.bits(31, 24) == 0b11001110:
		d.parameterLoad(w)
	case w.bits(31, 26) == 0b110010 && d.chip.Has(isa.VDual):
		d.dual(w, d.next())
	case w.bits(31, 26) == 0b110010:
		d.interpolation(w)
	default:
		d.memory(w, d.next())
	}
	if !d.op.Format.IsVALU() {
		d.renumberScalars()
	}
	if d.chip.ExposedHazards {
		d.findFootprint()
	}
	return d.instruction
}

func (in *instruction) isRDNA3() bool { return in.chip.Generation >= isa.GFX11 }

// renumberScalars gives M0 and the null register the numbers that package isa has for them.
func (d *decoder) renumberScalars() {
	for _, code := range [...]*int{&d.dst, &d.carryDst, &d.src[0], &d.src[1], &d.src[2]} {
		if d.isRDNA3() && (*code == int(isa.M0) || *code == int(isa.Null)) {
			*code ^= int(isa.M0 ^ isa.Null)
		}
	}
}

func (d *decoder) scalar(w bitField) {
	d.execute, d.dst, d.src[0], d.src[1] = (*wave).scalar, w.bits(22, 16), w.bits(7, 0), w.bits(15, 8)
	switch top := w.bits(29, 23); {
	case top == 0x7f:
		d.opcode(isa.SOPP, w.bits(22, 16))
		d.execute, d.imm = (*wave).control, w.signed(15)
	case top == 0x7e:
		d.opcode(isa.SOPC, w.bits(22, 16))
	case top == 0x7d:
		d.opcode(isa.SOP1, w.bits(15, 8))
		if d.op == isa.SSendmsgRtnB32 || d.op == isa.SSendmsgRtnB64 {
			d.execute, d.imm = (*wave).refuse, w.bits(7, 0)
		}
	case top >= 0x60:
		d.opcode(isa.SOPK, top-0x60)
		d.scalarConstant(w)
		return
	default:
		d.opcode(isa.SOP2, top)
	}
	d.readLiteral()
}

// scalarConstant decodes SOPK. Its arithmetic is that of a register and a literal.
func (d *decoder) scalarConstant(w bitField) {
	d.imm = w.signed(15)
	d.src[0], d.src[1] = d.dst, sourceLiteral
	switch {
	case d.op == isa.SSetregImm32B32:
		d.execute, d.literal = (*wave).control, uint32(d.next())
	case d.op.Src == nil:
		d.execute = (*wave).control
	case d.op.Has(isa.Signed):
		d.literal = uint32(d.imm)
	default:
		d.literal = uint32(w.bits(15, 0))
	}
}

func (d *decoder) readLiteral() {
	for i := range d.op.Src {
		if d.src[i] == sourceLiteral && !d.hasLiteral {
			d.literal, d.hasLiteral = uint32(d.next()), true
		}
	}
}
