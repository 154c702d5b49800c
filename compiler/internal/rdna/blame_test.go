package rdna

import (
	"regexp"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

const difference = `%four = const 4
%at = ishl %lane, %four
%a = load_buffer %0, %at @0
%b = load_buffer %0, %at @0 base=8
%c = isub %a, %b
store_buffer %0, %at, %c @0`

func TestBlame(t *testing.T) {
	swap := func(in *mir.Instr) {
		if in.Op == isa.VSubNcU32 {
			in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
		}
	}
	for _, c := range []struct {
		phase, want string
		damage      func(*mir.Instr)
	}{
		{"simplify", "simplify", swap},
		{"schedule", "schedule", swap},
		{"peephole", "peephole", swap},
		{"encodings", "", swap},
		{"waits", "waits", func(in *mir.Instr) { in.Wait = isa.WaitForNothing }},
		{"regalloc", "regalloc", func(in *mir.Instr) {
			if in.Op == isa.VSubNcU32 {
				in.Args[0].Reg = in.Args[1].Reg
			}
		}},
	} {
		t.Run(c.phase, func(t *testing.T) {
			phase := &Phases[slices.IndexFunc(Phases[:], func(p Phase) bool { return p.Name == c.phase })]
			sound := phase.run
			t.Cleanup(func() { phase.run = sound })
			phase.run = func(p *mir.Program) {
				sound(p)
				for _, in := range p.Blocks[0].Instrs {
					c.damage(in)
				}
			}
			s := parse(t, kernel+difference)
			isWrong := func(b *isa.Binary) bool {
				return check.Run(check.Subject{Source: s, Final: s, Machine: emu.New(b, s).Run}, check.Options{}).Status == verdict.Miscompiled
			}
			if !isWrong(&mustCompile(t, s, true).Binary) {
				t.Fatal("the damage does not show")
			}
			if got := Blame(s, Options{Target: Navi21, UniformIfs: true}, isWrong); got != c.want {
				t.Errorf("blamed %q, want %q", got, c.want)
			}
		})
	}
}

func TestPrinting(t *testing.T) {
	after := map[string]string{}
	s := parse(t, kernel+"if %uniform {\n"+difference+"\n}")
	_, err := Compile(s, Options{Target: Navi21, UniformIfs: true}, func(phase *Phase, p *mir.Program) { after[phase.Name] = p.String() })
	if err != nil {
		t.Fatal(err)
	}
	for phase, pattern := range map[string]string{
		"select":   `s_cbranch_scc\d to BB2, or else to BB1\nBB1: linear from BB0, logical from BB0\n`,
		"schedule": `%\d+:v1 = v_sub_nc_u32 %\d+, %\d+\n`,
		"regalloc": `v\d = buffer_load_dword s\[\d:\d\], v\d, 0x0, off imm:8 offen`,
		"waits":    `s_waitcnt loads:0\n`,
	} {
		if !regexp.MustCompile(pattern).MatchString(after[phase]) {
			t.Errorf("after %s, nothing matches %s in\n%s", phase, pattern, after[phase])
		}
	}
}
