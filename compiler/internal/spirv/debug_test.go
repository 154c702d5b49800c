package spirv_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

func TestFollowingDamagedLinesChangesNothing(t *testing.T) {
	source, err := os.ReadFile("../../testdata/lines/attributed.comp")
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 1))
	for _, flag := range []string{"-g", "-gVS"} {
		code := testcorpus.Transform(t, source, "glslangValidator", "-V", flag)
		for range *mutants / 20 {
			mutant := damaged(t, code, r)
			translated := func(lines bool) string {
				return fmt.Sprint(spirv.Translate(mutant, spirv.Options{Entry: "main", Stage: ir.Compute, WaveSize: 64, Lines: lines}))
			}
			if got, want := translated(true), translated(false); got != want {
				t.Fatalf("got\n%s\nwant\n%s", got, want)
			}
		}
	}
}

// Debug information takes IDs, and so renumbers the others.
func TestALiteralIsNotTakenForAVariable(t *testing.T) {
	// The unread input is %4, and FAbs is number 4 of its set.
	const text = `OpCapability Shader
		%1 = OpExtInstImport "GLSL.std.450"
		OpMemoryModel Logical GLSL450
		OpEntryPoint Fragment %2 "main" %3 %4
		OpDecorate %3 Location 0
		OpDecorate %4 Location 1
		%5 = OpTypeVoid
		%6 = OpTypeFunction %5
		%7 = OpTypeFloat 32
		%8 = OpTypePointer Input %7
		%3 = OpVariable %8 Input
		%4 = OpVariable %8 Input
		%2 = OpFunction %5 None %6
		%9 = OpLabel
		%10 = OpLoad %7 %3
		%11 = OpExtInst %7 %1 FAbs %10
		OpReturn
		OpFunctionEnd`
	reads, err := spirv.InputSlots(testcorpus.Transform(t, []byte(text), "spirv-as", "--preserve-numeric-ids"), "main", ir.Fragment)
	if err != nil || !reads(0) || reads(4) {
		t.Errorf("the second input counts as read, or the first does not (%v)", err)
	}
}
