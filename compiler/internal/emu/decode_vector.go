package emu

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An encoding is the form that a vector instruction takes.
type encoding uint8

const (
	shortEncoding encoding = iota
	longEncoding           // VOP3 and VOP3P
	sdwaEncoding
	dppEncoding
	dpp8Encoding
)

// vectorFields are those of vector arithmetic and interpolation.
type vectorFields struct {
	encoding encoding
	types    [3]isa.Type // of the operands, an accumulator included
	operands int
	carryDst int

	// These have a bit for each operand, and opSel a fourth for the result. For
	// a pair of halves, neg negates the lower and abs the upper.
	neg, abs         int
	opSel, opSelHigh int
	signs            int // which factors of a dot product are signed, where neg_lo says that
	clamp            bool
	scale            int // the output modifier: none, 2, 4 or 0.5

	pieces   [3]piece // that are read of the operands
	dstPiece piece
	dstRest  rest

	// DPP takes the first operand from other lanes.
	sourceLanes       *[device.MaxLanes]int8 // negative for a lane that has none
	rowMask, bankMask int
	zeroFill          bool // for a lane that has no source
	fetchInactive     bool

	// An interpolation has its attribute in imm, its channel in mask, its weight in
	// src[0], and, if it is of halves, the partial result in src[1].
	high bool // the attribute is the upper half of its channel
	// allowed is how many parameter loads may be under way when an interpolation from
	// registers issues, or how many vector instructions when a parameter load does.
	allowed int

	isLong bool           // also with DPP
	halves []*instruction // of a VOPD instruction
}

// A piece is a part of a register. The zero value is all of it.
type piece struct {
	offset, width uint8
	signed        bool
}

// sdwaPieces are in the order of their selectors.
var sdwaPieces = [...]piece{{0, 8, false}, {8, 8, false}, {16, 8, false}, {24, 8, false}, {0, 16, false}, {16, 16, false}, {}}

func half(upper int) piece { return piece{offset: uint8(upper & 1 * 16), width: 16} }

func isHalf(t isa.Type) bool { return t == isa.F16 || t == isa.B16 }
func isPair(t isa.Type) bool { return t == isa.F16x2 || t == isa.B16x2 }

// A rest says what becomes of the bits around a piece that is written.
type rest uint8

const (
	restZero rest = iota
	restSign
	restKept
)

func (d *decoder) shortVector(w bitField) {
	d.dst, d.src = v0+w.bits(24, 17), [4]int{w.bits(8, 0), v0 + w.bits(16, 9), int(isa.VCC)}
	d.carryDst, d.opSelHigh = int(isa.VCC), 0b111
	switch top := w.bits(30, 25); top {
	case 0x3f:
		d.opcode(isa.VOP1, w.bits(16, 9))
	case 0x3e:
		d.opcode(isa.VOPC, w.bits(24, 17))
		d.dst = v0 + int(isa.VCC)
	default:
		d.opcode(isa.VOP2, top)
	}
	d.placeConstant()
	d.readDPP()
	if d.src[0] == sourceSDWA && d.chip.SDWA {
		d.subDword(d.next())
	}
	if d.chip.HalfRegisters {
		d.findUpperHalves()
	}
	d.finishVector()
}

// placeConstant makes an operand of the literal that some opcodes imply.
func (d *decoder) placeConstant() {
	switch d.op {
	case isa.VFmamkF32, isa.VFmamkF16:
		d.src[1], d.src[2] = sourceLiteral, d.src[1]
	case isa.VFmaakF32, isa.VFmaakF16:
		d.src[2] = sourceLiteral
	}
}

// longOperands decodes the fields that VOP3 and VOP3P share.
func (d *decoder) longOperands(w, x bitField) {
	d.encoding, d.isLong = longEncoding, true
	d.dst, d.src = v0+w.bits(7, 0), [4]int{x.bits(8, 0), x.bits(17, 9), x.bits(26, 18)}
	d.clamp, d.abs, d.neg = w.bit(15), w.bits(10, 8), x.bits(31, 29)
	d.readDPP()
}

func (d *decoder) packedVector(w, x bitField) {
	d.opcode(isa.VOP3P, w.bits(22, 16))
	d.longOperands(w, x)
	d.opSel, d.opSelHigh = w.bits(13, 11), w.bits(14, 14)<<2|x.bits(28, 27)
	if d.op == isa.VDot4I32Iu8 || d.op.Dst == isa.Sums {
		d.signs, d.neg = d.neg, 0
	}
	if d.op == isa.VDot4I32Iu8 {
		d.meaning = mixedDotProduct(d.signs)
	}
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
	case code >= 0x200 && code < 0x270 && !d.isRDNA3():
		d.opcode(isa.VINTRP, code-0x200)
	default:
		d.opcode(isa.VOP3, code)
	}
	d.longOperands(w, x)
	d.opSel, d.opSelHigh, d.scale = w.bits(14, 11), 0b111, x.bits(28, 27)
	if d.op.Has(isa.Carries) {
		d.carryDst, d.abs, d.opSel = w.bits(14, 8), 0, 0
	}
	if isInterpolation(d.op) {
		d.longInterpolation(x)
		return
	}
	d.finishVector()
}

func isInterpolation(op *isa.Op) bool {
	return op.Format == isa.VINTRP || op == isa.VInterpP1llF16 || op == isa.VInterpP1lvF16 || op == isa.VInterpP2F16
}

func (d *decoder) interpolation(w bitField) {
	d.opcode(isa.VINTRP, w.bits(17, 16))
	d.execute, d.dst, d.src[0] = (*wave).interpolate, v0+w.bits(25, 18), v0+w.bits(7, 0)
	d.imm, d.mask = w.bits(15, 10), w.bits(9, 8)
}

// longInterpolation moves the operands down over the field that names the attribute.
func (d *decoder) longInterpolation(x bitField) {
	d.execute, d.imm, d.mask, d.high = (*wave).interpolate, x.bits(5, 0), x.bits(7, 6), x.bit(8)
	d.src = [4]int{d.src[1], d.src[2]}
	d.neg, d.abs = d.neg>>1, d.abs>>1
	if d.op.Format == isa.VINTRP {
		d.execute = (*wave).refuse
	}
}

func (d *decoder) finishVector() {
	if d.op.Has(isa.WritesExec) {
		d.dst = int(isa.Exec)
	} else if d.op.Dst == isa.Mask || d.op.Dst == isa.Scalar {
		d.dst -= v0
	}
	d.renumberScalars()
	d.readLiteral()
	d.operands = copy(d.types[:], d.op.Src)
	if d.op.Has(isa.Accumulates) {
		d.src[2], d.types[2], d.operands = d.dst, d.op.Dst, 3
	}
	if d.encoding != sdwaEncoding {
		d.selectHalves()
	}
	d.execute = laneMoves[d.op]
	if d.execute == nil {
		d.execute = (*wave).vector
	}
	d.checkSources()
}

// selectHalves finds the pieces of 16-bit operands and results. Such a result leaves
// the other half of its register alone.
func (d *decoder) selectHalves() {
	for i := range d.operands {
		if d.op.IsMixed() && d.opSelHigh>>i&1 != 0 {
			d.types[i] = isa.F16
		}
		if isHalf(d.types[i]) {
			d.pieces[i] = half(d.opSel >> i)
		}
	}
	if d.op.Has(isa.Accumulates) && isHalf(d.op.Dst) {
		d.pieces[2] = half(d.opSel >> 3)
	}
	if d.op.Has(isa.Upper) {
		d.dstPiece, d.dstRest = half(1), restKept
	} else if isHalf(d.op.Dst) {
		d.dstPiece, d.dstRest = half(d.opSel>>3), restKept
	}
}

func (d *decoder) checkSources() {
	var scalars []int
	for i, t := range d.op.Src {
		code := d.src[i]
		isScalar := code < sourceZero && code != int(isa.Null) || code == sourceLiteral
		if isScalar && !slices.Contains(scalars, code) {
			scalars = append(scalars, code)
		}
		if code >= v0 && (t == isa.Mask || t == isa.Scalar) {
			panic(violation("has a VGPR where it needs a scalar"))
		}
		if (d.abs|d.neg)>>i&1 != 0 && !t.IsFloat() && t != isa.F16x2 && d.op != isa.VMovB32 && d.op != isa.VMovB16 {
			panic(violation("has a float modifier on an integer"))
		}
	}
	if len(scalars) > 2 {
		panic(violation("reads three scalar values"))
	}
}
