package source

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These are mostly for the front ends that the corpus's tests run only with -vulkan-sdk.

func TestArguments(t *testing.T) {
	root := t.TempDir()
	for want, r := range map[string]Recipe{
		"-spirv -fspv-target-env=vulkan1.2 -T ps_6_6 -E Shade ./-a.hlsl -HV 2021 -I../inc -DA=1 -DB=": {
			FrontEnd: "dxc", Stage: "fs", Entry: "Shade", Flags: []string{"-HV 2021"}, Include: []string{"../inc"}, Defines: []string{"A", "B="},
		},
		"-spirv -fspv-target-env=vulkan1.3 -T lib_6_3 -E main ./-a.hlsl":                                         {FrontEnd: "dxc", Stage: "rgen", Target: "vulkan1.3", ShaderModel: "6.3"},
		"-lang hlsl ./-a.hlsl -entry main -stage hull -target spirv -profile spirv_1_5 -fvk-use-entrypoint-name": {FrontEnd: "slangc", Stage: "tcs"},
		"-lang slang ./-a.hlsl -target spirv -profile spirv_1_5 -fvk-use-entrypoint-name":                        {FrontEnd: "slangc", Language: "slang"},
	} {
		call, err := Source{File: filepath.Join(root, "-a.hlsl"), Root: root, Recipe: r}.invocation(nil, false)
		if got := strings.Join(call.args, " "); err != nil || got != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func TestMessages(t *testing.T) {
	call := invocation{frontEnd: dxc, name: "fx/a.hlsl", dir: "/tree/fx"}
	for _, test := range []struct {
		of           *frontEnd
		output, want string
	}{
		{dxc, "In file included from ./a.hlsl:1:\n./../b c.h:2:9: error: no x\n  return x;\n", "b c.h:2: no x"},
		{dxc, "./a.hlsl:1:10: fatal error: 'b.h' file not found\n", "fx/a.hlsl:1: 'b.h' file not found"},
		{dxc, "error: missing entry point definition\n", "missing entry point definition"},
		{dxc, "dxc failed : no such profile\n", "dxc failed : no such profile"},
		{glslc, "<stdin>:9: warning: so\nshaderc: internal error: it failed: here\n", "it failed: here"},
		{slangc, "./a.hlsl(1): warning 15205: so\n/tree/b.h(7): error 30015: no x\n", "b.h:7: no x"},
		{slangc, "(0): error 100: no spirv-opt\n(0): note 99999: so\n", "no spirv-opt"},
		{slangc, "error[E30015]: no x\n --> ./a.hlsl:8:5\n  |\n", "fx/a.hlsl:8: no x"},
		{slangc, "error[E38000]: no function\n", "no function"},
	} {
		if got := test.of.firstError(test.output, call.rename); got != test.want {
			t.Errorf("%q gives %q, want %q", test.output, got, test.want)
		}
	}
}

func TestDepfiles(t *testing.T) {
	for _, test := range []struct {
		of      *frontEnd
		depfile string
		want    []string
	}{
		{dxc, "./a.hlsl: ./a.hlsl \\\n ./../b c.h\n", []string{"./a.hlsl", "./../b c.h"}},
		{slangc, "/out.spv: /a.slang /b\\ $$.h unknown\n/out.spv: /a.slang\n", []string{"/a.slang", "/b $.h"}},
	} {
		got, err := test.of.included(test.depfile, "/")
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%q gives %q (%v), want %q", test.depfile, got, err, test.want)
		}
	}
}

func TestImportsAreWatched(t *testing.T) {
	f := invocation{source: []byte("import fx.soft_light;"), include: []string{"../lib"}}.footprint(nil)
	if !slices.Contains(f.Probed, "../lib/fx/soft-light.slang") || !slices.Contains(f.Read, "fx/soft_light.slang-module") {
		t.Errorf("the footprint is %q", f)
	}
}
