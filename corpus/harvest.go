package corpus

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// Harvest finds the SPIR-V modules that programs or libraries embed, and writes
// each to a folder below dir that is its app. That is named after the program,
// unless it is given as APP=PATH. A module is named by the hash of its content.
// Harvest returns how many distinct ones each program has.
func Harvest(programs []string, dir string) ([]int, error) {
	roots := make([]root, len(programs))
	unnamed := map[string]string{} // their paths, by app
	for i, program := range programs {
		r := parseRoot(program)
		if r.app == "" {
			r.app = filepath.Base(r.path)
			other, taken := unnamed[r.app]
			if taken && other != r.path {
				return nil, fmt.Errorf("%q and %q would both be the app %q: name them, as APP=BINARY", other, r.path, r.app)
			}
			unnamed[r.app] = r.path
		}
		roots[i] = r
	}
	counts := make([]int, len(roots))
	for i, r := range roots {
		var err error
		counts[i], err = harvest(r.path, filepath.Join(dir, r.app))
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}

func harvest(file, dir string) (int, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return 0, fmt.Errorf("cannot read %s: not a regular file", file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return 0, fmt.Errorf("cannot read %s: %w", file, withoutPath(err))
	}
	seen := map[Digest]bool{}
	for module := range spv.Find(data) {
		digest := Digest(sha256.Sum256(module))
		if seen[digest] {
			continue
		}
		seen[digest] = true
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return 0, err
		}
		if err := os.WriteFile(filepath.Join(dir, digest.String()[:16]+".spv"), module, 0o666); err != nil {
			return 0, err
		}
	}
	return len(seen), nil
}
