package rdna

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/asm"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

var faultSeed = flag.Uint64("fault-seed", 1, "the seed of TestSeededFaultsAreCaught")

// faults damage an instruction, or report that they do not apply to it. None
// changes its length.
var faults = []struct {
	name  string
	plant func(p *Result, in *mir.Instr, r *rand.Rand) bool
}{
	{"a swapped operand", func(_ *Result, in *mir.Instr, _ *rand.Rand) bool {
		last := len(in.Args) - 1
		if in.Op == isa.VCndmaskB32 {
			last--
		}
		if last < 1 || !in.Op.Format.IsVALU() && in.Op.Format != isa.MIMG || in.Op.Swapped == in.Op && last == 1 || isSymmetric(in) {
			return false
		}
		a, b := &in.Args[last-1], &in.Args[last]
		if !a.InVGPR() || !b.InVGPR() || a.Reg == b.Reg || a.Size != b.Size {
			return false
		}
		*a, *b = *b, *a
		return true
	}},
	{"a wrong register", func(p *Result, in *mir.Instr, r *rand.Rand) bool {
		if len(in.Args) == 0 {
			return false
		}
		o := &in.Args[r.IntN(len(in.Args))]
		if !o.IsReg() || o.Size != 1 || o.Reg >= isa.VCC && o.Reg < isa.V0 || in.Has(mir.FlagTied) {
			return false
		}
		first, count := isa.Reg(0), p.Stats.SGPRs
		if o.Bank == mir.VGPR {
			first, count = isa.V0, p.VGPRs
		}
		o.Reg = first + (o.Reg-first+1+isa.Reg(r.IntN(max(count-1, 1))))%isa.Reg(max(count, 2))
		return true
	}},
	{"a lost wait", func(_ *Result, in *mir.Instr, _ *rand.Rand) bool {
		if in.Op != isa.SWaitcnt {
			return false
		}
		in.Wait = isa.WaitForNothing
		return true
	}},
	{"a flipped branch", func(_ *Result, in *mir.Instr, _ *rand.Rand) bool {
		if mir.OppositeBranch[in.Op] == nil {
			return false
		}
		in.Op = mir.OppositeBranch[in.Op]
		return true
	}},
}

// isSymmetric reports whether the last two operands can change places unnoticed.
func isSymmetric(in *mir.Instr) bool {
	return slices.Contains([]*isa.Op{
		isa.VFmac[0], isa.VFmac[1], isa.VPkAddF16, isa.VPkMulF16, isa.VMulLoU32, isa.VMulHiU32, isa.VMulHiI32, isa.VAdd3U32, isa.VOr3B32, isa.VXor3B32,
		isa.VMin3F32, isa.VMax3F32, isa.VMed3F32, isa.VMin3I32, isa.VMax3I32, isa.VMin3U32, isa.VMax3U32,
	}, in.Op)
}

// executed returns the instructions that a machine has run.
func executed(p *mir.Program, m *emu.Machine) (list []*mir.Instr) {
	var words []uint32
	for _, b := range p.Blocks {
		for _, in := range b.Instrs {
			if m.Reached(4 * len(words)) {
				list = append(list, in)
			}
			words = p.Target.Encoder.Append(words, in)
		}
	}
	return list
}

func TestSeededFaultsAreCaught(t *testing.T) {
	const total = 200
	shaders, config, r := testcorpus.BuiltIn(t), testcorpus.Config(t, nil), rand.New(rand.NewPCG(*faultSeed, 0))
	caught := 0
	for planted, tries := 0, 0; planted < total; tries++ {
		if tries == 10*total {
			t.Fatalf("only %d faults could be planted in %d tries: do the shaders verify?", planted, tries)
		}
		shader, kind := shaders[r.IntN(len(shaders))], faults[planted%len(faults)]
		source, err := shader.Translate(64)
		if err != nil {
			t.Fatal(err)
		}
		final := opt.Run(source.Clone(), config)[config].Shader
		p := mustCompile(t, final, true)
		verify := func(m *emu.Machine) verdict.Status {
			return check.Run(check.Subject{Source: source, Final: final, Config: config, Machine: m.Run}, check.Options{}).Status
		}
		sound := emu.New(&p.Binary, final)
		if verify(sound) != verdict.Correct {
			continue
		}
		candidates := executed(p.Program, sound)
		r.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
		i := slices.IndexFunc(candidates, func(in *mir.Instr) bool { return kind.plant(p, in, r) })
		if i < 0 {
			continue
		}
		planted++
		asm.Assemble(p.Program)
		if verify(emu.New(&p.Binary, final)) == verdict.Miscompiled {
			caught++
		} else {
			t.Logf("%s: %s survived, as %s", shader.ID(), kind.name, Navi21.Encoder.Format(candidates[i]))
		}
	}
	t.Logf("%d of %d faults were caught", caught, total)
	if caught*100 < total*95 {
		t.Error("that is less than 95%")
	}
}
