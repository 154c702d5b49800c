package rdna

import (
	"hash/crc32"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/measure"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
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
	want := measure.Stats{
		Counts:   measure.Counts{VClause: 2, SClause: 1, PreSGPRs: 4, PreVGPRs: 3},
		MaxWaves: 32, Instrs: 10, CodeSize: 56, SGPRs: 4, VGPRs: 8, Latency: 683, InvThroughput: 43,
		Hash: crc32.ChecksumIEEE(p.Code), Copies: 1, VALU: 1, SALU: 1, VMEM: 3, SMEM: 1,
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

func TestBlockWeights(t *testing.T) {
	for depth, want := range map[mir.Nesting]float64{
		{}: 1, {Loops: 1}: 8, {Loops: 2}: 32, {Loops: 4}: 128, {UniformIfs: 2}: 0.25, {Loops: 1, DivergentIfs: 1}: 6,
	} {
		if got := depth.Weight(); got != want {
			t.Errorf("%+v weighs %v, want %v", depth, got, want)
		}
	}
}
