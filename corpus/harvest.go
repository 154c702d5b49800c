package corpus

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/shaderstat/shaderstat/corpus/internal/spirv"
)

// Harvest finds the SPIR-V modules that a program or library embeds, and writes
// each to a folder below dir that is named after the file, and so is its app. A
// module is named by the hash of its content. Harvest returns how many distinct
// ones there are.
func Harvest(file, dir string) (int, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return 0, fmt.Errorf("cannot read %s: not a regular file", file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return 0, fmt.Errorf("cannot read %s: %w", file, withoutPath(err))
	}
	dir = filepath.Join(dir, filepath.Base(file))
	seen := map[Digest]bool{}
	for module := range spirv.Find(data) {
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
