package check

import (
	"errors"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A trial is a run of one stage in one world.
type trial struct {
	*stage
	seed  uint64
	world *device.World // as it was made
	// vertices is the trial of the vertex shader before a fragment shader, whose
	// primitives are some of its triangles.
	vertices  *trial
	triangles []int

	// references has the usual one, and then that for any driver.
	references [2]*interp.Run
	work       *dispatch.Work
	task       emu.Task
	outcome    *emu.Outcome
}

// reference returns the run of the source, or nil if that does not end.
func (t *trial) reference(anyDriver bool) *interp.Run {
	run := &t.references[0]
	if anyDriver {
		run = &t.references[1]
	}
	if *run != nil {
		return *run
	}
	// Marking what a driver may do takes steps of its own.
	r, err := t.source.Run(t.world.Fresh(), interp.Options{StepLimit: 2 * t.limitFor(t.seed), Bound: true, AnyDriver: anyDriver, Varying: t.varying(anyDriver)})
	t.steps += r.Steps
	if err == nil {
		*run = r
	}
	return *run
}

// emulate runs RADV's code, and reports whether it gave results that can be used.
func (c *pipelineChecker) emulate(t *trial) bool {
	want := t.reference(false)
	if want == nil {
		return false
	}
	job, err := c.submit(t)
	if err != nil {
		t.fail(err)
		return false
	}
	task := emu.Task{Job: job, World: t.world.Fresh(), StepLimit: t.stepLimit + min(expansion*t.stepLimit, maxExpansion*want.Steps), Triangles: t.triangles}
	if t.vertices != nil {
		task.Vertices = t.vertices.outcome.Vertices
	}
	t.task = task
	t.outcome, err = t.machine.Run(task)
	if _, unmodelled := errors.AsType[*device.Unmodelled](err); unmodelled {
		t.fail(err)
		return false
	}
	found := t.compare(want, task.World, err)
	if found.mismatch != nil {
		// Few drivers take all the freedom that they have, and it takes long to allow for.
		want = t.reference(true)
		if want == nil {
			return false
		}
		found = t.compare(want, task.World, err)
	}
	if found.mismatch != nil && err == nil {
		found.mismatch.Instruction = t.blame(found.suspect)
	}
	return t.note(want, found, err == nil)
}

// blame runs the code again, to find the instruction that last wrote a result.
func (t *trial) blame(s emu.Suspect) string {
	task := t.task
	task.World = t.world.Fresh()
	return t.machine.Blame(task, s)
}

// fail notes why a trial could not be made.
func (t *trial) fail(err error) {
	if _, unfit := errors.AsType[dispatch.Unfit](err); unfit {
		t.unfit = err.Error()
	} else {
		t.refusal = err.Error()
	}
}

// note counts a trial, and reports whether it ended with no mismatch.
func (t *trial) note(want *interp.Run, found comparison, ended bool) bool {
	t.report.Undefined = t.report.Undefined || want.Undefined
	if m := found.mismatch; m != nil {
		m.Status, m.Seed, m.Pass = verdict.Miscompiled, t.seed, Driver
		t.wrong = m
		return false
	}
	if !ended {
		return false
	}
	t.finished++
	t.report.Results += found.results
	t.report.Compared += found.compared
	if t.report.BlocksRun < t.report.Blocks {
		final, _ := t.final.Run(t.world.Fresh(), interp.Options{StepLimit: expansion * t.stepLimit, Varying: t.varying(false)})
		t.cover(final)
	}
	return true
}
