package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	// WorkingTree stands in place of a revision for the files of the checkout.
	WorkingTree = "."
	// Dirty follows the commit of a run that had uncommitted changes.
	Dirty = "-dirty"
	// worktree is another way to write "git:.".
	worktree = "worktree"
)

func namesWorktree(text string) bool {
	return text == worktree || strings.HasPrefix(text, worktree+",")
}

// NamesRevision reports whether a configuration, as written, begins with a revision.
func NamesRevision(text string) bool { return strings.HasPrefix(text, "git:") || namesWorktree(text) }

// Counterpart returns the configuration that another is compared with if none is
// given. For a revision that is the working tree, since this program may be older
// than the checkout.
func Counterpart(text string) (string, error) {
	kind, err := parseKind(text)
	if err != nil {
		return "", fmt.Errorf("configuration %q: %w", text, err)
	}
	revision, rest, _ := strings.Cut(text, ",")
	counterpart, same := "default", false
	switch k := kind.(type) {
	case Revision:
		counterpart = "git:" + WorkingTree
		same = k.Name == WorkingTree && NamesRevision(text) && cmp.Or(rest, "default") == "default"
	case DriverRevision:
		if NamesRevision(text) {
			counterpart, same = worktree+","+rest, k.Source.Revision == WorkingTree
		}
	}
	if same {
		return "", fmt.Errorf("%s would be compared with itself: give the other side too, such as %s", text, strings.Replace(text, revision, "git:HEAD", 1))
	}
	return counterpart, nil
}

// A Source says how to build a driver.
type Source struct {
	Repository string   `toml:"repository"` // a folder in its checkout
	Revision   string   `toml:"revision"`
	Command    []string `toml:"command"`
	ICD        string   `toml:"icd"`    // the manifest that Command makes, within the worktree
	Inputs     []string `toml:"inputs"` // what else Command depends on
}

// parseRevision reads what follows "git:", which is REV or REV,CONFIGURATION.
func parseRevision(text string) (Kind, error) {
	revision, rest, _ := strings.Cut(text, ",")
	if revision == "" {
		return nil, errors.New("a revision must follow, as in git:HEAD")
	}
	kind, err := parseKind(cmp.Or(rest, "default"))
	if err != nil {
		return nil, err
	}
	switch k := kind.(type) {
	case Embedded:
		return Revision{k, revision}, nil
	case Revision:
		return Revision{k.Embedded, revision}, nil
	case DriverRevision:
		k.Source.Revision = revision
		return k, nil
	}
	return nil, errors.New("a driver is built from a revision only if its file has a [build] table, and a command never is")
}

func (r Revision) String() string       { return "git:" + r.Name }
func (d DriverRevision) String() string { return "git:" + d.Source.Revision }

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
