package config

import (
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/command"
)

// A Config says what compiles a corpus.
type Config struct {
	Label   string // as the user wrote it
	Kind    Kind
	Commit  string // that it has been built from, if any
	Subject string // of that commit
}

// A Kind is one of the types below. Building turns a [Revision] into a [Program],
// and a [DriverRevision] into a [Driver].
type Kind interface {
	String() string
	definition() definition
}

type (
	// Embedded is the compiler of this build.
	Embedded struct {
		// Settings has its passes sorted and its rule files read.
		Settings compiler.Config
		// Counterexamples show some of the rules to be wrong.
		Counterexamples []db.Counterexample
		Notices         []string // about rules that could not be tested
	}
	// A Revision is the embedded compiler as a commit of the current checkout has it.
	Revision struct {
		Embedded
		Name string // as git takes it, or WorkingTree
	}
	// A Program is the embedded compiler of another build.
	Program struct {
		Embedded
		Path string
	}
	// A Driver is a Vulkan driver.
	Driver struct {
		Vulkan
		Env map[string]string
	}
	// A DriverRevision is a driver whose manifest is yet to be built.
	DriverRevision struct {
		Driver
		Source Source
	}
	// A Command is any program that prints statistics.
	Command struct {
		command.Command
		Env map[string]string
	}
)

// The tasks of a cluster are sent the kinds that need no building.
func init() {
	for _, kind := range []Kind{Embedded{}, Program{}, Driver{}, Command{}} {
		gob.Register(kind)
	}
}

// String returns the configuration as it was written.
func (c *Config) String() string { return c.Label }

// Embedded returns the settings of the embedded compiler, of whichever build, and
// whether the configuration is of that.
func (c *Config) Embedded() (Embedded, bool) {
	switch k := c.Kind.(type) {
	case Embedded:
		return k, true
	case Revision:
		return k.Embedded, true
	case Program:
		return k.Embedded, true
	}
	return Embedded{}, false
}

// IsDriver reports whether the configuration is that of a Vulkan driver.
func (c *Config) IsDriver() bool { return c.Kind.definition().Vulkan != nil }

// ErrUnverifiable is in the error for code that cannot be executed.
var ErrUnverifiable = errors.New("cannot be verified")

// OnlyStatistics is why that of a command cannot.
const OnlyStatistics = "a command gives statistics, and no code to execute"

// CheckVerifiable fails unless the configuration's code can be executed.
func (c *Config) CheckVerifiable() error {
	if _, ok := c.Embedded(); !ok && !c.IsDriver() {
		return fmt.Errorf("configuration %q %w: %s", c, ErrUnverifiable, OnlyStatistics)
	}
	return nil
}
