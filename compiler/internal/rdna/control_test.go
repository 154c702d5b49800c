package rdna

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

const kernel = `shader cs workgroup=64x1x1
resource @0 storage layout=0:uint32[0*4]
%0 = const 0
%group = sysval workgroup_id_x
%lane = sysval local_id_x
%uniform:1 = ieq %group, %0
%divergent:1 = ieq %lane, %0
`

const store = "\nstore_buffer %0, %0, %lane @0\n"

func parse(t testing.TB, text string) *ir.Shader {
	t.Helper()
	s, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustCompile(t testing.TB, s *ir.Shader, uniformIfs bool) *Result {
	t.Helper()
	p, err := Compile(s, Options{Target: Navi21, UniformIfs: uniformIfs}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// graphs describes each block after the first as its linear predecessors, a
// slash, its logical ones, and a star if it is at top level.
func graphs(p *mir.Program) string {
	var blocks []string
	for _, b := range p.Blocks[1:] {
		var preds [len(mir.Banks)]string
		for _, k := range mir.Banks {
			for _, pred := range b.Preds[k] {
				preds[k] += fmt.Sprintf("%x", pred.Index)
			}
		}
		blocks = append(blocks, preds[mir.SGPR]+"/"+preds[mir.VGPR]+map[bool]string{true: "*"}[b.AtTopLevel()])
	}
	return strings.Join(blocks, " ")
}

func TestTheTwoGraphs(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"a uniform if has the same edges in both, and merges at top level",
			"if %uniform {" + store + "}", "0/0 0/0 12/12*"},
		{"a divergent if passes through a block that inverts EXEC, and can skip a side",
			"if %divergent {" + store + "}", "0/0 0/ 12/* 3/0 4/14*"},
		{"a side that ends in a uniform break has no edge to the merge, which is not at top level",
			"loop {\nif %uniform {\nbreak\n}\n}", "04/04 1/1 1/1 3/3 2/2*"},
		{"if both sides do, there is no merge block",
			"loop {\nif %uniform {\nbreak\n} else {\nbreak\n}\n}", "0/0* 1/1 1/1 23/23*"},
		{"a side whose lanes all left by a divergent break has only a linear edge to the merge, block 7",
			"loop {\nif %divergent {\nif %uniform {\nbreak\n}\n}\n}", "0b/0b 1/1 2/2 3/ 3/ 2/2 56/6 1/ 78/ 9/1 a/7a 4/3*"},
		{"if both sides do, the merge, block 9, has no logical edge at all",
			"loop {\nif %divergent {\nif %uniform {\nbreak\n} else {\nbreak\n}\n}\n}", "0d/0d 1/1 2/2 3/ 3/ 2/2 6/ 6/ 58/ 1/ 9a/ b/1 c/c 47/36*"},
	} {
		if got := graphs(isel.Select(parse(t, kernel+c.body), Navi21, true)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAUniformIfLeavesExecAlone(t *testing.T) {
	s := parse(t, kernel+"if %uniform {"+store+"}")
	if on := mustCompile(t, s, true).Listing(); strings.Contains(on, "exec") || !strings.Contains(on, "s_cbranch_scc") {
		t.Errorf("with uniform ifs:\n%s", on)
	}
	if off := mustCompile(t, s, false).Listing(); !strings.Contains(off, "s_and_saveexec") || strings.Contains(off, "s_cbranch_scc") {
		t.Errorf("without them:\n%s", off)
	}
}

func TestAVectorPhiHasAdjacentRegisters(t *testing.T) {
	p := isel.Select(parse(t, kernel+"%v:32x3 = vec %lane, %group, %0\nif %divergent {\na:\n%w:32x3 = load_buffer %0, %lane @0\n} else {\nb:\n}\n"+
		"%p:32x3 = phi a:%w, b:%v\n%x = mov %p .x\nstore_buffer %0, %0, %x @0"), Navi21, false)
	if phis := p.Blocks[len(p.Blocks)-1].Phis(); len(phis) != 1 || phis[0].Defs[0].Class != mir.VGPR.Class(3) {
		t.Errorf("the phis are %v", phis)
	}
}

func TestLongJumps(t *testing.T) {
	var body strings.Builder
	const n = 17_000 // of eight bytes each
	for i := range n {
		fmt.Fprintf(&body, "%%k%d = const %d\n%%v%d = imul %%v%d, %%k%d\n", i, 2*i+1001, i+1, i, i)
	}
	s := parse(t, kernel+fmt.Sprintf("%%1 = const 1\n%%2 = const 2\nentry:\nloop {\n%%i = phi entry:%%0, back:%%next\n%%v0 = phi entry:%%lane, back:%%v%d\n", n)+
		"%done:1 = uge %i, %2\nif %done {\nbreak\n}\nback:\n%next = iadd %i, %1\n"+body.String()+"}\n%at = ishl %lane, %2\nstore_buffer %0, %at, %v0 @0")
	p := mustCompile(t, s, true)
	if jumps := strings.Count(p.Listing(), "s_setpc"); jumps != 2 {
		t.Errorf("%d long jumps, want one out of the loop and one round it", jumps)
	}
	if r := check.Run(check.Subject{Source: s, Final: s, Machine: emu.New(&p.Binary, s).Run}, check.Options{Seeds: []uint64{0}}); r.Status != verdict.Correct {
		t.Errorf("%s", r)
	}
	testcorpus.CheckAssembly(t, &isa.Navi21, 64, []testcorpus.Assembly{{Name: "the loop", Listing: p.Listing(), Code: p.Code}})
}
