package reports

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Published returns the names of the HTML pages in a folder, which may be absent.
func Published(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), "*.html") // only a bad pattern is an error
	return names
}

// Publish writes pages to a folder, in order. It replaces each file whole, since a
// web server may be reading it.
func Publish(dir string, pages []Page) error {
	err := os.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	for _, page := range pages {
		path := filepath.Join(dir, page.Name)
		draft := fmt.Sprintf("%s.%d", path, os.Getpid())
		err := os.WriteFile(draft, page.Text, 0o666)
		if err != nil {
			return errors.Join(err, os.RemoveAll(draft))
		}
		err = os.Rename(draft, path)
		if err != nil {
			return err
		}
	}
	return nil
}
