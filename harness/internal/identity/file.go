package identity

import (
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
