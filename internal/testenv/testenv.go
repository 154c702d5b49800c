// Package testenv finds what tests need from outside the repository. Where that
// is absent, a test is skipped with the reason, or fails if CI=true.
package testenv

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Require skips or fails the test unless missing is nil.
func Require(t testing.TB, missing error) {
	t.Helper()
	switch {
	case missing == nil:
	case os.Getenv("CI") == "true":
		t.Fatal(missing)
	default:
		t.Skip(missing)
	}
}

// Shared returns the path of a file in the folder "shared" beside the checkout.
func Shared(t testing.TB, name string) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), "..", "..", "..", "shared", name)
	_, err := os.Stat(path)
	Require(t, err)
	return path
}

// Mesa returns the folder into which shared/get-mesa has unpacked a current Mesa.
func Mesa(t testing.TB) string {
	t.Helper()
	dir, err := FindMesa()
	Require(t, err)
	return dir
}

// FindMesa is [Mesa] for a caller that has no test to skip.
func FindMesa() (string, error) {
	dir := os.Getenv("SHADERSTAT_TEST_MESA")
	if dir == "" {
		return "", errors.New("SHADERSTAT_TEST_MESA does not name a folder that ../shared/get-mesa has filled")
	}
	_, err := os.Stat(filepath.Join(dir, "radeon.json"))
	return dir, err
}

// FindLayer returns the prefix under which a current Khronos validation layer is
// installed.
func FindLayer() (string, error) {
	dir := os.Getenv("SHADERSTAT_TEST_LAYER")
	if dir == "" {
		return "", errors.New("SHADERSTAT_TEST_LAYER does not name a prefix that has the Khronos validation layer")
	}
	_, err := os.Stat(filepath.Join(dir, "lib", "libVkLayer_khronos_validation.so"))
	return dir, err
}
