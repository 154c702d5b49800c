package rdna

import (
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/asm"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

// TestOpcodeTable has LLVM check how the back end encodes each of its opcodes, also
// those that no shader at hand needs. The emulator's vectors check the foreign ones.
func TestOpcodeTable(t *testing.T) {
	for _, target := range Targets {
		testcorpus.CheckAssembly(t, &target.Chip, 64, specimens(t, target))
	}
}

// specimens leaves VOPD, which is for waves of 32, to the generated programs.
func specimens(t *testing.T, target *mir.Target) []testcorpus.Assembly {
	var programs []testcorpus.Assembly
	for _, op := range isa.All {
		if op.Has(isa.Foreign) || op == isa.ImageBvh64IntersectRay || !target.Has(op) || op == isa.VDual {
			continue
		}
		p := &mir.Program{Target: target, Interface: &parse(t, kernel).Interface, Blocks: []*mir.Block{{}}}
		in := specimen(p, op)
		p.Blocks[0].Instrs = []*mir.Instr{in}
		asm.Assemble(p)
		programs = append(programs, testcorpus.Assembly{Name: target.Encoder.Format(in), Listing: asm.Listing(p), Code: p.Code})
	}
	return programs
}

// specimen returns a well-formed instruction with an opcode.
func specimen(p *mir.Program, op *isa.Op) *mir.Instr {
	s, v := func(r isa.Reg, n int) mir.Operand { return mir.Register(r, n) }, func(r isa.Reg, n int) mir.Operand { return mir.Register(isa.V0+r, n) }
	has := func(word string) bool { return strings.Contains(op.Name+"_", "_"+word+"_") }
	in, words := &mir.Instr{Op: op}, (op.Bytes+3)/4
	var result, data mir.Operand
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
			in.Target = p.Blocks[0]
		}
		if op == isa.SSendmsg {
			in.Imm = isa.MessageAllocate
		}
		return in
	case isa.SOPK:
		in.Imm, in.Args = 31<<11|isa.FlatScratchLo, []mir.Operand{mir.Register(isa.Null, 1)}
		return in
	case isa.LDSDIR:
	case isa.SMEM:
		result, in.Args = s(16, words), []mir.Operand{s(4, map[bool]int{true: 4, false: 2}[has("buffer")]), {}}
	case isa.MUBUF, isa.MTBUF:
		in.Format = 22
		if op.Bytes == 0 {
			return in
		}
		in.Args = []mir.Operand{s(4, 4), {}, mir.Word(0), data}
	case isa.Global:
		in.Args = []mir.Operand{v(2, 2), {}, data}
	case isa.Scratch:
		in.Args = []mir.Operand{v(2, 1), {}, data}
	case isa.DS:
		in.Args = []mir.Operand{v(2, 1)}
		switch {
		case op == isa.DSWrite2B32:
			in.Args = append(in.Args, v(3, 1), v(4, 1))
		case has("cmpst"):
			in.Args = append(in.Args, data, v(4, words))
		case op.Has(isa.Stores) || op == isa.DSBpermuteB32:
			in.Args = append(in.Args, v(4, words))
		}
		if has("rtn") {
			result = v(12, words)
		}
	case isa.MIMG:
		in.Components, in.Args = 1<<max(data.Size, 1)-1, []mir.Operand{s(8, 8), {}, data, v(20, 1)}
		if has("sample") || has("gather4") || has("lod") {
			in.Args[1] = s(4, 4)
		}
		for _, extra := range strings.Fields("o b c d d l cl mip") {
			if has(extra) {
				in.Args = append(in.Args, v(isa.Reg(2*len(in.Args)), 1))
			}
		}
		if last := 2 + p.Target.MaxAddresses; len(in.Args) > last {
			in.Args = append(in.Args[:last], v(24, len(in.Args)-last))
		}
		if has("gather4") {
			result = v(8, 4)
		}
	case isa.EXP:
		in.Args = make([]mir.Operand, 4)
		return in
	default:
		return arithmeticSpecimen(op)
	}
	if result.IsReg() {
		in.Defs = []mir.Operand{result}
	}
	return in
}

func arithmeticSpecimen(op *isa.Op) *mir.Instr {
	in := &mir.Instr{Op: op}
	for i, t := range append([]isa.Type{op.Dst}, op.Src...) {
		o := mir.Register(isa.Reg(2*i), t.Dwords(64))
		switch {
		case t == isa.Sums:
			o = mir.Register(isa.V0+32, int(o.Size))
		case t == isa.Mask:
			o = mir.Register(isa.VCC, 2)
		case op == isa.VFmamkF32 && i == 2 || op == isa.VFmaakF32 && i == 3:
			o = mir.Word(1000)
		case op.Format.IsVALU() && t != isa.Scalar:
			o = mir.Register(isa.V0+o.Reg, int(o.Size))
		}
		if i > 0 {
			in.Args = append(in.Args, o)
		} else if t != isa.None {
			in.Defs = []mir.Operand{o}
		}
	}
	if op.Has(isa.Carries) {
		in.Defs = append(in.Defs, mir.Register(isa.VCC, 2))
	}
	return in
}
