// Package shadertest reads shader-db's .shader_test files, and rewrites their
// OpenGL shaders so that glslang takes them under its relaxed Vulkan rules.
//
// Older shaders are lifted to GLSL 1.40 or GLSL ES 3.10: attribute, varying,
// gl_FragColor and texture2D and their like are renamed, rectangle textures become
// 2D ones, and fixed-function state becomes uniforms.
package shadertest

import (
	"errors"
	"regexp"
	"strings"
)

// A Shader is one section of a test.
type Shader struct {
	Stage string // as glslang names it
	Text  string
}

var stages = map[string]string{
	"vertex shader":                  "vert",
	"tessellation control shader":    "tesc",
	"tessellation evaluation shader": "tese",
	"geometry shader":                "geom",
	"fragment shader":                "frag",
	"compute shader":                 "comp",
}

var heading = regexp.MustCompile(`(?m)^\[(require|test|vertex data|[a-z ]+ (?:shader|program))\][ \t]*\n`)

// Parse returns the GLSL shaders of a test, of which there is at least one.
func Parse(text string) ([]Shader, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	headings, bodies := heading.FindAllStringSubmatch(text, -1), heading.Split(text, -1)
	var shaders []Shader
	for i, h := range headings {
		if stage, ok := stages[h[1]]; ok {
			shaders = append(shaders, Shader{stage, lift(stage, bodies[i+1])})
		}
	}
	if len(shaders) == 0 {
		return nil, errors.New("no GLSL section, such as [fragment shader]; ARB programs are not read")
	}
	return shaders, nil
}
