// Package bundle is the format of the built-in corpus: a tar file of
// APP/NAME.spv under zstd. Permutations of one source are much alike, so one
// stream is far smaller than files compressed singly.
package bundle

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const sourcesFile = "sources.sha256"

// A Bundle is a set of compiled shaders.
type Bundle struct {
	Sources string // the HashSources of what they were compiled from
	Modules []Module
}

// A Module is one permutation of one source file.
type Module struct {
	App, Name string
	SPIRV     []byte
}

// Encode returns the bundle's archive, which depends on nothing but the bundle.
func (b *Bundle) Encode() ([]byte, error) {
	var plain bytes.Buffer
	w := tar.NewWriter(&plain)
	add := func(name string, data []byte) error {
		if err := w.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(data))}); err != nil {
			return err
		}
		_, err := w.Write(data)
		return err
	}
	if err := add(sourcesFile, []byte(b.Sources)); err != nil {
		return nil, err
	}
	for _, m := range b.Modules {
		if err := add(m.App+"/"+m.Name+".spv", m.SPIRV); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	z, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return z.EncodeAll(plain.Bytes(), nil), z.Close()
}

// Decode is the inverse of Encode.
func Decode(archive []byte) (*Bundle, error) {
	z, err := zstd.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	b := &Bundle{}
	r := tar.NewReader(z)
	for {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return b, nil
		}
		if err != nil {
			return nil, err
		}
		data := make([]byte, header.Size)
		if _, err := io.ReadFull(r, data); err != nil {
			return nil, err
		}
		if header.Name == sourcesFile {
			b.Sources = string(data)
			continue
		}
		app, name, _ := strings.Cut(strings.TrimSuffix(header.Name, ".spv"), "/")
		b.Modules = append(b.Modules, Module{App: app, Name: name, SPIRV: data})
	}
}

// HashSources hashes the names and contents of a tree's files, hidden ones
// aside. It lets a test find a stale bundle without a GLSL compiler.
func HashSources(tree fs.FS) (string, error) {
	var listing []byte
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		listing = fmt.Appendf(listing, "%x %s\n", sha256.Sum256(text), name)
		return err
	})
	return fmt.Sprintf("%x", sha256.Sum256(listing)), err
}
