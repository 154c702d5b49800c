package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// gfx10 is the [Encoder] of RDNA2.
type gfx10 struct{ Chip *isa.Chip }

type encoder struct {
	words      []uint32
	code       uint32 // of the opcode, within its format
	literal    uint32
	hasLiteral bool
}

func (e *encoder) put(words ...uint32) { e.words = append(e.words, words...) }

// Append implements [Encoder].
func (g gfx10) Append(words []uint32, in *instr) []uint32 {
	code, exists := g.Chip.Code(in.op)
	if !exists {
		panic(fault.Internal.Errorf("%s has no %s", g.Chip.Name, in.op.Name))
	}
	e := encoder{words: words, code: code}
	switch format := in.op.Format; {
	case format <= isa.SMEM:
		e.scalar(in)
	case format.IsVALU():
		e.vector(in)
	default:
		e.memory(in)
	}
	if e.hasLiteral {
		e.put(e.literal)
	}
	return e.words
}

// waitFields returns the immediate of s_waitcnt, in which each counter's largest
// value waits for nothing.
func waitFields(w isa.Wait) uint32 {
	loads, exports := uint32(min(w[isa.QueueLoad], 63)), uint32(min(w[isa.QueueExport], 7))
	return loads&15 | exports<<4 | uint32(min(w[isa.QueueLDS], 63))<<8 | loads>>4<<14
}

// source returns the nine-bit code of operand i, or zero if there is none.
func (e *encoder) source(in *instr, i int) uint32 {
	if i >= len(in.args) {
		return 0
	}
	o := in.args[i]
	if !o.isConst() {
		return uint32(o.reg)
	}
	code := constantCode(o, sourceType(in, i))
	if code == codeLiteral {
		e.literal, e.hasLiteral = uint32(o.value), true
	}
	return code
}

// field returns the eight-bit number of list[i] in its bank, or zero.
func field(list []operand, i int) uint32 {
	if i >= len(list) || !list[i].isReg() {
		return 0
	}
	return uint32(list[i].reg) & 0xff
}

func (in *instr) bit(f instrFlags, position int) uint32 {
	if in.has(f) {
		return 1 << position
	}
	return 0
}

func (e *encoder) scalar(in *instr) {
	code, dst := e.code, field(in.defs, 0)
	switch in.op.Format {
	case isa.SOP2:
		e.put(0x80000000 | code<<23 | dst<<16 | e.source(in, 1)<<8 | e.source(in, 0))
	case isa.SOPK:
		e.put(0xb0000000 | code<<23 | (dst|field(in.args, 0))<<16 | uint32(in.imm))
	case isa.SOP1:
		e.put(0xbe800000 | dst<<16 | code<<8 | e.source(in, 0))
	case isa.SOPC:
		e.put(0xbf000000 | code<<16 | e.source(in, 1)<<8 | e.source(in, 0))
	case isa.SOPP:
		imm := uint32(in.imm)
		if in.op == isa.SWaitcnt {
			imm = waitFields(in.wait)
		}
		e.put(0xbf800000 | code<<16 | imm)
	default:
		e.put(0xf4000000|code<<18|dst<<6|field(in.args, 0)>>1, scalarOrNull(in.args[1])<<25|uint32(in.imm))
	}
}

func scalarOrNull(o operand) uint32 {
	if o.isUndef() {
		return uint32(isa.Null)
	}
	return uint32(o.reg)
}

// longOpcodes gives where each short format's opcodes start in VOP3.
var longOpcodes = [...]uint32{isa.VOPC: 0, isa.VOP2: 0x100, isa.VOP1: 0x180, isa.VOP3: 0}

func (e *encoder) vector(in *instr) {
	format, code, dst := in.op.Format, e.code, field(in.defs, 0)
	if format == isa.VINTRP {
		const p0 = 2
		source := field(in.args, 0)
		if in.op == isa.VInterpMovF32 {
			source = p0
		}
		e.put(0xc8000000 | dst<<18 | code<<16 | uint32(in.imm)<<10 | uint32(in.channel)<<8 | source)
		return
	}
	src0, src1, src2 := e.source(in, 0), e.source(in, 1), e.source(in, 2)
	neg, abs := in.each(func(o operand) bool { return o.neg }), in.each(func(o operand) bool { return o.abs })
	if format == isa.VOP3P {
		low, high, negHigh := in.packedFields()
		e.put(0xcc000000|code<<16|in.bit(flagClamp, 15)|high>>2<<14|low<<11|negHigh<<8|dst, neg<<29|high&3<<27|src2<<18|src1<<9|src0)
		return
	}
	if format == isa.VOP3 || in.has(flagLong) {
		scale := in.bit(flagTimes2|flagHalve, 27) | in.bit(flagTimes4|flagHalve, 28)
		e.put(0xd4000000|(longOpcodes[format]+code)<<16|in.bit(flagClamp, 15)|abs<<8|dst, neg<<29|scale|src2<<18|src1<<9|src0)
		return
	}
	if in.op == isa.VFmamkF32 {
		src1 = src2
	}
	if in.has(flagDPP) {
		src0 = codeDPP
	} else if in.usesSDWA() {
		src0 = codeSDWA
	}
	switch src1 &= 0xff; format {
	case isa.VOP1:
		e.put(0x7e000000 | dst<<17 | code<<9 | src0)
	case isa.VOPC:
		e.put(0x7c000000 | code<<17 | src1<<9 | src0)
	default:
		e.put(code<<25 | dst<<17 | src1<<9 | src0)
	}
	if in.has(flagDPP) {
		const allRowsAndBanks = 0xff << 24
		e.put(allRowsAndBanks | in.bit(flagBoundZero, 19) | uint32(in.imm)<<8 | field(in.args, 0))
	} else if in.usesSDWA() {
		e.pieces(in)
	}
}

// each returns a bit for each operand that passes a test.
func (in *instr) each(test func(operand) bool) (bits uint32) {
	for i, o := range in.args {
		if test(o) {
			bits |= 1 << i
		}
	}
	return bits
}

// packedFields returns op_sel, op_sel_hi and neg_hi. For v_fma_mix, the second
// says which operands are halves, and the third takes magnitudes.
func (in *instr) packedFields() (low, high, negHigh uint32) {
	low = in.each(func(o operand) bool { return o.piece >= highHalf })
	if in.op == isa.VFmaMixF32 {
		return low, in.each(func(o operand) bool { return o.piece != wholeWord }), in.each(func(o operand) bool { return o.abs })
	}
	high = 7 &^ in.each(func(o operand) bool { return o.piece == lowHalf || o.piece == swappedHalves })
	return low, high, in.each(func(o operand) bool { return o.neg })
}

// pieces writes the second word of an SDWA instruction.
func (e *encoder) pieces(in *instr) {
	const selectWhole = 6
	w := e.source(in, 0)&0xff | selectWhole<<8
	for i, o := range in.args {
		fields := (uint32(o.piece) + selectWhole) % (selectWhole + 1)
		for bit, set := range [...]bool{3: o.signed, 4: o.neg, 5: o.abs, 7: !o.inVGPR()} {
			if set {
				fields |= 1 << bit
			}
		}
		w |= fields << (16 + 8*i)
	}
	e.put(w)
}

func (e *encoder) memory(in *instr) {
	code, dst, imm := e.code, field(in.defs, 0), uint32(in.imm)
	arg := func(i int) uint32 { return field(in.args, i) }
	switch in.op.Format {
	case isa.DS:
		e.put(0xd8000000|code<<18|uint32(in.secondOffset)<<8|imm, dst<<24|arg(2)<<16|arg(1)<<8|arg(0))
	case isa.MUBUF, isa.MTBUF:
		head := 0xe0000000 | code<<18
		if in.op.Format == isa.MTBUF {
			head = 0xe8000000 | uint32(in.format)<<19 | code<<16
		}
		e.put(head|in.bit(flagDLC, 15)|in.bit(flagGLC, 14)|in.bit(flagIdxen, 13)|in.bit(flagOffen, 12)|imm,
			e.source(in, 2)<<24|arg(0)>>2<<16|(dst|arg(3))<<8|arg(1))
	case isa.MIMG:
		e.image(in)
	case isa.Global, isa.Scratch:
		segment, base := uint32(2), scalarOrNull(in.args[1])
		if in.op.Format == isa.Scratch {
			if segment = 1; in.args[0].isUndef() && in.args[1].isUndef() {
				base = uint32(isa.ExecHi) // no address at all
			}
		}
		e.put(0xdc000000|code<<18|in.bit(flagGLC, 16)|segment<<14|in.bit(flagDLC, 12)|imm, dst<<24|base<<16|arg(2)<<8|arg(0))
	default:
		e.put(0xf8000000|in.bit(flagValidMask, 12)|in.bit(flagDone, 11)|in.bit(flagCompressed, 10)|imm<<4|uint32(in.components),
			arg(3)<<24|arg(2)<<16|arg(1)<<8|arg(0))
	}
}

// adjacentCoordinates returns an image instruction's coordinates as one
// operand, if they happen to form one.
func adjacentCoordinates(in *instr) (operand, bool) {
	address := in.args[3:]
	for i, o := range address {
		if o.reg != address[0].reg+isa.Reg(i) {
			return operand{}, false
		}
	}
	return register(address[0].reg, len(address)), len(address) <= 4
}

func (e *encoder) image(in *instr) {
	var more []uint32 // the coordinates after the first, four to a word
	if _, adjacent := adjacentCoordinates(in); !adjacent {
		more = make([]uint32, (len(in.args)-1)/4)
		for i := range in.args[4:] {
			more[i/4] |= field(in.args, 4+i) << (i % 4 * 8)
		}
	}
	e.put(0xf0000000|e.code<<18|in.bit(flagTFE, 16)|in.bit(flagGLC, 13)|in.bit(flagUnorm, 12)|uint32(in.components)<<8|
		in.bit(flagDLC, 7)|uint32(in.dim)<<3|uint32(len(more))<<1,
		field(in.args, 1)>>2<<21|field(in.args, 0)>>2<<16|(field(in.defs, 0)|field(in.args, 2))<<8|field(in.args, 3))
	e.put(more...)
}
