package check_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

func fragmentShader(t *testing.T, name string) *ir.Shader {
	t.Helper()
	source, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	module := testcorpus.Transform(t, source, "glslangValidator", "--target-env", "vulkan1.1", "-S", "frag")
	s, err := spirv.Translate(module, spirv.Options{Entry: "main", Stage: ir.Fragment, WaveSize: 64})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantReport(t *testing.T, s check.Subject, want verdict.Status, reason string) {
	t.Helper()
	if r := check.Run(s, check.Options{}); r.Status != want || !strings.Contains(r.String(), reason) {
		t.Errorf("got %s; want %s: …%s…", r, want, reason)
	}
}

func TestWrongRuleIsNamed(t *testing.T) {
	source := fragmentShader(t, "light.frag")
	for _, rule := range []string{
		"(fmax a b) => (fmin a b)",
		"~(fadd (fmul a b) c) => (fmul a b)",
		"~(frsq a) => (fmul (frcp (fsqrt (fabs a))) 1.0002)",
	} {
		set := "early"
		if strings.Contains(rule, "frsq") {
			set = "late" // or a built-in rule would undo it
		}
		rules, err := opt.ParseRules("mine.rules", []byte("["+set+"]\nwrong: "+rule+"\n"))
		if err != nil {
			t.Fatal(err)
		}
		r := check.Run(optimised(t, source, testcorpus.Config(t, nil, rules...)), check.Options{})
		if !strings.HasPrefix(r.Pass, "algebraic") || strings.Join(r.Rules, "") != "mine.rules:2: wrong" {
			t.Errorf("%s: got %s", rule, r)
		}
		t.Log(r)
	}
}

func TestDiscardAcrossSubgroups(t *testing.T) {
	source := fragmentShader(t, "vote.frag")
	wantReport(t, optimised(t, source, testcorpus.Config(t, nil)), verdict.Correct, "")
	across := testcorpus.Config(t, map[string]string{"discard": "across-subgroups"})
	wantReport(t, optimised(t, source, across), verdict.Miscompiled, "first wrong after move_discards")
}

func TestEndlessLoopIsNotChecked(t *testing.T) {
	wantReport(t, optimised(t, fragmentShader(t, "endless.frag"), testcorpus.Config(t, nil)), verdict.NotChecked, "no run ended")
}

func TestMachineIsComparedBitForBit(t *testing.T) {
	s := optimised(t, fragmentShader(t, "light.frag"), testcorpus.Config(t, nil))
	// machine stands in for an emulator, and changes what it exports.
	machine := func(change func(*device.WaveResult)) check.Subject {
		s.Machine = func(world *device.World, stepLimit int) (*device.Result, error) {
			r, err := interp.Prepare(s.Final).Run(world, interp.Options{StepLimit: stepLimit})
			change(r.Waves[0])
			return &r.Result, err
		}
		return s
	}
	compress := func(r *device.WaveResult) {
		for lane, bits := range r.Outputs[1] {
			r.Outputs[1][lane] = device.TowardHalf(bits)
		}
	}
	wantReport(t, machine(func(r *device.WaveResult) { compress(r); r.Half[1] = true }), verdict.Correct, "")
	wantReport(t, machine(compress), verdict.Miscompiled, "output 0.y in lane")
	wantReport(t, machine(func(r *device.WaveResult) { r.Outputs[2][5] ^= 1 }), verdict.Miscompiled, "after "+check.BackEnd)
	wantReport(t, machine(func(r *device.WaveResult) { r.Outputs[0] = nil }), verdict.Miscompiled, "is not written")
	wantReport(t, machine(func(r *device.WaveResult) { r.Live = 0 }), verdict.Miscompiled, "is discarded, but should be alive")

	s.Machine = func(*device.World, int) (*device.Result, error) { return nil, errors.New("v3 was never written") }
	wantReport(t, s, verdict.Miscompiled, "v3 was never written")
}
