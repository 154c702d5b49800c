package mir

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// String returns the program for people to read, at any phase. For example:
//
//	BB2: linear from BB0 BB1, logical from BB1
//		%7:v1 = v_add_f32 %5, -%6 clamp
//		s_cbranch_scc0 to BB4, or else to BB3
func (p *Program) String() string {
	var out strings.Builder
	for _, b := range p.Blocks {
		fmt.Fprintf(&out, "BB%d:", b.Index)
		if len(b.Preds[SGPR]) > 0 {
			fmt.Fprintf(&out, " linear from%s, logical from%s", names(b.Preds[SGPR]...), cmp.Or(names(b.Preds[VGPR]...), " none"))
		}
		out.WriteString("\n")
		for _, in := range b.Instrs {
			out.WriteString("\t" + in.text(p.Allocated) + "\n")
		}
		if b.Branch != nil {
			fmt.Fprintf(&out, "\t%s to%s, or else to%s\n", b.Branch.Name, names(b.Succs[1]), names(b.Succs[0]))
		}
	}
	return out.String()
}

// Size returns the number of instructions.
func (p *Program) Size() (n int) {
	for _, b := range p.Blocks {
		n += len(b.Instrs)
	}
	return n
}

// Pressure returns the most VGPRs that are live at once, or in the end those that
// a wave gets. It is zero until scheduling has found what is live.
func (p *Program) Pressure() int {
	if p.Allocated || p.Counts.PreVGPRs == 0 {
		return p.VGPRs
	}
	return p.PeakDemand()[VGPR]
}

func names(blocks ...*Block) (text string) {
	for _, b := range blocks {
		text += fmt.Sprintf(" BB%d", b.Index)
	}
	return text
}

// flagNames and pieceNames are in the order of their constants.
var (
	flagNames = strings.Fields(`clamp mul:2 mul:4 div:2 e64 dpp bound_ctrl fi glc dlc offen idxen unorm tfe done compr vm
		mutable effect tied early_defs no_helpers resume copy slow leaves after_stores constant_data`)
	pieceNames = []string{"", ".b0", ".b1", ".b2", ".b3", ".lo", ".hi", ".swapped"}
)

func (in *Instr) text(allocated bool) string {
	if in.Halves != nil {
		return in.Halves[0].text(allocated) + " :: " + in.Halves[1].text(allocated)
	}
	var defs, args []string
	for _, o := range in.Defs {
		text := o.Text(allocated)
		if o.IsTemp() && !allocated {
			text += fmt.Sprintf(":%c%d", "sv"[o.Bank], o.Size)
		}
		defs = append(defs, text)
	}
	for _, o := range in.Args {
		args = append(args, o.Text(allocated)+pieceNames[o.Piece])
	}
	text := strings.TrimSpace(in.Op.Name + " " + strings.Join(args, ", "))
	if len(defs) > 0 {
		text = strings.Join(defs, ", ") + " = " + text
	}
	return text + in.fields()
}

// fields returns those that are set, each after a space.
func (in *Instr) fields() (text string) {
	number := func(name string, n int) {
		if n != 0 {
			text += fmt.Sprintf(" %s:%d", name, n)
		}
	}
	number("imm", int(in.Imm))
	number("components", int(in.Components))
	number("dim", int(in.Dim))
	number("format", int(in.Format))
	number("channel", int(in.Channel))
	number("offset1", int(in.SecondOffset))
	if in.Bits != 0 {
		text += fmt.Sprintf(" %s:%d", in.Combine, in.Bits)
	}
	for q, name := range [isa.NumQueues]string{"loads", "stores", "lds", "scalars", "exports", "parameters"} {
		if in.Op.Waits() && in.Wait[q] != isa.NoWait {
			text += fmt.Sprintf(" %s:%d", name, in.Wait[q])
		}
	}
	for bit, name := range flagNames {
		if in.Has(1 << bit) {
			text += " " + name
		}
	}
	if in.Target != nil {
		text += names(in.Target)
	}
	return text
}

var specialNames = map[isa.Reg]string{isa.VCC: "vcc", isa.VCC + 1: "vcc_hi", isa.ExitingWave: "src_pops_exiting_wave_id", isa.M0: "m0", isa.Null: "null", isa.Exec: "exec", isa.ExecHi: "exec_hi"}

// Text returns an operand as assemblers write it, but for a temporary that is
// not yet allocated.
func (o Operand) Text(allocated bool) string {
	text, number := "sv"[o.Bank:][:1], int(o.Reg%isa.V0)
	switch special := specialNames[o.Reg]; {
	case o.IsUndef():
		return "off"
	case o.IsConst():
		text = fmt.Sprintf("%#x", o.Value)
	case o.IsTemp() && !allocated:
		text = fmt.Sprintf("%%%d", o.Temp)
	case o.Size == 1 && (o.Reg == isa.VCC || o.Reg == isa.Exec):
		text = special + "_lo"
	case special != "":
		text = special
	case o.Size > 1:
		text += fmt.Sprintf("[%d:%d]", number, number+int(o.Size)-1)
	default:
		text += strconv.Itoa(number)
	}
	if o.Signed {
		text = "sext(" + text + ")"
	}
	if o.Abs {
		text = "|" + text + "|"
	}
	if o.Neg {
		text = "-" + text
	}
	return text
}
