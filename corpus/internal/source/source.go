// Package source turns GLSL, HLSL, shader-db's tests and SPIR-V assembly into
// SPIR-V, with Khronos's tools. What a tool answers is cached in the user's
// cache folder.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shaderstat/shaderstat/corpus/internal/shadertest"
)

// shortStages gives our names for the extensions that glslang takes as stages.
var shortStages = map[string]string{
	"vert": "vs", "tesc": "tcs", "tese": "tes", "geom": "gs", "frag": "fs", "comp": "cs", "task": "task", "mesh": "mesh",
	"rgen": "rgen", "rint": "rint", "rahit": "rahit", "rchit": "rchit", "rmiss": "rmiss", "rcall": "rcall",
}

// profiles gives glslang's names for Direct3D's stages.
var profiles = map[string]string{"vs": "vert", "hs": "tesc", "ds": "tese", "gs": "geom", "ps": "frag", "fs": "frag", "cs": "comp"}

// classify returns what a file's name says of it. The language is an extension,
// or empty; so is the stage.
func classify(file string) (language, stage string) {
	pop := func() string {
		ext := filepath.Ext(file)
		file = strings.TrimSuffix(file, ext)
		return strings.ToLower(strings.TrimPrefix(ext, "."))
	}
	stage = pop()
	switch stage {
	case "shader_test", "spvasm":
		return stage, ""
	case "glsl", "hlsl":
		language, stage = stage, pop()
		if long, ok := profiles[stage]; ok {
			stage = long
		}
	}
	if shortStages[stage] == "" {
		stage = ""
	}
	return language, stage
}

// IsShader reports whether a file's name is that of a shader's source. That of
// an include file is not.
func IsShader(file string) bool {
	language, stage := classify(file)
	return stage != "" || language == "shader_test" || language == "spvasm"
}

// Stages returns the stages that a source is known to have without compiling it.
func Stages(file string) []string {
	language, stage := classify(file)
	if stage != "" {
		return []string{shortStages[stage]}
	}
	if language != "shader_test" {
		return nil
	}
	// A test that cannot be read has no sections, and Convert says why.
	text, _ := ReadText(file)
	sections, _ := shadertest.Parse(string(text))
	var stages []string
	for _, s := range sections {
		stages = append(stages, shortStages[s.Stage])
	}
	return stages
}

// A Module is SPIR-V that was made from a source.
type Module struct {
	Code []byte
	Read func() ([]byte, error) // returns Code again, so that it need not be kept
	// WithLines builds it again with debug information. It is nil if there are no lines to give.
	WithLines func() ([]byte, error)
}

// A Converter runs the tools. It is safe for concurrent use.
type Converter struct {
	glslang, assembler *tool
}

// NewConverter returns a converter, which looks for a tool when it first needs it.
// With noCache, it runs the tools even for what is cached.
func NewConverter(noCache bool) *Converter {
	return &Converter{newTool("glslangValidator", "glslang-tools", noCache), newTool("spirv-as", "spirv-tools", noCache)}
}

var (
	glslVersion = regexp.MustCompile(`(?m)^\s*#\s*version\b`)
	hlslWord    = regexp.MustCompile(`\b(SV_\w+|numthreads|cbuffer|float[234])\b`)
)

// Convert returns the modules of a file that [IsShader]. The name is its path from
// the root of the corpus.
func (c *Converter) Convert(file, name string) ([]Module, error) {
	text, err := ReadText(file)
	if err != nil {
		return nil, err
	}
	language, stage := classify(file)
	switch language {
	case "spvasm":
		return c.assembler.run(invocation{
			args:   []string{"--target-env", assemblyTarget(text), "-o", "out.spv", "in.spvasm"},
			inputs: []input{{"in.spvasm", text}},
		})
	case "shader_test":
		return c.convertTest(text)
	}
	args := []string{"--target-env", "vulkan1.2", "--amb", "--aml", "--stdin", "-S", stage}
	if language == "hlsl" || language == "" && !glslVersion.Match(text) && hlslWord.Match(text) {
		args = append(args, "-D", "-e", "main")
	}
	call := invocation{args: args, source: text, dir: filepath.Dir(file)}
	modules, err := c.glslang.run(call)
	if err != nil {
		return nil, err
	}
	call.args = append(slices.Clip(args), "-g")
	modules[0].WithLines = func() ([]byte, error) {
		modules, err := c.glslang.run(call)
		if err != nil {
			return nil, err
		}
		return renameFiles(modules[0].Code, name)
	}
	return modules, nil
}

func (c *Converter) convertTest(text []byte) ([]Module, error) {
	shaders, err := shadertest.Parse(string(text))
	if err != nil {
		return nil, err
	}
	// Starting glslang costs more than most shaders do, so it gets all of them.
	call := invocation{args: []string{"-V", "-R", "--amb", "--aml", "-l"}}
	for i, s := range shaders {
		name := fmt.Sprintf("section%d.%s", i+1, s.Stage)
		call.args, call.inputs = append(call.args, name), append(call.inputs, input{name, []byte(s.Text)})
	}
	return c.glslang.run(call)
}

var assemblyVersion = regexp.MustCompile(`(?m)^; Version: (1\.\d)`)

// assemblyTarget returns the version that a disassembler noted, or else 1.3.
func assemblyTarget(text []byte) string {
	if m := assemblyVersion.FindSubmatch(text); m != nil {
		return "spv" + string(m[1])
	}
	return "spv1.3"
}

// ReadText takes the byte order marks and the UTF-16 that Windows programs write.
func ReadText(file string) ([]byte, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("empty file")
	}
	return text, nil
}
