package interp

import (
	"iter"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// Options control a run.
type Options struct {
	// StepLimit bounds the instructions that all waves execute together. A run
	// stops sooner in a loop that is counting to far more.
	StepLimit int
	// Bound makes inexact float operations add the error that rewriting them
	// may cause. Without it, a tolerance is zero or [Undefined].
	Bound bool
	// AnyDriver, with Bound, widens the tolerances to all that Vulkan allows. The shader
	// should have been translated for reference. The run takes several times as long.
	AnyDriver bool
	// Varying, unless it is nil, gives a fragment shader's input at each vertex of a
	// primitive, in place of the world's. A flat input takes the first.
	Varying func(primitive uint8, slot uint32) (vertices [3]uint32, tolerances [3]Tolerance)
	// NotTaken, unless it is nil, has the run traced. It is told of each list that
	// some lanes pass by because of the inputs, and what would take them there.
	NotTaken func(*ir.List, Decision)
}

// A Run is the outcome of executing a shader.
type Run struct {
	device.Result
	World *device.World
	// Uncertain has an entry for each of Result.Waves.
	Uncertain []*Uncertainty
	Steps     int
	// Covered says, by ID, which blocks some lane entered.
	Covered []bool
	// PathUnknown says that an unknown value decided a branch or an address, so that
	// another execution need not even end.
	PathUnknown bool
	// Undefined says that an undefined value decided one, or was written to an
	// output, a buffer or an image.
	Undefined bool

	program *Program
	options Options
	// clobbered has the memories that a store may or may not have changed anywhere.
	clobbered map[region]Tolerance
	shadows   map[*device.Memory]*shadow
	constants *shadow
	// recent is the shadow last asked for.
	recent    *shadow
	recentKey device.Key
	// dryRun is an earlier run on the same inputs, or nil; see [hasAliases].
	dryRun *Run
	// history is nil unless the run is for any driver.
	history *history
	// used has the descriptors so far, and lastUsed the latest for an image or a buffer,
	// and for a sampler.
	used     map[Use]bool
	lastUsed [2]Use
	// stored has the terms of what is in memory, if the run is traced.
	stored map[address]*Term
	// texture is the one last read.
	texture    *device.Texture
	textureKey [2]device.Descriptor
	// intervals counts the stretches that a wave runs between barriers.
	intervals uint32
	// workgroups counts those that have started.
	workgroups uint32
}

// An Uncertainty says what is not certain about a wave's result.
type Uncertainty struct {
	MaybeKilled uint64 // lanes that may or may not have survived
	Outputs     [ir.NumSlots]*[device.MaxLanes]Tolerance

	flushesHalves bool
}

// stepLimitReached unwinds a wave.
type stepLimitReached struct{}

// Run executes the waves of a world. Its only error is [device.ErrStepLimit].
func (p *Program) Run(world *device.World, o Options) (*Run, error) {
	if o.AnyDriver {
		return p.runForAnyDriver(world, o)
	}
	if !p.aliases {
		return p.run(world, o, nil)
	}
	dryRun, err := p.run(world.Fresh(), o, nil)
	if err != nil {
		return dryRun, err
	}
	return p.run(world, o, dryRun)
}

func (p *Program) run(world *device.World, o Options, dryRun *Run) (r *Run, err error) {
	r = &Run{
		World: world, dryRun: dryRun, Covered: make([]bool, len(p.blocks)), program: p, options: o,
		clobbered: map[region]Tolerance{}, shadows: map[*device.Memory]*shadow{}, used: map[Use]bool{},
	}
	if o.NotTaken != nil {
		r.stored = map[address]*Term{}
	}
	if o.AnyDriver {
		r.history = &history{stores: map[site]writers{}, strayed: map[device.Key]bool{}}
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stepLimitReached:
			err = device.ErrStepLimit
		default:
			panic(cause)
		}
	}()
	for _, launches := range world.Workgroups {
		r.workgroup(launches)
	}
	return r, nil
}

// workgroup runs each wave in turn up to its next barrier, until all have ended.
func (r *Run) workgroup(launches []*device.Launch) {
	r.workgroups++
	shared := r.newPrivateMemory(uint64(r.program.shader.SharedBytes))
	delete(r.clobbered, region{space: ir.SpaceShared})
	var waiting []func() (struct{}, bool)
	for _, launch := range launches {
		resume, stop := iter.Pull(r.newWave(launch, shared).run)
		defer stop()
		waiting = append(waiting, resume)
	}
	for len(waiting) > 0 {
		running := waiting[:0]
		for _, resume := range waiting {
			if _, more := resume(); more {
				running = append(running, resume)
			}
		}
		waiting = running
	}
}

// observe notes that a value has left the shader.
func (r *Run) observe(s Tolerance) { r.Undefined = r.Undefined || s == Undefined }

// losePath notes that an unknown value has steered execution.
func (r *Run) losePath(s Tolerance) {
	r.PathUnknown = true
	r.observe(s)
}
