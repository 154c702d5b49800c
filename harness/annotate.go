package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/internal/lines"
)

// An Annotator compiles one shader for what its source lines cost.
type Annotator struct {
	Config *Config
	// SourceDir, unless it is empty, has the files whose text a module does not hold.
	// Nothing outside it is read.
	SourceDir string
	Notify    Notifier
}

const howToGetLines = "give its source, or build it with glslang -g or -gVS, dxc -Zi or -fspv-debug=vulkan-with-source, or slangc -g, and do not strip it"

// Annotate returns the full name of a shader, which is named as for [Compile], and a
// listing that has lines.
func (a Annotator) Annotate(ctx context.Context, shaders *corpus.Corpus, name string) (string, *db.Listing, error) {
	if _, isCommand := a.Config.Kind.(config.Command); isCommand || a.Config.IsDriver() {
		return "", nil, fmt.Errorf("configuration %q does not say which line an instruction is for: only the embedded compiler does, at any revision that has annotate", a.Config)
	}
	s, err := choose(shaders.Shaders, name)
	if err != nil {
		return "", nil, err
	}
	s = s.Merged()
	l, err := a.list(ctx, &s)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", s.ID(), err)
	}
	if a.SourceDir != "" {
		err = readTexts(l.Profile.Files, a.SourceDir)
	}
	return s.ID(), l, err
}

func (a Annotator) list(ctx context.Context, s *corpus.Shader) (*db.Listing, error) {
	c, err := builder{notify: a.Notify}.build(ctx, a.Config)
	if err != nil {
		return nil, err
	}
	opened, err := Workers{Count: 1}.open(ctx, c)
	if err != nil {
		return nil, err
	}
	embedded, _ := c.Embedded()
	opened.Pool.Setup.Configs = []compiler.Config{embedded.Settings}
	listed, err := opened.Pool.List(ctx, []batch.Wanted{{Shader: s}}, false)
	if err != nil {
		return nil, err
	}
	switch l := &listed[0]; {
	case l.Missing != "":
		return nil, errors.New(strings.TrimPrefix(l.Missing, batch.NoLongerCompiles))
	case l.Profile == nil:
		return nil, fmt.Errorf("the compiler of %q is too old to follow lines", a.Config)
	case !l.Profile.HasLines():
		return nil, errors.New("its module has no source lines: " + howToGetLines)
	}
	return &listed[0].Listing, nil
}

// readTexts fills in the files that have no text from a folder.
func readTexts(files []lines.File, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("--source-dir: %w", err)
	}
	defer root.Close()
	for i, f := range files {
		name := findSource(root, f.Name)
		if f.Text != "" || name == "" {
			continue
		}
		text, err := root.ReadFile(name)
		if err == nil {
			text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		}
		if err != nil {
			return fmt.Errorf("--source-dir %s: reading %s: %w", dir, name, err)
		}
		files[i].Text = string(text)
	}
	return nil
}

// findSource returns the longest end of a name that is a file in root, since a module
// may have been built anywhere. It passes over hidden files, which are no sources.
func findSource(root *os.Root, name string) string {
	for name = path.Clean(strings.ReplaceAll(name, `\`, "/")); name != ""; _, name, _ = strings.Cut(name, "/") {
		info, err := root.Stat(name)
		if err == nil && info.Mode().IsRegular() && !strings.Contains("/"+name, "/.") {
			return name
		}
	}
	return ""
}
