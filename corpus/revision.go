package corpus

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/revision"
)

// At returns arguments of [Open] for the shaders that some others had at a git revision.
// They are as [Abs] gives them.
func At(rev string, arguments []string) ([]string, error) {
	var earlier []string
	for _, argument := range arguments {
		r := parseRoot(argument)
		r.revision = rev
		r, err := r.pinned()
		if err != nil {
			return nil, err
		}
		earlier = append(earlier, r.String())
	}
	return earlier, nil
}

// RevisionOf returns the revision that some arguments of [Open] start with, or "".
func RevisionOf(arguments []string) string {
	if len(arguments) == 0 {
		return ""
	}
	return parseRoot(arguments[0]).revision
}

func (r root) locate() (place revision.Place, commit string, err error) {
	place, err = revision.Locate(r.path)
	if err != nil {
		return place, "", err
	}
	commit, err = place.Resolve(r.revision)
	return place, commit, err
}

// extract returns the roots with a copy's path in place of each that is at a revision.
// Those that are of one commit share a copy, as they shared a checkout.
func (c *collector) extract(roots []root) ([]root, error) {
	type extraction struct {
		top, commit string
		places      []revision.Place
		roots       []*root
	}
	var all []*extraction
	for i := range roots {
		if roots[i].revision == "" {
			continue
		}
		place, commit, err := roots[i].locate()
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(all, func(e *extraction) bool { return e.top == place.Top && e.commit == commit })
		if at < 0 {
			at, all = len(all), append(all, &extraction{top: place.Top, commit: commit})
		}
		e := all[at]
		e.places, e.roots = append(e.places, place), append(e.roots, &roots[i])
	}
	for _, e := range all {
		made, err := revision.Extract(e.commit, e.places, hasShaderName)
		if err != nil {
			return nil, err
		}
		c.Notes, c.copies = append(c.Notes, made.Notes...), append(c.copies, made)
		for i, r := range e.roots {
			if made.Paths[i] == "" {
				c.Notes = append(c.Notes, fmt.Sprintf("%.12s has no %s.", e.commit, r.path))
			}
			r.path = made.Paths[i]
		}
	}
	return slices.DeleteFunc(roots, func(r root) bool { return r.revision != "" && r.path == "" }), nil
}

// shown returns a text with the paths of revisions in place of those of their copies.
func (c *collector) shown(text string) string {
	for _, made := range c.copies {
		text = made.Shown.Replace(text)
	}
	return text
}

func (c *collector) shownError(err error) error {
	if len(c.copies) == 0 {
		return err
	}
	return errors.New(c.shown(err.Error()))
}
