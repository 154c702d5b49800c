package source

import (
	"fmt"
	"strings"
)

// dxc is Microsoft's DirectX Shader Compiler.
var dxc = &frontEnd{
	tool:      tool{program: "dxc", from: "it comes with the Vulkan SDK", version: "--version", message: clangMessage},
	languages: []string{"hlsl"},
	args: func(r Recipe, file string) []string {
		profile := stages[r.Stage].dxc + "_" + strings.Replace(r.ShaderModel, ".", "_", 1)
		return []string{"-spirv", "-fspv-target-env=" + r.Target, "-T", profile, "-E", r.Entry, file}
	},
	// Asked for a depfile, it compiles nothing.
	outputs:  func(module, depfile string) [][]string { return [][]string{{"-Fo", module}, {"-MF", depfile}} },
	included: dxcIncluded,
	lines:    "-fspv-debug=line",
	allowed: flagSet(`
		-O[0-3d]|-Vd|-WX|-W[\w-]+|-no-warnings|-Zp[rc]|-G(fa|fp|ec|es|is)
		-HV \d+
		-denorm (any|preserve|ftz)
		-auto-binding-space \d+
		-(enable-16bit-types|(enable|disable)-payload-qualifiers|all[-_]resources[-_]bound|res[-_]may[-_]alias)
		-f(legacy-macro-expansion|legacy-resource-reservation|(no-)?finite-math-only)
		-fvk-[btsu]-shift \d+ (\d+|all)
		-fvk-bind-(globals|(resource|sampler|counter)-heap) \d+ \d+
		-fvk-bind-register \w+ \d+ \d+ \d+
		-fvk-(invert-y|use-dx-position-w|use-(gl|dx|scalar)-layout|auto-shift-bindings)
		-fvk-(support-nonzero-base-(instance|vertex)|stage-io-order=\w+)
		-fspv-(extension=\w+|reflect|flatten-resource-arrays|reduce-load-size|fix-func-call-arguments)
		-fspv-(preserve-(bindings|interface)|enable-maximal-reconvergence)
		-fspv-use-(vulkan-memory-model|legacy-buffer-matrix-order)
		-fspv-max-id \d+`),
}

// dxcIncluded reads a file from each line, since dxc escapes nothing.
func dxcIncluded(depfile, _ string) ([]string, error) {
	files := strings.Split(strings.TrimRight(depfile, "\n"), " \\\n ")
	// The first line is "SOURCE: SOURCE".
	_, source, found := strings.Cut(files[0], ": ")
	if !found {
		return nil, fmt.Errorf("its depfile is malformed: %q", depfile)
	}
	files[0] = source
	return files, nil
}
