package compiler_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/lines"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

var stageOf = map[string]string{"vert": "vs", "geom": "gs", "frag": "fs", "comp": "cs"}

// built returns the shader that glslang makes of a source, with some flags.
func built(t *testing.T, extension string, source []byte, flags ...string) named {
	code := testcorpus.Transform(t, source, "glslangValidator", append(flags, "-V", "-S", extension)...)
	return named{shader.Input{Module: shader.Module{SPIRV: code, Entry: "main", Stage: stageOf[extension]}}, fmt.Sprint(extension, flags)}
}

func profiled(t *testing.T, s named, options ...string) (*compiler.Program, *lines.Profile) {
	program := mustCompile(t, newCompiler(t, options...).WithLines(), s)
	p := program.Profile()
	checkSums(t, s.id, program, p)
	return program, p
}

func instructionsOf(p *compiler.Program) []string { return strings.Split(p.Listing(), "\n\t")[1:] }

func TestInstructionsAreChargedToTheirLines(t *testing.T) {
	source, err := os.ReadFile("testdata/lines/attributed.comp")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Split("\n"+string(source), "\n")
	lineOf := func(part string) int {
		return slices.IndexFunc(text, func(line string) bool { return strings.Contains(line, part) })
	}
	inlined := built(t, "comp", source, "-gVS")
	inlined.Module.SPIRV = testcorpus.Transform(t, inlined.Module.SPIRV, "spirv-opt", "--skip-validation", "--inline-entry-points-exhaustive")
	for _, s := range []named{built(t, "comp", source, "-g"), built(t, "comp", source, "-gVS"), inlined} {
		program, p := profiled(t, s)
		got, callers := map[string][]int{}, []int{}
		var slowest lines.Instruction
		for i, code := range instructionsOf(program) {
			place := p.Places[p.Code[i].Place]
			got[code] = append(got[code], place.Line)
			if strings.HasPrefix(code, "v_sin_f32") {
				callers = append(callers, p.Places[place.Caller].Line)
			}
			if p.Code[i].Cycles > slowest.Cycles {
				slowest = p.Code[i]
			}
		}
		for number, line := range text {
			_, wanted, _ := strings.Cut(line, "// want ")
			for _, prefix := range strings.Fields(wanted) {
				var charged []int
				for code := range got {
					if strings.HasPrefix(code, prefix) {
						charged = append(charged, got[code]...)
					}
				}
				if slices.ContainsFunc(charged, func(n int) bool { return n != number }) || charged == nil {
					t.Errorf("%s: %s is charged to the lines %d, want %d", s.id, prefix, charged, number)
				}
			}
		}
		if want := []int{lineOf("sum += wave"), lineOf("wave(kept)")}; !slices.Equal(callers, want) {
			t.Errorf("%s: the sines are called from the lines %d, want %d", s.id, callers, want)
		}
		if line := p.Places[slowest.Place].Line; line != lineOf("textureLod") {
			t.Errorf("%s: the wait for the texel is charged to line %d", s.id, line)
		}
		held := map[string]string{}
		for _, v := range p.Peak.Values {
			held[v.Name] = fmt.Sprint(v.VGPRs, " at ", p.Places[v.Place].Line)
		}
		if held["texel"] != fmt.Sprint("4 at ", lineOf("vec4 texel")) || held["kept"] != fmt.Sprint("1 at ", lineOf("float kept")) {
			t.Errorf("%s: live at the peak are %v", s.id, held)
		}
	}
}

func TestGlslangsDebugInformationChangesNothing(t *testing.T) {
	const folder = "../corpus/internal/builtin/shaders"
	c := newCompiler(t)
	for _, name := range []string{"characters/hair.frag", "deferred/tiled.comp", "foliage/plant.vert", "forward/lit.frag", "kernels/cull.comp", "terrain/water.frag"} {
		source, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		build := func(flag string) named { return built(t, filepath.Ext(name)[1:], source, flag, "-I"+folder+"/include") }
		want := mustCompile(t, c, build("-g0"))
		for _, flag := range []string{"-g", "-gVS"} {
			if got, _ := profiled(t, build(flag)); !bytes.Equal(got.Code, want.Code) {
				t.Errorf("%s changes the code of %s", flag, name)
			}
		}
	}
}

const geometrySource = `#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float height[];
layout(location = 0) out vec3 tint;
layout(location = 1) out float fade;
void main() {
    fade = sqrt(height[0]);
    tint = vec3(height[0]);
    gl_Position = vec4(1);
    EmitVertex();
}`

// checkCharges wants all instructions that start in some way to be charged to one line.
func checkCharges(t *testing.T, program *compiler.Program, p *lines.Profile, want map[string]int) {
	t.Helper()
	for prefix, line := range want {
		var got []int
		for i, code := range instructionsOf(program) {
			if strings.HasPrefix(code, prefix) {
				got = append(got, p.Places[p.Code[i].Place].Line)
			}
		}
		if !slices.Equal(slices.Compact(got), []int{line}) {
			t.Errorf("%s is charged to the lines %d, want %d", prefix, got, line)
		}
	}
}

// checkAllHaveLines wants one for each instruction outside the prologue.
func checkAllHaveLines(t *testing.T, program *compiler.Program, p *lines.Profile) {
	t.Helper()
	for i, code := range instructionsOf(program) {
		if place := p.Code[i].Place; place == lines.NoLine || place == lines.Epilogue {
			t.Errorf("%s has place %d", code, place)
		}
	}
}

func TestStripsAreChargedToEmitsAndStores(t *testing.T) {
	program, p := profiled(t, built(t, "geom", []byte(geometrySource), "-g"))
	checkCharges(t, program, p, map[string]int{"exp param1": 8, "exp param0": 9, "exp pos0": 10, "exp prim": 11, "s_barrier": 11})
	checkAllHaveLines(t, program, p)
}

// Under -gVS, glslang 16 lists the interface by declaration, and otherwise by use.
func TestTheOrderOfTheInterfaceChangesNothing(t *testing.T) {
	c, s := newCompiler(t), built(t, "geom", []byte(geometrySource))
	want := mustCompile(t, c, s)
	b, _ := spv.Read(s.Module.SPIRV)
	for in := range b.Instructions {
		if in.Op == spv.OpEntryPoint {
			_, variables, _ := in.Text(2)
			slices.Reverse(variables)
		}
	}
	s.Module.SPIRV = b.Bytes()
	if got := mustCompile(t, c, s); !bytes.Equal(got.Code, want.Code) {
		t.Errorf("got\n%s\nwant\n%s", got.Listing(), want.Listing())
	}
}

// withOneName calls every file of a module "stdin".
func withOneName(code []byte) []byte {
	b, _ := spv.Read(code)
	renamed := b.Header()
	for in := range b.Instructions {
		if in.Op == spv.OpString {
			in.Operands = spv.EncodeText("stdin")
		}
		renamed = renamed.Append(in)
	}
	return renamed.Bytes()
}

func TestMergedStagesKeepTheirFiles(t *testing.T) {
	const vertexSource = "#version 450\nlayout(location = 0) out float height;\nvoid main() { height = sin(gl_VertexIndex); }"
	for flag, want := range map[string]string{"-g": "sin(gl_VertexIndex)", "-g0": ""} {
		s := built(t, "geom", []byte(geometrySource), "-g")
		s.First = new(built(t, "vert", []byte(vertexSource), flag).Input)
		s.Input = edited(s.Input, withOneName)
		program, p := profiled(t, s)
		if last := p.Files[len(p.Files)-1].Name; flag == "-g" && (p.Files[0].Name != "stdin" || last != "stdin (gs)") {
			t.Errorf("the files are %s and %s", p.Files[0].Name, last)
		}
		for i, code := range instructionsOf(program) {
			place := p.Code[i].Place
			text := p.Files[p.Places[place].File].Text
			switch {
			case strings.HasPrefix(code, "v_sqrt") && !strings.Contains(text, "sqrt"),
				strings.HasPrefix(code, "v_sin") && (!strings.Contains(text, want) || want == "" != (place == lines.NoLine)):
				t.Errorf("with %s, %s is charged to place %d, in\n%s", flag, code, place, text)
			}
		}
	}
}

// accumulators is a shader that keeps n values through a loop.
func accumulators(t *testing.T, n int) named {
	var declare, add, store strings.Builder
	for i := range n {
		fmt.Fprintf(&declare, "float a%d = 0.0; ", i)
		fmt.Fprintf(&add, "a%d = a%[1]d * x + %[1]d.5; ", i)
		fmt.Fprintf(&store, "x = x * x + a%d; ", i)
	}
	return built(t, "comp", fmt.Appendf(nil, `#version 450
		layout(local_size_x = 64) in; layout(binding = 0) buffer Data { int count; float items[]; };
		void main() { float x = items[gl_LocalInvocationID.x]; %s
		for (int i = 0; i < count; i++) {
		%s }
		%s items[gl_LocalInvocationID.x] = x; }`, &declare, &add, &store), "-g")
}

func TestRemovingWhatMustGoGainsAWave(t *testing.T) {
	const n = 70
	for _, chip := range []string{"navi21", "navi31"} {
		_, p := profiled(t, accumulators(t, n), "chip", chip)
		o := p.Occupancy
		excess := p.Unscheduled.VGPRs + o.Reserved - o.NextVGPRs
		_, enough := profiled(t, accumulators(t, n-excess), "chip", chip)
		_, short := profiled(t, accumulators(t, n-excess+1), "chip", chip)
		if excess <= 0 || enough.Occupancy.Waves != o.NextWaves || short.Occupancy.Waves != o.Waves {
			t.Errorf("%s: %+v; without %d, %+v; with one of those, %+v", chip, o, excess, enough.Occupancy, short.Occupancy)
		}
	}
}

func TestSpilledValuesCountAsLive(t *testing.T) {
	program, p := profiled(t, accumulators(t, 300))
	named := map[int]int{}
	for _, v := range p.Peak.Values {
		if strings.HasPrefix(v.Name, "a") {
			named[p.Places[v.Place].Line] += v.VGPRs
		}
	}
	if statistic(program, "SpillVGPRs") == 0 || !maps.Equal(named, map[int]int{5: 300}) {
		t.Errorf("the accumulators take, by line, %v; the statistics are %v", named, program.Stats)
	}
}

func TestOnlyACompilerWithLinesFollowsThem(t *testing.T) {
	source := []byte(geometrySource)
	c := newCompiler(t)
	if mustCompile(t, c, built(t, "geom", source, "-g")).Profile().HasLines() || mustCompile(t, c.WithLines(), built(t, "geom", source)).Profile().HasLines() {
		t.Error("there are lines that were not asked for, or that the module lacks")
	}
}
