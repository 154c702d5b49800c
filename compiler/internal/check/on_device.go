package check

import (
	"bytes"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// dispatches are the sizes that seeds take in turn. A device runs all of a dispatch.
var dispatches = [][3]uint64{{1, 1, 1}, {2, 1, 1}, {1, 1, 1}, {1, 2, 1}, {1, 1, 2}}

// tryOnDevice has a device run a compute shader.
func (c *pipelineChecker) tryOnDevice(s *stage, seed uint64, world *device.World) {
	world.Dispatch(dispatches[seed%uint64(len(dispatches))])
	t := &trial{stage: s, seed: seed, world: world}
	want := t.reference(true)
	if want == nil {
		return
	}
	// A device may hang or fault on what Vulkan leaves undefined.
	isUnsafe := want.PathUnknown && want.Undefined
	for _, use := range want.Descriptors() {
		isUnsafe = isUnsafe || !c.Robust && want.World.Buffer(device.Element(use.Resource, use.Index)).IsOverrun()
	}
	if isUnsafe {
		t.unfit = "every input makes it leave a buffer, or take an undefined course"
		return
	}
	work, err := c.workFor(t, want)
	if err != nil {
		t.fail(err)
		return
	}
	// Only the pages that the reference touched are worth making.
	given := make([][]byte, len(work.Resources))
	for i := range work.Resources {
		r := &work.Resources[i]
		d := device.Descriptor{Set: r.Set, Binding: r.Binding, Index: r.Index}
		if r.Data == nil {
			r.Data = contents(world.Buffer(d), want.World.Buffer(d).Touched())
		}
		given[i] = r.Data
	}
	err = c.Runner.Run(work)
	if err != nil {
		t.fail(err)
		return
	}
	after := world.Fresh()
	for i, r := range work.Resources {
		if r.Storage && !r.Null {
			storeChanges(after, r, given[i])
		}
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

// storeChanges writes to a world the bytes of a buffer that are not as they were given.
func storeChanges(world *device.World, r dispatch.Resource, given []byte) {
	memory := world.Buffer(device.Descriptor{Set: r.Set, Binding: r.Binding, Index: r.Index})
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
