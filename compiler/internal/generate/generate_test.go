package generate_test

import (
	"flag"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/generate"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/reduce"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

var (
	first    = flag.Uint64("first", 0, "the seed of the first program")
	programs = flag.Uint64("programs", 300, "how many programs to generate")
)

func optimiseAndCheck(s *ir.Shader, config *opt.Config) (check.Report, error) {
	r := opt.Run(s.Clone(), config)[config]
	if r.Err != nil {
		return check.Report{}, r.Err
	}
	return check.Run(check.Subject{Source: s, Final: r.Shader, Config: config}, check.Options{Seeds: []uint64{2, 3}}), nil
}

func TestProgramsSurviveOptimisation(t *testing.T) {
	configs := []*opt.Config{
		testcorpus.Config(t, map[string]string{"validate": "on"}),
		testcorpus.Config(t, map[string]string{"gcm": "aggressive", "phis": "all-sources", "dot": "any"}),
		testcorpus.Config(t, map[string]string{"phis": "by-width"}),
	}
	var ok uint64
	var total check.Report
	for seed := *first; seed < *first+*programs; seed++ {
		s, config := generate.Program(seed), configs[seed%uint64(len(configs))]
		if err := s.Validate(); err != nil {
			t.Fatalf("program %d: %v", seed, err)
		}
		r, err := optimiseAndCheck(s, config)
		total.Results, total.Compared = total.Results+r.Results, total.Compared+r.Compared
		switch {
		case err != nil:
			t.Errorf("program %d: %v", seed, err)
		case r.Undefined:
			t.Errorf("program %d depends on an undefined value", seed)
		case r.Status == verdict.Correct:
			ok++
		case r.Status == verdict.Miscompiled && t.Failed():
			t.Errorf("program %d: %s", seed, r)
		case r.Status == verdict.Miscompiled:
			t.Errorf("program %d: %s\n%s", seed, r, reduce.Shader(t.Context(), s, miscompiledBy(config)))
		}
	}
	t.Logf("%d of %d programs ok; %d of %d results compared", ok, *programs, total.Compared, total.Results)
	if ok*100 < *programs*95 {
		t.Error("too few programs were checked")
	}
}

func miscompiledBy(config *opt.Config) func(*ir.Shader) bool {
	return func(s *ir.Shader) bool {
		r, _ := optimiseAndCheck(s, config)
		return r.Status == verdict.Miscompiled && !r.Undefined
	}
}

func TestSeedDecidesProgram(t *testing.T) {
	if once, again := generate.Program(7), generate.Program(7); once.String() != again.String() {
		t.Error("one seed gave two programs")
	}
}

func TestProgramsUseEveryOperation(t *testing.T) {
	// Passes make these, or only real shaders have a use for them.
	absent := map[ir.Op]bool{
		ir.OpUndef: true, ir.OpPhi: true, ir.OpCubeFace: true, ir.OpCubeS: true, ir.OpCubeT: true, ir.OpCubeMajor: true,
		ir.OpLoadConstant: true, ir.OpLoadScratch: true, ir.OpStoreScratch: true, ir.OpBufferSize: true, ir.OpAtomicGlobal: true,
		ir.OpQueryLod: true, ir.OpImageAtomic: true, ir.OpImageSize: true, ir.OpImageLevels: true, ir.OpImageSamples: true,
		ir.OpPack16: true, ir.OpPkAdd: true, ir.OpPkMul: true, ir.OpPkFma: true, ir.OpPkMin: true, ir.OpPkMax: true,
		ir.OpLeeway: true, ir.OpLoadVertex: true, ir.OpSceneAddress: true, ir.OpIntersectRay: true, ir.OpMatrixProduct: true,
	}
	var used [ir.NumOps]bool
	for seed := range uint64(300) {
		for v := range generate.Program(seed).Values() {
			used[v.Op] = true
		}
	}
	for op := ir.OpConst; op < ir.NumOps; op++ {
		if !used[op] && !absent[op] {
			t.Errorf("no program has a %s", op)
		}
	}
}

func TestReduceIsolatesWrongRule(t *testing.T) {
	wrong, err := opt.ParseRules("wrong.rules", []byte("[early]\n(umax a b) => (umin a b)\n"))
	if err != nil {
		t.Fatal(err)
	}
	fails := miscompiledBy(testcorpus.Config(t, nil, wrong...))
	for seed := range uint64(100) {
		if s := generate.Program(seed); s.Size() < 600 && fails(s) {
			if small := reduce.Shader(t.Context(), s, fails); !fails(small) || small.Size() > 40 {
				t.Errorf("program %d was reduced only to\n%s", seed, small)
			}
			return
		}
	}
	t.Error("no program shows the wrong rule")
}
