// Package worker compiles shaders in a child process, so that a crash, a hang or
// a blow-up in a compiler costs one shader.
//
// The worker writes a greeting line with its protocol version on its standard
// output. From there on both sides send gob values, over its standard input and
// output:
//
//	harness: Setup      worker: ready
//	harness: Request    worker: reply     (until the input ends)
//
// The harness may send several requests before it reads their replies.
//
// Gob ignores fields that it does not know and leaves absent ones zero, so a
// field can be added without a new version if its zero value means what older
// builds do. Renaming one, here or in a type that these messages contain,
// needs a new version, and the harness must go on speaking the older ones.
// testdata/wire.txt lists every field.
package worker

import (
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/command"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

const (
	greeting = "shaderstat worker %d\n"
	version  = 2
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
	// Unmeasured admits a device that gives no statistics.
	Unmeasured bool
	Shim       string // the drm-shim that must have been preloaded, unless empty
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

// A Cost is the processor time that a job took, and what a turn of the reference
// loop took just afterwards.
type Cost struct {
	Processor, Turn time.Duration
}

type reply struct {
	Outcomes []Outcome // one for each of Compile.Configs, and otherwise one
	Time     time.Duration
	Cost     Cost // of a Time
	// Fault, in place of the outcomes, is the limit that the job passed. The
	// worker exits after sending it.
	Fault *db.Failure
}

// An Outcome is what one configuration made of a shader.
type Outcome struct {
	Wave   int
	Stats  []db.Reading
	Fired  []db.Reading
	Passes map[string]time.Duration // for a Time
	// Executables stand in place of Wave and Stats for a driver.
	Executables []vulkan.Executable
	Driver      vulkan.Identity // for an Identify
	Listing     *db.Listing     // for a List or a Trace, unless there are Executables
	Verdict     verdict.Verdict // for a Verify
	// Verdicts has, for a Verify of a driver, one for each stage of the Executables.
	Verdicts map[string]verdict.Verdict
	Matches  []compiler.Match // for a Grep
	// Without has, for an Ablate, the outcome without each pass or rule that did
	// something. Passes then has the time of each, and under "" that of the whole.
	Without map[string]Outcome
	Failure *db.Failure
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
