package source

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

// clangMessage matches an error of glslc or dxc.
var clangMessage = regexp.MustCompile(`(?m)^(?:(?P<file>.+?):(?P<line>\d+):(?:\d+:)? |.*?: )??(?:fatal |internal )?error: (?P<text>.*)`)

// glslc is Shaderc's driver for glslang and spirv-opt.
var glslc = &frontEnd{
	tool:      tool{program: "glslc", from: "Debian's package is glslc", version: "--version", message: clangMessage},
	languages: []string{"glsl", "hlsl"},
	args: func(r Recipe, _ string) []string {
		return []string{
			"--target-env=" + r.Target, "-fauto-bind-uniforms", "-fauto-map-locations",
			"-x", r.Language, "-fshader-stage=" + stages[r.Stage].glslang, "-fentry-point=" + r.Entry, "-",
		}
	},
	outputs:  func(module, depfile string) [][]string { return [][]string{{"-o", module, "-MD", "-MF", depfile}} },
	included: glslcIncluded,
	lines:    "-g",
	allowed: flagSet(`
		-O|-Os|-O0|-Werror
		--target-spv=spv1\.\d
		-std=\d+[a-z]*
		-f(auto-bind-uniforms|auto-map-locations|auto-combined-image-sampler|invert-y|nan-clamp|preserve-bindings)
		-fhlsl(-16bit-types|[-_]functionality1|-iomap|-offsets)
		-f(cbuffer|image|sampler|ssbo|texture|uav|ubo)-binding-base( [a-z]+)? \d+`),
}

// glslcIncluded joins words until they name a file, since glslc does not escape spaces.
func glslcIncluded(depfile, dir string) ([]string, error) {
	_, list, found := strings.Cut(strings.TrimRight(depfile, "\n"), ": <stdin>")
	var files []string
	name := ""
	for word := range strings.SplitSeq(strings.TrimPrefix(list, " "), " ") {
		name += word
		info, err := os.Stat(resolve(dir, name))
		switch {
		case err == nil && !info.IsDir():
			files, name = append(files, name), ""
		case name != "":
			name += " "
		}
	}
	if !found || name != "" {
		return nil, fmt.Errorf("its depfile is malformed: %q", depfile)
	}
	return files, nil
}
