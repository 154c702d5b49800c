package encoding

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A line is an instruction's text in the making.
type line struct {
	chip      *isa.Chip
	name      string
	operands  []string
	modifiers string
}

func (l *line) add(operands ...mir.Operand) {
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
	flag mir.InstrFlags
	name string
}{
	{mir.FlagClamp, "clamp"}, {mir.FlagTimes2, "mul:2"}, {mir.FlagTimes4, "mul:4"}, {mir.FlagHalve, "div:2"},
	{mir.FlagUnorm, "unorm"}, {mir.FlagGLC, "glc"}, {mir.FlagDLC, "dlc"}, {mir.FlagTFE, "tfe"},
	{mir.FlagDone, "done"}, {mir.FlagCompressed, "compr"}, {mir.FlagValidMask, "vm"},
}

// Format implements [mir.Encoder].
func (g Encoder) Format(in *mir.Instr) string {
	l := line{chip: g.Chip, name: g.Chip.Mnemonic(in.Op)}
	switch f := in.Op.Format; {
	case f == isa.VOPD:
		return g.formatHalf(in.Halves[0]) + " :: " + g.formatHalf(in.Halves[1])
	case f == isa.LDSDIR:
		l.add(in.Defs...)
		l.attribute(in)
		l.modifier(fmt.Sprint("wait_vdst:", in.Unwritten), true)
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
		l.modifier(f.name, in.Has(f.flag) && in.Op != isa.ImageBvh64IntersectRay) // which implies its own
	}
	return strings.TrimSpace(l.name+" "+strings.Join(l.operands, ", ")) + l.modifiers
}

func (g Encoder) formatHalf(in *mir.Instr) string {
	var l line
	l.arithmetic(in)
	if in.Op == isa.VCndmaskB32 {
		l.operands = l.operands[:3] // VCC is implied
	}
	return "v_dual" + strings.TrimPrefix(g.Chip.Mnemonic(in.Op), "v") + " " + strings.Join(l.operands, ", ")
}

func (l *line) attribute(in *mir.Instr) {
	l.addText(fmt.Sprintf("attr%d.%c", in.Imm, "xyzw"[in.Channel]))
}

func (l *line) control(in *mir.Instr) {
	switch in.Op {
	case isa.SWaitcnt:
		w := in.Wait
		l.modifier(fmt.Sprintf("vmcnt(%d)", w[isa.QueueLoad]), w[isa.QueueLoad] != isa.NoWait)
		l.modifier(fmt.Sprintf("expcnt(%d)", exportCount(w)), exportCount(w) != noExportWait)
		l.modifier(fmt.Sprintf("lgkmcnt(%d)", w[isa.QueueLDS]), w[isa.QueueLDS] != isa.NoWait)
	case isa.SSetregB32:
		l.addText("hwreg(" + hardwareRegisters[in.Imm&63] + ")")
		l.add(in.Args...)
	case isa.SSendmsg:
		l.addText("sendmsg(" + messageNames[in.Imm] + ")")
	case isa.SDelayAlu:
		l.addText(isa.Delay(in.Imm).String())
	case isa.SNop, isa.SSetprio:
		l.addText(strconv.Itoa(int(in.Imm)))
	case isa.SMovkI32, isa.SWaitcntVscnt, isa.SClause, isa.SWaitcntDepctr, isa.SSleep, isa.SWaitEvent:
		l.add(in.Defs...)
		l.add(in.Args...)
		l.addText(fmt.Sprintf("%#x", in.Imm))
	}
	if in.Target != nil {
		l.addText("BB" + strconv.Itoa(in.Target.Index))
	} else if in.Op.Class == isa.ClassBranch {
		l.addText(strconv.Itoa(int(in.Imm))) // over a long jump
	}
}

var messageNames = map[int32]string{
	isa.MessageAllocate: "MSG_GS_ALLOC_REQ", isa.MessageFreeVGPRs: "MSG_DEALLOC_VGPRS", isa.MessageOrderedDone: "MSG_ORDERED_PS_DONE",
}

// hardwareRegisters has each with the bits of it that are set. LLVM has no name for the
// packer's on RDNA2.
var hardwareRegisters = map[int32]string{
	isa.FlatScratchLo: "HW_REG_FLAT_SCR_LO", isa.FlatScratchHi: "HW_REG_FLAT_SCR_HI",
	isa.PackerRegister: fmt.Sprintf("%d, 0, %d", isa.PackerRegister, isa.PackerBits),
}

func (l *line) arithmetic(in *mir.Instr) {
	l.add(in.Defs[:min(len(in.Defs), 1)]...)
	if in.Op.Has(isa.Carries) {
		l.add(in.Defs[1])
	}
	for i, o := range in.Sources() {
		l.addText(formatOperand(o, mir.SourceType(in, i)))
	}
	switch f := in.Op.Format; {
	case in.Has(mir.FlagDPP):
		l.name += "_dpp"
		l.modifier(formatDPP(in.Imm)+" row_mask:0xf bank_mask:0xf", true)
		l.modifier("bound_ctrl:1", in.Has(mir.FlagBoundZero))
		l.modifier("fi:1", in.Has(mir.FlagFetchInactive))
	case f == isa.VINTERP:
		l.modifier(fmt.Sprint("wait_exp:", exportCount(in.Wait)), true)
	case in.UsesSDWA():
		l.name += "_sdwa"
		l.modifier("dst_sel:DWORD dst_unused:UNUSED_PAD", true)
		for i, o := range in.Args {
			l.modifier(fmt.Sprintf("src%d_sel:%s", i, pieceNames[o.Piece]), true)
		}
	case f == isa.VOP3P:
		l.packed(in)
	case highHalves(in) != 0:
		high := highHalves(in)
		l.modifier(fmt.Sprintf("op_sel:[%d,%d,%d,0]", high&1, high>>1&1, high>>2), true)
	case in.Has(mir.FlagLong):
		l.name += "_e64"
	case in.Op == isa.VFmaakF32 || in.Op == isa.VFmamkF32 || in.Op == isa.VSwapB32 || in.Op == isa.VReadfirstlaneB32 || in.Op == isa.VPermlane64B32:
	case f.IsVALU() && f != isa.VOP3:
		l.name += "_e32"
	}
	if in.Op == isa.VInterpMovF32 {
		l.addText([]string{"p0", "p10", "p20"}[in.Vertex])
	}
	if in.Op.Format == isa.VINTRP {
		l.attribute(in)
	}
}

var pieceNames = []string{"DWORD", "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1"}

func (l *line) packed(in *mir.Instr) {
	list := func(name string, bits, usual uint32) {
		digits := make([]string, len(in.Sources()))
		for i := range digits {
			digits[i] = strconv.Itoa(int(bits >> i & 1))
		}
		l.modifier(name+":["+strings.Join(digits, ",")+"]", bits != usual)
	}
	low, high, negLow, negHigh := packedFields(in)
	list("op_sel", low, 0)
	if in.Op.IsMixed() {
		list("op_sel_hi", high, 0)
		return
	}
	list("op_sel_hi", high, 7)
	list("neg_lo", negLow, 0)
	list("neg_hi", negHigh, 0)
	for i := range l.operands {
		l.operands[i] = strings.TrimPrefix(l.operands[i], "-")
	}
}

func formatDPP(control int32) string {
	switch s := ir.Swizzle(control); control &^ 15 {
	case mir.DPPRowShr:
		return fmt.Sprintf("row_shr:%d", control&15)
	case mir.DPPRowXMask:
		return fmt.Sprintf("row_xmask:%d", control&15)
	default:
		return fmt.Sprintf("quad_perm:[%d,%d,%d,%d]", s.At(0), s.At(1), s.At(2), s.At(3))
	}
}

var inlineFloatNames = [mir.NumInlineFloats]string{"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"}

func formatOperand(o mir.Operand, t isa.Type) string {
	switch {
	case !o.IsConst():
		return o.Text(true)
	case o.Neg:
		return "neg(" + formatConstant(o, t) + ")"
	}
	return formatConstant(o, t)
}

func formatConstant(o mir.Operand, t isa.Type) string {
	switch code := int(mir.ConstantCode(o, t)); {
	case code == mir.CodeLiteral:
		return fmt.Sprintf("%#x", o.Value)
	case code == mir.CodeFloats+mir.NumInlineFloats-1 && o.Size == 2:
		return "0.15915494309189532"
	case code >= mir.CodeFloats:
		return inlineFloatNames[code-mir.CodeFloats]
	case code > mir.CodeZero+mir.MaxInlineInt:
		return strconv.Itoa(mir.CodeZero + mir.MaxInlineInt - code)
	default:
		return strconv.Itoa(code - mir.CodeZero)
	}
}
