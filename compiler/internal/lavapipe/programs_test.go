//go:build linux

package lavapipe

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

func glslang(t *testing.T, source []byte, args ...string) []byte {
	t.Helper()
	return testcorpus.Transform(t, source, "glslangValidator", append(args, "--target-env", "vulkan1.2", "-Itestdata")...)
}

// agree judges a module on signed inputs, and asks that most results be compared.
func agree(t *testing.T, module []byte) {
	t.Helper()
	const signedSeed = 15 // which also dispatches one workgroup, as the programs expect
	r := judge(t, module, translate(t, module), signedSeed)
	if r.Status != verdict.Correct {
		t.Fatal(r)
	}
	if r.Compared*100 < r.Results*85 {
		t.Errorf("only %d of %d results were compared", r.Compared, r.Results)
	}
}

// A variant is a template in testdata, with its macros.
type variant struct {
	file, macros string
	// replace lists instructions that GLSL cannot say, each after one that it
	// can and that has the same operands.
	replace []string
}

var variants = []variant{
	{file: "float.comp", macros: "BITS=32"},
	{file: "float.comp", macros: "BITS=16"},
	{file: "float.comp", macros: "BITS=64"},
	{file: "float.comp", macros: "BITS=32", replace: []string{"OpFMod", "OpFRem", "FMin", "NMin", "FMax", "NMax", "FClamp", "NClamp"}},
	{file: "matrix.comp"},
	{file: "integer.comp", macros: "BITS=8"},
	{file: "integer.comp", macros: "BITS=16"},
	{file: "integer.comp", macros: "BITS=32"},
	{file: "integer.comp", macros: "BITS=64"},
	{file: "integer.comp", macros: "BITS=32 REMAINDER", replace: []string{"OpSMod", "OpSRem"}},
	{file: "bits.comp"},
	{file: "special.comp"},
	{file: "special.comp", replace: []string{
		"OpFOrdEqual", "OpFUnordEqual", "OpFUnordNotEqual", "OpFOrdNotEqual", "OpFNegate", "OpQuantizeToF16",
		"OpFOrdLessThan", "OpFUnordLessThan", "OpFOrdLessThanEqual", "OpFUnordLessThanEqual",
		"OpFOrdGreaterThan", "OpFUnordGreaterThan", "OpFOrdGreaterThanEqual", "OpFUnordGreaterThanEqual",
	}},
	{file: "layout.comp", macros: "RULE=std140 ORDER=column_major"},
	{file: "layout.comp", macros: "RULE=std140 ORDER=row_major"},
	{file: "layout.comp", macros: "RULE=std430 ORDER=column_major"},
	{file: "layout.comp", macros: "RULE=std430 ORDER=row_major"},
	{file: "layout.comp", macros: "RULE=scalar ORDER=column_major"},
	{file: "layout.comp", macros: "RULE=scalar ORDER=row_major"},
	{file: "lanes.comp"},
}

func TestOperationsAndLayouts(t *testing.T) {
	lavapipe(t)
	for _, v := range variants {
		t.Run(strings.Join(append([]string{v.file, v.macros}, v.replace[min(1, len(v.replace)):min(2, len(v.replace))]...), " "), func(t *testing.T) {
			var args []string
			for macro := range strings.FieldsSeq(v.macros) {
				args = append(args, "-D"+macro)
			}
			module := glslang(t, read(t, "testdata/"+v.file), args...)
			if v.replace != nil {
				text := testcorpus.Transform(t, module, "spirv-dis")
				for i := 0; i < len(v.replace); i += 2 {
					word := regexp.MustCompile(` ` + v.replace[i] + ` `)
					if !word.Match(text) {
						t.Fatalf("no %s to replace", v.replace[i])
					}
					text = word.ReplaceAll(text, []byte(" "+v.replace[i+1]+" "))
				}
				module = testcorpus.Transform(t, text, "spirv-as", "--target-env", "vulkan1.2")
			}
			agree(t, module)
		})
	}
	t.Run("dot.spvasm", func(t *testing.T) {
		agree(t, testcorpus.Transform(t, read(t, "testdata/dot.spvasm"), "spirv-as", "--target-env", "vulkan1.3"))
	})
}

func TestControlFlow(t *testing.T) {
	lavapipe(t)
	for seed := range *flowPrograms {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			module := glslang(t, append(read(t, "testdata/flow.glsl"), randomFlow(seed)...))
			agree(t, module)
			// spirv-opt brings phis, merged returns, and blocks that play two parts.
			agree(t, testcorpus.Transform(t, module, "spirv-opt", "-O"))
		})
	}
}

// portable reports whether a shader needs only buffers.
func portable(s *ir.Shader) bool {
	for _, r := range s.Resources {
		if !r.IsBuffer() || r.Count != 1 {
			return false
		}
	}
	for v := range s.Values() {
		if v.Space() == ir.SpaceGlobal {
			return false
		}
	}
	return len(s.Resources) > 0
}

// Lavapipe 22.3 gets these kernels wrong. Each invocation draws points until one
// lies in a sphere, and lavapipe gives it none of the points that it drew.
const misjudged = "emit.comp+SPHERE"

func TestBuiltInKernels(t *testing.T) {
	lavapipe(t)
	var kernels, judged int
	for _, shader := range testcorpus.BuiltIn(t) {
		if shader.Stage != "cs" {
			continue
		}
		in, err := shader.Load()
		if err != nil {
			t.Fatal(err)
		}
		kernels++
		if s := translate(t, in.Module.SPIRV); portable(s) {
			t.Run(shader.Name, func(t *testing.T) {
				r := judge(t, in.Module.SPIRV, s, 0, 1)
				if isWrong := r.Status == verdict.Miscompiled; isWrong != strings.HasPrefix(shader.Name, misjudged) {
					t.Error(r)
				}
				if r.Status == verdict.Correct {
					judged++
				}
			})
		}
	}
	t.Logf("%d of %d kernels judged", judged, kernels)
	if judged < kernels/3 {
		t.Error("too few kernels were judged")
	}
}
