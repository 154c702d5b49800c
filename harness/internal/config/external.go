package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Vulkan selects a driver.
type Vulkan struct {
	ICD    string `toml:"icd" json:"icd,omitempty"`       // its manifest; empty for the loader's choice
	Device string `toml:"device" json:"device,omitempty"` // a part of the device's name
	Chip   string `toml:"chip" json:"chip,omitempty"`     // for the driver's drm-shim to stand in for
}

var variable = regexp.MustCompile(`^([A-Za-z_]\w*)=(.*)`)

// parseDriver reads vulkan[:ICD][,chip=CHIP][,NAME=VALUE...]. A variable may have
// commas, as Mesa's lists of flags do.
func parseDriver(text string) (Kind, error) {
	items := strings.Split(text, ",")
	_, icd, _ := strings.Cut(items[0], ":")
	d := Driver{Vulkan: Vulkan{ICD: icd}, Env: map[string]string{}}
	var name string
	for _, item := range items[1:] {
		switch m := variable.FindStringSubmatch(item); {
		case m != nil && m[1] == "chip":
			if m[2] == "" || d.Chip != "" {
				return nil, errors.New("chip takes one name, as in chip=navi31")
			}
			name, d.Chip = "", m[2]
		case m != nil && slices.Contains(optionNames(), m[1]):
			return nil, fmt.Errorf("%s is an option of the embedded compiler; a driver takes chip and environment variables", m[1])
		case m != nil:
			name, d.Env[m[1]] = m[1], m[2]
		case name != "":
			d.Env[name] += "," + item
		default:
			return nil, fmt.Errorf("%q is not NAME=VALUE, an environment variable", item)
		}
	}
	d.defaultToRADV()
	return d.located(".")
}

// defaultToRADV takes a chip with no driver to be the installed RADV's.
func (v *Vulkan) defaultToRADV() {
	if v.Chip != "" && v.ICD == "" {
		v.ICD = "radeon"
	}
}

// String returns the driver in the form that parseDriver reads.
func (d Driver) String() string {
	items := []string{"vulkan"}
	if d.ICD != "" {
		items[0] += ":" + d.ICD
	}
	if d.Chip != "" {
		items = append(items, "chip="+d.Chip)
	}
	return strings.Join(append(items, assignments(d.Env)...), ",")
}

// String returns the arguments, and then the variables.
func (c Command) String() string {
	return strings.Join(append([]string{strings.Join(c.Args, " ")}, assignments(c.Env)...), ",")
}

// located returns the driver with the absolute path of its manifest. A relative
// one starts from dir.
func (d Driver) located(dir string) (Driver, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return d, err
	}
	d.ICD, err = findManifest(d.ICD, dir)
	return d, errors.Join(err, d.checkChip())
}

// located does the same for a program and its inputs.
func (c Command) located(dir string) (_ Command, err error) {
	if len(c.Args) == 0 {
		return c, errors.New("command is empty: give a program and its arguments")
	}
	c.Dir, err = filepath.Abs(dir)
	if err != nil {
		return c, err
	}
	for i, path := range c.Inputs {
		c.Inputs[i] = within(c.Dir, path)
	}
	if strings.ContainsRune(c.Args[0], filepath.Separator) {
		c.Args[0] = within(c.Dir, c.Args[0])
	}
	c.Args[0], err = exec.LookPath(c.Args[0])
	if err != nil {
		return c, fmt.Errorf("command: %w", err)
	}
	return c, nil
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

var (
	manifestDirs = []string{"/etc/vulkan/icd.d", "/usr/local/share/vulkan/icd.d", "/usr/share/vulkan/icd.d"}
	machines     = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}
)

// findManifest takes a path, or the name of an installed manifest in full or up
// to its "_icd".
func findManifest(name, dir string) (string, error) {
	if name == "" {
		return "", nil
	}
	candidates := []string{within(dir, name)}
	for _, dir := range manifestDirs {
		for _, suffix := range []string{"", "_icd." + machines[runtime.GOARCH] + ".json", "_icd.json"} {
			candidates = append(candidates, filepath.Join(dir, name+suffix))
		}
	}
	path, found := firstFile(candidates...)
	if found {
		return path, nil
	}
	return "", fmt.Errorf("there is no driver manifest %s, nor one of that name in %s", name, strings.Join(manifestDirs, ", "))
}

// cachesOff switches off drivers' shader caches, old and new.
var cachesOff = map[string]string{
	"MESA_SHADER_CACHE_DISABLE": "true",
	"__GL_SHADER_DISK_CACHE":    "0",
	"AMD_VK_USE_PIPELINE_CACHE": "false",
}

// incidental matches the variables that differ from one shell to the next.
var incidental = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|STY|(SSH|TERM|TMUX|XDG_SESSION)\w*)$`)

// inherited returns our variables with those of a configuration. Any of them may
// change what a compiler does, so all are part of the key in the cache, and those
// that would change that key for nothing are left out.
func inherited(own map[string]string) map[string]string {
	env := map[string]string{}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); !incidental.MatchString(name) {
			env[name] = value
		}
	}
	maps.Copy(env, own)
	return env
}

// Environment returns all of a worker's variables, sorted.
func (c Command) Environment() []string { return assignments(inherited(c.Env)) }

// Environment returns all of a worker's variables, sorted, and the drm-shim that
// they preload for a chip.
func (d Driver) Environment() (list []string, shim string, err error) {
	env := inherited(d.Env)
	maps.Copy(env, cachesOff)
	if d.ICD != "" {
		env["VK_ICD_FILENAMES"], env["VK_DRIVER_FILES"] = d.ICD, d.ICD
	}
	if d.Chip != "" {
		shim, err = d.preloadShim(env)
	}
	return assignments(env), shim, err
}
