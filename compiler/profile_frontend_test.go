package compiler_test

import (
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

// This file tests what the debug information of particular front ends needs.

// assembled returns the fragment shader in a file of testdata/lines.
func assembled(t *testing.T, file string) named {
	text, err := os.ReadFile("testdata/lines/" + file)
	if err != nil {
		t.Fatal(err)
	}
	code := testcorpus.Transform(t, text, "spirv-as")
	return named{shader.Input{Module: shader.Module{SPIRV: code, Entry: "main", Stage: "fs"}}, file}
}

func TestAnEntryPointWithoutLinesIsChargedToWhatItCalls(t *testing.T) {
	program, p := profiled(t, assembled(t, "wrapped.spvasm"))
	checkCharges(t, program, p, map[string]int{"v_interp": 2, "v_add_f32": 3, "exp mrt0": 4, "s_endpgm": 4})
	checkAllHaveLines(t, program, p)
}

// callerOf returns the place of the call that the first instruction of some kind is in.
func callerOf(program *compiler.Program, p *lines.Profile, prefix string) lines.Place {
	i := slices.IndexFunc(instructionsOf(program), func(code string) bool { return strings.HasPrefix(code, prefix) })
	return p.Places[p.Places[p.Code[i].Place].Caller]
}

func TestOpenCLsSetGivesTextsAndCalls(t *testing.T) {
	program, p := profiled(t, assembled(t, "inlined.spvasm"))
	caller := callerOf(program, p, "v_sqrt")
	if caller.Line != 2 || !strings.HasPrefix(p.Files[caller.File].Text, "float root") {
		t.Errorf("the root is called from %+v, in %+v", caller, p.Files)
	}
	checkCharges(t, program, p, map[string]int{"v_sqrt": 1, "exp mrt0": 2})
}

func TestATextIsRightOrAbsent(t *testing.T) {
	source := geometrySource + "\n// é\n// é\n// éé\n// é \n"
	_, p := profiled(t, built(t, "geom", []byte(source), "-g"))
	if text := p.Files[0].Text; text != "" && !strings.HasSuffix(text, source) {
		t.Errorf("the text is %q", text)
	}
}

func TestASelectionOnAVariableHasItsOwnLine(t *testing.T) {
	const source = `#version 450
		layout(local_size_x = 64) in; layout(binding = 0) buffer Data { uint items[]; };
		void main() {
			uint mode = gl_LocalInvocationID.x;
			bool isSet = items[mode] != 0;
			if (isSet)
				items[mode] = 0;
			mode = items[mode + 64];
			switch (mode) {
			// if (all is well)
			case 7:
				atomicAdd(items[0], 1);
			}
		}`
	for _, flag := range []string{"-g", "-gVS"} {
		program, p := profiled(t, built(t, "comp", []byte(source), flag))
		var got []int
		for i, code := range instructionsOf(program) {
			if strings.HasPrefix(code, "s_cbranch") {
				got = append(got, p.Places[p.Code[i].Place].Line)
			}
		}
		if len(got) < 2 || !slices.Equal(got[:2], []int{6, 9}) {
			t.Errorf("with %s, the branches are charged to the lines %d", flag, got)
		}
	}
}

func TestAnInlinedCallInAnIncludeIsInThatFile(t *testing.T) {
	const source = `#version 450
		#extension GL_GOOGLE_include_directive : require
		#include "nested.glsl"
		layout(location = 0) in float x; layout(location = 0) out float y;
		void main() { y = outer(x); }`
	s := built(t, "frag", []byte(source), "-gVS", "-Itestdata/lines")
	s.Module.SPIRV = testcorpus.Transform(t, s.Module.SPIRV, "spirv-opt", "--skip-validation", "--inline-entry-points-exhaustive")
	program, p := profiled(t, s)
	caller := callerOf(program, p, "v_sqrt")
	if name := p.Files[caller.File].Name; caller.Line != 7 || filepath.Base(name) != "nested.glsl" {
		t.Errorf("the root is called from %s:%d", name, caller.Line)
	}
}

func TestASampleIsNamedAfterItsVariable(t *testing.T) {
	const source = `#version 450
		layout(binding = 0) uniform sampler2D image; layout(location = 0) out vec4 colour;
		void main() { vec4 texel = texture(image, vec2(0)); colour = texel * texel.wxyz; }`
	s := built(t, "frag", []byte(source), "-g")
	b, _ := spv.Read(s.Module.SPIRV)
	asSlangDoes := b
	for in := range b.Instructions {
		if in.Op == spv.OpImageSampleImplicitLod {
			asSlangDoes = append(asSlangDoes, spv.Encode(spv.OpName, append([]uint32{in.Result}, spv.EncodeText("sampled")...)...)...)
		}
	}
	s.Module.SPIRV = asSlangDoes.Bytes()
	_, p := profiled(t, s)
	if p.Peak.Values[0].Name != "texel" {
		t.Errorf("live at the peak are %+v", p.Peak.Values)
	}
}
