package compiler_test

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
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
			_, _ = c.Compile(s.Shader) // a failure takes time too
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
					if _, err := c.Verify(s.Shader); err != nil {
						b.Fatal(err)
					}
					compiling, verifying = compiling+compiled.Sub(start), verifying+time.Since(compiled)
				}
			}
			b.ReportMetric(float64(verifying)/float64(compiling), "verify/compile")
		})
	}
}

// longShader returns a kernel of about n machine instructions: a chain of
// loads, arithmetic and stores, with a branch every so often.
func longShader(b *testing.B, n int) named {
	var source strings.Builder
	source.WriteString("#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer Data { vec4 v[]; };\n" +
		"void main() {\nuint i = gl_GlobalInvocationID.x;\nvec4 a = v[i], c = v[i + 1];\n")
	for k := range n / 100 {
		for step := range 4 {
			fmt.Fprintf(&source, "a = max(a.yzwx * c + v[i + %d], c); c = c.wxyz * a + sqrt(a);\n", 4*k+step)
		}
		fmt.Fprintf(&source, "if (a.x > c.y) { v[i + %d] = a; a += c; }\n", k)
	}
	source.WriteString("v[i] = a + c;\n}\n")
	module := testcorpus.Transform(b, []byte(source.String()), "glslangValidator", "-V", "-S", "comp")
	return named{compiler.Shader{Module: compiler.Module{SPIRV: module, Entry: "main", Stage: "cs"}}, "a long shader"}
}

// BenchmarkScaling reports the time for each instruction of a shader of 100,000,
// as a multiple of that in one of 1,000.
func BenchmarkScaling(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // as in a worker
	c, short, long := newCompiler(b), longShader(b, 1000), longShader(b, 100_000)
	perInstruction := func(s named, times int) float64 {
		start, instructions := time.Now(), int64(0)
		for range times {
			instructions += statistic(mustCompile(b, c, s), "Instrs")
		}
		return float64(time.Since(start)) / float64(instructions)
	}
	var small, large float64
	for b.Loop() {
		small, large = small+perInstruction(short, 100), large+perInstruction(long, 1)
	}
	b.ReportMetric(large/small, "large/small")
	b.ReportMetric(large/float64(b.N), "ns/instruction")
}
