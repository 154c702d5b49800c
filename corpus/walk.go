package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// walk visits the shader files under dir, which is at the slash-separated path
// below from the root, and whatever it cannot look into. Corpora are often put
// together from symbolic links, so it follows them, except to a folder that it
// is already inside.
func walk(dir, below string, inside []fs.FileInfo, visit func(file, below string, err error)) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		visit(dir, strings.TrimPrefix(below+"/.", "/"), err)
	}
	for _, entry := range entries {
		file, below := filepath.Join(dir, entry.Name()), path.Join(below, entry.Name())
		wanted := hasExtension(file, ".spv") || hasExtension(file, ".foz") || hasExtension(file, ".ir") || source.IsShader(file)
		if entry.Type().IsRegular() {
			if wanted {
				visit(file, below, nil)
			}
			continue
		}
		info, err := os.Stat(file)
		switch {
		case err != nil:
			visit(file, below, err)
		case info.IsDir():
			if !slices.ContainsFunc(inside, func(d fs.FileInfo) bool { return os.SameFile(d, info) }) {
				walk(file, below, append(inside, info), visit)
			}
		case wanted:
			visit(file, below, checkRegular(info.Mode()))
		}
	}
}

func checkRegular(mode fs.FileMode) error {
	if !mode.IsRegular() {
		return errors.New("not a regular file")
	}
	return nil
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
