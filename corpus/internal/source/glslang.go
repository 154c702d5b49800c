package source

import "regexp"

// glslang is Khronos's reference compiler.
var glslang = &frontEnd{
	tool: tool{
		program: "glslangValidator", from: "Debian's package is glslang-tools", version: "--version",
		message: regexp.MustCompile(`(?m)^ERROR: (?:(?P<file>.+?):(?P<line>\d+): )?(?P<text>.*)`),
	},
	languages: []string{"glsl", "hlsl"},
	args: func(r Recipe, _ string) []string {
		args := []string{"--target-env", r.Target, "--amb", "--aml", "--stdin", "-S", stages[r.Stage].glslang}
		if r.Language == "hlsl" {
			args = append(args, "-D", "-e", r.Entry)
		}
		return args
	},
	outputs:  func(module, depfile string) [][]string { return [][]string{{"-o", module, "--depfile", depfile}} },
	included: glslangIncluded,
	lines:    "-g",
	allowed: flagSet(`
		-Od|-Os|-g0|-R|-r|--relaxed-errors|-d|-fhlsl_functionality1|-U\w+
		--target-env spirv1\.\d
		--glsl-version \d+(es)?
		--hlsl-(offsets|iomap|enable-16bit-types|dx9-compatible|dx-position-w)
		--(invert-y|iy|nan-clamp|keep-uncalled|ku|no-storage-format|nsf|flatten-uniform-arrays|fua)
		--(auto-map-bindings|amb|auto-map-locations|aml|auto-sampled-textures)
		--(shift-(image|sampler|ssbo|texture|uav|UBO|cbuffer)-binding|s[istuc]b|sbb|suavb)( (vert|tesc|tese|geom|frag|comp))?( \d+)+`),
}

// glslangIncluded leaves out the first prerequisite, which is the standard input.
func glslangIncluded(depfile, _ string) ([]string, error) {
	files, err := prerequisites(depfile)
	if err != nil {
		return nil, err
	}
	return files[1:], nil
}
