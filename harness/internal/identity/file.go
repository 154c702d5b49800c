package identity

import (
	"crypto/sha256"
	"io"
	"os"
)

// WriteFile writes to a hash what tells a file from other builds of it: its content.
// Its size and time would not do, since packaging and copying may preserve both.
func WriteFile(hash io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	sum, err := hashContent(f, info.Size())
	if err != nil {
		return err
	}
	_, err = hash.Write(sum[:])
	return err
}

// hashContent reads all of a file. Go's build ID would cost nothing to read, but a
// linker flag can set it to anything, and it stays the same when a program is patched.
func hashContent(f io.ReaderAt, size int64) ([sha256.Size]byte, error) {
	h := sha256.New()
	_, err := io.Copy(h, io.NewSectionReader(f, 0, size))
	return [sha256.Size]byte(h.Sum(nil)), err
}
