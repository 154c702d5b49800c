package identity

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// HashInputs returns a hash of the content of some files and folders.
func HashInputs(paths ...string) ([]byte, error) {
	h := sha256.New()
	for _, path := range paths {
		err := writeTree(h, path, nil)
		if err != nil {
			return nil, fmt.Errorf("reading its inputs: %w", err)
		}
	}
	return h.Sum(nil), nil
}

// writeTree writes a file, or the names and contents of all in a folder, to a hash.
// It follows symbolic links, except to a folder that it is already inside.
func writeTree(hash io.Writer, path string, inside []fs.FileInfo) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return WriteFile(hash, path)
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a folder", path)
	case slices.ContainsFunc(inside, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	fmt.Fprintln(hash, "folder of", len(entries))
	for _, entry := range entries {
		fmt.Fprintf(hash, "%q\n", entry.Name())
		err := writeTree(hash, filepath.Join(path, entry.Name()), append(inside, info))
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteFile writes to a hash what tells a file from other builds of it: its content.
// Its size and time would not do, since packaging and copying may preserve both.
func WriteFile(hash io.Writer, path string) error {
	e, err := At(path)
	if err != nil {
		return err
	}
	_, err = hash.Write(e.Hash[:])
	return err
}
