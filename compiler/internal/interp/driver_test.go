package interp_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func forReference(t *testing.T, module []byte, stage ir.Stage) *ir.Shader {
	t.Helper()
	s, err := spirv.Translate(module, spirv.Options{Entry: "main", Stage: stage, WaveSize: 64, Reference: true})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// framed translates a case of drivers.txt.
func framed(t *testing.T, stageName, mode, code string) *ir.Shader {
	t.Helper()
	stage, suffix := ir.Compute, "comp"
	if stageName == "FRAGMENT" {
		stage, suffix = ir.Fragment, "frag"
	}
	source := strings.Replace(read(t, "testdata/driver.glsl"), "CASE;", code+";", 1)
	module := testcorpus.Transform(t, []byte(source), "glslangValidator", "--target-env", "vulkan1.1", "-S", suffix,
		"-DCOMPUTE=1", "-DFRAGMENT=2", "-DPLAIN=1", "-DKEEP_DENORMALS=2", "-DKEEP_SPECIALS=3", "-DROUND_TO_EVEN=4",
		"-DSTAGE="+stageName, "-DMODE="+mode)
	return forReference(t, module, stage)
}

func runForAnyDriver(t *testing.T, s *ir.Shader) *interp.Run {
	t.Helper()
	world := device.New(&s.Interface, 0)
	if s.Stage == ir.Fragment {
		launch := world.Workgroups[0][0]
		launch.Active, launch.Live = 0xff, 0xff
		launch.Sysvals[ir.PerspectiveCenter][1] = [2]uint32{math.Float32bits(0.5), 0}
	} else {
		count := [3]uint64{2, 1, 1}
		world.Workgroups = [][]*device.Launch{world.Workgroup([3]uint64{}, count), world.Workgroup([3]uint64{1}, count)}
	}
	varying := func(uint8, uint32) ([3]uint32, [3]interp.Tolerance) {
		return [3]uint32{math.Float32bits(100), math.Float32bits(-100)}, [3]interp.Tolerance{0.01}
	}
	r, err := interp.Prepare(s).Run(world, interp.Options{StepLimit: 10_000, Bound: true, AnyDriver: true, Varying: varying})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// checkResult checks a word of the first buffer against the expectations of a case.
func checkResult(t *testing.T, r *interp.Run, name string, expectations []string) {
	t.Helper()
	key, address := device.Key{Class: device.Buffer}, map[string]uint64{"f": 0, "u": 4}[name]
	bits, tolerance := r.World.Memory(key).Load(address, 4), r.Scalar(key, address).Tolerance
	got := fmt.Sprintf("%#x (%g) ± %g", bits, ir.FloatValue(32, bits), tolerance)
	for _, expectation := range expectations {
		if expectation == "unknown" {
			if tolerance.Known() {
				t.Errorf("%s should be unknown", got)
			}
			continue
		}
		value, err := strconv.ParseUint(expectation[1:], 0, 32)
		if name == "f" {
			var x float64
			x, err = strconv.ParseFloat(expectation[1:], 64)
			value = ir.FloatBits(32, x)
		}
		if err != nil {
			t.Fatal(err)
		}
		if tolerance.Allows(32, bits, value) != (expectation[0] == '+') {
			t.Errorf("%s does not meet %s", got, expectation)
		}
	}
}

func TestAnyDriver(t *testing.T) {
	var setting []string
	for i, line := range strings.Split(read(t, "testdata/drivers.txt"), "\n") {
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			setting = strings.Fields(strings.Trim(line, "[]"))
		default:
			stage, mode := setting[0], setting[1]
			code, expected, _ := strings.Cut(line, " => ")
			fields := strings.Fields(expected)
			t.Run(fmt.Sprint("line", i+1), func(t *testing.T) {
				t.Parallel()
				t.Log(line)
				checkResult(t, runForAnyDriver(t, framed(t, stage, mode, code)), fields[0], fields[1:])
			})
		}
	}
}

// GLSL has no way to write these instructions.
func TestAnyDriverInAssembly(t *testing.T) {
	for _, c := range []struct{ decoration, instruction, expected string }{
		{"NoSignedWrap", "OpIAdd %uint %largest %one", "u unknown"},
		{"NoSignedWrap", "OpISub %uint %one %largest", "u +0x80000002 !0"},
		{"NoSignedWrap", "OpIMul %uint %largest %largest", "u unknown"},
		{"NoSignedWrap", "OpShiftLeftLogical %uint %largest %one", "u unknown"},
		{"NoUnsignedWrap", "OpIAdd %uint %largest %one", "u +0x80000000 !0"},
		{"NoUnsignedWrap", "OpISub %uint %one %largest", "u unknown"},
		{"NoUnsignedWrap", "OpIMul %uint %largest %one", "u +0x7fffffff !0"},
		{"NoUnsignedWrap", "OpShiftLeftLogical %uint %largest %one", "u +0xfffffffe !0"},
		{"NoContraction", "OpQuantizeToF16 %float %nearOne", "f +1 +1.0009765625 !1.002"},
	} {
		fields := strings.Fields(c.expected)
		source := strings.NewReplacer("DECORATION", c.decoration, "INSTRUCTION", c.instruction, "PLACE", fields[0]).
			Replace(read(t, "testdata/driver.spvasm"))
		module := testcorpus.Transform(t, []byte(source), "spirv-as")
		t.Log(c.decoration, c.instruction)
		checkResult(t, runForAnyDriver(t, forReference(t, module, ir.Compute)), fields[0], fields[1:])
	}
}

func TestLeewayIsOnlyForAnyDriver(t *testing.T) {
	s := framed(t, "COMPUTE", "PLAIN", "f = round(F(2.5)); u = clamp(U(1), U(3), U(2))")
	r, err := interp.Prepare(s).Run(device.New(&s.Interface, 0), interp.Options{StepLimit: 10_000, Bound: true})
	if err != nil {
		t.Fatal(err)
	}
	checkResult(t, r, "f", []string{"+2", "!3"})
	checkResult(t, r, "u", []string{"+2", "!3"})
}

func TestDescriptors(t *testing.T) {
	module := testcorpus.Transform(t, []byte(read(t, "testdata/descriptors.frag")), "glslangValidator", "-V", "-S", "frag")
	var got []string
	for _, use := range runForAnyDriver(t, forReference(t, module, ir.Fragment)).Descriptors() {
		got = append(got, fmt.Sprintf("%d[%d]", use.Resource.Binding, use.Index))
	}
	if want := []string{"0[1]", "0[2]", "1[3]", "2[0]"}; !slices.Equal(got, want) {
		t.Errorf("the run used %v, want %v", got, want)
	}
}

// Translating for reference must not change what a shader computes, beyond its leeway.
func TestReferenceAllowsOrdinaryTranslation(t *testing.T) {
	compared := 0
	for _, shader := range testcorpus.BuiltIn(t) {
		ordinary, err := shader.Translate(64)
		if err != nil {
			t.Fatal(err)
		}
		if ordinary.Stage.HasWorkgroups() {
			continue
		}
		reference, err := shader.Reference(64)
		if err != nil {
			t.Fatalf("%s: %v", shader.ID(), err)
		}
		want, err := interp.Prepare(reference).Run(device.New(&reference.Interface, 0), interp.Options{StepLimit: 5000, Bound: true, AnyDriver: true})
		if err != nil {
			continue
		}
		got, err := interp.Prepare(ordinary).Run(device.New(&ordinary.Interface, 0), interp.Options{StepLimit: 10_000})
		if err != nil {
			t.Fatalf("%s: %v", shader.ID(), err)
		}
		for slot, values := range want.Waves[0].Outputs {
			for lane := range device.Lanes(want.Waves[0].Live &^ want.Uncertain[0].MaybeKilled) {
				if values == nil || !want.Uncertain[0].Outputs[slot][lane].Known() {
					continue
				}
				compared++
				if !want.Uncertain[0].Outputs[slot][lane].Allows(32, uint64(values[lane]), uint64(got.Waves[0].Outputs[slot][lane])) {
					t.Fatalf("%s: slot %d of lane %d differs", shader.ID(), slot, lane)
				}
			}
		}
	}
	if compared == 0 {
		t.Error("nothing was compared")
	}
}
