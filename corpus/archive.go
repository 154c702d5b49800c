package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
)

// archiveSuffix is what the Fossilize layer appends to an application's name:
// a hash of its description, and the number of the launch.
var archiveSuffix = regexp.MustCompile(`(?i)(\.[0-9a-f]{16})?(\.[0-9]+)?\.foz$`)

func archiveApp(base string) string {
	if app := archiveSuffix.ReplaceAllString(base, ""); app != "" {
		return app
	}
	return base
}

// An archive is a Fossilize file of the corpus, being read.
type archive struct {
	file, app string
	shelf     *shelf
	// The objects that the file holds, without repeats.
	pipelines, modules []foz.Key
	// libraries wait until it is known whether a pipeline links them.
	libraries   []foz.Key
	application *foz.Key // the first that the file describes

	skipped    int // pipelines and modules that could not be read
	firstCause error
}

func (c *collector) addArchives() {
	folders := map[string][]string{}
	for _, file := range c.archives {
		dir := filepath.Dir(file)
		folders[dir] = append(folders[dir], file)
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		slices.Sort(folders[dir])
		c.addFolder(newShelf(dir), slices.Compact(folders[dir]))
	}
}

// addFolder adds the pipelines of a folder's archives. Libraries, and the
// modules of an archive without pipelines, count by themselves only if none of
// those pipelines uses them.
func (c *collector) addFolder(s *shelf, files []string) {
	var archives []*archive
	for _, file := range files {
		if a := c.openArchive(s, file); a != nil {
			archives = append(archives, a)
		}
	}
	for _, a := range archives {
		for _, key := range a.pipelines {
			a.skip(c.addPipeline(a, key, false))
		}
	}
	for _, a := range archives {
		for _, key := range a.libraries {
			if !s.linked[key.Hash] {
				a.skip(c.addPipeline(a, key, true))
			}
		}
	}
	for _, a := range archives {
		if len(a.pipelines) == 0 {
			for _, key := range a.modules {
				if s.modules[key.Hash] == nil {
					a.skip(c.addModule(a, key))
				}
			}
		}
		if a.skipped > 0 {
			c.fail(a.file, a.skipError())
		}
	}
}

// openArchive returns nil, having reported why, if the file has no shaders.
func (c *collector) openArchive(s *shelf, file string) *archive {
	index, err := s.scan(file)
	if err != nil {
		c.fail(file, err)
		return nil
	}
	a := &archive{file: file, app: archiveApp(filepath.Base(file)), shelf: s}
	seen := map[foz.Key]bool{}
	for _, e := range index.Entries {
		if seen[e.Key] {
			continue
		}
		seen[e.Key] = true
		switch e.Tag {
		case foz.TagGraphics, foz.TagCompute, foz.TagRayTracing:
			a.pipelines = append(a.pipelines, e.Key)
		case foz.TagApplication:
			a.application = cmp.Or(a.application, &e.Key)
		case foz.TagModule:
			a.modules = append(a.modules, e.Key)
		}
	}
	switch {
	case errors.Is(index.Stop, foz.ErrCutShort):
		c.warn(file, fmt.Sprintf("cut short: the last entry is incomplete (whole entries read: %d)", len(index.Entries)))
	case index.Stop != nil:
		c.fail(file, fmt.Errorf("%w (whole entries read: %d)", index.Stop, len(index.Entries)))
	case len(a.pipelines)+len(a.modules) == 0:
		c.warn(file, "the archive holds no pipelines or modules")
		return nil
	}
	return a
}

// addPipeline adds a pipeline's stages. A graphics library is put off to
// a.libraries unless evenLibrary is set.
func (c *collector) addPipeline(a *archive, key foz.Key, evenLibrary bool) error {
	p, _, err := find(a.shelf, key, foz.Entry.Pipeline)
	if err != nil {
		return err
	}
	if key.Tag == foz.TagGraphics && p.IsLibrary() && !evenLibrary {
		a.libraries = append(a.libraries, key)
		return nil
	}
	recipes, err := a.shelf.recipes(key.Tag, p)
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	perStage := map[string]int{}
	for _, r := range recipes {
		perStage[r.stage]++
	}
	pipeline := &recorded{a, key}
	for i, r := range recipes {
		name := key.Hash.String()
		if perStage[r.stage] > 1 {
			name = fmt.Sprintf("%s:%d", name, i)
		}
		s := a.claim(r.shader(a.app, name, a.file))
		s.pipeline = pipeline
		c.add(s)
	}
	return nil
}

func (c *collector) addModule(a *archive, key foz.Key) error {
	b, code, err := a.shelf.readModule(key.Hash)
	if err != nil {
		return err
	}
	shaders, err := moduleShaders(a.app, key.Hash.String(), b, code)
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	for _, s := range shaders {
		c.add(a.claim(s))
	}
	return nil
}

// claim marks a shader as coming from a.
func (a *archive) claim(s Shader) Shader {
	s.File, s.Archive = a.file, filepath.Base(a.file)
	return s
}

// skip counts err, if any. One lost archive of modules can fail thousands of
// pipelines, so they make one problem together.
func (a *archive) skip(err error) {
	if err == nil {
		return
	}
	if a.skipped++; a.skipped == 1 {
		a.firstCause = err
	}
}

func (a *archive) skipError() error {
	if a.skipped == 1 {
		return fmt.Errorf("skipped %w", a.firstCause)
	}
	return fmt.Errorf("skipped %d entries, the first being %w", a.skipped, a.firstCause)
}
