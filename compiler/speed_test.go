package compiler_test

import (
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

// BenchmarkCompile is for profiling: it compiles the built-in corpus, or the
// folder that -corpus names.
func BenchmarkCompile(b *testing.B) {
	var paths []string
	if *extraCorpus != "" {
		paths = append(paths, *extraCorpus)
	}
	c, shaders := newCompiler(b), load(b, testcorpus.Open(b, paths...))
	var slowest time.Duration
	b.ReportAllocs()
	for b.Loop() {
		for _, s := range shaders {
			start := time.Now()
			_, _ = c.Compile(s.Input) // a failure takes time too
			slowest = max(slowest, time.Since(start))
		}
	}
	b.ReportMetric(slowest.Seconds(), "s/slowest")
}

// BenchmarkVerify reports what verifying a corpus costs, as a multiple of
// compiling it.
func BenchmarkVerify(b *testing.B) {
	for name, open := range map[string]func(testing.TB) []testcorpus.Shader{"builtin": testcorpus.BuiltIn, "fossils": testcorpus.Fossils} {
		b.Run(name, func(b *testing.B) {
			c, shaders := newCompiler(b), load(b, open(b))
			var compiling, verifying time.Duration
			for b.Loop() {
				for _, s := range shaders {
					start := time.Now()
					mustCompile(b, c, s)
					compiled := time.Now()
					if _, err := c.Verify(s.Input); err != nil {
						b.Fatal(err)
					}
					compiling, verifying = compiling+compiled.Sub(start), verifying+time.Since(compiled)
				}
			}
			b.ReportMetric(float64(verifying)/float64(compiling), "verify/compile")
		})
	}
}
