package rdna

import (
	"hash/crc32"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

func TestStatisticsOfAKnownProgram(t *testing.T) {
	p := mustCompile(t, parse(t, kernel+"%a = load_buffer %0, %lane @0\n%b = load_buffer %0, %lane @0 base=8\n%c = fadd %a, %b\nstore_buffer %0, %lane, %c @0"), true)
	const listing = `BB0:
	s_movk_i32 s1, 0x8000
	s_load_dwordx4 s[0:3], s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
	s_clause 0x1
	buffer_load_dword v1, v0, s[0:3], 0 offen
	buffer_load_dword v2, v0, s[0:3], 0 offen offset:8
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v1, v1, v2
	buffer_store_dword v1, v0, s[0:3], 0 offen
	s_endpgm
`
	if got := p.Listing(); got != listing {
		t.Fatalf("the code is:\n%s", got)
	}
	// The scalar load issues in cycle 2 and is done in 32. The vector loads issue
	// in 34 and 35, and are done in 355. The add's second half issues in 357, so
	// the store can in 362, and the end when that is done. Three loads and stores
	// are the busiest unit's use, so all 16 waves overlap.
	want := Stats{
		MaxWaves: 32, Instrs: 10, CodeSize: 56, SGPRs: 4, VGPRs: 8, Latency: 683, InvThroughput: 43, VClause: 2, SClause: 1,
		Hash: crc32.ChecksumIEEE(p.Code), Copies: 1, PreSGPRs: 4, PreVGPRs: 3, VALU: 1, SALU: 1, VMEM: 3, SMEM: 1,
	}
	if p.Stats != want {
		t.Errorf(" got %+v\nwant %+v", p.Stats, want)
	}
}

func TestHalfAWaveIssuesOnce(t *testing.T) {
	const chain = "%a = ixor %lane, %group\n%b = ishl %a, %lane\n%c = isub %b, %lane\n%d = imax %c, %a\n%e = ixor %d, %b\n"
	latency := func(header string) int {
		return mustCompile(t, parse(t, header+chain+"store_shared %lane, %e"), true).Stats.Latency
	}
	if full, half := latency(kernel), latency(strings.Replace(kernel, "64x1x1", "32x1x1", 1)); full != half+5 {
		t.Errorf("five dependent instructions take %d cycles for 64 invocations, and %d for 32", full, half)
	}
}

func TestOccupancy(t *testing.T) {
	for _, c := range []struct{ waveSize, vgprs, lds, group, cus, want int }{
		{64, 32, 0, 1, 1, 16}, {64, 33, 0, 1, 1, 12}, {64, 48, 0, 1, 1, 10}, {64, 256, 0, 1, 1, 2},
		{32, 32, 0, 1, 1, 16}, {32, 65, 0, 1, 1, 12},
		// Twelve groups fit in two CUs, where a share of the LDS for each wave would give four waves a SIMD.
		{64, 8, 9728, 1, 2, 3}, {64, 8, 16 << 10, 4, 2, 8}, {64, 8, 64 << 10, 1, 2, 1},
		// Two groups fit in two CUs, and one in one.
		{64, 8, 44 << 10, 16, 2, 8}, {64, 8, 40 << 10, 4, 2, 3}, {64, 8, 40 << 10, 4, 1, 2},
	} {
		if got := isa.Navi21.Waves(c.waveSize, c.vgprs, isa.Group{Waves: c.group, LDSBytes: c.lds, CUs: c.cus}); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestBlockWeights(t *testing.T) {
	for depth, want := range map[nesting]float64{
		{}: 1, {loops: 1}: 8, {loops: 2}: 32, {loops: 4}: 128, {uniformIfs: 2}: 0.25, {loops: 1, divergentIfs: 1}: 6,
	} {
		if got := depth.weight(); got != want {
			t.Errorf("%+v weighs %v, want %v", depth, got, want)
		}
	}
}

// TestOpcodeTable has LLVM check each opcode's number, also those that no
// shader at hand needs. The emulator relies on the table too.
func TestOpcodeTable(t *testing.T) {
	var programs []testcorpus.Assembly
	for _, op := range isa.All {
		p := &Program{iface: &parse(t, kernel).Interface, blocks: []*block{{}}}
		in := specimen(p, op)
		p.blocks[0].instrs = []*instr{in}
		encode(p)
		programs = append(programs, testcorpus.Assembly{Name: format(in), Listing: p.Listing(), Code: p.Code})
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
		if in.mask = 22; op.Bytes == 0 {
			return in
		}
		in.args = []operand{s(4, 4), {}, word(0), data}
	case isa.Global:
		in.args = []operand{v(2, 2), {}, data}
	case isa.Scratch:
		in.args = []operand{v(2, 1), {}, data}
	case isa.DS:
		switch in.args = []operand{v(2, 1)}; {
		case op == isa.DSWrite2:
			in.args = append(in.args, v(3, 1), v(4, 1))
		case has("cmpst"):
			in.args = append(in.args, data, v(4, words))
		case op.Has(isa.Stores) || op == isa.DSBpermute:
			in.args = append(in.args, v(4, words))
		}
		if has("rtn") {
			result = v(12, words)
		}
	case isa.MIMG:
		in.mask, in.args = 1<<max(data.size, 1)-1, []operand{s(8, 8), {}, data, v(20, 1)}
		if op.Code >= 0x20 {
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
		case op == isa.VFmaMK && i == 2 || op == isa.VFmaAK && i == 3:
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
