// Package gfx10 writes the instructions of RDNA2, as bytes and as text.
package gfx10

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Encoder is the [mir.Encoder] of RDNA2.
type Encoder struct{ Chip *isa.Chip }

type encoder struct {
	words      []uint32
	code       uint32 // of the opcode, within its format
	literal    uint32
	hasLiteral bool
}

func (e *encoder) put(words ...uint32) { e.words = append(e.words, words...) }

// Append implements [mir.Encoder].
func (g Encoder) Append(words []uint32, in *mir.Instr) []uint32 {
	code, exists := g.Chip.Code(in.Op)
	if !exists {
		panic(fault.Internal.Errorf("%s has no %s", g.Chip.Name, in.Op.Name))
	}
	e := encoder{words: words, code: code}
	switch format := in.Op.Format; {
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
func (e *encoder) source(in *mir.Instr, i int) uint32 {
	if i >= len(in.Args) {
		return 0
	}
	o := in.Args[i]
	if !o.IsConst() {
		return uint32(o.Reg)
	}
	code := mir.ConstantCode(o, mir.SourceType(in, i))
	if code == mir.CodeLiteral {
		e.literal, e.hasLiteral = uint32(o.Value), true
	}
	return code
}

// field returns the eight-bit number of list[i] in its bank, or zero.
func field(list []mir.Operand, i int) uint32 {
	if i >= len(list) || !list[i].IsReg() {
		return 0
	}
	return uint32(list[i].Reg) & 0xff
}

func bit(in *mir.Instr, f mir.InstrFlags, position int) uint32 {
	if in.Has(f) {
		return 1 << position
	}
	return 0
}

func (e *encoder) scalar(in *mir.Instr) {
	code, dst := e.code, field(in.Defs, 0)
	switch in.Op.Format {
	case isa.SOP2:
		e.put(0x80000000 | code<<23 | dst<<16 | e.source(in, 1)<<8 | e.source(in, 0))
	case isa.SOPK:
		e.put(0xb0000000 | code<<23 | (dst|field(in.Args, 0))<<16 | uint32(in.Imm))
	case isa.SOP1:
		e.put(0xbe800000 | dst<<16 | code<<8 | e.source(in, 0))
	case isa.SOPC:
		e.put(0xbf000000 | code<<16 | e.source(in, 1)<<8 | e.source(in, 0))
	case isa.SOPP:
		imm := uint32(in.Imm)
		if in.Op == isa.SWaitcnt {
			imm = waitFields(in.Wait)
		}
		e.put(0xbf800000 | code<<16 | imm)
	default:
		e.put(0xf4000000|code<<18|dst<<6|field(in.Args, 0)>>1, scalarOrNull(in.Args[1])<<25|uint32(in.Imm))
	}
}

func scalarOrNull(o mir.Operand) uint32 {
	if o.IsUndef() {
		return uint32(isa.Null)
	}
	return uint32(o.Reg)
}

// longOpcodes gives where each short format's opcodes start in VOP3.
var longOpcodes = [...]uint32{isa.VOPC: 0, isa.VOP2: 0x100, isa.VOP1: 0x180, isa.VOP3: 0}

func (e *encoder) vector(in *mir.Instr) {
	format, code, dst := in.Op.Format, e.code, field(in.Defs, 0)
	if format == isa.VINTRP {
		const p0 = 2
		source := field(in.Args, 0)
		if in.Op == isa.VInterpMovF32 {
			source = p0
		}
		e.put(0xc8000000 | dst<<18 | code<<16 | uint32(in.Imm)<<10 | uint32(in.Channel)<<8 | source)
		return
	}
	src0, src1, src2 := e.source(in, 0), e.source(in, 1), e.source(in, 2)
	neg, abs := each(in, func(o mir.Operand) bool { return o.Neg }), each(in, func(o mir.Operand) bool { return o.Abs })
	if format == isa.VOP3P {
		low, high, negHigh := packedFields(in)
		e.put(0xcc000000|code<<16|bit(in, mir.FlagClamp, 15)|high>>2<<14|low<<11|negHigh<<8|dst, neg<<29|high&3<<27|src2<<18|src1<<9|src0)
		return
	}
	if format == isa.VOP3 || in.Has(mir.FlagLong) {
		scale := bit(in, mir.FlagTimes2|mir.FlagHalve, 27) | bit(in, mir.FlagTimes4|mir.FlagHalve, 28)
		e.put(0xd4000000|(longOpcodes[format]+code)<<16|bit(in, mir.FlagClamp, 15)|abs<<8|dst, neg<<29|scale|src2<<18|src1<<9|src0)
		return
	}
	if in.Op == isa.VFmamkF32 {
		src1 = src2
	}
	if in.Has(mir.FlagDPP) {
		src0 = mir.CodeDPP
	} else if in.UsesSDWA() {
		src0 = mir.CodeSDWA
	}
	src1 &= 0xff
	switch format {
	case isa.VOP1:
		e.put(0x7e000000 | dst<<17 | code<<9 | src0)
	case isa.VOPC:
		e.put(0x7c000000 | code<<17 | src1<<9 | src0)
	default:
		e.put(code<<25 | dst<<17 | src1<<9 | src0)
	}
	if in.Has(mir.FlagDPP) {
		const allRowsAndBanks = 0xff << 24
		e.put(allRowsAndBanks | bit(in, mir.FlagBoundZero, 19) | uint32(in.Imm)<<8 | field(in.Args, 0))
	} else if in.UsesSDWA() {
		e.pieces(in)
	}
}

// each returns a bit for each operand that passes a test.
func each(in *mir.Instr, test func(mir.Operand) bool) (bits uint32) {
	for i, o := range in.Args {
		if test(o) {
			bits |= 1 << i
		}
	}
	return bits
}

// packedFields returns op_sel, op_sel_hi and neg_hi. For v_fma_mix, the second
// says which operands are halves, and the third takes magnitudes.
func packedFields(in *mir.Instr) (low, high, negHigh uint32) {
	low = each(in, func(o mir.Operand) bool { return o.Piece >= mir.HighHalf })
	if in.Op == isa.VFmaMixF32 {
		return low, each(in, func(o mir.Operand) bool { return o.Piece != mir.WholeWord }), each(in, func(o mir.Operand) bool { return o.Abs })
	}
	high = 7 &^ each(in, func(o mir.Operand) bool { return o.Piece == mir.LowHalf || o.Piece == mir.SwappedHalves })
	return low, high, each(in, func(o mir.Operand) bool { return o.Neg })
}

// pieces writes the second word of an SDWA instruction.
func (e *encoder) pieces(in *mir.Instr) {
	const selectWhole = 6
	w := e.source(in, 0)&0xff | selectWhole<<8
	for i, o := range in.Args {
		fields := (uint32(o.Piece) + selectWhole) % (selectWhole + 1)
		for bit, set := range [...]bool{3: o.Signed, 4: o.Neg, 5: o.Abs, 7: !o.InVGPR()} {
			if set {
				fields |= 1 << bit
			}
		}
		w |= fields << (16 + 8*i)
	}
	e.put(w)
}

func (e *encoder) memory(in *mir.Instr) {
	code, dst, imm := e.code, field(in.Defs, 0), uint32(in.Imm)
	arg := func(i int) uint32 { return field(in.Args, i) }
	switch in.Op.Format {
	case isa.DS:
		e.put(0xd8000000|code<<18|uint32(in.SecondOffset)<<8|imm, dst<<24|arg(2)<<16|arg(1)<<8|arg(0))
	case isa.MUBUF, isa.MTBUF:
		head := 0xe0000000 | code<<18
		if in.Op.Format == isa.MTBUF {
			head = 0xe8000000 | uint32(in.Format)<<19 | code<<16
		}
		e.put(head|bit(in, mir.FlagDLC, 15)|bit(in, mir.FlagGLC, 14)|bit(in, mir.FlagIdxen, 13)|bit(in, mir.FlagOffen, 12)|imm,
			e.source(in, 2)<<24|arg(0)>>2<<16|(dst|arg(3))<<8|arg(1))
	case isa.MIMG:
		e.image(in)
	case isa.Global, isa.Scratch:
		segment, base := uint32(2), scalarOrNull(in.Args[1])
		if in.Op.Format == isa.Scratch {
			segment = 1
			if in.Args[0].IsUndef() && in.Args[1].IsUndef() {
				base = uint32(isa.ExecHi) // no address at all
			}
		}
		e.put(0xdc000000|code<<18|bit(in, mir.FlagGLC, 16)|segment<<14|bit(in, mir.FlagDLC, 12)|imm, dst<<24|base<<16|arg(2)<<8|arg(0))
	default:
		e.put(0xf8000000|bit(in, mir.FlagValidMask, 12)|bit(in, mir.FlagDone, 11)|bit(in, mir.FlagCompressed, 10)|imm<<4|uint32(in.Components),
			arg(3)<<24|arg(2)<<16|arg(1)<<8|arg(0))
	}
}

// adjacentCoordinates returns an image instruction's coordinates as one
// operand, if they happen to form one.
func adjacentCoordinates(in *mir.Instr) (mir.Operand, bool) {
	address := in.Args[3:]
	for i, o := range address {
		if o.Reg != address[0].Reg+isa.Reg(i) {
			return mir.Operand{}, false
		}
	}
	return mir.Register(address[0].Reg, len(address)), len(address) <= 4
}

func (e *encoder) image(in *mir.Instr) {
	var more []uint32 // the coordinates after the first, four to a word
	if _, adjacent := adjacentCoordinates(in); !adjacent {
		more = make([]uint32, (len(in.Args)-1)/4)
		for i := range in.Args[4:] {
			more[i/4] |= field(in.Args, 4+i) << (i % 4 * 8)
		}
	}
	e.put(0xf0000000|e.code<<18|bit(in, mir.FlagTFE, 16)|bit(in, mir.FlagGLC, 13)|bit(in, mir.FlagUnorm, 12)|uint32(in.Components)<<8|
		bit(in, mir.FlagDLC, 7)|uint32(in.Dim)<<3|uint32(len(more))<<1,
		field(in.Args, 1)>>2<<21|field(in.Args, 0)>>2<<16|(field(in.Defs, 0)|field(in.Args, 2))<<8|field(in.Args, 3))
	e.put(more...)
}
