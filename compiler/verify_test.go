package compiler_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/testenv"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

var (
	extraCorpus  = flag.String("corpus", "", "a folder of shaders for TestExtraCorpus to verify, in place of a sample of ../shared/modern")
	extraOptions = flag.String("options", "", "options for TestExtraCorpus, as name=value,name=value")
)

// verifyAll fails for each miscompile, and returns how many shaders were checked.
func verifyAll(t *testing.T, c *compiler.Compiler, shaders []named) (checked int) {
	t.Helper()
	for _, s := range shaders {
		switch v, err := c.Verify(s.Input); {
		case err != nil:
			t.Errorf("%s: %v", s.id, err)
		case v.Status == verdict.Miscompiled:
			t.Errorf("%s: %+v", s.id, *v)
		case v.Status == verdict.Correct:
			checked++
		}
	}
	return checked
}

func TestDefaultMiscompilesNothing(t *testing.T) {
	forBothCorpora(t, func(t *testing.T, shaders []named) {
		checked := verifyAll(t, newCompiler(t, "validate", "on"), shaders)
		t.Logf("%d of %d shaders checked", checked, len(shaders))
		if checked*100 < len(shaders)*95 {
			t.Error("that is less than 95%")
		}
	})
}

// TestExtraCorpus verifies and assembles the shaders that compile, of any folder.
func TestExtraCorpus(t *testing.T) {
	folder, stride := *extraCorpus, 1
	if folder == "" {
		folder, stride = testenv.Shared(t, "modern"), 4
	}
	c := newCompiler(t, strings.FieldsFunc(*extraOptions, func(r rune) bool { return r == ',' || r == '=' })...)
	shaders, programs := every(load(t, testcorpus.Open(t, folder)), stride, 0), map[int][]testcorpus.Assembly{}
	total := len(shaders)
	shaders = slices.DeleteFunc(shaders, func(s named) bool {
		p, err := c.Compile(s.Input)
		if err == nil {
			programs[p.WaveSize] = append(programs[p.WaveSize], testcorpus.Assembly{Name: s.id, Listing: p.Listing(), Code: p.Code})
		}
		return err != nil
	})
	t.Logf("of %d shaders, %d compile and %d are checked", total, len(shaders), verifyAll(t, c, shaders))
	for waveSize, list := range programs {
		testcorpus.CheckAssembly(t, &isa.Navi21, waveSize, list)
	}
}

// every returns each n-th shader, starting from a different one for each offset.
func every(shaders []named, n, offset int) (sample []named) {
	for i := offset % n; i < len(shaders); i += n {
		sample = append(sample, shaders[i])
	}
	return sample
}

var long = flag.Bool("long", false, "verify every shader under every configuration, not a sample")

func TestEveryConfigurationVerifies(t *testing.T) {
	var settings [][2]string
	for _, o := range compiler.Options() {
		for _, value := range o.Values[1:] {
			if o.Name != "validate" && value != "across-subgroups" {
				settings = append(settings, [2]string{o.Name, value})
			}
		}
	}
	for _, p := range compiler.Passes() {
		if p.Optional {
			settings = append(settings, [2]string{"disable", p.Name})
		}
	}
	forBothCorpora(t, func(t *testing.T, shaders []named) {
		for i, setting := range settings {
			t.Run(setting[0]+"="+setting[1], func(t *testing.T) {
				t.Parallel()
				sample := shaders
				if !*long {
					sample = every(shaders, 16, i)
				}
				if checked := verifyAll(t, newCompiler(t, "validate", "on", setting[0], setting[1]), sample); checked*10 < len(sample)*8 {
					t.Errorf("only %d of %d shaders were checked", checked, len(sample))
				}
			})
		}
	})
}

// miscompiles returns the verdicts on the built-in shaders that c gets wrong,
// of those whose code differs from the default's.
func miscompiles(t *testing.T, c *compiler.Compiler, shaders []named) (affected int, wrong []*verdict.Verdict) {
	plain := newCompiler(t)
	for _, s := range shaders {
		if bytes.Equal(mustCompile(t, plain, s).Code, mustCompile(t, c, s).Code) {
			continue
		}
		affected++
		if v, _ := c.Verify(s.Input); v.Status == verdict.Miscompiled {
			if again, _ := c.Verify(s.Input, v.Seed); again.Output != v.Output || again.Got != v.Got {
				t.Errorf("%s: seed %d does not repeat it", s.id, v.Seed)
			}
			wrong = append(wrong, v)
		}
	}
	return affected, wrong
}

func TestDiscardsAcrossSubgroupsAreCaught(t *testing.T) {
	affected, wrong := miscompiles(t, newCompiler(t, "discard", "across-subgroups"), load(t, testcorpus.BuiltIn(t)))
	t.Logf("%d of %d affected shaders are miscompiled", len(wrong), affected)
	if len(wrong) == 0 {
		t.Error("none was caught")
	}
	for _, v := range wrong {
		if v.Pass != "move_discards" {
			t.Errorf("%s was blamed", v.Pass)
		}
	}
}

func TestAWrongRuleIsNamed(t *testing.T) {
	shaders := every(load(t, testcorpus.BuiltIn(t)), 12, 0)
	for _, rule := range []string{"wrong: (fmax a b) => (fmin a b)", "wrong: ~(fadd (fadd a b) c) => (fadd a b)"} {
		c, err := compiler.New(compiler.Config{Rules: []compiler.RuleFile{{Name: "mine.rules", Text: []byte(rule)}}})
		if err != nil {
			t.Fatal(err)
		}
		affected, wrong := miscompiles(t, c, shaders)
		if len(wrong)*2 <= affected {
			t.Errorf("%s: caught in %d of %d shaders", rule, len(wrong), affected)
		}
		for _, v := range wrong {
			if v.Pass != "algebraic" || !slices.Contains(v.Rules, "mine.rules:1: wrong") {
				t.Errorf("%s: %s and %q were blamed", rule, v.Pass, v.Rules)
			}
		}
	}
}

// TestUnusualShaders verifies the GLSL in testdata, whose shapes neither corpus
// nor the generator has.
func TestUnusualShaders(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.*")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		kind := filepath.Ext(path)[1:]
		module := shader.Module{
			SPIRV: testcorpus.Transform(t, source, "glslangValidator", "-V", "--target-env", "vulkan1.2", "-S", kind),
			Entry: "main", Stage: map[string]string{"vert": "vs", "frag": "fs", "comp": "cs"}[kind],
		}
		s := named{shader.Input{Module: module}, path}
		for _, uniformIf := range []string{"on", "off"} {
			c := newCompiler(t, "validate", "on", "uniform-if", uniformIf)
			if verifyAll(t, c, []named{s}) != 1 {
				t.Fatalf("%s was not checked", path)
			}
			p := mustCompile(t, c, s)
			testcorpus.CheckAssembly(t, &isa.Navi21, p.WaveSize, []testcorpus.Assembly{{Name: path, Listing: p.Listing(), Code: p.Code}})
		}
	}
}
