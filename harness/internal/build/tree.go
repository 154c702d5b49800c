package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// WorkingTree returns the path of shaderstat as built from the files in the root
// of a checkout. Only Go's cache can tell whether those have changed, so it always
// builds, and keeps the result under a hash of its content.
func (r Request) WorkingTree(ctx context.Context, root string) (string, error) {
	r.Starting()
	drafts, err := os.MkdirTemp("", "shaderstat-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(drafts)
	draft := filepath.Join(drafts, "shaderstat")
	err = r.compile(ctx, root, draft)
	if err != nil {
		return "", err
	}
	built, err := identity.At(draft)
	if err != nil {
		return "", err
	}
	s, err := r.openShelf(ctx, "trees", 4)
	if err != nil {
		return "", err
	}
	defer s.close(ctx)
	r.Tree, r.Starting = fmt.Sprintf("%x", built.Hash), func() {}
	dir, err := r.cached(s, func(dir string) error {
		return built.CopyTo(filepath.Join(dir, "shaderstat"))
	})
	return filepath.Join(dir, "shaderstat"), err
}
