package source

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Recipe says how a front end builds a source. What is empty has a default.
type Recipe struct {
	FrontEnd    string // glslang, glslc, dxc or slangc
	Language    string // glsl, hlsl or slang; by default, what the file seems to be
	Target      string // such as vulkan1.2
	ShaderModel string // such as 6.6
	Stage       string // if there is none, slangc builds each entry point that is marked as one
	Entry       string
	Flags       []string // each may be several words
	Include     []string // relative folders
	Defines     []string // NAME or NAME=VALUE
}

// WithDefaults fills in what does not depend on the source.
func (r Recipe) WithDefaults() Recipe {
	r.FrontEnd = cmp.Or(r.FrontEnd, "glslang")
	r.Target = cmp.Or(r.Target, "vulkan1.2")
	r.ShaderModel = cmp.Or(r.ShaderModel, "6.6")
	r.Entry = cmp.Or(r.Entry, "main")
	return r
}

var (
	target      = regexp.MustCompile(`^vulkan1\.[0-4]$`)
	shaderModel = regexp.MustCompile(`^6\.\d+$`)
)

// Check finds what is wrong with a recipe, whatever its source.
func (r Recipe) Check() error {
	filled := r.WithDefaults()
	f := frontEnds[filled.FrontEnd]
	switch {
	case f == nil:
		return fmt.Errorf("there is no front end %q: choose glslang, glslc, dxc or slangc", r.FrontEnd)
	case r.Language != "" && !slices.Contains(f.languages, r.Language):
		return fmt.Errorf("the language of %s is %s, not %q", filled.FrontEnd, strings.Join(f.languages, " or "), r.Language)
	case !target.MatchString(filled.Target):
		return fmt.Errorf("the target is one of vulkan1.0 to vulkan1.4, not %q", r.Target)
	case !shaderModel.MatchString(filled.ShaderModel):
		return fmt.Errorf(`a shader model is written as "6.6", not %q`, r.ShaderModel)
	case r.ShaderModel != "" && f != dxc:
		return errors.New("only dxc takes a shader model")
	}
	return f.checkFlags(r.flagWords())
}

func (r Recipe) flagWords() []string { return strings.Fields(strings.Join(r.Flags, " ")) }

var (
	glslVersion = regexp.MustCompile(`(?m)^\s*#\s*version\b`)
	hlslWord    = regexp.MustCompile(`\b(SV_\w+|numthreads|cbuffer|float[234])\b`)
)

func (s Source) language(f *frontEnd, text []byte) string {
	named, _ := classify(s.File)
	switch {
	case s.Recipe.Language != "":
		return s.Recipe.Language
	case named != "":
		return named
	case !glslVersion.Match(text) && hlslWord.Match(text) && f != slangc:
		return "hlsl"
	}
	return f.languages[0]
}

// invocation returns the run of a front end on a source's text. That is in the source's
// folder, and has only relative paths, so it is the same in any copy of the tree.
func (s Source) invocation(text []byte, lines bool) (invocation, error) {
	r := s.Recipe.WithDefaults()
	f := frontEnds[r.FrontEnd]
	r.Language = s.language(f, text)
	switch {
	case !slices.Contains(f.languages, r.Language):
		return invocation{}, fmt.Errorf("%s does not read %s: choose another front-end, or give the language", r.FrontEnd, r.Language)
	case r.Stage == "" && f != slangc:
		return invocation{}, errors.New("its name gives no stage: give its stage or its entries, or exclude it")
	case r.Language == "glsl" && r.Entry != "main":
		return invocation{}, fmt.Errorf("GLSL's entry point is main, not %s", r.Entry)
	}
	dir, err := realPath(filepath.Dir(s.File))
	if err != nil {
		return invocation{}, err
	}
	include, err := s.includeFrom(dir)
	if err != nil {
		return invocation{}, err
	}
	call := invocation{tool: &f.tool, frontEnd: f, source: text, name: s.Name, dir: dir, include: include}
	call.args = append(f.args(r, "./"+filepath.Base(s.File)), r.flagWords()...)
	for _, folder := range include {
		call.args = append(call.args, "-I"+folder)
	}
	for _, define := range r.Defines {
		if !strings.Contains(define, "=") {
			define += "=1" // as in C; glslang would leave it empty
		}
		call.args = append(call.args, "-D"+define)
	}
	if lines {
		call.args = slices.DeleteFunc(call.args, func(arg string) bool { return arg == "-g0" })
		call.debug = []string{f.lines}
	}
	return call, nil
}

// includeFrom returns the paths to the include folders from a real one.
func (s Source) includeFrom(dir string) ([]string, error) {
	if len(s.Recipe.Include) == 0 {
		return nil, nil
	}
	root, err := realPath(s.Root)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, folder := range s.Recipe.Include {
		folders = append(folders, relative(dir, filepath.Join(root, folder)))
	}
	return folders, nil
}

// realPath returns an absolute path that has no symbolic links.
func realPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// relative returns a path as it is written from an absolute folder.
func relative(dir, path string) string {
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(dir, path) // which cannot fail for two absolute paths
	}
	return path
}
