package source

import (
	"regexp"
	"slices"
	"strings"
)

// slangc is the compiler of the Slang language.
var slangc = &frontEnd{
	tool: tool{
		program: "slangc", from: "it comes with the Vulkan SDK", version: "-version",
		// Newer versions put the place on a line of its own.
		message: regexp.MustCompile(`(?m)^(?:(?P<file>.*)\((?P<line>\d+)\): (?:fatal )?error \d+: (?P<text>.*)` +
			`|(?:fatal )?error\[\w+\]: (?P<text>.*)(?:\n *\S+ (?P<file>.+):(?P<line>\d+):\d+$)?)`),
	},
	languages: []string{"slang", "hlsl"},
	args: func(r Recipe, file string) []string {
		args := []string{"-lang", r.Language, file}
		if r.Stage != "" {
			args = append(args, "-entry", r.Entry, "-stage", stages[r.Stage].slang)
		}
		return append(args, "-target", "spirv", "-profile", slangProfiles[r.Target], "-fvk-use-entrypoint-name")
	},
	outputs:  func(module, depfile string) [][]string { return [][]string{{"-o", module, "-depfile", depfile}} },
	included: slangIncluded,
	lines:    "-g1",
	allowed: flagSet(`
		-O[0-3]|-matrix-layout-(row|column)-major
		-capability \w[\w+]*
		-std \w+
		-(fp-mode|floating-point-mode|denorm-mode-fp(16|32|64)) \w+
		-warnings-(disable|as-errors) \w[\w,-]*
		-(default-image-format-unknown|disable-short-circuit|unscoped-enum|preserve-params|zero-initialize|loop-inversion)
		-(ignore-capabilities|restrictive-capability-check|minimum-slang-optimization|allow-glsl)
		-(force-glsl-scalar-layout|fvk-use-(scalar|dx|gl|c)-layout|fvk-invert-y|fvk-use-dx-position-w|fspv-reflect)
		-fvk-[btsu]-shift \d+ (\d+|all)
		-fvk-bind-globals \d+ \d+
		-bindless-space-index \d+`),
}

// slangProfiles has the latest SPIR-V that each target takes.
var slangProfiles = map[string]string{
	"vulkan1.0": "spirv_1_0", "vulkan1.1": "spirv_1_3", "vulkan1.2": "spirv_1_5", "vulkan1.3": "spirv_1_6", "vulkan1.4": "spirv_1_6",
}

// slangIncluded leaves out what slangc writes for a module that has no file.
func slangIncluded(depfile, _ string) ([]string, error) {
	files, err := prerequisites(depfile)
	return slices.DeleteFunc(files, func(file string) bool { return file == "unknown" }), err
}

var slangImport = regexp.MustCompile(`\b(?:import|__include|implementing)\s+"?([\w./-]+)"?\s*;`)

// importedNames returns the files for which slangc would look, given some text.
func importedNames(text []byte) (names []string) {
	for _, m := range slangImport.FindAllSubmatch(text, -1) {
		written := strings.TrimSuffix(string(m[1]), ".slang")
		dotted := strings.ReplaceAll(written, ".", "/")
		for _, name := range []string{written, dotted, strings.ReplaceAll(dotted, "_", "-")} {
			names = append(names, name+".slang", name+precompiled)
		}
	}
	return names
}

// precompiled is the extension of a module that slangc may load in place of its source.
const precompiled = ".slang-module"
