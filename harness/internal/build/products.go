package build

import (
	"bytes"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// errNotMade is wrapped by the error for a command that succeeds without making a driver.
var errNotMade = errors.New("the command made no")

// products are the files of a build tree that it takes to run its driver. Their
// names are relative to the tree.
type products struct {
	tree      string
	manifest  string
	library   string   // as the manifest names it
	libraries []string // the driver, its companions, and those that they need
	rooted    string   // one that would look for files in the tree wherever it was, if any
}

// findProducts follows a manifest to the libraries that it leads to in a tree.
func findProducts(tree string, recipe Recipe) (*products, error) {
	text, err := os.ReadFile(filepath.Join(tree, recipe.Manifest))
	if err != nil {
		return nil, fmt.Errorf("%w %s", errNotMade, recipe.Manifest)
	}
	var manifest struct {
		ICD struct {
			Library string `json:"library_path"`
		}
	}
	err = json.Unmarshal(text, &manifest)
	if err != nil {
		return nil, fmt.Errorf("%w manifest of %s: %w", errNotMade, recipe.Manifest, err)
	}
	p := &products{tree: tree, manifest: recipe.Manifest, library: manifest.ICD.Library}
	if !strings.Contains(p.library, "/") {
		return p, nil // the dynamic linker finds it elsewhere
	}
	library := p.library
	if !filepath.IsAbs(library) {
		library = filepath.Join(tree, filepath.Dir(p.manifest), library)
	}
	name, inTree := p.name(library)
	if inTree && !exists(library) {
		return nil, fmt.Errorf("%w %s", errNotMade, name)
	}
	for _, path := range append([]string{library}, recipe.Companions(library)...) {
		err = p.add(path)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p *products) name(path string) (name string, inTree bool) {
	name, err := filepath.Rel(p.tree, path)
	return name, err == nil && filepath.IsLocal(name)
}

// add takes a library if the tree has it, and then those that it needs.
func (p *products) add(path string) error {
	name, inTree := p.name(path)
	if !inTree || !exists(path) || slices.Contains(p.libraries, name) {
		return nil
	}
	p.libraries = append(p.libraries, name)
	f, err := elf.Open(path)
	if err != nil {
		return fmt.Errorf("%w library of %s: %w", errNotMade, name, err)
	}
	defer f.Close()
	if mentions(f, p.tree) {
		p.rooted = name
	}
	needed, err := neededPaths(f, filepath.Dir(path))
	for _, path := range needed {
		err = errors.Join(err, p.add(path))
	}
	return err
}

// mentions reports whether a library has some text among its search paths or its
// constants. Debugging information does not count.
func mentions(f *elf.File, text string) bool {
	return slices.ContainsFunc(f.Sections, func(s *elf.Section) bool {
		if s.Name != ".dynstr" && s.Name != ".rodata" {
			return false
		}
		data, err := s.Data()
		return err != nil || bytes.Contains(data, []byte(text))
	})
}

// neededPaths lists where a library in a folder has the dynamic linker look for others.
func neededPaths(f *elf.File, origin string) (paths []string, err error) {
	needed, neededErr := f.ImportedLibraries()
	runpath, runpathErr := f.DynString(elf.DT_RUNPATH)
	rpath, rpathErr := f.DynString(elf.DT_RPATH)
	expand := strings.NewReplacer("$ORIGIN", origin, "${ORIGIN}", origin)
	for _, dir := range filepath.SplitList(strings.Join(append(runpath, rpath...), ":")) {
		for _, name := range needed {
			paths = append(paths, filepath.Join(expand.Replace(dir), name))
		}
	}
	return paths, errors.Join(neededErr, runpathErr, rpathErr)
}

// targets lists the products as a build tool knows them, which is not by their links.
func (p *products) targets() (names []string) {
	for _, name := range append([]string{p.manifest}, p.libraries...) {
		path, err := filepath.EvalSymlinks(filepath.Join(p.tree, name))
		target, inTree := p.name(path)
		if err == nil && inTree {
			name = target
		}
		names = append(names, name)
	}
	return names
}

// copyTo copies the products to a folder, with a manifest that names the copy.
func (p *products) copyTo(dir string) error {
	for _, name := range append([]string{p.manifest}, p.libraries...) {
		err := copyFile(filepath.Join(p.tree, name), filepath.Join(dir, name))
		if err != nil {
			return err
		}
	}
	name, inTree := p.name(p.library)
	if !inTree {
		return nil
	}
	return setLibrary(filepath.Join(dir, p.manifest), filepath.Join(dir, name))
}

func setLibrary(path, library string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var manifest, icd map[string]json.RawMessage
	err = json.Unmarshal(text, &manifest)
	if err != nil {
		return err
	}
	err = json.Unmarshal(manifest["ICD"], &icd)
	if err != nil {
		return err
	}
	// Strings, and JSON that has been read, always encode.
	icd["library_path"], _ = json.Marshal(library)
	manifest["ICD"], _ = json.Marshal(icd)
	text, _ = json.Marshal(manifest)
	return os.WriteFile(path, text, 0o666)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	err = os.MkdirAll(filepath.Dir(to), 0o777)
	if err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
