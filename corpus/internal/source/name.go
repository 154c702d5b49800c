package source

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/shaderstat/shaderstat/corpus/internal/shadertest"
)

// A stage has the name that each front end gives it.
type stage struct{ glslang, dxc, slang string }

// stages is by our name. glslang's are the usual extensions.
var stages = map[string]stage{
	"vs":    {"vert", "vs", "vertex"},
	"tcs":   {"tesc", "hs", "hull"},
	"tes":   {"tese", "ds", "domain"},
	"gs":    {"geom", "gs", "geometry"},
	"fs":    {"frag", "ps", "fragment"},
	"cs":    {"comp", "cs", "compute"},
	"task":  {"task", "as", "amplification"},
	"mesh":  {"mesh", "ms", "mesh"},
	"rgen":  {"rgen", "lib", "raygeneration"},
	"rint":  {"rint", "lib", "intersection"},
	"rahit": {"rahit", "lib", "anyhit"},
	"rchit": {"rchit", "lib", "closesthit"},
	"rmiss": {"rmiss", "lib", "miss"},
	"rcall": {"rcall", "lib", "callable"},
}

// ParseStage returns our name for a stage, given that or any front end's; or "".
func ParseStage(name string) string {
	for ours, s := range stages {
		if name == ours || name == s.glslang || name == s.slang || name == s.dxc && name != "lib" {
			return ours
		}
	}
	return ""
}

// extensions gives the stage of each extension that stands for one by itself.
var extensions = func() map[string]string {
	all := map[string]string{}
	for ours, s := range stages {
		all[s.glslang] = ours
	}
	return all
}()

// profiles gives the stages that may also be written before a language's extension.
var profiles = map[string]string{"vs": "vs", "hs": "tcs", "ds": "tes", "gs": "gs", "ps": "fs", "fs": "fs", "cs": "cs"}

// classify returns what a file's name says of it. The language is an extension,
// or empty; so is the stage.
func classify(file string) (language, stage string) {
	pop := func() string {
		ext := filepath.Ext(file)
		file = strings.TrimSuffix(file, ext)
		return strings.ToLower(strings.TrimPrefix(ext, "."))
	}
	last := pop()
	switch last {
	case "shader_test", "spvasm", "slang":
		return last, ""
	case "glsl", "hlsl":
		before := pop()
		return last, cmp.Or(extensions[before], profiles[before])
	}
	return "", extensions[last]
}

// IsShader reports whether a file's name is that of a shader's source. That of
// an include file is not.
func IsShader(file string) bool {
	language, stage := classify(file)
	return stage != "" || language == "shader_test" || language == "spvasm"
}

// StageOf returns the stage that a file's name gives, or "".
func StageOf(file string) string {
	_, stage := classify(file)
	return stage
}

// Stages returns the stages that a source is known to have without compiling it.
func Stages(file string) []string {
	language, stage := classify(file)
	if stage != "" {
		return []string{stage}
	}
	if language != "shader_test" {
		return nil
	}
	// A test that cannot be read has no sections, and Convert says why.
	text, _ := ReadText(file)
	sections, _ := shadertest.Parse(string(text))
	var stages []string
	for _, s := range sections {
		stages = append(stages, extensions[s.Stage])
	}
	return stages
}
