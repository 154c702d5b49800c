package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/internal/apps"
	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// An archive is a Fossilize file of the corpus, being read.
type archive struct {
	file     string
	app      apps.App
	resolver *resolver
	// The objects that the file holds, without repeats.
	pipelines, modules []foz.Key
	application        *foz.Key // the first that the file describes
	features           func() (*vkstate.Application, error)

	skipped    int // pipelines and modules that could not be read
	firstCause error
}

func (c *collector) addArchives(files []foundFile) {
	folders := map[string][]foundFile{}
	for _, f := range files {
		dir := filepath.Dir(f.file)
		folders[dir] = append(folders[dir], f)
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		slices.SortStableFunc(folders[dir], func(f, g foundFile) int { return cmp.Compare(f.file, g.file) })
		c.addFolder(dir, folders[dir])
	}
}

// addFolder adds the pipelines of a folder's archives. Libraries, and the
// modules of an archive without pipelines, count by themselves only if none of
// those pipelines uses them.
func (c *collector) addFolder(dir string, files []foundFile) {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.file)
	}
	scans := scanAll(paths)
	s := newResolver(dir, scans, &c.moduleBytes)
	var archives []*archive
	var pipelines, modules []item
	for i, scan := range scans {
		a := c.openArchive(s, files[i], scan)
		if a == nil {
			continue
		}
		archives = append(archives, a)
		pipelines = append(pipelines, a.items(a.pipelines)...)
		if len(a.pipelines) == 0 {
			modules = append(modules, a.items(a.modules)...)
		}
	}

	inParallel(pipelines, func(p *item) { p.err = p.readPipeline(false) })
	c.addItems(pipelines...)
	for _, p := range pipelines { // in order, since one library may link another
		if p.library && !s.isLinked(p.key.Hash) {
			p.err = p.readPipeline(true)
			c.addItems(p)
		}
	}
	modules = slices.DeleteFunc(modules, func(m item) bool { return s.isUsed(m.key.Hash) })
	inParallel(modules, func(m *item) { m.err = m.readModule() })
	c.addItems(modules...)

	for _, a := range archives {
		if a.skipped > 0 {
			c.report(a.file, a.skipError())
		}
	}
}

func (a *archive) items(keys []foz.Key) []item {
	items := make([]item, len(keys))
	for i, key := range keys {
		items[i] = item{archive: a, key: key}
	}
	return items
}

func (c *collector) addItems(items ...item) {
	for _, it := range items {
		it.archive.skip(it.err)
		if it.err != nil {
			it.shaders = it.unreadable()
		}
		for _, s := range it.shaders {
			s.File, s.Archive = it.archive.file, filepath.Base(it.archive.file)
			c.add(it.archive.app, s)
		}
	}
}

// openArchive returns nil, having reported why, if the file has no shaders.
func (c *collector) openArchive(r *resolver, f foundFile, scan scan) *archive {
	file, index := scan.file, scan.index
	a := &archive{file: file, app: f.archiveApp, resolver: r}
	switch {
	case errors.Is(scan.err, foz.ErrMesaCache):
		c.warn(file, scan.err.Error())
		return nil
	case scan.err != nil:
		c.fail(f, scan.err)
		return nil
	}
	a.features = sync.OnceValues(a.readFeatures)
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
		c.fail(f, fmt.Errorf("%w (whole entries read: %d)", index.Stop, len(index.Entries)))
	case len(a.pipelines)+len(a.modules) == 0:
		c.warn(file, "the archive holds no pipelines or modules")
		return nil
	}
	return a
}

// skip counts err, if any. One lost archive of modules can fail thousands of
// pipelines, so they make one problem together.
func (a *archive) skip(err error) {
	if err == nil {
		return
	}
	a.skipped++
	if a.skipped == 1 {
		a.firstCause = err
	}
}

func (a *archive) skipError() error {
	if a.skipped == 1 {
		return fmt.Errorf("skipped %w", a.firstCause)
	}
	return fmt.Errorf("skipped %d entries, the first being %w", a.skipped, a.firstCause)
}
