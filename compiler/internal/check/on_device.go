package check

import (
	"bytes"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// dispatches are the sizes that seeds take in turn. A device runs all of a dispatch.
var dispatches = [][3]uint64{{1, 1, 1}, {2, 1, 1}, {1, 1, 1}, {1, 2, 1}, {1, 1, 2}}

// tryOnDevice has a device run a compute shader.
func (c *pipelineChecker) tryOnDevice(s *stage, seed uint64, world *device.World) {
	world.Dispatch(dispatches[seed%uint64(len(dispatches))])
	world.UseRealImages(bindingsOf(s.Source, ir.OpSample, ir.OpGather))
	t := &trial{stage: s, seed: seed, world: world}
	want := t.reference(true)
	if want == nil {
		return
	}
	// A device may hang or fault on what Vulkan leaves undefined.
	isUnsafe := want.PathUnknown && want.Undefined
	for _, use := range want.Descriptors() {
		isUnsafe = isUnsafe || !c.Robust && use.Resource.IsBuffer() && want.World.Buffer(device.Element(use.Resource, use.Index)).IsOverrun()
	}
	if isUnsafe {
		t.unfit = "every input makes it leave a buffer, or take an undefined course"
		return
	}
	after, err := c.runOnDevice(t, want)
	if err != nil {
		t.fail(err)
		return
	}
	found := compare(want, after, &want.Result, nil)
	// If the usual reference agrees too, more results count as compared.
	if usual := t.reference(false); usual != nil && found.mismatch == nil {
		if closer := compare(usual, after, &usual.Result, nil); closer.mismatch == nil {
			found = closer
		}
	}
	t.note(want, found, true)
}

// runOnDevice returns the world as the device leaves it.
func (c *pipelineChecker) runOnDevice(t *trial, want *interp.Run) (*device.World, error) {
	work, err := c.workFor(t, want)
	if err != nil {
		return nil, err
	}
	// Only the pages that the reference touched are worth making.
	given, read := make([][]byte, len(work.Resources)), bindingsOf(t.Source, ir.OpImageLoad, ir.OpImageAtomic)
	for i := range work.Resources {
		switch r := &work.Resources[i]; {
		case r.Null || r.Kind == dispatch.Sampler || r.Data != nil:
		case r.Kind == dispatch.Buffer:
			r.Data = contents(t.world.Buffer(descriptorOf(r)), want.World.Buffer(descriptorOf(r)).Touched())
		case !newUpload(r).fill(t.world, want) && slices.Contains(read, device.Descriptor{Set: r.Set, Binding: r.Binding}):
			return nil, dispatch.Unfit("every input makes it read outside an image")
		}
		given[i] = work.Resources[i].Data
	}
	err = c.Runner.Run(work)
	after := t.world.Fresh()
	for i := range work.Resources {
		switch r := &work.Resources[i]; {
		case err != nil || r.Null || !r.Storage:
		case r.Kind == dispatch.Buffer:
			storeChanges(after, r, given[i])
		default:
			newUpload(r).storeChanges(after, want, given[i])
		}
	}
	return after, err
}

// storeChanges writes to a world the bytes of a buffer that are not as they were given.
func storeChanges(world *device.World, r *dispatch.Resource, given []byte) {
	memory := world.Buffer(descriptorOf(r))
	for start := 0; start < len(r.Data); start += device.PageSize {
		var before [device.PageSize]byte
		copy(before[:], given[min(start, len(given)):])
		page := r.Data[start:min(start+device.PageSize, len(r.Data))]
		if bytes.Equal(page, before[:len(page)]) {
			continue
		}
		for i, b := range page {
			if b != before[i] {
				memory.Store(uint64(start+i), 1, uint64(b))
			}
		}
	}
}
