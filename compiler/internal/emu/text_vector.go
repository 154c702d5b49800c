package emu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

var encodingSuffixes = [...]string{shortEncoding: "_e32", longEncoding: "_e64", sdwaEncoding: "_sdwa", dppEncoding: "_dpp", dpp8Encoding: "_dpp"}

func (t *text) hasConstant() bool {
	return slices.Contains([]*isa.Op{isa.VFmamkF32, isa.VFmaakF32, isa.VFmamkF16, isa.VFmaakF16}, t.op)
}

// addSuffix names the encoding, unless the opcode has only one.
func (t *text) addSuffix() {
	isOnly := slices.Contains([]*isa.Op{isa.VNop, isa.VSwapB32, isa.VReadfirstlaneB32, isa.VPkFmacF16, isa.VPermlane64B32}, t.op) ||
		t.op == isa.VDot2cF32F16 && t.isRDNA3() && t.encoding == shortEncoding ||
		t.op.Format == isa.VOPC && t.sourceLanes != nil
	switch {
	case t.isLong && t.sourceLanes != nil:
		t.name += "_e64_dpp"
	case t.op.Format != isa.VOP3 && t.op.Format != isa.VOP3P && t.op.Format != isa.VINTERP && !isOnly && !t.hasConstant():
		t.name += encodingSuffixes[t.encoding]
	}
}

func (t *text) vector() {
	t.addSuffix()
	if t.op.Dst != isa.None {
		t.add(registers(t.dst, t.op.Dst.Dwords(t.waveSize)))
	}
	if t.op.Has(isa.Carries) {
		t.add(t.source(t.carryDst, isa.Mask))
	}
	for i := range t.op.Src {
		t.add(t.vectorSource(i))
	}
	if t.op.Format == isa.VOP3P {
		t.packedModifiers()
	} else if t.opSel != 0 {
		t.halfSelectors()
	}
	t.outputModifiers()
	t.flag(t.op.Format == isa.VINTERP, fmt.Sprint("wait_exp:", t.allowed))
	switch t.encoding {
	case sdwaEncoding:
		t.sdwaModifiers()
	case dppEncoding:
		t.flag(true, dppText(t.imm))
		t.flag(true, fmt.Sprintf("row_mask:%#x bank_mask:%#x", t.rowMask, t.bankMask))
		t.flag(t.zeroFill, "bound_ctrl:1")
	case dpp8Encoding:
		t.flag(true, "dpp8:["+digits(t.imm, 8, 3)+"]")
	}
	t.flag(t.fetchInactive, "fi:1")
}

func (t *text) vectorSource(i int) string {
	code, of := t.src[i], t.op.Src[i]
	if t.hasConstant() && code == sourceLiteral && i > 0 {
		return hex(int(t.literal))
	}
	if t.op.IsMixed() {
		of = isa.F16
	}
	if of == isa.B16x2 && code != sourceLiteral && t.isRDNA3() {
		of = isa.B32 // LLVM 19 writes an inline constant as a float
	}
	name := t.source(code, of)
	if t.pieces[i].signed {
		return "sext(" + name + ")"
	}
	if t.op.Format == isa.VOP3P && !t.op.IsMixed() {
		return name
	}
	return t.withSign(name, i)
}

// withSign adds the float modifiers of operand i.
func (t *text) withSign(name string, i int) string {
	neg, abs := t.neg>>i&1 != 0, t.abs>>i&1 != 0
	switch {
	case neg && abs:
		return "-|" + name + "|"
	case abs:
		return "|" + name + "|"
	case neg && isConstant(t.src[i]):
		return "neg(" + name + ")"
	case neg:
		return "-" + name
	}
	return name
}

// digits lists the first n fields of a number, each of a width.
func digits(x, n, width int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = strconv.Itoa(x >> (width * i) & (1<<width - 1))
	}
	return strings.Join(list, ",")
}

func (t *text) packedModifiers() {
	n := len(t.op.Src)
	all := 1<<n - 1
	list := func(name string, bits, usual int) { t.flag(bits&all != usual, name+":["+digits(bits, n, 1)+"]") }
	list("op_sel", t.opSel, 0)
	if t.op.IsMixed() {
		list("op_sel_hi", t.opSelHigh, 0)
		return
	}
	list("op_sel_hi", t.opSelHigh, all)
	list("neg_lo", t.neg|t.signs, 0)
	list("neg_hi", t.abs, 0)
}

// halfSelectors prints op_sel, whose last bit is for the result.
func (t *text) halfSelectors() {
	n := len(t.op.Src)
	if t.op == isa.VPermlane16B32 || t.op == isa.VPermlanex16B32 {
		t.flag(true, "op_sel:["+digits(t.opSel, 2, 1)+"]")
	} else {
		t.flag(true, "op_sel:["+digits(t.opSel&(1<<n-1)|t.opSel>>3<<n, n+1, 1)+"]")
	}
}

func (t *text) outputModifiers() {
	t.flag(t.clamp, "clamp")
	t.flag(t.scale != 0, [...]string{1: "mul:2", 2: "mul:4", 3: "div:2"}[t.scale])
}

func (p piece) String() string {
	switch p.width {
	case 8:
		return fmt.Sprint("BYTE_", p.offset/8)
	case 16:
		return fmt.Sprint("WORD_", p.offset/16)
	}
	return "DWORD"
}

func (t *text) sdwaModifiers() {
	rests := [4]string{restZero: "PAD", restSign: "SEXT", restKept: "PRESERVE"}
	t.flag(t.op.Format != isa.VOPC, fmt.Sprintf("dst_sel:%v dst_unused:UNUSED_%s", t.dstPiece, rests[t.dstRest]))
	for i := range min(len(t.op.Src), 2) {
		t.flag(true, fmt.Sprintf("src%d_sel:%v", i, t.pieces[i]))
	}
}

var dppNames = map[int]string{dppShiftLeft: "row_shl", dppShiftRight: "row_shr", dppRotate: "row_ror", dppShare: "row_share", dppXor: "row_xmask"}

func dppText(control int) string {
	switch {
	case control < dppShiftLeft:
		return "quad_perm:[" + digits(control, 4, 2) + "]"
	case control == dppMirror:
		return "row_mirror"
	case control == dppHalfMirror:
		return "row_half_mirror"
	}
	return fmt.Sprint(dppNames[control&^15], ":", control&15)
}

func (t *text) attributeText() string { return fmt.Sprintf("attr%d.%c", t.imm, "xyzw"[t.mask]) }

// halfText prints half of a VOPD instruction, in which VCC is implied.
func (in *instruction) halfText() string {
	t := text{instruction: in}
	t.add(registers(in.dst, 1))
	for i, of := range in.op.Src {
		if of != isa.Mask {
			t.add(t.vectorSource(i))
		}
	}
	return "v_dual" + strings.TrimPrefix(in.chip.Mnemonic(in.op), "v") + " " + strings.Join(t.fields, ", ")
}

func (t *text) interpolation() {
	t.addSuffix()
	t.add(registers(t.dst, 1))
	if t.op == isa.VInterpMovF32 {
		t.add([4]string{"p10", "p20", "p0", "?"}[t.src[0]%4])
	} else {
		t.add(t.withSign(t.source(t.src[0], isa.F32), 0))
	}
	t.add(t.attributeText())
	if len(t.op.Src) > 1 {
		t.add(t.withSign(t.source(t.src[1], t.op.Src[1]), 1))
	}
	t.flag(t.high, "high")
	t.outputModifiers()
}
