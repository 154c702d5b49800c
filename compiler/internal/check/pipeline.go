package check

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A Pipeline is one that a driver has compiled.
type Pipeline struct {
	// Stages are a compute shader, or one or both of a vertex and a fragment shader.
	// The Source of each is translated for reference. Its Final only steers the inputs,
	// and has the blocks that are counted.
	Stages []Subject
	// Draw has what all draws have in common.
	Draw dispatch.Work
	// Robust says that no access can leave its buffer.
	Robust bool
	// FixedSamplers has the set and the number of each binding of immutable samplers.
	FixedSamplers [][2]uint32
	Chip          *isa.Chip // that a Recorder submits to
	// One of these is set.
	Recorder dispatch.Recorder
	Runner   dispatch.Runner
}

// Driver is the pass that is blamed for a driver's miscompile.
const Driver = "the driver"

// UnseenOutputs is why a vertex shader whose position is right is not checked.
const UnseenOutputs = "its outputs are seen through its fragment shader, which was not checked"

// A stage is one of a pipeline that is being checked.
type stage struct {
	*checker
	// iface has the resources of all stages, so that their worlds agree.
	iface   ir.Interface
	machine *emu.Driver
	// wrong and refusal each end the check.
	wrong   *verdict.Verdict
	refusal string
	// unfit says why the latest world that was passed over could not be given to the driver.
	unfit string
}

type pipelineChecker struct {
	Pipeline
	stages        []*stage
	fixedSamplers []device.Descriptor
	// sources has the attribute that each varying is a copy of, if it is one.
	sources map[device.Place]device.Place
}

// RunPipeline returns a report for each stage.
func RunPipeline(p Pipeline, o Options) []Report {
	c := newPipelineChecker(p, o)
	tried := map[uint64]bool{}
	for i, s := range c.stages {
		// Each stage steers for itself, and has a range of seeds for that.
		base := uint64(i) * steeredSeeds
		seeds, wanted := ownSeeds(o.Seeds, base)
		if !wanted {
			continue
		}
		for seed, world := range s.worlds(seeds) {
			if seed > steeredSeeds {
				seed += base
			}
			if !tried[seed] {
				tried[seed] = true
				c.try(seed, world)
			}
			if c.stages[0].isOver() || s.isOver() {
				break
			}
		}
	}
	return c.conclude()
}

// ownSeeds returns a stage's share of some seeds, and whether it has any work.
func ownSeeds(seeds []uint64, base uint64) (own []uint64, wanted bool) {
	for _, seed := range seeds {
		if seed <= steeredSeeds {
			own = append(own, seed)
		} else if (seed-1)/steeredSeeds*steeredSeeds == base+steeredSeeds {
			own = append(own, seed-base)
		}
	}
	return own, seeds == nil || own != nil
}

func newPipelineChecker(p Pipeline, o Options) *pipelineChecker {
	c := &pipelineChecker{Pipeline: p}
	var resources []*ir.Resource
	var push ir.Layout
	for _, s := range p.Stages {
		resources, push.Fields = append(resources, s.Source.Resources...), append(push.Fields, s.Source.Push)
	}
	for _, subject := range p.Stages {
		s := &stage{checker: newChecker(subject, o), iface: subject.Source.Interface}
		s.iface.Resources, s.iface.Push = resources, push
		s.machine = emu.NewDriver(&s.iface)
		s.refusal = obstacle(subject.Source, p.Runner != nil)
		c.stages = append(c.stages, s)
	}
	c.sources = copiedAttributes(p.Stages[0].Final)
	for _, b := range p.FixedSamplers {
		c.fixedSamplers = append(c.fixedSamplers, device.Descriptor{Set: b[0], Binding: b[1]})
	}
	if p.Runner != nil && p.FixedSamplers != nil {
		c.stages[0].refusal = "immutable samplers are not modelled on a device"
	}
	return c
}

// obstacle says what about a shader keeps it from being checked, if anything.
func obstacle(s *ir.Shader, onDevice bool) string {
	for v := range s.Values() {
		switch {
		case v.Res != nil && v.Res.Set == ir.DriverSet:
			return "transform feedback and the positions of samples are not modelled for a driver"
		case v.Res != nil && v.Res.Set > ir.DriverSet:
			return "descriptor heaps are not modelled for a driver"
		case v.Op == ir.OpSysval && ir.Sysval(v.Imm) == ir.PrimitiveVertices:
			return "barycentric coordinates are modelled for a driver only in plain triangles"
		case v.Op == ir.OpSceneAddress || v.Op == ir.OpIntersectRay:
			return "a driver's acceleration structures are not modelled"
		case onDevice && v.Has(ir.Image) && imageObstacle(s, v) != "":
			return imageObstacle(s, v)
		case onDevice && v.Space() == ir.SpaceGlobal:
			return "buffer device addresses are not modelled on a device"
		}
	}
	return ""
}

func (s *stage) isOver() bool { return s.wrong != nil || s.refusal != "" }

func (c *pipelineChecker) try(seed uint64, world *device.World) {
	switch first := c.stages[0]; {
	case first.isOver():
	case c.Runner != nil:
		c.tryOnDevice(first, seed, world.For(&first.iface, nil))
	case first.iface.Stage == ir.Compute:
		t := &trial{stage: first, seed: seed, world: world.For(&first.iface, c.fixedSamplers)}
		c.emulate(t)
	default:
		c.draw(seed, world)
	}
}

func (c *pipelineChecker) conclude() []Report {
	reports := make([]Report, len(c.stages))
	for i, s := range slices.Backward(c.stages) {
		r := s.conclude()
		first, last := c.stages[0], c.stages[len(c.stages)-1]
		switch {
		case s.wrong != nil:
			s.wrong.Blocks, s.wrong.BlocksRun = r.Blocks, r.BlocksRun
			r.Verdict = *s.wrong
		case s.refusal != "":
			r.Verdict = verdict.Unchecked(s.refusal)
		case s.finished == 0 && first.unfit != "":
			r.Verdict = verdict.Unchecked(first.unfit)
		case s != first && (first.wrong != nil || first.refusal != "" || first.finished == 0):
			r.Verdict = verdict.Unchecked("its vertex shader is miscompiled, or was not checked")
		case s != last && !last.convinced() && last.wrong == nil && len(last.iface.Inputs) > 0:
			r.Verdict = verdict.Unchecked(UnseenOutputs)
		case r.Status != verdict.Correct && s.finished == 0 && s.unfit != "":
			r.Reason = s.unfit
		}
		r.Executed, r.Skipped = s.machine.Fingerprints()
		reports[i] = r
	}
	return reports
}
