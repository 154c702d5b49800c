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

	"github.com/shaderstat/shaderstat/harness/internal/command"
)

// External is what a configuration has in place of the embedded compiler.
// Exactly one of Vulkan and Command is set.
type External struct {
	Vulkan  *Vulkan           `json:"vulkan,omitempty"`
	Command *command.Command  `json:"command,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// Vulkan selects a driver.
type Vulkan struct {
	ICD    string `toml:"icd" json:"icd,omitempty"`       // its manifest; empty for the loader's choice
	Device string `toml:"device" json:"device,omitempty"` // a part of the device's name
	Chip   string `toml:"chip" json:"chip,omitempty"`     // for the driver's drm-shim to stand in for
}

var variable = regexp.MustCompile(`^([A-Za-z_]\w*)=(.*)`)

// parseDriver reads vulkan[:ICD][,chip=CHIP][,NAME=VALUE...]. A variable may have
// commas, as Mesa's lists of flags do.
func parseDriver(text string) (*External, error) {
	items := strings.Split(text, ",")
	_, icd, _ := strings.Cut(items[0], ":")
	e := &External{Vulkan: &Vulkan{ICD: icd}, Env: map[string]string{}}
	var name string
	for _, item := range items[1:] {
		switch m := variable.FindStringSubmatch(item); {
		case m != nil && m[1] == "chip":
			if m[2] == "" || e.Vulkan.Chip != "" {
				return nil, errors.New("chip takes one name, as in chip=navi31")
			}
			name, e.Vulkan.Chip = "", m[2]
		case m != nil && slices.Contains(optionNames(), m[1]):
			return nil, fmt.Errorf("%s is an option of the embedded compiler; a driver takes chip and environment variables", m[1])
		case m != nil:
			name, e.Env[m[1]] = m[1], m[2]
		case name != "":
			e.Env[name] += "," + item
		default:
			return nil, fmt.Errorf("%q is not NAME=VALUE, an environment variable", item)
		}
	}
	e.Vulkan.defaultToRADV()
	return e, e.locate(".")
}

// defaultToRADV takes a chip with no driver to be the installed RADV's.
func (v *Vulkan) defaultToRADV() {
	if v.Chip != "" && v.ICD == "" {
		v.ICD = "radeon"
	}
}

// String returns a driver in the form that parseDriver reads, and a command as
// its arguments.
func (e *External) String() string {
	text := "vulkan"
	switch {
	case e.Command != nil:
		text = strings.Join(e.Command.Args, " ")
	case e.Vulkan.ICD != "":
		text += ":" + e.Vulkan.ICD
	}
	if e.Vulkan != nil && e.Vulkan.Chip != "" {
		text += ",chip=" + e.Vulkan.Chip
	}
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		text += "," + name + "=" + e.Env[name]
	}
	return text
}

// locate makes the driver's or the program's path absolute. Relative paths start
// from dir.
func (e *External) locate(dir string) (err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if e.Command == nil {
		e.Vulkan.ICD, err = findManifest(e.Vulkan.ICD, dir)
		return errors.Join(err, e.checkChip())
	}
	if len(e.Command.Args) == 0 {
		return errors.New("command is empty: give a program and its arguments")
	}
	program := &e.Command.Args[0]
	if strings.ContainsRune(*program, filepath.Separator) {
		*program = within(dir, *program)
	}
	e.Command.Dir = dir
	for i, path := range e.Command.Inputs {
		e.Command.Inputs[i] = within(dir, path)
	}
	if *program, err = exec.LookPath(*program); err != nil {
		return fmt.Errorf("command: %w", err)
	}
	return nil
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

// Environment returns all of a worker's variables, sorted. Any of them may change
// what a compiler does, so all are part of the key in the cache, and those that
// would needlessly spoil that key are left out. It also returns the
// drm-shim that they preload for a chip.
func (e *External) Environment() (list []string, shim string, err error) {
	env := map[string]string{}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); !incidental.MatchString(name) {
			env[name] = value
		}
	}
	maps.Copy(env, e.Env)
	if v := e.Vulkan; v != nil {
		maps.Copy(env, cachesOff)
		if v.ICD != "" {
			env["VK_ICD_FILENAMES"], env["VK_DRIVER_FILES"] = v.ICD, v.ICD
		}
		if v.Chip != "" {
			shim, err = v.preloadShim(env)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list, shim, err
}
