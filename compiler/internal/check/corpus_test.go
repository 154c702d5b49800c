package check_test

import (
	"flag"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

var extra = flag.String("corpus", "", "a folder of shaders to check, besides the usual ones")

func optimised(t testing.TB, source *ir.Shader, config *opt.Config) check.Subject {
	t.Helper()
	r := opt.Run(source.Clone(), config)[config]
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	return check.Subject{Source: source, Final: r.Shader, Config: config}
}

func TestOptimiserKeepsMeaning(t *testing.T) {
	t.Run("built-in", func(t *testing.T) { checkAll(t, testcorpus.BuiltIn(t)) })
	t.Run("fossils", func(t *testing.T) { checkAll(t, testcorpus.Fossils(t)) })
	if *extra != "" {
		t.Run("extra", func(t *testing.T) { checkAll(t, testcorpus.Open(t, *extra)) })
	}
}

func checkAll(t *testing.T, shaders []testcorpus.Shader) {
	config := testcorpus.Config(t, nil)
	var total check.Report
	var compiled, ok int
	for _, shader := range shaders {
		source, err := shader.Translate(64)
		if err != nil {
			continue // the front end's tests judge that
		}
		compiled++
		r := check.Run(optimised(t, source, config), check.Options{})
		switch r.Status {
		case verdict.Correct:
			ok++
		case verdict.NotChecked:
			t.Logf("%s: not checked: %s", shader.ID(), r)
		default:
			t.Errorf("%s: %s", shader.ID(), r)
		}
		total.Blocks, total.BlocksRun = total.Blocks+r.Blocks, total.BlocksRun+r.BlocksRun
		total.Results, total.Compared = total.Results+r.Results, total.Compared+r.Compared
	}
	t.Logf("%d of %d shaders ok; %d of %d blocks covered; %d of %d results compared",
		ok, compiled, total.BlocksRun, total.Blocks, total.Compared, total.Results)
	if compiled == 0 || ok*100 < compiled*95 {
		t.Errorf("only %d of %d shaders were checked", ok, compiled)
	}
}

func BenchmarkCheck(b *testing.B) {
	config := testcorpus.Config(b, nil)
	var subjects []check.Subject
	for _, shader := range testcorpus.BuiltIn(b) {
		source, err := shader.Translate(64)
		if err != nil {
			b.Fatal(err)
		}
		subjects = append(subjects, optimised(b, source, config))
	}
	for b.Loop() {
		for _, s := range subjects {
			check.Run(s, check.Options{})
		}
	}
}
