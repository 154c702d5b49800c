// Package worker compiles shaders in a child process, so that a crash, a hang or
// a blow-up in a compiler costs one shader.
//
// The worker writes a greeting line with its protocol version on its standard
// output. From there on both sides send gob values, over its standard input and
// output:
//
//	harness: Setup    worker: ready
//	harness: Job      worker: reply     (until the input ends)
//
// The harness may send several jobs before it reads their replies.
//
// Gob ignores fields that it does not know and leaves absent ones zero, so a
// field can be added without a new version if its zero value means what older
// builds do. Renaming one, here or in a type that these messages contain,
// needs a new version. The harness drives workers that were built from older
// commits, so it must go on speaking every version from oldestVersion up.
package worker

import (
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/command"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

const (
	greeting      = "shaderstat worker %d\n"
	version       = 1
	oldestVersion = 1
)

// Setup tells a worker what to compile with.
type Setup struct {
	Configs []compiler.Config
	Limits  Limits
	// Driver or Command, if set, is the one configuration.
	Driver  *DriverSetup
	Command *command.Command
}

// A DriverSetup chooses among the devices that a worker's environment gives it.
type DriverSetup struct {
	Device string // a part of its name
	Build  string // that the driver must be, unless empty
	Shim   string // the drm-shim that must have been preloaded, unless empty
}

// Limits bound the work on one shader.
type Limits struct {
	Time   time.Duration
	Memory int64 // bytes
}

type ready struct {
	Error string // why the worker cannot serve this Setup
	// Marks says that the worker prints endMark before this and each reply that
	// has no Fault.
	Marks bool
}

// A Job is a shader to compile under some configurations. A driver may be given
// a whole pipeline instead, or neither, which asks for its identity.
type Job struct {
	Recording *corpus.Recording
	Listings  bool // whether to return them
	Steps     bool // whether the embedded compiler's are to have the IR and its passes
	Input     *shader.Input
	Configs   []int // indices of Setup.Configs
	// Verify asks for a verdict in place of statistics, on the inputs that the
	// Seeds give.
	Verify bool
	Seeds  []uint64
	// Timed asks for the job's Cost, and for the time of each pass.
	Timed bool
}

// A Cost is the processor time that a job took, and what a turn of the reference
// loop took just afterwards.
type Cost struct {
	Processor, Turn time.Duration
}

type reply struct {
	Outcomes []Outcome // one for each of Job.Configs
	Time     time.Duration
	Cost     Cost // zero unless Job.Timed
	// Fault, in place of the outcomes, is the limit that the job passed. The
	// worker exits after sending it.
	Fault *db.Failure
}

// An Outcome is what one configuration made of a shader.
type Outcome struct {
	Wave   int
	Stats  []db.Reading
	Fired  []db.Reading
	Passes map[string]time.Duration // nil unless Job.Timed
	// Executables stand in place of Wave and Stats for a driver.
	Executables []vulkan.Executable
	Driver      vulkan.Identity
	Listing     *db.Listing
	Verdict     verdict.Verdict
	Failure     *db.Failure
	// Transient marks a failure that may not happen another time.
	Transient bool
}

// The kinds of failure that are not a compiler's own answer.
const (
	kindCrash   = "crash"
	kindTimeout = "timeout"
	kindMemory  = "memory"
	kindKilled  = "killed"
)
