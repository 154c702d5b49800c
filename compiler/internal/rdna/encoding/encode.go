// Package encoding writes instructions, as bytes and as text. RDNA2 and RDNA3 lay out
// arithmetic alike, and each has a file for the formats in which they differ.
package encoding

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Encoder is the [mir.Encoder] of a chip.
type Encoder struct{ Chip *isa.Chip }

// A layout writes what one generation lays out in its own way.
type layout struct {
	buffer, image, flat func(*encoder, *mir.Instr)
	wait                func(loads, shared, exports uint32) uint32
	m0, null            uint32 // their source codes
}

var layouts = [...]*layout{isa.GFX10: &gfx10, isa.GFX11: &gfx11}

type encoder struct {
	*layout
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
	e := encoder{layout: layouts[g.Chip.Generation], words: words, code: code}
	switch format := in.Op.Format; {
	case format <= isa.SMEM:
		e.scalar(in)
	case format == isa.VOPD:
		e.dual(in.Halves[0], in.Halves[1])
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
func (e *encoder) waitFields(w isa.Wait) uint32 {
	return e.wait(uint32(min(w[isa.QueueLoad], 63)), uint32(min(w[isa.QueueLDS], 63)), exportCount(w))
}

// noExportWait is the largest value of the counter of exports and parameter loads.
const noExportWait = 7

func exportCount(w isa.Wait) uint32 {
	return uint32(min(w[isa.QueueExport], w[isa.QueueParameter], noExportWait))
}

func (e *encoder) register(r isa.Reg) uint32 {
	switch r {
	case isa.M0:
		return e.m0
	case isa.Null:
		return e.null
	}
	return uint32(r)
}

// source returns the nine-bit code of operand i, or zero if there is none.
func (e *encoder) source(in *mir.Instr, i int) uint32 {
	if i >= len(in.Args) {
		return 0
	}
	o := in.Args[i]
	if !o.IsConst() {
		return e.register(o.Reg)
	}
	code := mir.ConstantCode(o, mir.SourceType(in, i))
	if code == mir.CodeLiteral {
		e.literal, e.hasLiteral = uint32(o.Value), true
	}
	return code
}

// field returns the eight-bit number of list[i] in its bank, or zero.
func (e *encoder) field(list []mir.Operand, i int) uint32 {
	if i >= len(list) || !list[i].IsReg() {
		return 0
	}
	return e.register(list[i].Reg) & 0xff
}

func bit(in *mir.Instr, f mir.InstrFlags, position int) uint32 {
	if in.Has(f) {
		return 1 << position
	}
	return 0
}

func (e *encoder) scalar(in *mir.Instr) {
	code, dst := e.code, e.field(in.Defs, 0)
	switch in.Op.Format {
	case isa.SOP2:
		e.put(0x80000000 | code<<23 | dst<<16 | e.source(in, 1)<<8 | e.source(in, 0))
	case isa.SOPK:
		e.put(0xb0000000 | code<<23 | (dst|e.field(in.Args, 0))<<16 | uint32(in.Imm))
	case isa.SOP1:
		e.put(0xbe800000 | dst<<16 | code<<8 | e.source(in, 0))
	case isa.SOPC:
		e.put(0xbf000000 | code<<16 | e.source(in, 1)<<8 | e.source(in, 0))
	case isa.SOPP:
		imm := uint32(in.Imm)
		if in.Op == isa.SWaitcnt {
			imm = e.waitFields(in.Wait)
		}
		e.put(0xbf800000 | code<<16 | imm)
	default:
		e.put(0xf4000000|code<<18|dst<<6|e.field(in.Args, 0)>>1, e.scalarOrNull(in.Args[1])<<25|uint32(in.Imm))
	}
}

func (e *encoder) scalarOrNull(o mir.Operand) uint32 {
	if o.IsUndef() {
		return e.null
	}
	return e.register(o.Reg)
}

// longOpcodes gives where each short format's opcodes start in VOP3.
var longOpcodes = [...]uint32{isa.VOPC: 0, isa.VOP2: 0x100, isa.VOP1: 0x180, isa.VOP3: 0}

func (e *encoder) vector(in *mir.Instr) {
	format, code, dst := in.Op.Format, e.code, e.field(in.Defs, 0)
	if format == isa.VINTRP {
		source := e.field(in.Args, 0)
		if in.Op == isa.VInterpMovF32 {
			source = (uint32(in.Vertex) + 2) % 3 // P0 is the last
		}
		e.put(0xc8000000 | dst<<18 | code<<16 | uint32(in.Imm)<<10 | uint32(in.Channel)<<8 | source)
		return
	}
	src0, src1, src2 := e.source(in, 0), e.source(in, 1), e.source(in, 2)
	neg, abs := each(in, func(o mir.Operand) bool { return o.Neg }), each(in, func(o mir.Operand) bool { return o.Abs })
	if format == isa.VINTERP {
		e.put(0xcd000000|code<<16|exportCount(in.Wait)<<8|dst, src2<<18|src1<<9|src0)
		return
	}
	if format == isa.VOP3P {
		low, high, negLow, negHigh := packedFields(in)
		e.put(0xcc000000|code<<16|bit(in, mir.FlagClamp, 15)|high>>2<<14|low<<11|negHigh<<8|dst, negLow<<29|high&3<<27|src2<<18|src1<<9|src0)
		return
	}
	if format == isa.VOP3 || in.Has(mir.FlagLong) {
		scale := bit(in, mir.FlagTimes2|mir.FlagHalve, 27) | bit(in, mir.FlagTimes4|mir.FlagHalve, 28)
		e.put(0xd4000000|(longOpcodes[format]+code)<<16|bit(in, mir.FlagClamp, 15)|highHalves(in)<<11|abs<<8|e.carry(in)<<8|dst, neg<<29|scale|src2<<18|src1<<9|src0)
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
		e.put(allRowsAndBanks | bit(in, mir.FlagBoundZero, 19) | bit(in, mir.FlagFetchInactive, 18) | uint32(in.Imm)<<8 | e.field(in.Args, 0))
	} else if in.UsesSDWA() {
		e.pieces(in)
	}
}

// carry returns the register for the carries, which is where others have their magnitudes.
func (e *encoder) carry(in *mir.Instr) uint32 {
	if !in.Op.Has(isa.Carries) {
		return 0
	}
	return e.field(in.Defs, 1)
}

func (e *encoder) dual(x, y *mir.Instr) {
	opcode := func(in *mir.Instr) uint32 { return uint32(slices.Index(isa.DualOps[:], in.Op)) }
	e.put(0xc8000000|opcode(x)<<22|opcode(y)<<17|e.dualSources(x), e.field(x.Defs, 0)<<24|e.field(y.Defs, 0)>>1<<17|e.dualSources(y))
}

func (e *encoder) dualSources(half *mir.Instr) uint32 {
	src0, src1, src2 := e.source(half, 0), e.source(half, 1), e.source(half, 2)
	if half.Op == isa.VFmamkF32 {
		src1 = src2
	}
	return src1&0xff<<9 | src0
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

// highHalves returns the op_sel of a VOP3 instruction.
func highHalves(in *mir.Instr) uint32 {
	return each(in, func(o mir.Operand) bool { return o.Piece == mir.HighHalf })
}

// packedFields returns op_sel, op_sel_hi, neg_lo and neg_hi. For v_fma_mix, the second
// says which operands are halves, and the fourth takes magnitudes. For a dot product,
// the third says which are signed.
func packedFields(in *mir.Instr) (low, high, negLow, negHigh uint32) {
	low = each(in, func(o mir.Operand) bool { return o.Piece >= mir.HighHalf })
	negLow = each(in, func(o mir.Operand) bool { return o.Neg })
	switch {
	case in.Op.IsMixed():
		return low, each(in, func(o mir.Operand) bool { return o.Piece != mir.WholeWord }), negLow, each(in, func(o mir.Operand) bool { return o.Abs })
	case in.Op == isa.VDot4I32Iu8:
		return 0, 0b111, 0b011, 0
	case in.Op == isa.VWmmaI3216x16x16Iu8:
		return 0, 0b111, negLow, 0 // which says that a factor is signed
	}
	high = 7 &^ each(in, func(o mir.Operand) bool { return o.Piece == mir.LowHalf || o.Piece == mir.SwappedHalves })
	return low, high, negLow, negLow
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
