package compiler_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// The float controls, by SPIR-V's numbers.
const (
	denormPreserve = 4459 + iota
	denormFlushToZero
	signedZeroInfNanPreserve
	roundingModeRTE
)

// withModes returns a fragment shader that computes y from the flat inputs a and b.
func withModes(t *testing.T, statement string, modes ...[2]int) named {
	source := "#extension GL_EXT_spirv_intrinsics : require\n"
	for _, m := range modes {
		source += fmt.Sprintf("spirv_execution_mode(%d, %d);\n", m[0], m[1])
	}
	source += "layout(location = 0) flat in vec4 a;\nlayout(location = 1) flat in vec4 b;\nlayout(location = 0) out float y;\n"
	return named{shader.Input{Module: glsl(t, "frag", []byte(source+"void main() { "+statement+"; }"))}, statement}
}

// wantArithmetic verifies a shader, and checks which float operations it keeps.
func wantArithmetic(t *testing.T, s named, want string) {
	t.Helper()
	c := newCompiler(t, "validate", "on")
	if verifyAll(t, c, []named{s}) != 1 {
		t.Errorf("%s was not checked", s.id)
	}
	got := slices.DeleteFunc(strings.Fields(mustCompile(t, c, s).IR()), func(word string) bool {
		return !slices.Contains([]string{"fadd", "fmul", "ffma", "fneg", "fabs"}, word)
	})
	if strings.Join(got, " ") != want {
		t.Errorf("%s has %v, want %s", s.id, got, want)
	}
}

func TestDenormalsAreLeftForTheHardwareToFlush(t *testing.T) {
	for _, test := range []struct{ statement, preserved, flushed string }{
		{"float one = 1; y = a.x * one", "", "fmul"},
		{"float one = 1; y = a.x * one + b.x", "fadd", "fadd"},
		{"float one = 1; y = (a.x + b.x) * one", "fadd", "fadd"},
		{"y = abs(a.x)", "fabs", "fabs fmul"},
		{"y = sqrt(abs(a.x))", "fabs", "fabs"},
		{"float tiny = 1e-20; y = tiny * tiny", "", "fmul"},
		{"float small = 1e-10; y = small * small", "", ""},
		{"y = a.x", "", ""},
	} {
		wantArithmetic(t, withModes(t, test.statement, [2]int{denormPreserve, 32}, [2]int{denormFlushToZero, 64}), test.preserved)
		wantArithmetic(t, withModes(t, test.statement, [2]int{denormFlushToZero, 32}, [2]int{roundingModeRTE, 32}), test.flushed)
	}
}

func TestSpecialValuesArePreserved(t *testing.T) {
	for _, test := range []struct{ statement, plain, preserved string }{
		{"float zero = 0; y = a.x * zero", "", "fmul"},
		{"y = dot(a.xyz, b.xyz)", "fmul ffma ffma", "fmul ffma ffma"},
	} {
		wantArithmetic(t, withModes(t, test.statement, [2]int{signedZeroInfNanPreserve, 16}), test.plain)
		wantArithmetic(t, withModes(t, test.statement, [2]int{signedZeroInfNanPreserve, 32}), test.preserved)
	}
}

func TestFastMathFlags(t *testing.T) {
	// The assembler may be older than FPFastMathDefault, which is mode 6028.
	const module = `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint Fragment %%main "main" %%x %%y
		OpExecutionModeId %%main !6028 %%float %%flags
		OpDecorate %%x Location 0
		OpDecorate %%y Location 0
		%s
		%%void = OpTypeVoid
		%%function = OpTypeFunction %%void
		%%float = OpTypeFloat 32
		%%uint = OpTypeInt 32 0
		%%flags = OpConstant %%uint %d
		%%zero = OpConstant %%float 0
		%%in = OpTypePointer Input %%float
		%%out = OpTypePointer Output %%float
		%%x = OpVariable %%in Input
		%%y = OpVariable %%out Output
		%%main = OpFunction %%void None %%function
		%%entry = OpLabel
		%%a = OpLoad %%float %%x
		%%product = OpFMul %%float %%a %%zero
		OpStore %%y %%product
		OpReturn
		OpFunctionEnd`
	for _, test := range []struct {
		flags            int
		decoration, want string
	}{
		{0x7000f, "", ""},
		{0x7000c, "", "fmul"},
		{0x7000f, "OpDecorate %product FPFastMathMode NSZ", "fmul"},
	} {
		code := testcorpus.Transform(t, fmt.Appendf(nil, module, test.decoration, test.flags), "spirv-as")
		wantArithmetic(t, named{shader.Input{Module: shader.Module{SPIRV: code, Entry: "main", Stage: "fs"}}, fmt.Sprint(test)}, test.want)
	}
}
