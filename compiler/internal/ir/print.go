package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// String returns s in the text form that [Parse] reads. Values are numbered in
// program order, so equal shaders print alike.
func (s *Shader) String() string {
	p := s.NewPrinter()
	p.declarations()
	p.list(&s.Body, "")
	return p.out.String()
}

// A Printer formats the instructions of one shader.
type Printer struct {
	shader  *Shader
	numbers []int32
	out     strings.Builder
}

// NewPrinter returns a printer for s as it is now.
func (s *Shader) NewPrinter() *Printer {
	p := &Printer{shader: s, numbers: make([]int32, s.NumValues())}
	n := int32(0)
	for v := range s.Values() {
		if v.Type != Void {
			p.numbers[v.ID] = n
			n++
		}
	}
	return p
}

func (p *Printer) declarations() {
	s, out := p.shader, &p.out
	fmt.Fprintf(out, "shader %s wave=%d", s.Stage, s.WaveSize)
	if s.Invocations() > 1 {
		fmt.Fprintf(out, " workgroup=%dx%dx%d", s.Workgroup[0], s.Workgroup[1], s.Workgroup[2])
	}
	if m := s.Merge; s.IsMerged() {
		fmt.Fprintf(out, " after=%s vertices=%d invocations=%d", m.First, m.Vertices, m.Invocations)
		out.WriteString(number("corners", m.Corners) + number("emitted", m.Emitted))
	}
	out.WriteString(number("shared", s.SharedBytes) + number("scratch", s.ScratchBytes))
	out.WriteString(flag("prolog", s.Prolog) + flag("epilog", s.Epilog) + flag("depth_in_epilog", s.DepthInEpilog) + flag("unoptimised", s.Unoptimised))
	out.WriteString(flag("null_descriptors", s.NullDescriptors))
	out.WriteString(flag("feeds_ring", s.FeedsRing) + number("flush", s.FlushDenormals) + number("keep", s.KeepDenormals))
	out.WriteString(number("keep_specials", s.KeepSpecials) + number("round_to_even", s.RoundToEven) + number("round_to_zero", s.RoundToZero) + "\n")
	if s.Push.Size() > 0 {
		fmt.Fprintf(out, "push %s\n", s.Push)
	}
	if len(s.Constants) > 0 {
		fmt.Fprintf(out, "constants %x\n", s.Constants)
	}
	for _, r := range s.Resources {
		fmt.Fprintf(out, "resource @%d %s set=%d binding=%d count=%d", r.ID, resourceKindNames[r.Kind], r.Set, r.Binding, r.Count)
		if r.IsBuffer() {
			fmt.Fprintf(out, " layout=%s%s", r.Layout, flag("robust", r.Robust)+flag("measured", r.Measured))
		} else if r.IsImage() {
			fmt.Fprintf(out, " dim=%s texel=%s%s%s", dimNames[r.Dim], kindNames[r.Texel],
				flag("arrayed", r.Arrayed), flag("multisampled", r.Multisampled))
		}
		out.WriteByte('\n')
	}
	for _, in := range s.Inputs {
		fmt.Fprintf(out, "input %d %s%s%s%s%s%s\n", in.Location, kindNames[in.Kind], number("format", uint32(in.Format)),
			number("binding", in.Binding), number("offset", in.Offset), flag("per_instance", in.PerInstance), number("divisor", in.Divisor))
	}
	for _, t := range s.Targets {
		fmt.Fprintf(out, "target %d format=%d mask=%d\n", t.Location, t.Format, t.Mask)
	}
	used := make([]bool, len(s.Variables))
	for v := range s.Values() {
		if v.Var != nil {
			used[v.Var.ID] = true
		}
	}
	for _, v := range s.Variables {
		if used[v.ID] {
			fmt.Fprintf(out, "var $%d %s len=%d\n", v.ID, v.Type, v.Len)
		}
	}
}

func number(name string, n uint32) string {
	return flag(name+"="+strconv.FormatUint(uint64(n), 10), n != 0)
}

func flag(name string, set bool) string {
	if set {
		return " " + name
	}
	return ""
}

// String formats a layout as OFFSET:TYPE[COUNT*STRIDE], where the type is a
// scalar such as float32, or fields between parentheses and separated by +.
func (l Layout) String() string {
	text := kindNames[l.Kind] + strconv.Itoa(int(l.Bits))
	if l.Bits == 0 {
		fields := make([]string, len(l.Fields))
		for i, f := range l.Fields {
			fields[i] = f.String()
		}
		text = "(" + strings.Join(fields, "+") + ")"
	}
	if l.Stride != 0 {
		text += fmt.Sprintf("[%d*%d]", l.Count, l.Stride)
	}
	return fmt.Sprintf("%d:%s", l.Offset, text)
}

func (p *Printer) list(l *List, indent string) {
	for b := l.First; ; b = b.Next.After {
		fmt.Fprintf(&p.out, "%sb%d:\n", indent, b.ID)
		for v := range b.Values() {
			if v.Op != OpBranch {
				p.out.WriteString(indent + "  " + p.Value(v) + "\n")
			}
		}
		c := b.Next
		if c == nil {
			return
		}
		hints := flag("dont_flatten", c.DontFlatten) + flag("dont_unroll", c.DontUnroll) + flag("unroll", c.Unroll)
		if c.IsLoop {
			fmt.Fprintf(&p.out, "%s  loop%s {\n", indent, hints)
			p.list(&c.Body, indent+"  ")
		} else {
			fmt.Fprintf(&p.out, "%s  if %s%s {\n", indent, p.name(c.Cond()), hints)
			p.list(&c.Then, indent+"  ")
			p.out.WriteString(indent + "  } else {\n")
			p.list(&c.Else, indent+"  ")
		}
		p.out.WriteString(indent + "  }\n")
	}
}

func (p *Printer) name(v *Value) string {
	if v.Block == nil {
		return "%removed"
	}
	return "%" + strconv.Itoa(int(p.numbers[v.ID]))
}

// Value formats one instruction.
func (p *Printer) Value(v *Value) string {
	var text string
	if v.Type != Void {
		text = p.name(v) + ":" + v.Type.String() + " = "
	}
	args := make([]string, len(v.Args))
	for i, a := range v.Args {
		args[i] = " " + p.name(a)
		if v.Op == OpPhi {
			args[i] = fmt.Sprintf(" b%d:%s", v.From[i].ID, p.name(a))
		}
	}
	text += v.Op.String() + strings.Join(args, ",") + formatImm(v) + number("base", v.Base)
	if v.Res != nil {
		text += " @" + strconv.Itoa(v.Res.ID)
	}
	if v.Sampler != nil {
		text += " @" + strconv.Itoa(v.Sampler.ID)
	}
	if v.Var != nil {
		text += " $" + strconv.Itoa(v.Var.ID)
	}
	return text + flag("combine="+v.Combine.String(), v.Combine != OpInvalid) +
		flag("with="+joinBits(texArgNames, uint64(v.Tex)), v.Tex != 0) +
		flag("access="+joinBits(accessNames, uint64(v.Access)), v.Access != 0) + flag("exact", v.Exact) + flag("relaxed", v.Relaxed)
}

var accessNames = []string{"reorder", "coherent", "volatile", "non_uniform"}

func joinBits(names []string, mask uint64) string {
	var set []string
	for i, name := range names {
		if mask>>i&1 != 0 {
			set = append(set, name)
		}
	}
	return strings.Join(set, "+")
}

func formatImm(v *Value) string {
	switch ops[v.Op].imm {
	case immConst:
		return " " + FormatConst(v.Type.Bits, v.Imm)
	case immSwizzle:
		n := int(v.Type.Comps)
		if v.Op == OpQuadSwizzle {
			n = 4
		}
		text := " ."
		for i := range n {
			text += string("xyzw"[v.Swizzle().At(i)])
		}
		return text
	case immSysval:
		return " " + sysvalNames[v.Imm]
	case immAtomic:
		return " " + atomicNames[v.Imm]
	case immLeeway:
		return " " + leewayNames[v.Imm]
	case immBarrier:
		return flag(joinBits(barrierNames, v.Imm), v.Imm != 0)
	case immNumber:
		return " " + strconv.FormatUint(v.Imm, 10)
	}
	return ""
}

// FormatConst formats bits as what they most likely are: a small integer, a
// float of ordinary magnitude, or else hexadecimal.
func FormatConst(size uint8, bits uint64) string {
	if size == 1 {
		return strconv.FormatBool(bits != 0)
	}
	if n := Signed(size, bits); n >= -256 && n < 1<<(size/2+2) {
		return strconv.FormatInt(n, 10)
	}
	if x := FloatValue(size, bits); size >= 16 && math.Abs(x) > 1e-9 && math.Abs(x) < 1e9 {
		text := strconv.FormatFloat(x, 'f', -1, int(max(size, 32)))
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return text
	}
	return "0x" + strconv.FormatUint(bits, 16)
}
