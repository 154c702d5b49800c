package build

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestEvictSparesRecentBuilds(t *testing.T) {
	parent, now := t.TempDir(), time.Now()
	ages := map[string]time.Duration{"newest": 0, "in-use": time.Hour, "stale": 48 * time.Hour}
	for name, age := range ages {
		path := filepath.Join(parent, name, stamp)
		if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666), os.Chtimes(path, now, now.Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	if err := evict(parent, 1, now); err != nil {
		t.Fatal(err)
	}
	for name := range ages {
		if _, err := os.Stat(filepath.Join(parent, name)); (err == nil) == (name == "stale") {
			t.Errorf("%s: Stat returned %v", name, err)
		}
	}
}
