package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
)

var (
	chipItem = regexp.MustCompile(`(^|,)chip=[^,]*`)
	// fileOnChip matches FILE.toml,chip=CHIP.
	fileOnChip = regexp.MustCompile(`^(.*\.(?i:toml)),chip=([^,]+)$`)
)

// OnChip returns the configuration as it compiles for a chip, in place of any that
// it names. With no chip, that is the configuration itself.
func (c *Config) OnChip(chip string) (*Config, error) {
	if chip == "" {
		return c, nil
	}
	kind, err := onChip(c.Kind, chip)
	if err != nil {
		return nil, fmt.Errorf("--chips: %w", err)
	}
	variant := &Config{Label: c.Label, Kind: kind, Commit: c.Commit}
	if variant.IsDriver() || variant.Definition() != c.Definition() {
		variant.Label = labelOnChip(c.Label, chip)
	}
	return variant, nil
}

func labelOnChip(label, chip string) string {
	label = strings.TrimSuffix(chipItem.ReplaceAllString(label, ""), ",default")
	if label == "default" {
		label = ""
	}
	return strings.TrimPrefix(label+",chip="+chip, ",")
}

func onChip(kind Kind, chip string) (Kind, error) {
	switch k := kind.(type) {
	case Driver:
		k.Chip = chip
		k.defaultToRADV()
		return k.located(".")
	case DriverRevision:
		k.Chip = chip
		return k, k.checkChip()
	case Embedded:
		return k.onChip(chip)
	case Revision:
		embedded, err := k.onChip(chip)
		return Revision{embedded, k.Name}, err
	}
	return nil, errors.New("a command has no chips: give it the chip among its arguments")
}

// onChip leaves the default chip unnamed, as revisions from before the second need.
func (e Embedded) onChip(chip string) (Embedded, error) {
	all := compiler.Options()
	option := all[slices.IndexFunc(all, func(o compiler.Option) bool { return o.Name == "chip" })]
	if !slices.Contains(option.Values, chip) {
		return e, fmt.Errorf("the embedded compiler has only the chips %s: %s needs a driver, such as vulkan:radeon", strings.Join(option.Values, " and "), chip)
	}
	options := map[string]string{}
	maps.Copy(options, e.Settings.Options)
	options[option.Name] = chip
	if chip == option.Default {
		delete(options, option.Name)
	}
	e.Settings.Options = options
	return e, nil
}

func parseFileOnChip(text string) (Kind, error) {
	m := fileOnChip.FindStringSubmatch(text)
	kind, err := readConfigFile(m[1])
	if err != nil {
		return nil, err
	}
	return onChip(kind, m[2])
}

// ParseRevisions reads the configuration of a series of commits, as it would follow
// "git:REV,". [Config.At] gives that of each.
func ParseRevisions(text string) (*Config, error) {
	label := "git:HEAD," + text
	kind, err := parseKind(label)
	if err == nil {
		kind, err = load(kind)
	}
	if err != nil {
		return nil, fmt.Errorf("configuration %q: %w", text, err)
	}
	return &Config{Label: label, Kind: kind}, nil
}

// At returns a configuration of a revision with another revision in its place: a
// commit's hash, or [WorkingTree].
func (c *Config) At(revision string) *Config {
	label := fmt.Sprintf("git:%.12s", revision)
	if revision == WorkingTree {
		label = worktree
	}
	_, rest, _ := strings.Cut(c.Label, ",")
	if rest != "" && rest != "default" {
		label += "," + rest
	}
	variant := &Config{Label: label, Kind: c.Kind}
	switch k := c.Kind.(type) {
	case Revision:
		k.Name = revision
		variant.Kind = k
	case DriverRevision:
		k.Source.Revision = revision
		variant.Kind = k
	}
	return variant
}

// Checkout returns a folder in the checkout whose revisions a configuration names.
func (c *Config) Checkout() string {
	driver, ok := c.Kind.(DriverRevision)
	if ok {
		return driver.Source.Repository
	}
	return "."
}
