// Package corpus finds and reads shaders: the built-in set, SPIR-V files,
// Fossilize archives, and sources that a front end turns into SPIR-V, perhaps as a
// corpus file says. Any of those may be read as they were at a git revision.
//
// It checks only that a module is whole and names its entry points. Whether the
// module is valid SPIR-V is for a compiler to say.
//
// Modules are hashed when a corpus is opened, and read again when they are
// compiled.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Corpus is a set of shaders. Input that could not be read is among them, so
// that a run counts it as a failure: see [Shader.Err].
type Corpus struct {
	// Shaders is sorted by App, Name and Stage, which together are unique.
	Shaders []Shader
	// Problems says what is wrong with each file, and is sorted by file.
	Problems []Problem
	// Notes say what was read in place of what a revision lacks.
	Notes []string
	// Built is how many sources a tool had to build, since they were not in the cache.
	Built int
}

// A Problem is a file, or a part of one, that gave no shaders.
type Problem struct {
	File  string
	Cause string
	// Warning is set for what is normal and makes no shader unreadable, such as
	// an archive whose recording was interrupted.
	Warning bool
}

// String returns the file and the cause.
func (p Problem) String() string { return p.File + ": " + p.Cause }

// Open reads the shaders at paths, or the built-in corpus if there are none.
// A path is a file, or a folder that is searched recursively for .spv and .foz
// files and for sources. It may name its app, as APP=PATH, and be at a revision, as
// git:REV:PATH. Where a corpus file governs, that says what is read and how.
//
// It reads on up to [runtime.GOMAXPROCS] goroutines, whose number does not
// affect the result. A file that cannot be read is a Problem. Open fails only
// if a path does not exist, if a corpus file is wrong, if no shader at all can be
// read, or if a name would stand for two shaders or two games.
func Open(paths ...string) (*Corpus, error) { return Reader{}.Open(paths...) }

// A Reader opens corpora.
type Reader struct {
	NoCache bool // whether to convert even the sources whose SPIR-V is cached
	// Shader, if it is the name of the only one that is wanted, saves building others.
	Shader string
	// Progress, unless it is nil, is told of sources being built.
	Progress func(done, total int)
}

// Open is like the function [Open].
func (r Reader) Open(paths ...string) (*Corpus, error) {
	c := newCollector()
	if len(paths) == 0 {
		if err := c.addBuiltin(); err != nil {
			return nil, err
		}
	}
	err := c.addRoots(paths)
	if err != nil {
		return nil, c.shownError(err)
	}
	archives, sources := c.addFound()
	c.addSources(narrow(sources, r.Shader), r)
	c.addArchives(archives) // together, because they may depend on one another
	if c.ambiguity != nil {
		return nil, c.shownError(c.ambiguity)
	}
	c.finish()
	if !slices.ContainsFunc(c.Shaders, func(s Shader) bool { return s.Err == nil }) {
		return nil, c.emptyError(paths)
	}
	return new(c.Corpus), nil
}

// finish puts what has been collected in order.
func (c *collector) finish() {
	for i := range c.Shaders {
		c.Shaders[i].File = c.shown(c.Shaders[i].File)
	}
	for i := range c.Problems {
		c.Problems[i].File = c.shown(c.Problems[i].File)
	}
	slices.SortFunc(c.Shaders, compareIdentities)
	slices.SortFunc(c.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Cause, b.Cause))
	})
	c.Problems = slices.Compact(c.Problems)
}

func compareIdentities(a, b Shader) int {
	return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Stage, b.Stage))
}

func (c *collector) emptyError(paths []string) error {
	var msg strings.Builder
	fmt.Fprintf(&msg, "no shaders in %s", strings.Join(paths, ", "))
	if len(c.Problems)+len(c.Notes) == 0 {
		msg.WriteString(": expected .spv or .foz files, or sources such as .frag, .comp.hlsl, .shader_test or .spvasm, or a shaderstat.toml that lists some")
	}
	for _, note := range c.Notes {
		fmt.Fprintf(&msg, "\n  %s", note)
	}
	for _, p := range c.Problems {
		fmt.Fprintf(&msg, "\n  %s", p)
	}
	return errors.New(msg.String())
}
