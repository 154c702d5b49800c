package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// embeddedChip is the one chip that the embedded compiler has.
const embeddedChip = "navi21"

var (
	chipItem = regexp.MustCompile(`,chip=[^,]*`)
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
	if variant.IsDriver() {
		variant.Label = chipItem.ReplaceAllString(c.Label, "") + ",chip=" + chip
	}
	return variant, nil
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
	case Command:
		return nil, errors.New("a command has no chips: give it the chip among its arguments")
	}
	if chip != embeddedChip {
		return nil, fmt.Errorf("the embedded compiler has only the chip %s: %s needs a driver, such as vulkan:radeon", embeddedChip, chip)
	}
	return kind, nil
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
