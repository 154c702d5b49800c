package db

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A stage is one of Vulkan's.
type stage struct {
	name string
	flag uint32 // its VkShaderStageFlagBits
	// phrases are what drivers call it, beside its name.
	phrases []string
}

// stages is in the order of a pipeline.
var stages = []stage{
	{"vs", 0x1, []string{"vertex"}},
	{"tcs", 0x2, []string{"tessellation control"}},
	{"tes", 0x4, []string{"tessellation evaluation"}},
	{"gs", 0x8, []string{"geometry"}},
	{"task", 0x40, nil},
	{"mesh", 0x80, nil},
	{"fs", 0x10, []string{"fragment"}},
	{"cs", 0x20, []string{"compute"}},
	{"rgen", 0x100, []string{"raygen", "ray generation"}},
	{"rahit", 0x200, []string{"any hit"}},
	{"rchit", 0x400, []string{"closest hit"}},
	{"rmiss", 0x800, []string{"miss"}},
	{"rint", 0x1000, []string{"intersection"}},
	{"rcall", 0x2000, []string{"callable"}},
}

var (
	word = regexp.MustCompile(`[\pL\pN]+`)
	// filler is the words that tell no executable from another. V3DV has
	// "VS (Render)" beside "VS (Binning)".
	filler = []string{"shader", "shaders", "render"}
	// width starts the stage of one of Intel's variants of a fragment shader.
	width = regexp.MustCompile(`^(simd\d+(x\d+)?|vec4)_`)
)

// StageOf returns the stage of an executable, whichever way a driver words its
// name: "Vertex + Geometry Shader" and "vertex + geometry" are both vs_gs. Words
// that mark a variant come first, as in binning_vs and simd16_fs.
//
// The flags are the executable's VkShaderStageFlags, or 0 if they are unknown.
// They decide where the name has no stage in it. With neither, the name is put in
// lower case, with underscores for its spaces.
func StageOf(name string, flags uint32) string {
	named, variant := parseExecutable(name)
	if named == 0 {
		named, variant = flags, nil
	}
	var parts []string
	for _, s := range stages {
		if named&s.flag != 0 {
			parts = append(parts, s.name)
		}
	}
	switch {
	case len(parts) == 0:
		return strings.ToLower(strings.Join(strings.Fields(name), "_"))
	case slices.Equal(variant, []string{"copy"}): // as Mesa's script has it
		parts = append(parts, variant...)
	default:
		parts = append(variant, parts...)
	}
	return strings.Join(parts, "_")
}

// parseExecutable returns the stages that a name mentions, and its other words.
func parseExecutable(name string) (flags uint32, variant []string) {
	text := " " + strings.Join(word.FindAllString(strings.ToLower(name), -1), " ") + " "
	for _, s := range stages {
		for _, phrase := range append([]string{s.name}, s.phrases...) {
			if before, after, found := strings.Cut(text, " "+phrase+" "); found {
				text = before + " " + after
				flags |= s.flag
			}
		}
	}
	return flags, slices.DeleteFunc(strings.Fields(text), func(w string) bool { return slices.Contains(filler, w) })
}

// AnyWidth returns a stage without its dispatch width: fs for simd16_fs.
func AnyWidth(stage string) string {
	if !strings.Contains(stage, "_") {
		return stage
	}
	return width.ReplaceAllString(stage, "")
}

// IsRayTracing reports whether a stage is one of a ray-tracing pipeline.
func IsRayTracing(name string) bool {
	const rayTracingFlags = 0x3f00
	return slices.ContainsFunc(stages, func(s stage) bool { return s.name == name && s.flag&rayTracingFlags != 0 })
}

// Ordinals tells apart the executables of a pipeline, given their stages in the
// driver's order. Those of one stage are counted from 1, and any but the first
// has its ordinal after its name, as in HASH:2.
//
// RADV's traversal shader is the last "intersection", and how many come before it
// depends on the version. So of that stage, the last counts as the first.
func Ordinals(stages []string) []int {
	ordinals := make([]int, len(stages))
	last := -1
	for i, stage := range stages {
		ordinals[i] = 1
		for _, earlier := range stages[:i] {
			if earlier == stage {
				ordinals[i]++
			}
		}
		if stage == "rint" {
			ordinals[i]++
			last = i
		}
	}
	if last >= 0 {
		ordinals[last] = 1
	}
	return ordinals
}

// scriptNames are the names by which Mesa's report-fossil.py has always known stages.
var scriptNames = map[string]string{
	"vs":         "Vertex Shader",
	"tcs":        "Tessellation Control Shader",
	"tes":        "Tessellation Evaluation Shader",
	"gs":         "Geometry Shader",
	"fs":         "Fragment Shader",
	"cs":         "Compute Shader",
	"task":       "Task Shader",
	"mesh":       "Mesh Shader",
	"vs_tcs":     "Vertex + Tessellation Control Shaders",
	"vs_gs":      "Vertex + Geometry Shader",
	"tes_gs":     "Tessellation Evaluation + Geometry Shaders",
	"gs_copy":    "GS Copy Shader",
	"binning_vs": "Binning VS",
}

// Executable returns a name for the stage in fossilize-replay's CSV, for a result
// to which no driver gave one.
func (s Shader) Executable() string { return cmp.Or(scriptNames[s.Stage], s.Stage) }

// Numbered returns the shader with one of [Ordinals] in its name.
func (s Shader) Numbered(ordinal int) Shader {
	if ordinal > 1 {
		s.Name += ":" + strconv.Itoa(ordinal)
	}
	return s
}

// Unnumbered undoes [Shader.Numbered].
func (s Shader) Unnumbered() (_ Shader, ordinal int) {
	colon := strings.LastIndexByte(s.Name, ':')
	ordinal, err := strconv.Atoi(s.Name[colon+1:])
	if colon < 0 || err != nil || ordinal < 2 {
		return s, 1
	}
	s.Name = s.Name[:colon]
	return s, ordinal
}
