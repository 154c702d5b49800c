package check

import (
	"encoding/binary"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// vertexBufferBytes is room for a wave's vertices at the largest stride.
const vertexBufferBytes = 1 << 18

// submit has the driver record a trial.
func (c *pipelineChecker) submit(t *trial) (*emu.Job, error) {
	work, err := c.workFor(t, t.reference(false))
	if err != nil {
		return nil, err
	}
	if v := t.vertices; v != nil && slices.EqualFunc(work.Resources, v.work.Resources, isSameResource) {
		return v.task.Job, nil
	}
	submission, err := c.Recorder.Record(work)
	if err != nil {
		return nil, err
	}
	t.work = work
	return emu.NewJob(c.Chip, work, submission)
}

// workFor returns what a driver must bind, so that its code finds a trial's world.
func (c *pipelineChecker) workFor(t *trial, run *interp.Run) (*dispatch.Work, error) {
	work := c.Draw
	work.Push = contents(t.world.Push(), everyPage(t.world.Push()))
	sysvals := &t.world.Workgroups[0][0].Sysvals
	if t.vertices != nil {
		sysvals = &t.vertices.world.Workgroups[0][0].Sysvals
	}
	for axis := range work.Groups {
		work.Groups[axis] = sysvals[ir.NumWorkgroupsX+ir.Sysval(axis)][0][0]
	}
	work.Vertices, work.FirstVertex, work.FirstInstance = 3*fewTriangles, sysvals[ir.BaseVertex][0][0], sysvals[ir.BaseInstance][0][0]
	if culls(t.seed) {
		work.Vertices = manyVertices
	}

	used := run.Descriptors()
	if t.vertices != nil {
		used = append(t.vertices.reference(false).Descriptors(), used...)
	}
	for _, use := range used {
		if !bind(&work, t.world, use) {
			return nil, dispatch.Unfit("every input uses one descriptor as two kinds of resource")
		}
	}
	// A driver may move a load from one stage to another.
	for _, s := range c.stages {
		for _, use := range fixedUses(s.Source) {
			bind(&work, t.world, use)
		}
	}
	if first := &c.stages[0].iface; first.Stage == ir.Vertex {
		bindVertices(&work, first)
	}
	slices.SortStableFunc(work.Resources, func(a, b dispatch.Resource) int {
		return slices.Compare([]uint32{a.Set, a.Binding, a.Index, uint32(a.Kind)}, []uint32{b.Set, b.Binding, b.Index, uint32(b.Kind)})
	})
	for i := range work.Resources {
		work.Resources[i].Number = uint32(i + 1)
	}
	return &work, nil
}

// fixedUses lists the buffers that a shader names with a constant index.
func fixedUses(s *ir.Shader) (uses []interp.Use) {
	for v := range s.Values() {
		if v.Res == nil || !v.Res.IsBuffer() || v.Res.Set == ir.DriverSet || !v.Args[0].IsConst() {
			continue
		}
		if use := (interp.Use{Resource: v.Res, Index: uint32(v.Args[0].Imm)}); !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	}
	return uses
}

func bindVertices(work *dispatch.Work, iface *ir.Interface) {
	work.Attributes = nil
	for _, in := range iface.Inputs {
		if in.Format == 0 {
			continue
		}
		add(work, dispatch.Resource{Kind: dispatch.VertexBuffer, Binding: in.Binding, Bytes: vertexBufferBytes})
		work.Attributes = append(work.Attributes, dispatch.Attribute{Location: in.Location, Format: uint32(in.Format)})
	}
}

// texelFormat is the device's, but for those that are packed or of 64 bits. Only the
// emulator is given such resources, and it needs no more than the kind of their texels.
func texelFormat(r *ir.Resource) ir.Format {
	if format, known := device.TexelFormat(r).Channels(); !known || format.Packed {
		return ir.Format32(r.Texel, 1)
	}
	return device.TexelFormat(r)
}

func descriptorOf(r *dispatch.Resource) device.Descriptor {
	return device.Descriptor{Set: r.Set, Binding: r.Binding, Index: r.Index}
}

// bind adds the resources of a descriptor, unless that is taken by another.
func bind(work *dispatch.Work, world *device.World, use interp.Use) bool {
	view, d := use.Resource, device.Element(use.Resource, use.Index)
	r := dispatch.Resource{Set: d.Set, Binding: d.Binding, Index: d.Index, Storage: view.Kind == ir.StorageBuffer || view.Kind == ir.StorageImage}
	sampler := r
	sampler.Kind, r.Null = dispatch.Sampler, world.IsNull(d)
	switch {
	case view.Kind == ir.Sampler:
		r = sampler
	case view.IsBuffer():
		memory := world.Buffer(d)
		r.Kind, r.Bytes = dispatch.Buffer, max(memory.Size, 4)
		if world.IsInline(d) {
			r.Data = contents(memory, everyPage(memory))
		}
	case view.Dim == ir.DimBuffer:
		r.Format = uint32(texelFormat(view))
		format, _ := ir.Format(r.Format).Channels()
		r.Kind, r.Bytes = dispatch.TexelBuffer, uint64(texelBytes(format))*uint64(world.TexelCount(d))
	default:
		r.Kind, r.Format, r.View = dispatch.Image, uint32(texelFormat(view)), viewOf(view, world.Shape(d))
		if view.Kind == ir.CombinedImage {
			add(work, sampler)
		}
	}
	return add(work, r)
}

func add(work *dispatch.Work, r dispatch.Resource) bool {
	// A descriptor has room for a sampler beside what else it holds.
	role := func(k dispatch.Kind) dispatch.Kind { return max(k, dispatch.Image) }
	for _, other := range work.Resources {
		if other.Set == r.Set && other.Binding == r.Binding && other.Index == r.Index && role(other.Kind) == role(r.Kind) {
			return isSameResource(other, r)
		}
	}
	work.Resources = append(work.Resources, r)
	return true
}

func isSameResource(a, b dispatch.Resource) bool {
	return a.Set == b.Set && a.Binding == b.Binding && a.Index == b.Index && a.Kind == b.Kind && a.Storage == b.Storage &&
		a.Format == b.Format && a.View == b.View
}

// viewOf returns an image for which the size queries give what [device.World.Extent] does.
func viewOf(r *ir.Resource, s device.Shape) dispatch.View {
	const arrayOf1D, arrayOf2D, arrayOfCubes = 4, 5, 6 // the other VkImageViewTypes are the dimensions
	v := dispatch.View{
		Type: uint32(r.Dim), Size: [3]uint32{s.Width, s.Height, 1}, Samples: 1,
		FirstLevel: s.FirstLevel, Levels: s.LastLevel - s.FirstLevel + 1, FirstLayer: s.FirstLayer, Layers: 1,
	}
	switch r.Dim {
	case ir.Dim1D:
		v.Size[1] = 1
	case ir.Dim3D:
		v.Size[2], v.FirstLayer = s.Depth, 0
	case ir.DimCube:
		v.Layers = 6
	}
	if r.Arrayed {
		v.Type, v.Layers = [...]uint32{ir.Dim1D: arrayOf1D, ir.Dim2D: arrayOf2D, ir.DimCube: arrayOfCubes}[r.Dim], s.Depth-s.FirstLayer
	}
	if r.Multisampled {
		v.FirstLevel, v.Levels, v.Samples = 0, 1, 1<<s.LastLevel
	}
	return v
}

func everyPage(m *device.Memory) (addresses []uint64) {
	const most = 1 << 16 // more than any push constants or inline block
	for address := uint64(0); address < min(m.Size, most); address += device.PageSize {
		addresses = append(addresses, address)
	}
	return addresses
}

// contents returns some pages of a memory in their places, with zeros between them.
func contents(m *device.Memory, pages []uint64) []byte {
	if len(pages) == 0 {
		return nil
	}
	data := make([]byte, min(slices.Max(pages)+device.PageSize, m.Size))
	for _, page := range pages {
		for address := page; address < min(page+device.PageSize, m.Size); address += 8 {
			binary.LittleEndian.PutUint64(data[address:], m.Load(address, 8))
		}
	}
	return data
}
