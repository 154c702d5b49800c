package corpus_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/corpus/internal/sample"
	"github.com/shaderstat/shaderstat/internal/shader"
)

const (
	triangles = `"inputAssemblyState":{"topology":3},"rasterizationState":{"polygonMode":0}`
	// plain is a pipeline that the tests vary. Its chain is left open.
	plain = whole + `,` + triangles + `,"multisampleState":{},"dynamicState":{"dynamicState":[0]},"pNext":[` + rendering
)

// inputs returns those of the fragment shader and the vertex shader of pipeline 10.
func inputs(t *testing.T, entries ...[]byte) (fs, vs *shader.Input) {
	t.Helper()
	c := openArchive(t, append(entries, modules)...)
	wantShaders(t, c, "game/000000000000000a/fs", "game/000000000000000a/vs")
	wantNoProblems(t, c)
	return load(t, c.Shaders[0]), load(t, c.Shaders[1])
}

// plainState returns what the pipeline plain gives its two stages.
func plainState() (fs, vs *shader.Pipeline) {
	targets := []shader.Target{{}, {Format: 97, WriteMask: 7, Blend: true, IgnoresAlpha: true, IgnoresSecondSource: true}}
	fs = &shader.Pipeline{Targets: targets, Linked: true, Previous: &shader.Module{SPIRV: vertex, Entry: "main", Stage: "vs"}}
	return fs, &shader.Pipeline{
		Attributes: []shader.Attribute{{Format: 106}, {Location: 1, Binding: 3, Format: 103, Offset: 8, PerInstance: true}},
		Targets:    targets, Linked: true, NoPoints: true,
		Next: &shader.Module{SPIRV: fragment, Entry: "main", Stage: "fs", Specialization: map[uint32][]byte{7: {5, 6, 7, 8}}},
	}
}

func wantState(t *testing.T, got *shader.Input, want *shader.Pipeline) {
	t.Helper()
	if !reflect.DeepEqual(got.Pipeline, want) || got.Refusal.Kind != "" {
		t.Errorf("%s has %+v and %v,\nwant   %+v", got.Module.Stage, got.Pipeline, got.Refusal, want)
	}
}

func library(hash uint64, part int, members, chain string) []byte {
	return graphics(hash, fmt.Sprintf(`"flags":2048,%s,"pNext":[{"sType":1000320002,"flags":%d}%s]`, members, part, chain))
}

// libraries returns the pipeline plain in four parts, linked with some flags.
func libraries(flags int) [][]byte {
	return [][]byte{
		graphics(10, fmt.Sprintf(`"flags":%d,"pNext":[{"sType":1000290000,"libraries":["%016x","%016x","%016x","%016x"]}]`, flags, 1, 2, 3, 4)),
		library(1, 1, vertexInput+`,"inputAssemblyState":{"topology":3}`, ""),
		library(2, 2, `"stages":[`+vsStage+`],"rasterizationState":{}`, `,{"sType":1000044002}`),
		library(3, 4, `"stages":[`+fsStage+`]`, `,{"sType":1000044002}`),
		library(4, 8, blend+`,"multisampleState":{}`, ","+rendering),
	}
}

func TestGraphicsState(t *testing.T) {
	inPass := graphics(10, whole+`,`+triangles+`,"renderPass":"0000000000000005","subpass":1`)
	for name, entries := range map[string][][]byte{
		"render pass":       {inPass, sample.Raw(5, 5, sample.Record("renderPasses", 5, subpasses))},
		"render pass 2":     {inPass, sample.Raw(5, 5, sample.Record("renderPasses2", 5, subpasses))},
		"dynamic rendering": {graphics(10, plain+`]`)},
		"libraries":         libraries(0x400),
	} {
		t.Run(name, func(t *testing.T) {
			fs, vs := inputs(t, entries...)
			wantFS, wantVS := plainState()
			wantState(t, fs, wantFS)
			wantState(t, vs, wantVS)
		})
	}
}

func TestLibrariesAreCompiledAlone(t *testing.T) {
	alone := &shader.Pipeline{Epilog: true, AlphaToCoverage: true, AlphaToOne: true, SmoothLines: true, OtherPrimitives: true}
	fs, vs := inputs(t, libraries(0)...)
	wantState(t, fs, alone)
	wantState(t, vs, &shader.Pipeline{Prolog: true})

	unlinked := openArchive(t, modules, library(3, 4, `"stages":[`+fsStage+`]`, ""))
	wantState(t, load(t, unlinked.Shaders[0]), alone)
}

func TestFragmentState(t *testing.T) {
	type state = shader.Pipeline
	dynamic := func(state int) [2]string { return [2]string{`[0]}`, fmt.Sprintf("[%d]}", state)} }
	chain := func(link string) [2]string { return [2]string{rendering, rendering + "," + link} }
	samples := func(member string) [2]string { return [2]string{`State":{},`, `State":{"` + member + `":1},`} }
	raster := func(link string) [2]string { return [2]string{`"polygonMode":0`, `"pNext":[` + link + `]`} }
	for edit, change := range map[[2]string]func(*state){
		samples("alphaToCoverageEnable"): func(s *state) { s.AlphaToCoverage = true },
		samples("alphaToOneEnable"):      func(s *state) { s.AlphaToOne = true },
		samples("sampleShadingEnable"):   func(s *state) { s.SampleShading = true },

		dynamic(1000455007): func(s *state) { s.Epilog, s.AlphaToCoverage = true, true },
		dynamic(1000455008): func(s *state) { s.Epilog, s.AlphaToOne = true, true },
		dynamic(1000455012): func(s *state) { s.Epilog, s.Targets[0].WriteMask, s.Targets[1].WriteMask = true, 15, 15 },
		dynamic(1000455011): func(s *state) { s.Epilog, s.Targets[1] = true, shader.Target{Format: 97, WriteMask: 7, Blend: true} },
		dynamic(1000455020): func(s *state) { s.SmoothLines = true },
		dynamic(1000226000): func(s *state) { s.CoarseShading = true },
		dynamic(1000267002): func(s *state) { s.OtherPrimitives = true },
		dynamic(1000455019): func(s *state) { s.OtherPrimitives = true },

		{`"topology":3`, `"topology":1`}:                         func(s *state) { s.OtherPrimitives = true },
		raster(`{"sType":1000254001,"provokingVertexMode":1}`):   func(s *state) { s.OtherPrimitives = true },
		raster(`{"sType":1000259001,"lineRasterizationMode":3}`): func(s *state) { s.SmoothLines = true },

		{`"blendEnable":1`, `"blendEnable":1,"dstColorBlendFactor":7`}:  func(s *state) { s.Targets[1].IgnoresAlpha = false },
		{`"blendEnable":1`, `"blendEnable":1,"dstColorBlendFactor":15`}: func(s *state) { s.Targets[1].IgnoresSecondSource = false },

		{`[0,97]`, `[0,97],"viewMask":3`}:                                   func(s *state) { s.Multiview = true },
		chain(`{"sType":1000232001,"colorAttachmentLocations":[1,0]}`):      func(s *state) { s.Locations = []uint32{1, 0} },
		chain(`{"sType":1000226001,"fragmentSize":{"width":2,"height":1}}`): func(s *state) { s.CoarseShading = true },
		chain(`{"sType":1000226001,"combinerOps":[0,1]}`):                   func(s *state) { s.CoarseShading = true },
	} {
		t.Run(edit[1], func(t *testing.T) {
			fs, _ := inputs(t, graphics(10, strings.Replace(plain, edit[0], edit[1], 1)+`]`))
			want, _ := plainState()
			change(want)
			wantState(t, fs, want)
		})
	}
}

func TestVertexState(t *testing.T) {
	type state = shader.Pipeline
	divisor := func(n int) [2]string {
		return [2]string{`"bindings"`, fmt.Sprintf(`"pNext":[{"sType":1000190001,"vertexBindingDivisors":[{"binding":3,"divisor":%d}]}],"bindings"`, n)}
	}
	for edit, change := range map[[2]string]func(*state){
		{`[0]}`, `[1000352000]}`}:              func(s *state) { s.Prolog, s.Attributes = true, nil },
		{`"topology":3`, `"topology":0`}:       func(s *state) { s.NoPoints, s.OtherPrimitives = false, true },
		{`"polygonMode":0`, `"polygonMode":2`}: func(s *state) { s.NoPoints, s.OtherPrimitives = false, true },
		{`[0]}`, `[1000455004]}`}:              func(s *state) { s.NoPoints, s.OtherPrimitives = false, true },
		divisor(0):                             func(s *state) { s.Attributes[1].Divisor = shader.AllInstances },
		divisor(1):                             func(*state) {},
		divisor(5):                             func(s *state) { s.Attributes[1].Divisor = 5 },
	} {
		t.Run(edit[1], func(t *testing.T) {
			_, vs := inputs(t, graphics(10, strings.Replace(plain, edit[0], edit[1], 1)+`]`))
			_, want := plainState()
			change(want)
			wantState(t, vs, want)
		})
	}
}

func application(engine, features string) []byte {
	return sample.Raw(0, 1, fmt.Appendf(nil, `{"applicationInfo":{"engineName":%q},"physicalDeviceFeatures":{%s}}`, engine, features))
}

func TestRobustness(t *testing.T) {
	const robust, robust2 = `"robustBufferAccess":1`, `"robustBufferAccess":1,"pNext":[{"sType":1000286000,"robustBufferAccess2":1}]`
	all := shader.Robustness{UniformBuffers: true, StorageBuffers: true, Vertices: true}
	for _, c := range []struct {
		engine, features, ofPipeline, ofStage string
		want                                  shader.Robustness
	}{
		{},
		{features: robust, want: shader.Robustness{Vertices: true}},
		{features: robust2, want: all},
		{engine: "DXVK", features: robust, want: shader.Robustness{UniformBuffers: true, StorageBuffers: true, Vertices: true, NullDescriptors: true}},
		{engine: "DXVK", features: robust + `,"pNext":[{"sType":1000286000}]`, want: shader.Robustness{Vertices: true}},
		{features: robust2, ofPipeline: `,"storageBuffers":1,"vertexInputs":1`, want: shader.Robustness{UniformBuffers: true}},
		{ofPipeline: `,"storageBuffers":3`, want: shader.Robustness{StorageBuffers: true}},
		{ofPipeline: `,"storageBuffers":3`, ofStage: `,"pNext":[{"sType":1000068000,"uniformBuffers":3}]`, want: shader.Robustness{UniformBuffers: true}},
	} {
		members := strings.Replace(plain, `"stage":1,`, `"stage":1`+c.ofStage+`,`, 1) + `,{"sType":1000068000` + c.ofPipeline + `}]`
		if _, vs := inputs(t, application(c.engine, c.features), graphics(10, members)); vs.Robust != c.want {
			t.Errorf("%+v: got %+v", c, vs.Robust)
		}
	}
}

func TestStageState(t *testing.T) {
	sized := strings.Replace(plain, `"stage":16,`, `"stage":16,"pNext":[{"sType":1000225001,"requiredSubgroupSize":32}],`, 1)
	fs, vs := inputs(t, graphics(10, sized+`,{"sType":1000470005,"flags":9}]`))
	if fs.Module.SubgroupSize != 32 || vs.Module.SubgroupSize != 0 || vs.Pipeline.Next.SubgroupSize != 32 {
		t.Errorf("the subgroup sizes are %d and %d", fs.Module.SubgroupSize, vs.Module.SubgroupSize)
	}
	if !vs.Unoptimised || !vs.Module.ViewIsDevice {
		t.Errorf("the flags are lost: %v, %v", vs.Unoptimised, vs.Module.ViewIsDevice)
	}
}

// layoutWith returns pipeline 10, whose second set has an immutable sampler.
func layoutWith(sampler string) [][]byte {
	return [][]byte{
		graphics(10, `"layout":"0000000000000007",`+plain+`]`),
		sample.Raw(3, 7, sample.Record("pipelineLayouts", 7, `"setLayouts":["0000000000000000","0000000000000008"]`)),
		sample.Raw(2, 8, sample.Record("setLayouts", 8, `"bindings":[{"binding":4,"descriptorType":1000351000,"descriptorCount":9},
			{"binding":1,"descriptorType":0,"descriptorCount":1,"immutableSamplers":["0000000000000009"]}],
			"pNext":[{"sType":1000351002,"mutableDescriptorTypeLists":[[2,7],[]]}]`)),
		sample.Raw(1, 9, sample.Record("samplers", 9, sampler)),
	}
}

func TestLayout(t *testing.T) {
	fs, _ := inputs(t, layoutWith(`"maxLod":1.5`)...)
	want := [][]shader.Binding{nil, {{Number: 1, Count: 1, Types: []uint32{0}}, {Number: 4, Count: 9, Types: []uint32{2, 7}}}}
	if !reflect.DeepEqual(fs.Layout.Sets, want) {
		t.Errorf("got %v, want %v", fs.Layout.Sets, want)
	}
}

func TestRefusals(t *testing.T) {
	edited := func(from, to string) [][]byte { return [][]byte{graphics(10, strings.Replace(plain+`]`, from, to, 1))} }
	inLibrary := libraries(0)
	inLibrary[4] = library(4, 8, `"colorBlendState":{"flags":1}`, "")
	for want, entries := range map[string][][]byte{
		`unsupported: unknown member "future" of VkGraphicsPipelineCreateInfo`:       edited(`"stages"`, `"future":0,"stages"`),
		`unsupported: unknown structure 1000999000 in the chain of VkGraphicsPip`:    edited(rendering, `{"sType":1000999000}`),
		`unsupported: unknown flags 0x400000000000000 in VkPipelineCreateFlags2`:     edited(rendering, `{"sType":1000470005,"flags":288230376151711744}`),
		`unsupported: unknown value 77 in VkPipelineDynamicStateCreateInfo`:          edited(`[0]}`, `[77]}`),
		`unsupported: flags in VkPipelineInputAssemblyStateCreateInfo`:               edited(`"topology"`, `"flags":1,"topology"`),
		`unsupported: DESCRIPTOR_HEAP in VkPipelineCreateFlags2CreateInfo`:           edited(rendering, `{"sType":1000470005,"flags":68719476736}`),
		`unsupported: VkShaderDescriptorSetAndBindingMappingInfoEXT`:                 edited(`"stage":1,`, `"stage":1,"pNext":[{"sType":1000135006}],`),
		`unsupported: RASTERIZATION_ORDER_ATTACHMENT_ACCESS in VkPipelineColorBlend`: inLibrary,
		`unsupported: VkSamplerYcbcrConversionCreateInfo`:                            layoutWith(`"pNext":[{"sType":1000156000}]`),
		`unsupported: unknown structure 1000999000 in the chain of VkPhysicalDevice`: {graphics(10, plain+`]`), application("", `"pNext":[{"sType":1000999000}]`)},
		`unreadable: sampler 0000000000000009 is in no archive`:                      layoutWith("")[:3],
		`invalid: viewportState of VkGraphicsPipelineCreateInfo has the wrong type`:  edited(`"stages"`, `"viewportState":1,"stages"`),
		`unsupported: VkRenderPassFragmentDensityMapCreateInfoEXT`: {
			graphics(10, whole+`,"renderPass":"0000000000000005"`),
			sample.Raw(5, 5, sample.Record("renderPasses", 5, subpasses+`,"pNext":[{"sType":1000218002}]`)),
		},
	} {
		fs, vs := inputs(t, entries...)
		if got := fs.Refusal.Kind + ": " + fs.Refusal.Detail; !strings.HasPrefix(got, want) || vs.Refusal != fs.Refusal {
			t.Errorf("got %s and %v, want %s", got, vs.Refusal, want)
		}
	}
}
