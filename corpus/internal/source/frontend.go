package source

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// A frontEnd is a tool that compiles one source, and says what that included.
type frontEnd struct {
	tool
	languages []string // the first is its default
	// args returns its arguments for a recipe, less flags, folders and defines. It is
	// given the file's text on its standard input too.
	args func(r Recipe, file string) []string
	// outputs returns the further arguments of each run that it takes to write both files.
	// The first writes the module.
	outputs func(module, depfile string) [][]string
	// included reads a depfile, whose paths are from dir.
	included func(depfile, dir string) ([]string, error)
	lines    string // the flag that adds OpLine
	// allowed has the flags that a recipe may give it: see [flagSet].
	allowed func() *regexp.Regexp
}

var frontEnds = map[string]*frontEnd{"glslang": glslang, "glslc": glslc, "dxc": dxc, "slangc": slangc}

// flagSet returns a matcher for a flag and its values at the start of some words. It
// takes a pattern a line.
//
// A corpus file comes with a checkout, and so may be anyone's. Front ends have flags that
// load programs, write files, or read some that the cache would not know of. So each
// has a list of those that are known to do none of that.
func flagSet(patterns string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		var choices []string
		for line := range strings.Lines(strings.TrimSpace(patterns)) {
			choices = append(choices, strings.TrimSpace(line))
		}
		return regexp.MustCompile(`^(?:` + strings.Join(choices, "|") + `) `)
	})
}

func (f *frontEnd) checkFlags(words []string) error {
	for rest := strings.Join(append(words, ""), " "); rest != ""; {
		known := f.allowed().FindString(rest)
		if known == "" {
			flag, _, _ := strings.Cut(rest, " ")
			return fmt.Errorf("%s cannot be given %q, or not with these values: flags may only choose how code is generated, "+
				"and defines, include folders, entry points and the target have keys of their own", f.program, flag)
		}
		rest = rest[len(known):]
	}
	return nil
}
