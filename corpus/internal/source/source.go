// Package source turns GLSL, HLSL, Slang, shader-db's tests and SPIR-V assembly into
// SPIR-V, with outside tools. What a tool answers is cached in the user's cache folder.
package source

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"regexp"
	"sync/atomic"

	"golang.org/x/sync/singleflight"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shaderstat/shaderstat/corpus/internal/shadertest"
)

// A Source is a file, and how to build it.
type Source struct {
	File   string
	Root   string // the folder from which the recipe's include folders are found
	Name   string // its path from the root, for messages and debug information
	Recipe Recipe // unused by shader-db's tests and by assembly
}

// A Module is SPIR-V that was made from a source.
type Module struct {
	Code []byte
	Read func() ([]byte, error) // returns Code again, so that it need not be kept
	// WithLines builds it again with debug information. It is nil if there are no lines to give.
	WithLines func() ([]byte, error)
}

// A Converter runs the tools. It is safe for concurrent use. In asking the cache it
// looks at each included file once, so it serves for one reading of a corpus.
type Converter struct {
	noCache bool
	files   view
	running singleflight.Group
	tools   *installations
	built   atomic.Int64
}

// NewConverter returns a converter, which looks for a tool when it first needs it.
// With noCache, it runs the tools even for what is cached.
func NewConverter(noCache bool) *Converter {
	return &Converter{noCache: noCache, tools: new(installations)}
}

// Built returns how many times a tool has been run, and has made SPIR-V.
func (c *Converter) Built() int { return int(c.built.Load()) }

// Convert returns the modules of a source.
func (c *Converter) Convert(s Source) ([]Module, error) {
	text, err := ReadText(s.File)
	if err != nil {
		return nil, err
	}
	language, _ := classify(s.File)
	switch language {
	case "spvasm":
		return c.modules(invocation{
			tool:   &assembler,
			args:   []string{"--target-env", assemblyTarget(text), "-o", "out.spv", "in.spvasm"},
			inputs: []input{{"in.spvasm", text}},
		})
	case "shader_test":
		return c.convertTest(text)
	}
	call, err := s.invocation(text, false)
	if err != nil {
		return nil, err
	}
	modules, err := c.modules(call)
	if err != nil {
		return nil, err
	}
	digest, tools := sha256.Sum256(modules[0].Code), c.tools
	modules[0].WithLines = func() ([]byte, error) { return (&Converter{tools: tools}).withLines(s, digest) }
	return modules, nil
}

func (c *Converter) convertTest(text []byte) ([]Module, error) {
	shaders, err := shadertest.Parse(string(text))
	if err != nil {
		return nil, err
	}
	// Starting glslang costs more than most shaders do, so it gets all of them.
	call := invocation{tool: &glslang.tool, args: []string{"-V", "-R", "--amb", "--aml", "-l"}}
	for i, s := range shaders {
		name := fmt.Sprintf("section%d.%s", i+1, s.Stage)
		call.args, call.inputs = append(call.args, name), append(call.inputs, input{name, []byte(s.Text)})
	}
	return c.modules(call)
}

var assemblyVersion = regexp.MustCompile(`(?m)^; Version: (1\.\d)`)

// assemblyTarget returns the version that a disassembler noted, or else 1.3.
func assemblyTarget(text []byte) string {
	if m := assemblyVersion.FindSubmatch(text); m != nil {
		return "spv" + string(m[1])
	}
	return "spv1.3"
}

// ReadText reads a file that must not be empty: see [Decode].
func ReadText(file string) ([]byte, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text = Decode(text)
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("empty file")
	}
	return text, nil
}

// Decode takes the byte order marks and the UTF-16 that Windows programs write.
func Decode(text []byte) []byte {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // what is malformed is replaced
	return text
}
