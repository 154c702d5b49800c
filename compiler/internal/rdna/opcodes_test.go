package rdna

import (
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

// TestOpcodeTable has LLVM check each opcode's number, also those that no
// shader at hand needs. The emulator relies on the table too.
func TestOpcodeTable(t *testing.T) {
	var programs []testcorpus.Assembly
	for _, op := range isa.All {
		p := &Program{target: Navi21, iface: &parse(t, kernel).Interface, blocks: []*block{{}}}
		in := specimen(p, op)
		p.blocks[0].instrs = []*instr{in}
		encode(p)
		programs = append(programs, testcorpus.Assembly{Name: Navi21.Encoder.Format(in), Listing: p.Listing(), Code: p.Code})
	}
	testcorpus.CheckAssembly(t, 64, programs)
}

// specimen returns a well-formed instruction with an opcode.
func specimen(p *Program, op *isa.Op) *instr {
	s, v := func(r isa.Reg, n int) operand { return register(r, n) }, func(r isa.Reg, n int) operand { return register(isa.V0+r, n) }
	has := func(word string) bool { return strings.Contains(op.Name+"_", "_"+word+"_") }
	in, words := &instr{op: op}, (op.Bytes+3)/4
	var result, data operand
	switch {
	case op.Has(isa.Stores) && has("cmpswap"):
		data = v(8, 2*words)
	case op.Has(isa.Stores):
		data = v(8, max(words, 1))
	default:
		result = v(8, max(words, 1))
	}
	switch op.Format {
	case isa.SOPP:
		if op.Class == isa.ClassBranch {
			in.target = p.blocks[0]
		}
		return in
	case isa.SOPK:
		in.imm, in.args = 31<<11|isa.FlatScratchLo, []operand{register(isa.Null, 1)}
		return in
	case isa.SMEM:
		result, in.args = s(16, words), []operand{s(4, map[bool]int{true: 4, false: 2}[has("buffer")]), {}}
	case isa.MUBUF, isa.MTBUF:
		in.format = 22
		if op.Bytes == 0 {
			return in
		}
		in.args = []operand{s(4, 4), {}, word(0), data}
	case isa.Global:
		in.args = []operand{v(2, 2), {}, data}
	case isa.Scratch:
		in.args = []operand{v(2, 1), {}, data}
	case isa.DS:
		switch in.args = []operand{v(2, 1)}; {
		case op == isa.DSWrite2B32:
			in.args = append(in.args, v(3, 1), v(4, 1))
		case has("cmpst"):
			in.args = append(in.args, data, v(4, words))
		case op.Has(isa.Stores) || op == isa.DSBpermuteB32:
			in.args = append(in.args, v(4, words))
		}
		if has("rtn") {
			result = v(12, words)
		}
	case isa.MIMG:
		in.components, in.args = 1<<max(data.size, 1)-1, []operand{s(8, 8), {}, data, v(20, 1)}
		if has("sample") || has("gather4") || has("lod") {
			in.args[1] = s(4, 4)
		}
		for _, extra := range strings.Fields("o b c d d l cl mip") {
			if has(extra) {
				in.args = append(in.args, v(isa.Reg(2*len(in.args)), 1))
			}
		}
		if has("gather4") {
			result = v(8, 4)
		}
	case isa.EXP:
		in.args = make([]operand, 4)
		return in
	default:
		return arithmeticSpecimen(op)
	}
	if result.isReg() {
		in.defs = []operand{result}
	}
	return in
}

func arithmeticSpecimen(op *isa.Op) *instr {
	in := &instr{op: op}
	for i, t := range append([]isa.Type{op.Dst}, op.Src...) {
		o := register(isa.Reg(2*i), t.Dwords(64))
		switch {
		case t == isa.Mask:
			o = register(isa.VCC, 2)
		case op == isa.VFmamkF32 && i == 2 || op == isa.VFmaakF32 && i == 3:
			o = word(1000)
		case op.Format.IsVALU() && t != isa.Scalar:
			o = register(isa.V0+o.reg, int(o.size))
		}
		if i > 0 {
			in.args = append(in.args, o)
		} else if t != isa.None {
			in.defs = []operand{o}
		}
	}
	return in
}
