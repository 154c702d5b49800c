package vulkan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// An Identity says which driver and device a process has.
type Identity struct {
	Device  string
	Version string // the driver's name and version, as it gives them
	Build   string // a hash of the device's name, the libraries and their settings
}

// Identify finds the device, without the cost of opening it. Unless shim is
// empty, that library must have been preloaded.
func (d *Driver) Identify(shim string) (Identity, error) {
	device, err := d.find("")
	if err != nil {
		return Identity{}, err
	}
	defer device.Close()
	files, err := loadedLibraries()
	if err != nil {
		return Identity{}, fmt.Errorf("identifying the driver: %w", err)
	}
	// The dynamic linker goes on without a library that it cannot preload, and the
	// device is then one of the machine's own.
	if shim != "" && !containsFile(files, shim) {
		return Identity{}, fmt.Errorf("%s was not preloaded", shim)
	}
	h := sha256.New()
	fmt.Fprintln(h, device.Name)
	for _, file := range append(files, settingsFiles()...) {
		if err := identity.WriteFile(h, file); err != nil {
			return Identity{}, fmt.Errorf("identifying the driver: %w", err)
		}
	}
	return Identity{device.Name, device.DriverVersion(), fmt.Sprintf("%x", h.Sum(nil))}, nil
}

func containsFile(files []string, path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && slices.Contains(files, resolved)
}

// loadedLibraries lists the files that this process runs code from. A driver's
// compiler may be in any of them, as it is in LLVM's.
func loadedLibraries() ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	table, err := os.ReadFile("/proc/self/maps")
	files := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		at := strings.IndexByte(line, '/')
		if at < 0 || strings.Fields(line)[1] != "r-xp" {
			continue
		}
		if file := strings.TrimSpace(line[at:]); !strings.HasPrefix(file, self) {
			files[file] = true
		}
	}
	return slices.Sorted(maps.Keys(files)), err
}

// settingsFiles lists the files in which Mesa's drivers look for options.
func settingsFiles() (files []string) {
	home, _ := os.UserHomeDir()
	for _, pattern := range []string{"/usr/share/drirc.d/*.conf", "/etc/drirc", filepath.Join(home, ".drirc"), filepath.Join(os.Getenv("DRIRC_CONFIGDIR"), "*.conf")} {
		if matches, _ := filepath.Glob(pattern); pattern != "*.conf" {
			files = append(files, matches...)
		}
	}
	return files
}
