package rdna

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A line is an instruction's text in the making.
type line struct {
	name      string
	operands  []string
	modifiers string
}

func (l *line) add(operands ...operand) {
	for _, o := range operands {
		l.operands = append(l.operands, formatOperand(o, isa.B32))
	}
}

func (l *line) addText(text string) { l.operands = append(l.operands, text) }

func (l *line) modifier(text string, present bool) {
	if present {
		l.modifiers += " " + text
	}
}

func (l *line) number(name string, n int) { l.modifier(name+":"+strconv.Itoa(n), n != 0) }

var flagNames = []struct {
	flag instrFlags
	name string
}{
	{flagClamp, "clamp"}, {flagTimes2, "mul:2"}, {flagTimes4, "mul:4"}, {flagHalve, "div:2"},
	{flagUnorm, "unorm"}, {flagGLC, "glc"}, {flagDLC, "dlc"}, {flagTFE, "tfe"},
	{flagDone, "done"}, {flagCompressed, "compr"}, {flagValidMask, "vm"},
}

// Format implements [Encoder].
func (gfx10) Format(in *instr) string {
	l := line{name: in.op.Name}
	switch f := in.op.Format; {
	case f == isa.SOPK || f == isa.SOPP:
		l.control(in)
	case f <= isa.SOPC || f.IsVALU():
		l.arithmetic(in)
	case f == isa.EXP:
		l.export(in)
	default:
		l.memory(in)
	}
	for _, f := range flagNames {
		l.modifier(f.name, in.has(f.flag))
	}
	return strings.TrimSpace(l.name+" "+strings.Join(l.operands, ", ")) + l.modifiers
}

func (l *line) control(in *instr) {
	switch in.op {
	case isa.SWaitcnt:
		w := in.wait
		l.modifier(fmt.Sprintf("vmcnt(%d)", w[isa.QueueLoad]), w[isa.QueueLoad] != isa.NoWait)
		l.modifier(fmt.Sprintf("expcnt(%d)", w[isa.QueueExport]), w[isa.QueueExport] != isa.NoWait)
		l.modifier(fmt.Sprintf("lgkmcnt(%d)", w[isa.QueueLDS]), w[isa.QueueLDS] != isa.NoWait)
	case isa.SSetregB32:
		l.addText("hwreg(HW_REG_FLAT_SCR_" + []string{"LO", "HI"}[in.imm&63-isa.FlatScratchLo] + ")")
		l.add(in.args...)
	case isa.SMovkI32, isa.SWaitcntVscnt, isa.SClause:
		l.add(in.defs...)
		l.add(in.args...)
		l.addText(fmt.Sprintf("%#x", in.imm))
	}
	if in.target != nil {
		l.addText("BB" + strconv.Itoa(in.target.index))
	} else if in.op.Class == isa.ClassBranch {
		l.addText(strconv.Itoa(int(in.imm))) // over a long jump
	}
}

func (l *line) arithmetic(in *instr) {
	l.add(in.defs[:min(len(in.defs), 1)]...)
	for i, o := range in.args {
		l.addText(formatOperand(o, sourceType(in, i)))
	}
	switch f := in.op.Format; {
	case in.has(flagDPP):
		l.name += "_dpp"
		l.modifier(formatDPP(in.imm)+" row_mask:0xf bank_mask:0xf", true)
		l.modifier("bound_ctrl:1", in.has(flagBoundZero))
	case in.usesSDWA():
		l.name += "_sdwa"
		l.modifier("dst_sel:DWORD dst_unused:UNUSED_PAD", true)
		for i, o := range in.args {
			l.modifier(fmt.Sprintf("src%d_sel:%s", i, pieceNames[o.piece]), true)
		}
	case f == isa.VOP3P:
		l.packed(in)
	case in.has(flagLong):
		l.name += "_e64"
	case in.op == isa.VFmaakF32 || in.op == isa.VFmamkF32 || in.op == isa.VSwapB32 || in.op == isa.VReadfirstlaneB32:
	case f.IsVALU() && f != isa.VOP3:
		l.name += "_e32"
	}
	if in.op == isa.VInterpMovF32 {
		l.addText("p0")
	}
	if in.op.Format == isa.VINTRP {
		l.addText(fmt.Sprintf("attr%d.%c", in.imm, "xyzw"[in.channel]))
	}
}

var pieceNames = []string{"DWORD", "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1"}

func (l *line) packed(in *instr) {
	list := func(name string, bits, usual uint32) {
		digits := make([]string, len(in.args))
		for i := range digits {
			digits[i] = strconv.Itoa(int(bits >> i & 1))
		}
		l.modifier(name+":["+strings.Join(digits, ",")+"]", bits != usual)
	}
	low, high, neg := in.packedFields()
	if list("op_sel", low, 0); in.op == isa.VFmaMixF32 {
		list("op_sel_hi", high, 0)
		return
	}
	list("op_sel_hi", high, 7)
	list("neg_lo", neg, 0)
	list("neg_hi", neg, 0)
	for i := range l.operands {
		l.operands[i] = strings.TrimPrefix(l.operands[i], "-")
	}
}

func formatDPP(control int32) string {
	switch s := ir.Swizzle(control); control &^ 15 {
	case dppRowShr:
		return fmt.Sprintf("row_shr:%d", control&15)
	case dppRowXMask:
		return fmt.Sprintf("row_xmask:%d", control&15)
	default:
		return fmt.Sprintf("quad_perm:[%d,%d,%d,%d]", s.At(0), s.At(1), s.At(2), s.At(3))
	}
}

var dimNames = []string{"1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"}

func (l *line) memory(in *instr) {
	if len(in.args) == 0 {
		return
	}
	args := in.args
	l.add(in.defs...)
	switch in.op.Format {
	case isa.SMEM:
		if l.add(args[0]); args[1].isUndef() {
			l.addText(fmt.Sprintf("%#x", in.imm))
			return
		}
		l.add(args[1])
	case isa.DS:
		if l.add(args...); in.op == isa.DSRead2B32 || in.op == isa.DSWrite2B32 {
			l.number("offset0", int(in.imm))
			l.number("offset1", int(in.secondOffset))
			return
		}
	case isa.Global, isa.Scratch:
		if l.add(args[0]); args[2].isReg() {
			l.add(args[2])
		}
		l.add(args[1])
	case isa.MIMG:
		l.image(in)
	default:
		if len(in.defs) == 0 {
			l.add(args[3])
		}
		l.add(args[1], args[0], args[2])
		l.modifier("format:["+isa.BufferFormats[int(in.format)].Name+"]", in.op.Format == isa.MTBUF)
		l.modifier("idxen", in.has(flagIdxen))
		l.modifier("offen", in.has(flagOffen))
	}
	l.number("offset", int(in.imm))
}

func (l *line) image(in *instr) {
	if len(in.defs) == 0 {
		l.add(in.args[2])
	}
	if address, adjacent := adjacentCoordinates(in); adjacent {
		l.add(address)
	} else {
		var list line
		list.add(in.args[3:]...)
		l.addText("[" + strings.Join(list.operands, ", ") + "]")
	}
	if l.add(in.args[0]); in.args[1].isReg() {
		l.add(in.args[1])
	}
	l.modifier(fmt.Sprintf("dmask:%#x dim:SQ_RSRC_IMG_%s", in.components, dimNames[in.dim]), true)
}

func (l *line) export(in *instr) {
	switch target := int(in.imm); {
	case target >= isa.ExpParam0:
		l.name += " param" + strconv.Itoa(target-isa.ExpParam0)
	case target >= isa.ExpPos0:
		l.name += " pos" + strconv.Itoa(target-isa.ExpPos0)
	case target == isa.ExpNull:
		l.name += " null"
	case target == isa.ExpDepth:
		l.name += " mrtz"
	default:
		l.name += " mrt" + strconv.Itoa(target)
	}
	if args := in.args; in.has(flagCompressed) {
		l.add(args[0], args[0], args[1], args[1])
	} else {
		l.add(args...)
	}
}

var (
	specialNames     = map[isa.Reg]string{isa.VCC: "vcc", isa.VCC + 1: "vcc_hi", isa.M0: "m0", isa.Null: "null", isa.Exec: "exec", isa.ExecHi: "exec_hi"}
	inlineFloatNames = [inlineFloatsN]string{"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"}
)

func formatOperand(o operand, t isa.Type) string {
	if o.isUndef() {
		return "off"
	}
	if o.isConst() {
		return formatConstant(o, t)
	}
	text, number := "sv"[o.bank:][:1], int(o.reg%isa.V0)
	switch special := specialNames[o.reg]; {
	case o.size == 1 && (o.reg == isa.VCC || o.reg == isa.Exec):
		text = special + "_lo"
	case special != "":
		text = special
	case o.size > 1:
		text += fmt.Sprintf("[%d:%d]", number, number+int(o.size)-1)
	default:
		text += strconv.Itoa(number)
	}
	if o.signed {
		text = "sext(" + text + ")"
	}
	if o.abs {
		text = "|" + text + "|"
	}
	if o.neg {
		text = "-" + text
	}
	return text
}

func formatConstant(o operand, t isa.Type) string {
	switch code := int(constantCode(o, t)); {
	case code == codeLiteral:
		return fmt.Sprintf("%#x", o.value)
	case code == codeFloats+inlineFloatsN-1 && o.size == 2:
		return "0.15915494309189532"
	case code >= codeFloats:
		return inlineFloatNames[code-codeFloats]
	case code > codeZero+maxInlineInt:
		return strconv.Itoa(codeZero + maxInlineInt - code)
	default:
		return strconv.Itoa(code - codeZero)
	}
}
