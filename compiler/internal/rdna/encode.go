package rdna

import (
	"encoding/binary"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// The instruction cache reads ahead, so code is padded before constant data.
const (
	codeEnd      = 0xbf9f0000
	paddingWords = 32
)

// A reference is a word that depends on where something later is put.
type reference struct {
	in    *instr
	block *block
	word  int
}

// encode writes the machine code, and then mends the words that refer forward.
// Branches that do not reach become long jumps, and it starts again.
func encode(p *Program) {
	var e encoder
	for reached := false; !reached; {
		var references []reference
		e.words = e.words[:0]
		for _, b := range p.blocks {
			b.offset = 4 * len(e.words)
			for _, in := range b.instrs {
				if e.instr(in); in.target != nil || in.has(flagConstantData) {
					references = append(references, reference{in, b, len(e.words) - 1})
				}
			}
		}
		p.CodeSize, reached = 4*len(e.words), true
		for _, r := range references {
			reached = p.resolve(r, &e.words[r.word]) && reached
		}
	}
	for i := 0; i < paddingWords && len(p.iface.Constants) > 0; i++ {
		e.words = append(e.words, codeEnd)
	}
	p.Code = make([]byte, 0, 4*len(e.words)+len(p.iface.Constants))
	for _, w := range e.words {
		p.Code = binary.LittleEndian.AppendUint32(p.Code, w)
	}
	p.Code = append(p.Code, p.iface.Constants...)
}

// resolve fills in a reference, and reports whether it could.
func (p *Program) resolve(r reference, word *uint32) bool {
	to := p.CodeSize + 4*paddingWords
	if r.in.target != nil {
		to = r.in.target.offset
	}
	if r.in.op == isa.SAdd {
		// The word is a literal, and s_getpc gave the address of its instruction.
		*word = uint32(to - 4*(r.word-1))
		r.in.args[1].value = uint64(*word)
		return true
	}
	distance := to/4 - (r.word + 1)
	if distance != int(int16(distance)) {
		at := slices.Index(r.block.instrs, r.in)
		r.block.instrs = slices.Replace(r.block.instrs, at, at+1, p.longJump(r.in, distance < 0)...)
		return false
	}
	*word |= uint32(uint16(distance))
	return true
}

// longJump returns code that does what a branch does, over any distance.
func (p *Program) longJump(branch *instr, backward bool) []*instr {
	const words = 5
	l := lowerer{Program: p}
	if branch.op != isa.SBranch {
		l.emit(oppositeBranch[branch.op], operand{}).imm = words
	}
	address, carry := register(spareSGPR, 2), word(0)
	if backward {
		carry = word(^uint32(0))
	}
	l.addToPC(address, carry).target = branch.target
	l.emit(isa.SSetPC, operand{}, address)
	return l.out
}

type encoder struct {
	words      []uint32
	literal    uint32
	hasLiteral bool
}

func (e *encoder) put(words ...uint32) { e.words = append(e.words, words...) }

func (e *encoder) instr(in *instr) {
	e.hasLiteral = false
	switch format := in.op.Format; {
	case format == isa.Pseudo:
		panic(fault.Internal.Errorf("%s was not lowered", in.op.Name))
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

func sourceType(in *instr, i int) isa.Type {
	if i < len(in.op.Src) {
		return in.op.Src[i]
	}
	return isa.B32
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
	code, dst := uint32(in.op.Code), field(in.defs, 0)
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
		e.put(0xbf800000 | code<<16 | uint32(in.imm))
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
	format, code, dst := in.op.Format, uint32(in.op.Code), field(in.defs, 0)
	if format == isa.VINTRP {
		const p0 = 2
		source := field(in.args, 0)
		if in.op == isa.VInterpMov {
			source = p0
		}
		e.put(0xc8000000 | dst<<18 | code<<16 | uint32(in.imm)<<10 | uint32(in.mask)<<8 | source)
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
	if in.op == isa.VFmaMK {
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
	if in.op == isa.VFmaMix {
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
	code, dst, imm, mask := uint32(in.op.Code), field(in.defs, 0), uint32(in.imm), uint32(in.mask)
	arg := func(i int) uint32 { return field(in.args, i) }
	switch in.op.Format {
	case isa.DS:
		e.put(0xd8000000|code<<18|mask<<8|imm, dst<<24|arg(2)<<16|arg(1)<<8|arg(0))
	case isa.MUBUF, isa.MTBUF:
		head := 0xe0000000 | code<<18
		if in.op.Format == isa.MTBUF {
			head = 0xe8000000 | mask<<19 | code<<16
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
		e.put(0xf8000000|in.bit(flagValidMask, 12)|in.bit(flagDone, 11)|in.bit(flagCompressed, 10)|imm<<4|mask,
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
	e.put(0xf0000000|uint32(in.op.Code)<<18|in.bit(flagTFE, 16)|in.bit(flagGLC, 13)|in.bit(flagUnorm, 12)|uint32(in.mask)<<8|
		in.bit(flagDLC, 7)|uint32(in.dim)<<3|uint32(len(more))<<1,
		field(in.args, 1)>>2<<21|field(in.args, 0)>>2<<16|(field(in.defs, 0)|field(in.args, 2))<<8|field(in.args, 3))
	e.put(more...)
}
