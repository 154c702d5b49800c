package identity

import (
	"fmt"
	"io"
	"os"
)

// largeFile is the size above which reading a file would delay each run.
const largeFile = 48 << 20

// WriteFile writes to a hash what tells a file from other builds of it: its
// content, or for a very large one its size and time.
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
	fmt.Fprintln(hash, info.Size())
	if info.Size() > largeFile {
		_, err = fmt.Fprintln(hash, info.ModTime().UnixNano())
	} else {
		_, err = io.Copy(hash, f)
	}
	return err
}
