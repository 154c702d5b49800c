package emu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A text is an instruction in the course of being printed.
type text struct {
	*instruction
	name              string
	fields, modifiers []string
}

// String returns the instruction as LLVM disassembles it.
func (in *instruction) String() string {
	t := text{instruction: in, name: in.chip.Mnemonic(in.op)}
	switch format := in.op.Format; {
	case format == isa.VOPD:
		return in.halves[0].halfText() + " :: " + in.halves[1].halfText()
	case format == isa.LDSDIR:
		t.add(registers(t.dst, 1), t.attributeText())
		t.flag(true, fmt.Sprint("wait_vdst:", t.allowed))
	case isInterpolation(in.op):
		t.interpolation()
	case format.IsVALU():
		t.vector()
	case format == isa.SOPP:
		t.control()
	case format == isa.SOPK:
		t.scalarConstant()
	case format == isa.SOP1, format == isa.SOP2, format == isa.SOPC:
		t.scalar()
	default:
		t.memory()
	}
	words := []string{t.name}
	if len(t.fields) > 0 {
		words = append(words, strings.Join(t.fields, ", "))
	}
	return strings.Join(append(words, t.modifiers...), " ")
}

func (t *text) add(fields ...string) { t.fields = append(t.fields, fields...) }

// flag adds a modifier if it is present.
func (t *text) flag(present bool, modifier string) {
	if present {
		t.modifiers = append(t.modifiers, modifier)
	}
}

// setting adds a modifier that has a number, unless that is zero.
func (t *text) setting(name string, value int) { t.flag(value != 0, name+":"+strconv.Itoa(value)) }

func hex(x int) string { return fmt.Sprintf("%#x", x) }

var sourceNames = map[int]string{
	int(isa.VCC): "vcc_lo", int(isa.VCC) + 1: "vcc_hi", int(isa.M0): "m0", int(isa.Null): "null", int(isa.Exec): "exec_lo", int(isa.ExecHi): "exec_hi",
	235: "src_shared_base", 236: "src_shared_limit", 237: "src_private_base", 238: "src_private_limit", 239: "src_pops_exiting_wave_id",
	sourceVCCZ: "src_vccz", sourceExecZ: "src_execz", sourceSCC: "src_scc",
}

// registers names n registers from a source code on.
func registers(code, n int) string {
	const firstTemporary = 108 // of the trap handler
	if name, isNamed := sourceNames[code]; isNamed {
		if n == 2 {
			return strings.TrimSuffix(name, "_lo")
		}
		return name
	}
	bank := "s"
	if code >= v0 {
		bank, code = "v", code-v0
	} else if code >= firstTemporary {
		bank, code = "ttmp", code-firstTemporary
	}
	if n == 1 {
		return bank + strconv.Itoa(code)
	}
	return fmt.Sprintf("%s[%d:%d]", bank, code, code+n-1)
}

func isConstant(code int) bool {
	return code >= sourceZero && code < v0 && sourceNames[code] == ""
}

// source names an operand of a type.
func (t *text) source(code int, of isa.Type) string {
	switch {
	case !isConstant(code):
		return registers(code, of.Dwords(t.waveSize))
	case code == sourceLiteral:
		return literalText(t.literal, of)
	case code <= sourceZero+64:
		return strconv.Itoa(code - sourceZero)
	case code <= sourceZero+80:
		return strconv.Itoa(sourceZero + 64 - code)
	case code >= sourceFloats && code < sourceFloats+len(inlineFloats):
		return floatText(inlineFloats[code-sourceFloats], of)
	}
	return "?" + strconv.Itoa(code)
}

func floatText(x float64, of isa.Type) string {
	switch {
	case of == isa.B16 || of == isa.B16x2:
		return hex(int(ir.FloatBits(16, x)))
	case x != inlineFloats[len(inlineFloats)-1]:
		return strconv.FormatFloat(x, 'f', 1, 64)
	case sizeOf(of) == 64:
		return "0.15915494309189532"
	}
	return "0.15915494"
}

// literalText prints a literal as the inline constant that equals it, if there is one.
func literalText(literal uint32, of isa.Type) string {
	size := sizeOf(of)
	if isPair(of) && literal>>16 != 0 || of == isa.Mask {
		size = 32
	}
	bits := uint64(literal) & ir.Ones(size)
	if n := ir.Signed(size, bits); n >= -16 && n <= 64 {
		return strconv.FormatInt(n, 10)
	}
	for _, x := range inlineFloats {
		if ir.FloatBits(size, x) == bits {
			return floatText(x, of)
		}
	}
	return hex(int(bits))
}

func (t *text) scalar() {
	if t.op.Dst != isa.None {
		t.add(registers(t.dst, t.op.Dst.Dwords(0)))
	}
	for i, of := range t.op.Src {
		t.add(t.source(t.src[i], of))
	}
	if t.op == isa.SSendmsgRtnB32 || t.op == isa.SSendmsgRtnB64 {
		t.add(t.messageText(t.imm))
	}
}

func (t *text) scalarConstant() {
	constant, register := bitField(uint16(t.imm)), registers(t.dst, 1)
	switch t.op {
	case isa.SGetregB32:
		t.add(register, hardwareFieldText(constant))
	case isa.SSetregB32:
		t.add(hardwareFieldText(constant), register)
	case isa.SSetregImm32B32:
		t.add(hardwareFieldText(constant), literalText(t.literal, isa.B32))
	default:
		t.add(register, hex(int(constant)))
	}
}

var hardwareRegisterNames = map[int]string{
	modeRegister: "MODE", 2: "STATUS", 3: "TRAPSTS", 5: "GPR_ALLOC", 6: "LDS_ALLOC", 7: "IB_STS", 15: "SH_MEM_BASES",
	isa.FlatScratchLo: "FLAT_SCR_LO", isa.FlatScratchHi: "FLAT_SCR_HI", 23: "HW_ID1", 24: "HW_ID2", 25: "POPS_PACKER", 29: "SHADER_CYCLES",
}

func hardwareFieldText(field bitField) string {
	register, offset, width := hardwareField(field)
	name := strconv.Itoa(register)
	if known := hardwareRegisterNames[register]; known != "" {
		name = "HW_REG_" + known
	}
	if offset == 0 && width == 32 {
		return "hwreg(" + name + ")"
	}
	return fmt.Sprintf("hwreg(%s, %d, %d)", name, offset, width)
}

const messageTessellationFactors = 2

var messageNames = map[int]string{
	131: "MSG_RTN_GET_REALTIME", 1: "MSG_INTERRUPT", 3: "MSG_GS_DONE, GS_OP_NOP", isa.MessageOrderedDone: "MSG_ORDERED_PS_DONE", isa.MessageAllocate: "MSG_GS_ALLOC_REQ",
}

func (t *text) control() {
	constant := int(uint16(t.imm))
	switch t.op {
	case isa.SEndpgm, isa.SBarrier, isa.SCodeEnd:
	case isa.SWaitcnt:
		loads, shared, exported := t.waitCounts()
		t.counts(count{"vmcnt", loads, 63}, count{"expcnt", exported, 7}, count{"lgkmcnt", shared, 63})
	case isa.SDelayAlu:
		t.add(isa.Delay(constant).String())
	case isa.SSendmsg:
		t.add(t.messageText(constant))
	case isa.SClause, isa.SWaitEvent, isa.SInstPrefetch, isa.SRoundMode:
		t.add(hex(constant))
	case isa.SWaitcntDepctr:
		t.dependencyCounts(bitField(constant))
	default:
		if constant > 64 && t.op.Class != isa.ClassBranch {
			t.add(hex(constant))
		} else {
			t.add(strconv.Itoa(constant))
		}
	}
}

func (t *text) messageText(message int) string {
	const cut, emit = 1, 2
	operation, stream := message>>4&7, message>>8&3
	switch {
	case message == isa.MessageFreeVGPRs && t.chip.FreesVGPRs:
		return "sendmsg(MSG_DEALLOC_VGPRS)"
	case message == messageTessellationFactors && t.isRDNA3():
		return "sendmsg(MSG_HS_TESSFACTOR)"
	case messageNames[message] != "" && (message != isa.MessageOrderedDone || !t.isRDNA3()):
		return "sendmsg(" + messageNames[message] + ")"
	case message&15 == 2 && operation >= cut && operation <= cut|emit:
		return fmt.Sprintf("sendmsg(MSG_GS, GS_OP_%s, %d)", [...]string{cut: "CUT", emit: "EMIT", cut | emit: "EMIT_CUT"}[operation], stream)
	}
	return fmt.Sprintf("sendmsg(%d, %d, %d)", message&15, operation, stream)
}

// A count is a field of a wait, which is left out if it is at its largest.
type count struct {
	name        string
	value, most int
}

func (t *text) counts(counts ...count) {
	isIdle := !slices.ContainsFunc(counts, func(c count) bool { return c.value != c.most })
	for _, c := range counts {
		t.flag(c.value != c.most || isIdle, fmt.Sprintf("%s(%d)", c.name, c.value))
	}
}

func (t *text) dependencyCounts(f bitField) {
	if f.bits(6, 5) != 0 {
		t.add(hex(int(f)))
		return
	}
	t.counts(
		count{"depctr_hold_cnt", f.bits(7, 7), 1}, count{"depctr_sa_sdst", f.bits(0, 0), 1}, count{"depctr_va_vdst", f.bits(15, 12), 15},
		count{"depctr_va_sdst", f.bits(11, 9), 7}, count{"depctr_va_ssrc", f.bits(8, 8), 1}, count{"depctr_va_vcc", f.bits(1, 1), 1},
		count{"depctr_vm_vsrc", f.bits(4, 2), 7},
	)
}
