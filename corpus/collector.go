package corpus

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/shaderstat/shaderstat/corpus/internal/revision"
	"github.com/shaderstat/shaderstat/internal/apps"
)

// A collector is a corpus being read.
type collector struct {
	Corpus
	found  []foundFile
	copies []*revision.Copy

	moduleBytes atomic.Int64 // that have been read from archives

	seen   map[identity]int // indices into Shaders
	owners map[string]owner // by the app's name
	// ambiguity is the first case of one name for two things.
	ambiguity error
}

func newCollector() *collector {
	return &collector{seen: map[identity]int{}, owners: map[string]owner{}}
}

type identity struct{ app, name, stage string }

// An owner is the first file that had some app.
type owner struct {
	app  apps.App
	file string
}

const namingAdvice = `Name the apps by writing each PATH as APP=PATH; paths with the same APP are one app.
Or write ` + byFolder + `=PATH, which makes each folder in PATH an app, archives included.`

// add adds some shaders of an app. An exact repeat of one is normal.
func (c *collector) add(app apps.App, shaders ...Shader) {
	for _, s := range shaders {
		c.claim(app, s.File)
		id := identity{s.App, s.Name, s.Stage}
		i, taken := c.seen[id]
		switch {
		case !taken:
			c.seen[id] = len(c.Shaders)
			c.Shaders = append(c.Shaders, s)
		case c.Shaders[i].Digest != s.Digest:
			c.refuse(c.Shaders[i].File, s.File, "have different shaders that would both be "+s.ID())
		}
	}
}

func (c *collector) claim(app apps.App, file string) {
	first, taken := c.owners[app.Name]
	switch {
	case !taken:
		c.owners[app.Name] = owner{app, file}
	case first.app != app:
		c.refuse(first.file, file, fmt.Sprintf("would both be in the app %q, but may be of different games", app.Name))
	}
}

func (c *collector) refuse(first, second, why string) {
	c.ambiguity = cmp.Or(c.ambiguity, fmt.Errorf("%q and %q %s.\n%s", first, second, why, namingAdvice))
}

func (c *collector) report(file string, err error) {
	c.Problems = append(c.Problems, Problem{File: file, Cause: withoutPath(err).Error()})
}

func (c *collector) warn(file, cause string) {
	c.Problems = append(c.Problems, Problem{File: file, Cause: cause, Warning: true})
}
