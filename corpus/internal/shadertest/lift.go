package shadertest

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// compatibility declares, a line each, what stands in for old built-in names.
//
//go:embed compatibility.glsl
var compatibility string

// prefix takes the place of gl_, which is reserved.
const prefix = "compat_"

var (
	versionLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version[ \t]+(\d+)[ \t]*(es)?.*`)
	identifier  = regexp.MustCompile(`\b[A-Za-z_]\w*`)
	// coreExtension matches a request for what GLSL 1.40 has anyway, under a
	// name that glslang does not know or does not allow there.
	coreExtension = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*extension[ \t]+GL_(EXT_gpu_shader4|OES_standard_derivatives|EXT_shader_texture_lod|EXT_frag_depth|ARB_draw_instanced)\b.*`)
	// oldLookup matches a function that has the sampler's type in its name.
	oldLookup       = regexp.MustCompile(`^(texture|shadow)(?:1D|2D|3D|Cube)(?:Rect|Array)?((?:Proj)?(?:Lod|Grad)?(?:Offset)?)(?:ARB|EXT)?$`)
	fragData        = regexp.MustCompile(`gl_FragData\s*\[\s*(\d)\s*\]`)
	textureVariable = regexp.MustCompile(`\b(sampler\w+|vec[234]|float)\s+texture\b`)
	macro           = regexp.MustCompile(`#[ \t]*define[ \t]+(\w+)`)
)

// vulkanWords are keywords in Vulkan's GLSL that OpenGL's leaves free.
var vulkanWords = map[string]bool{"sampler": true, "samplerShadow": true, "subpassInput": true}

// lift returns a shader in GLSL 1.40 or GLSL ES 3.10 at least. Its lines keep
// their numbers.
func lift(stage, text string) string {
	version, es := 110, false
	if m := versionLine.FindStringSubmatch(text); m != nil {
		version, _ = strconv.Atoi(m[1]) // glslang refuses one that is out of range
		es = m[2] != ""
	}
	text = coreExtension.ReplaceAllString(versionLine.ReplaceAllString(text, ""), "")
	directive := fmt.Sprintf("#version %d", max(version, 140))
	if es {
		directive = fmt.Sprintf("#version %d es", max(version, 310))
	}

	l := lifter{stage: stage, ownsTexture: version < 130 && textureVariable.MatchString(text), used: map[string]bool{}, macros: map[string]bool{}}
	for _, m := range macro.FindAllStringSubmatch(text, -1) {
		l.macros[m[1]] = true
	}
	var outputs string
	if stage == "frag" {
		text = fragData.ReplaceAllStringFunc(text, func(element string) string {
			name := prefix + "FragData" + fragData.FindStringSubmatch(element)[1]
			if !l.used[name] {
				l.used[name] = true
				outputs += "out highp vec4 " + name + ";\n"
			}
			return name
		})
	}
	text = identifier.ReplaceAllStringFunc(text, l.rename)
	return directive + "\n" + outputs + l.declarations() + "#line 1\n" + text
}

// A lifter renames the words of one shader.
type lifter struct {
	stage string
	// ownsTexture is set if the word texture is a variable, and not the function.
	ownsTexture bool
	used        map[string]bool // names with the prefix
	macros      map[string]bool // the shader's own
}

func (l *lifter) rename(word string) string {
	lookup := oldLookup.FindStringSubmatch(word)
	switch {
	case word == "attribute", word == "varying" && l.stage == "frag":
		return "in"
	case word == "varying":
		return "out"
	case lookup != nil && l.macros[word]:
		return prefix + "own_" + word
	case lookup != nil && lookup[1] == "shadow":
		return l.use(prefix + "shadow" + lookup[2])
	case lookup != nil:
		return "texture" + lookup[2]
	case vulkanWords[word], word == "texture" && l.ownsTexture:
		return prefix + word
	case word == "sampler2DRect", word == "sampler2DRectShadow": // Vulkan has no rectangle textures
		return strings.Replace(word, "Rect", "", 1)
	case word == "ftransform":
		return l.use(prefix + word)
	case word == "gl_FragDepthEXT":
		return "gl_FragDepth"
	case word == "gl_Color" && l.stage == "frag":
		return l.use(prefix + "FrontColor")
	}
	if name, ok := strings.CutPrefix(word, "gl_"); ok && standIns[prefix+name] {
		return l.use(prefix + name)
	}
	return word
}

func (l *lifter) use(name string) string {
	l.used[name] = true
	return name
}

var declared = regexp.MustCompile(prefix + `\w+`)

// standIns are the names that compatibility.glsl has.
var standIns = func() map[string]bool {
	names := map[string]bool{}
	for _, name := range declared.FindAllString(compatibility, -1) {
		names[name] = true
	}
	return names
}()

// declarations returns the lines of compatibility.glsl that the shader needs. A
// line declares the first name in it, and may use those of earlier lines.
func (l *lifter) declarations() (text string) {
	needed := maps.Clone(l.used)
	lines := strings.SplitAfter(compatibility, "\n")
	for i := range lines {
		line := lines[len(lines)-1-i]
		if names := declared.FindAllString(line, -1); len(names) > 0 && needed[names[0]] {
			for _, name := range names {
				needed[name] = true
			}
			text = strings.Replace(line, "varying", l.rename("varying"), 1) + text
		}
	}
	return text
}
