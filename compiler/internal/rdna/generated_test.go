package rdna

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/generate"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/compiler/internal/reduce"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

var (
	first    = flag.Uint64("first", 0, "the seed of the first generated program")
	programs = flag.Uint64("programs", 400, "how many programs to generate")
)

// A setting is one way through the compiler.
type setting struct {
	config     *opt.Config
	uniformIfs bool
	target     *mir.Target
	plain      bool // the optional phases are left out
}

// settings includes one with few optimisations, which leaves the back end
// shapes that it would otherwise seldom see, one for a chip without features, and
// one without the optional phases.
func settings(t *testing.T) []setting {
	defaults, _ := options.Parse(map[string]string{"validate": "on"})
	rough, err := opt.NewConfig(defaults, []string{"if_to_select", "unroll", "fold", "algebraic", "phis_to_scalar", "simplify_phis", "dead_cf"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	plain := isa.Navi21
	plain.Features = isa.Features{}
	return []setting{
		{testcorpus.Config(t, map[string]string{"validate": "on"}), true, Navi21, false},
		{testcorpus.Config(t, map[string]string{"gcm": "aggressive", "phis": "all-sources", "validate": "on"}), false, Navi21, false},
		{rough, true, Navi21, false},
		{testcorpus.Config(t, nil), true, NewTarget(plain), false},
		{testcorpus.Config(t, nil), true, Navi21, true},
		{testcorpus.Config(t, nil), true, Navi31, false},
		{rough, false, Navi31, false},
		{testcorpus.Config(t, nil), true, Navi31, true},
	}
}

// compileAndCheck takes a shader through the whole compiler and both checks.
func (s setting) compileAndCheck(source *ir.Shader) (p *Result, r check.Report, err error) {
	final := opt.Run(source.Clone(), s.config)[s.config]
	if final.Err != nil {
		return nil, r, final.Err
	}
	o := Options{Target: s.target, UniformIfs: s.uniformIfs, Validate: true}
	for i, phase := range Phases {
		o.Disabled[i] = s.plain && phase.Optional()
	}
	p, err = Compile(final.Shader, o, nil)
	if err != nil {
		return nil, r, err
	}
	subject := check.Subject{Source: source, Final: final.Shader, Config: s.config, Machine: emu.New(&p.Binary, final.Shader).Run}
	return p, check.Run(subject, check.Options{Seeds: []uint64{2, 3}}), nil
}

func (s setting) fails(source *ir.Shader) bool {
	_, r, err := s.compileAndCheck(source)
	return err != nil || r.Status == verdict.Miscompiled && !r.Undefined
}

func TestGeneratedPrograms(t *testing.T) {
	all := settings(t)
	var ok, sgprSpills, vgprSpills uint64
	type launch struct {
		chip     *isa.Chip
		waveSize int
	}
	assemblies := map[launch][]testcorpus.Assembly{}
	for seed := *first; seed < *first+*programs; seed++ {
		source, s := generate.Program(seed), all[seed%uint64(len(all))]
		switch seed / uint64(len(all)) % 8 {
		case 1:
			source.FlushDenormals = 16 | 32 | 64
		case 2:
			source.KeepDenormals = 16 | 32 | 64
		}
		p, r, err := s.compileAndCheck(source)
		switch {
		case (err != nil || r.Status == verdict.Miscompiled) && t.Failed():
			t.Errorf("program %d: %v %s", seed, err, r)
			continue
		case err != nil || r.Status == verdict.Miscompiled:
			t.Errorf("program %d: %v %s\nReduced, for testdata:\n%s", seed, err, r, reduce.Shader(t.Context(), source, s.fails))
			continue
		case !s.target.SDWA && strings.Contains(p.Listing(), "_sdwa"):
			t.Errorf("program %d uses SDWA, which its chip lacks:\n%s", seed, p.Listing())
		case r.Status == verdict.Correct:
			ok++
		}
		sgprSpills, vgprSpills = sgprSpills+uint64(min(p.Stats.SpillSGPRs, 1)), vgprSpills+uint64(min(p.Stats.SpillVGPRs, 1))
		if l := (launch{p.Chip, p.WaveSize}); len(assemblies[l]) < 100 {
			assemblies[l] = append(assemblies[l], testcorpus.Assembly{Name: "a generated program", Listing: p.Listing(), Code: p.Code})
		}
	}
	t.Logf("%d of %d programs agree; %d spill SGPRs and %d VGPRs", ok, *programs, sgprSpills, vgprSpills)
	if *programs >= 100 && (ok*100 < *programs*95 || sgprSpills == 0 || vgprSpills == 0) {
		t.Error("the programs do not test enough")
	}
	for l, list := range assemblies {
		testcorpus.CheckAssembly(t, l.chip, l.waveSize, list)
	}
}

// Without the optional phases, these programs have idle phis in a block that needs every SGPR.
func TestAnIdlePhiGivesUpItsRegisters(t *testing.T) {
	plain := setting{testcorpus.Config(t, nil), true, Navi21, true}
	for _, seed := range []uint64{5708, 9764, 702839} {
		if _, r, err := plain.compileAndCheck(generate.Program(seed)); err != nil || r.Status != verdict.Correct {
			t.Errorf("program %d: %v %s", seed, err, r)
		}
	}
}

// TestReducedPrograms runs the programs in testdata, each of which some fault
// of the compiler was reduced to, or which has a shape that is seldom generated.
func TestReducedPrograms(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ir")
	if len(paths) == 0 {
		t.Fatal("testdata is empty")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, s := range settings(t) {
			p, r, err := s.compileAndCheck(parse(t, string(text)))
			if err != nil || r.Status != verdict.Correct {
				t.Fatalf("%s, setting %d: %v %s", path, i, err, r)
			}
			testcorpus.CheckAssembly(t, p.Chip, p.WaveSize, []testcorpus.Assembly{{Name: path, Listing: p.Listing(), Code: p.Code}})
		}
	}
}
