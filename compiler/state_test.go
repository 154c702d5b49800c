package compiler_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// VkDescriptorTypes.
const (
	combinedImage, sampledImage, storageTexels, uniformBuffer, storageBuffer = 1, 2, 5, 6, 7
	inlineBlock                                                              = 1000138000
)

const (
	colour = `layout(location=0) in vec4 a; layout(location=0) out vec4 c; void main() { c = sqrt(a); }`
	place  = `layout(location=0) in vec4 a; void main() { gl_Position = a; gl_PointSize = 2.0; }`
	view   = "#extension GL_EXT_multiview : require\nvoid main() { gl_Position = vec4(gl_ViewIndex); }"
	pair   = `layout(local_size_x=64) in; layout(binding=0) buffer B { uint a[]; }; layout(binding=1) buffer C { uint b[]; };
		void main() { uint lane = gl_LocalInvocationID.x, i = lane == 9u ? ~0u : 5u * lane; b[lane] = a[i] + 3u * a[i + 1u]; }`
	size = "#extension GL_KHR_shader_subgroup_basic : require\n" +
		`layout(local_size_x=64) in; layout(binding=0) buffer B { uint a[]; }; void main() { a[gl_LocalInvocationID.x] = gl_SubgroupSize; }`
	block = `layout(binding=2) uniform U { vec4 u[4]; }; layout(location=0) flat in int i; layout(location=0) out vec4 c;
		void main() { c = u[1] + u[i & 3]; }`
	heap = "#extension GL_EXT_nonuniform_qualifier : require\n" + `layout(local_size_x=64) in;
		layout(push_constant) uniform P { uint i, j; };
		layout(binding=0) uniform texture2D flats[]; layout(binding=0) uniform texture3D volumes[];
		layout(binding=0) uniform textureCubeArray cubes[]; layout(binding=0) uniform texture2DMS samples[];
		layout(binding=0, r32ui) uniform uimageBuffer texels[]; layout(binding=0) uniform U { uvec4 u; } uniforms[];
		layout(binding=0) readonly buffer R { uint r[]; } inputs[]; layout(binding=0) buffer W { uvec4 w[]; } outputs[];
		layout(binding=1) uniform sampler s;
		void main() {
			uint lane = gl_LocalInvocationID.x;
			outputs[j].w[lane].x = inputs[i].r[4u * lane + 1u];
			outputs[j].w[lane].y = inputs[i].r[4u * lane] + uniforms[i].u.x;
			outputs[j].w[lane].z = textureSize(sampler2D(flats[i], s), 1).x + textureSize(sampler3D(volumes[i], s), 0).z +
				textureSize(samplerCubeArray(cubes[i], s), 0).z + textureSamples(sampler2DMS(samples[i], s));
			outputs[j].w[lane].w = imageSize(texels[i]) + inputs[i].r.length();
		}`
)

var (
	rgba     = shader.Target{Format: formatRGBA32F, WriteMask: 0xf}
	oneInput = []shader.Attribute{{Format: formatRGBA32F, Binding: 3}}
)

func graphics(p shader.Pipeline) shader.Input { return shader.Input{Pipeline: &p} }

func instanced(divisor uint32) shader.Input {
	return graphics(shader.Pipeline{Attributes: []shader.Attribute{{Format: formatRGBA32F, PerInstance: true, Divisor: divisor}}})
}

func oneSet(bindings ...shader.Binding) shader.Input {
	return shader.Input{Layout: &shader.Layout{Sets: [][]shader.Binding{bindings}}}
}

func binding(number, count uint32, types ...uint32) shader.Binding {
	return shader.Binding{Number: number, Count: count, Types: types}
}

// with returns some state with a module made from GLSL.
func with(t *testing.T, state shader.Input, extension, source string) named {
	state.Module.SPIRV = testcorpus.Transform(t, []byte("#version 450\n"+source), "glslangValidator", "-V", "--target-env", "vulkan1.2", "-S", extension)
	state.Module.Entry, state.Module.Stage = "main", map[string]string{"vert": "vs", "frag": "fs", "comp": "cs"}[extension]
	return named{state, t.Name()}
}

var stateCases = map[string]struct {
	extension, source string
	state             shader.Input
	want, never       string // patterns in the listing
}{
	"a required subgroup size": {"comp", size, shader.Input{Module: shader.Module{SubgroupSize: 32}}, `v_mov_b32_e32 v\d+, 32\n`, `, 64\n`},
	"no subgroup size":         {"comp", size, shader.Input{}, `v_mov_b32_e32 v\d+, 64\n`, `, 32\n`},

	"neighbouring loads":    {"comp", pair, shader.Input{}, `buffer_load_dwordx2`, ``},
	"robust loads":          {"comp", pair, shader.Input{Robust: shader.Robustness{StorageBuffers: true}}, `buffer_load_dword `, `dwordx2`},
	"unoptimised loads":     {"comp", pair, shader.Input{Unoptimised: true}, `buffer_load_dword `, `dwordx2`},
	"robust, aligned loads": {"comp", strings.Replace(pair, "lane == 9u ? ~0u : 5u * lane", "2u * b[lane]", 1), shader.Input{Robust: shader.Robustness{StorageBuffers: true}}, `dwordx2`, ``},
	"a robust store is read back": {
		"comp", strings.Replace(pair, "b[lane] = ", "a[i] = 5u; b[lane] = ", 1),
		shader.Input{Robust: shader.Robustness{StorageBuffers: true}}, `(?s)buffer_store.*buffer_load_dword .*buffer_load_dword `, ``,
	},
	"a uniform index that wraps into bounds": {
		"comp", `layout(push_constant) uniform P { uint k; }; layout(binding=0) buffer B { uint a[]; };
			void main() { uint i = k ^ ~7u; a[(k & 1u) + 20u] = a[i + 8u]; }`, shader.Input{}, `buffer_load_dword`, ``,
	},
	"an index that wraps into bounds from afar": {
		"comp", `layout(local_size_x=8) in; layout(binding=0) buffer B { uint a[]; };
			void main() { uint i = gl_LocalInvocationID.x ^ ~7u; a[i + 2000u] += 1u; }`, shader.Input{}, `buffer_load_dword`, ``,
	},

	"a layout":       {"frag", block, oneSet(binding(0, 3, combinedImage), binding(2, 1, uniformBuffer)), `s_load_dwordx4 .*, 0x90\n`, ``},
	"inline uniform": {"frag", block, oneSet(binding(0, 1, uniformBuffer), binding(2, 64, inlineBlock)), `s_buffer_load`, `s_load`},
	"after a heap":   {"frag", block, oneSet(binding(0, 8<<20, sampledImage), binding(2, 1, uniformBuffer)), `0x10000000`, ``},
	"a mutable heap": {
		"comp", heap, oneSet(binding(0, 1<<20, sampledImage, storageTexels, uniformBuffer, storageBuffer), binding(1, 1, 0)), `s_load_dwordx8`, ``,
	},
	"a loose heap": {"comp", heap, shader.Input{}, `s_load_dwordx8`, ``},
	"a sampler apart from its combined image": {
		"frag", `layout(binding=0) uniform texture2D t; layout(binding=0) uniform sampler s; layout(location=0) out vec4 c;
			void main() { c = texture(sampler2D(t, s), gl_FragCoord.xy); }`, oneSet(binding(0, 1, combinedImage)), `s_load_dwordx4 .*, 0x20\n`, ``,
	},
	"HLSL's registers": {
		"comp", `layout(local_size_x=64) in; layout(binding=0) uniform B0 { uint k; }; layout(binding=0) readonly buffer T0 { uint a[]; };
			layout(binding=0) buffer U0 { uint b[]; };
			void main() { uint i = gl_LocalInvocationID.x; b[i] = a[i] + k; b[i] += a[i]; }`, shader.Input{}, `s_load_dwordx4 .*, 0x20\n`, ``,
	},

	"a prolog":             {"vert", place, graphics(shader.Pipeline{Prolog: true}), `s_waitcnt vmcnt\(0\)\n\s+exp pos0 v9, v10, v11, v12`, `load`},
	"an attribute":         {"vert", place, graphics(shader.Pipeline{Attributes: oneInput}), `(?s)s_load_dwordx4 .*, 0x30\n.*exp pos1`, ``},
	"a robust attribute":   {"vert", place, shader.Input{Pipeline: &shader.Pipeline{Attributes: oneInput}, Robust: shader.Robustness{Vertices: true}}, `, 0x0\n`, `0x30`},
	"a divisor of 4":       {"vert", place, instanced(4), `v_lshrrev_b32_e32 v\d+, 2, v8`, ``},
	"a divisor of 3":       {"vert", place, instanced(3), `v_mul_hi_u32`, ``},
	"a divisor of 7":       {"vert", place, instanced(7), `v_mul_hi_u32`, ``},
	"a divisor of 0":       {"vert", place, instanced(shader.AllInstances), `tbuffer_load`, `v_add`},
	"no points":            {"vert", place, graphics(shader.Pipeline{Attributes: oneInput, NoPoints: true}), `exp pos0`, `exp pos1`},
	"one view":             {"vert", view, graphics(shader.Pipeline{}), `exp pos0`, `v_cvt|exp pos1`},
	"several views":        {"vert", view, graphics(shader.Pipeline{Multiview: true}), `(?s)v_cvt_f32_i32.*exp pos1 off, off, v\d+, off`, ``},
	"a view is a device":   {"vert", view, shader.Input{Module: shader.Module{ViewIsDevice: true}, Pipeline: &shader.Pipeline{Multiview: true}}, `exp pos1`, `v_cvt`},
	"an epilog":            {"frag", colour, graphics(shader.Pipeline{Epilog: true}), `(?s)(v_sqrt.*){4}s_setpc_b64`, `exp|s_endpgm`},
	"no target":            {"frag", colour, graphics(shader.Pipeline{}), `s_endpgm`, `v_sqrt`},
	"a remapped location":  {"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{{}, rgba}, Locations: []uint32{^uint32(0), 0}}), `exp mrt0 v\d+, v\d+, v\d+, v\d+`, ``},
	"an unmapped location": {"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{rgba}, Locations: []uint32{1}}), `s_endpgm`, `exp`},
	"alpha to coverage": {
		"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{{Format: formatRGBA32F}}, AlphaToCoverage: true}), `exp mrt0 off, off, off, v\d+`, ``,
	},
	"alpha to coverage with no target": {"frag", colour, graphics(shader.Pipeline{AlphaToCoverage: true}), `exp mrt0 off, off, off, v\d+`, ``},
	"alpha to one":                     {"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{rgba}, AlphaToOne: true}), `, 1\.0\n`, `attr0\.w`},
	"alpha to coverage and to one": {
		"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{rgba}, AlphaToCoverage: true, AlphaToOne: true}),
		`(?s)exp mrtz off, off, off, v\d+.*exp mrt0`, ``,
	},
	"blending by alpha": {"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{{Format: formatRGBA32F, WriteMask: 7, Blend: true}}}), `attr0\.w`, ``},
	"blending without":  {"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{{Format: formatRGBA32F, WriteMask: 7, Blend: true, IgnoresAlpha: true}}}), `exp`, `attr0\.w`},
	"smooth lines":      {"frag", colour, graphics(shader.Pipeline{Targets: []shader.Target{rgba}, SmoothLines: true}), `v_bcnt`, ``},
	"depth before an epilog": {
		"frag", strings.Replace(colour, "c = ", "if (a.x > 0.8) discard; gl_FragDepth = a.y; c = ", 1), graphics(shader.Pipeline{Epilog: true}),
		`(?s)exp mrtz v\d+, off, off, off\n.*s_setpc_b64`, ``,
	},
	"depth in an epilog": {
		"frag", strings.Replace(colour, "c = ", "gl_FragDepth = a.y; c = ", 1),
		graphics(shader.Pipeline{Epilog: true, AlphaToCoverage: true, AlphaToOne: true}), `s_setpc_b64`, `exp`,
	},
	"a pixel's samples": {
		"frag", strings.Replace(colour, "sqrt(a)", "vec4(gl_SampleMaskIn[0])", 1), graphics(shader.Pipeline{Targets: []shader.Target{rgba}}), `v_cvt`, `v_lshl`,
	},
	"sample shading": {
		"frag", strings.Replace(colour, "sqrt(a)", "vec4(gl_SampleMaskIn[0])", 1),
		graphics(shader.Pipeline{Targets: []shader.Target{rgba}, SampleShading: true}), `v_lshl`, ``,
	},
	"implied sample shading": {"frag", strings.NewReplacer("sqrt(a)", "a + gl_SampleMaskIn[0]", " in ", " sample in ").Replace(colour), shader.Input{}, `v_lshl`, ``},
	"coarse shading": {
		"frag", strings.Replace(colour, "sqrt(a)", "gl_FragCoord.zzzz", 1), graphics(shader.Pipeline{Targets: []shader.Target{rgba}, CoarseShading: true}), `quad_perm`, ``,
	},
	"an input attachment's layer": {
		"frag", `layout(input_attachment_index=0, binding=0) uniform subpassInput s; layout(location=0) out vec4 c; void main() { c = subpassLoad(s); }`,
		shader.Input{}, `image_load.*2D_ARRAY`, ``,
	},
}

func TestStateIsHonoured(t *testing.T) {
	for name, c := range stateCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, embedded := with(t, c.state, c.extension, c.source), newCompiler(t, "validate", "on")
			p := mustCompile(t, embedded, s)
			listing := p.Listing()
			if !regexp.MustCompile(c.want).MatchString(listing) || c.never != "" && regexp.MustCompile(c.never).MatchString(listing) {
				t.Errorf("want %q and not %q in\n%s", c.want, c.never, listing)
			}
			if verifyAll(t, embedded, []named{s}) != 1 {
				t.Error("it was not checked")
			}
			testcorpus.CheckAssembly(t, &isa.Navi21, p.WaveSize, []testcorpus.Assembly{{Name: name, Listing: listing, Code: p.Code}})
		})
	}
}

func TestStateIsRefused(t *testing.T) {
	for want, c := range map[string]struct {
		source string
		state  shader.Input
	}{
		"unsupported: a required subgroup size of 8":      {colour, shader.Input{Module: shader.Module{SubgroupSize: 8}}},
		"unreadable: no layout":                           {colour, shader.Input{Refusal: shader.Refusal{Kind: "unreadable", Detail: "no layout"}}},
		"invalid: binding 2 of set 0 is not in the":       {block, oneSet(binding(0, 1, uniformBuffer))},
		"invalid: binding 0 of set 0 has another type in": {"layout(binding=0) uniform sampler2D s; void main() { gl_FragDepth = texture(s, vec2(0)).x; }", oneSet(binding(0, 1, uniformBuffer))},
	} {
		_, err := newCompiler(t).Compile(with(t, c.state, "frag", c.source).Input)
		if f, ok := errors.AsType[*compiler.Failure](err); !ok || !strings.HasPrefix(f.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWeightsFollowTheProvokingVertex(t *testing.T) {
	const weights = "#extension GL_EXT_fragment_shader_barycentric : require\nvoid main() { gl_FragDepth = dot(gl_BaryCoordEXT, vec3(1, 2, 4)); }"
	c := newCompiler(t, "validate", "on")
	for _, others := range []bool{false, true} {
		s := with(t, graphics(shader.Pipeline{OtherPrimitives: others}), "frag", weights)
		if got := strings.Contains(mustCompile(t, c, s).IR(), "provoking_vertices"); got != others {
			t.Errorf("with other primitives %t, reading the provoking vertex is %t", others, got)
		}
		if verifyAll(t, c, []named{s}) != 1 {
			t.Errorf("with other primitives %t, it was not checked", others)
		}
	}
}

func TestARequiredSizeOverridesTheOption(t *testing.T) {
	s := with(t, shader.Input{Module: shader.Module{SubgroupSize: 64}}, "comp", size)
	if got := mustCompile(t, newCompiler(t, "wave", "32"), s).WaveSize; got != 64 {
		t.Errorf("the waves have %d lanes", got)
	}
}

func TestModernArchives(t *testing.T) {
	t.Parallel()
	shaders, c := load(t, testcorpus.Modern(t)), newCompiler(t, "validate", "on")
	if checked := verifyAll(t, c, shaders); checked*100 < len(shaders)*95 {
		t.Errorf("only %d of %d shaders were checked", checked, len(shaders))
	}
	programs := map[int][]testcorpus.Assembly{}
	for _, s := range shaders {
		p := mustCompile(t, c, s)
		programs[p.WaveSize] = append(programs[p.WaveSize], testcorpus.Assembly{Name: s.id, Listing: p.Listing(), Code: p.Code})
		if strings.HasPrefix(s.id, "zink/") && strings.Contains(p.Listing(), "tbuffer_load") {
			t.Errorf("%s fetches attributes whose formats are dynamic", s.id)
		}
	}
	if len(programs[32]) != 36 {
		t.Errorf("%d shaders run in waves of 32, and 36 pipelines require that", len(programs[32]))
	}
	for waveSize, list := range programs {
		testcorpus.CheckAssembly(t, &isa.Navi21, waveSize, list)
	}
}
