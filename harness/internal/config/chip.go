package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Mesa's drm-shim is a preloaded library that hides the machine's GPUs, and
// answers a driver as the kernel would for the chip that a variable names.
const (
	shimName     = "libamdgpu_noop_drm_shim.so"
	chipVariable = "AMDGPU_GPU_ID"
	// familyVariable makes a RADV that has it pass over the shim.
	familyVariable = "RADV_FORCE_FAMILY"
)

// ShimPaths lists where a driver's shim may be: a package has it beside the driver,
// and a build tree in src/amd/drm-shim.
func ShimPaths(library string) []string {
	dir := filepath.Dir(library)
	return []string{filepath.Join(dir, shimName), filepath.Join(dir, "..", "drm-shim", shimName)}
}

// checkChip refuses variables that would choose another chip.
func (d Driver) checkChip() error {
	for _, name := range []string{chipVariable, familyVariable} {
		_, set := d.Env[name]
		if set && d.Chip != "" {
			return fmt.Errorf("chip and %s both choose the chip: leave out %[1]s", name)
		}
	}
	return nil
}

// preloadShim changes a worker's variables so that its driver finds the chip, and
// returns the path of the shim.
func (v *Vulkan) preloadShim(env map[string]string) (string, error) {
	library, err := findLibrary(v.ICD, env["LD_LIBRARY_PATH"])
	if err != nil {
		return "", err
	}
	if !strings.HasPrefix(filepath.Base(library), "libvulkan_radeon") {
		return "", fmt.Errorf("chip is for RADV, and this driver is %s: give it LD_PRELOAD and the variable that its own drm-shim reads", library)
	}
	shim, found := firstFile(ShimPaths(library)...)
	if !found {
		return "", fmt.Errorf(`chip=%s needs the %s that goes with %s, and there is none.
  In a build of Mesa, add -Dtools=drm-shim to meson's options.
  For a package, install mesa-drm-shim of the same version; Debian 12 has both in bookworm-backports.
  Mesa 22 has no such shim: give it %s=%[1]s in place of chip`, v.Chip, shimName, library, familyVariable)
	}
	preload := shim
	if strings.Contains(shim, " ") { // which separates the items of LD_PRELOAD
		preload = shimName
	}
	env["LD_PRELOAD"] = joinList(preload, env["LD_PRELOAD"])
	// An unpacked package has the libdrm that it needs beside the driver.
	env["LD_LIBRARY_PATH"] = joinList(env["LD_LIBRARY_PATH"], filepath.Dir(shim))
	env[chipVariable] = v.Chip
	delete(env, familyVariable)
	return shim, nil
}

// findLibrary returns the driver that a manifest names. A bare name is sought on
// the search path, and then under the prefix that the manifest is installed in.
func findLibrary(manifest, searchPath string) (string, error) {
	text, err := os.ReadFile(manifest)
	if err != nil {
		return "", err
	}
	var m struct {
		ICD struct {
			Library string `json:"library_path"`
		}
	}
	err = json.Unmarshal(text, &m)
	if err == nil && m.ICD.Library == "" {
		err = errors.New("it has no ICD.library_path")
	}
	if err != nil {
		return "", fmt.Errorf("%s is not a driver's manifest: %w", manifest, err)
	}
	name, dir := m.ICD.Library, filepath.Dir(manifest)
	candidates := []string{within(dir, name)}
	if !strings.Contains(name, "/") {
		candidates = nil
		for _, folder := range slices.Concat(filepath.SplitList(searchPath), libraryDirs(filepath.Join(dir, "..", "..", "..")), libraryDirs("/usr")) {
			candidates = append(candidates, filepath.Join(folder, name))
		}
	}
	library, found := firstFile(candidates...)
	if !found {
		return "", fmt.Errorf("%s names the driver %s, which is not there", manifest, name)
	}
	return library, nil
}

func libraryDirs(prefix string) []string {
	return []string{
		filepath.Join(prefix, "lib", machines[runtime.GOARCH]+"-linux-gnu"),
		filepath.Join(prefix, "lib64"),
		filepath.Join(prefix, "lib"),
	}
}

func firstFile(paths ...string) (path string, found bool) {
	i := slices.IndexFunc(paths, isFile)
	if i < 0 {
		return "", false
	}
	return paths[i], true
}

// joinList leaves no empty item, which would mean the working directory.
func joinList(first, second string) string { return strings.Trim(first+":"+second, ":") }
