package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
)

// A Source says which commit to build a compiler from. It is a driver's if it
// has a Command, and otherwise this program's.
type Source struct {
	Repository string   `toml:"repository"` // a folder in its checkout
	Revision   string   `toml:"revision"`
	Command    []string `toml:"command"`
	ICD        string   `toml:"icd"`    // the manifest that Command makes, within the worktree
	Inputs     []string `toml:"inputs"` // what else Command depends on
}

// parseRevision reads what follows "git:", which is REV or REV,CONFIGURATION.
func parseRevision(text string) (settings, error) {
	revision, rest, _ := strings.Cut(text, ",")
	if revision == "" {
		return settings{}, errors.New("a revision must follow, as in git:HEAD")
	}
	s, err := parseSettings(cmp.Or(rest, "default"))
	switch {
	case err != nil:
		return s, err
	case s.source == nil && s.external != nil:
		return s, errors.New("a driver is built from a revision only if its file has a [build] table, and a command never is")
	case s.source == nil:
		s.source = &Source{Repository: "."}
	}
	s.source.Revision = revision
	return s, nil
}

// locate checks a [build] table. A relative repository starts from dir.
func (s *Source) locate(dir string) error {
	if s.Repository == "" || len(s.Command) == 0 || s.ICD == "" {
		return errors.New("build needs a repository, a command, and the icd that the command makes")
	}
	if !filepath.IsLocal(s.ICD) {
		return errors.New("build.icd must be a path within the repository")
	}
	for i, path := range s.Inputs {
		s.Inputs[i] = within(dir, path)
	}
	s.Repository, s.Revision = within(dir, s.Repository), cmp.Or(s.Revision, "HEAD")
	return nil
}
