package corpus

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/corpus/internal/source"
	"github.com/shaderstat/shaderstat/corpus/internal/spirv"
)

// addPath adds a file or folder that the user named.
func (c *collector) addPath(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", root, withoutPath(err))
	}
	abs, err := filepath.Abs(root)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", root, err)
	}
	if !info.IsDir() {
		c.addFile(root, info, filepath.Base(filepath.Dir(abs)), filepath.Base(abs))
		return nil
	}
	c.walk(root, "", []fs.FileInfo{info}, func(file, below string, info fs.FileInfo) {
		app, name, nested := strings.Cut(below, "/")
		if !nested {
			app, name = filepath.Base(abs), below
		}
		c.addFile(file, info, app, name)
	})
	return nil
}

// walk visits the shader files under dir, which is at the slash-separated path
// below from the root. Corpora are often put together from symbolic links, so
// it follows them, except to a folder that it is already inside.
func (c *collector) walk(dir, below string, inside []fs.FileInfo, visit func(file, below string, info fs.FileInfo)) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		c.fail(dir, err)
	}
	for _, entry := range entries {
		file, below := filepath.Join(dir, entry.Name()), path.Join(below, entry.Name())
		wanted := hasExtension(file, ".spv") || hasExtension(file, ".foz") || source.IsShader(file)
		if !wanted && entry.Type().IsRegular() {
			continue
		}
		info, err := os.Stat(file)
		switch {
		case err != nil:
			c.fail(file, err)
		case info.IsDir():
			if !slices.ContainsFunc(inside, func(d fs.FileInfo) bool { return os.SameFile(d, info) }) {
				c.walk(file, below, append(inside, info), visit)
			}
		case wanted:
			visit(file, below, info)
		}
	}
}

// addFile reads a file according to its content. Its extension only decides
// which reader explains what is wrong with an unrecognised one.
func (c *collector) addFile(file string, info fs.FileInfo, app, name string) {
	if !info.Mode().IsRegular() {
		c.fail(file, errors.New("not a regular file"))
		return
	}
	head, err := readHead(file)
	switch {
	case err != nil:
		c.fail(file, err)
	case len(head) == 0:
		c.fail(file, errors.New("empty file"))
	case spirv.HasMagic(head):
		c.addLoose(file, app, name)
	case foz.HasMagic(head), hasExtension(file, ".foz"):
		c.archives = append(c.archives, file)
	case hasExtension(file, ".spv"):
		c.addLoose(file, app, name)
	case source.IsShader(file):
		c.sources = append(c.sources, sourceFile{file: file, app: app, name: name})
	case hasExtension(file, ".glsl"), hasExtension(file, ".hlsl"):
		c.fail(file, errors.New("its name must give its stage, as in blur.frag.glsl or blur.ps.hlsl"))
	default:
		c.fail(file, errors.New("neither a SPIR-V module nor a Fossilize archive"))
	}
}

func readHead(file string) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, 16))
}

func hasExtension(file, ext string) bool { return strings.EqualFold(filepath.Ext(file), ext) }

// withoutPath drops the operation and path from a file system error, for
// messages that name the file already.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
