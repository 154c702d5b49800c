package submit

import (
	"slices"

	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// VkDescriptorTypes.
const (
	sampler, combinedImage, sampledImage, storageImage = 0, 1, 2, 3
	uniformTexels, storageTexels                       = 4, 5
	uniformBuffer, storageBuffer                       = 6, 7
	dynamicUniformBuffer, dynamicStorageBuffer         = 8, 9
	inputAttachment                                    = 10
	inlineBlock, mutable                               = 1000138000, 1000351000
)

// VkDescriptorSetLayoutCreateFlags.
const pushedSet, lateSet, bufferSet, embeddedSet = 0x1, 0x2, 0x10, 0x20

const generalLayout = 1

type setLayout struct {
	handle   uintptr
	Flags    uint32
	Bindings []struct {
		Binding, DescriptorType, DescriptorCount uint32
		ImmutableSamplers                        []string
	}
	PNext []struct {
		BindingFlags               []uint32
		MutableDescriptorTypeLists [][]uint32
	}
}

// types returns those that a descriptor of the i'th binding can have.
func (l *setLayout) types(i int) []uint32 {
	for _, link := range l.PNext {
		if l.Bindings[i].DescriptorType == mutable && i < len(link.MutableDescriptorTypeLists) {
			return link.MutableDescriptorTypeLists[i]
		}
	}
	return []uint32{l.Bindings[i].DescriptorType}
}

// variableCount returns that of the binding whose count is chosen with each set, or 0.
func (l *setLayout) variableCount() uint32 {
	const variable = 0x8
	for _, link := range l.PNext {
		for i, flags := range link.BindingFlags {
			if flags&variable != 0 {
				return l.Bindings[i].DescriptorCount
			}
		}
	}
	return 0
}

// FixedSamplers returns the set and the number of each binding of immutable samplers.
func (p *Pipeline) FixedSamplers() (bindings [][2]uint32) {
	for set, layout := range p.sets {
		for i := 0; layout != nil && i < len(layout.Bindings); i++ {
			if b := layout.Bindings[i]; len(b.ImmutableSamplers) > 0 {
				bindings = append(bindings, [2]uint32{uint32(set), b.Binding})
			}
		}
	}
	return bindings
}

// A descriptor is one that is to be written.
type descriptor struct {
	place, index uint32 // of its binding in the layout, and of itself in that
	kind         uint32 // a VkDescriptorType
	// These are indices of the work's resources, or none.
	resource, sampler int
}

const none = -1

// suitableTypes returns the types of descriptor that can refer to a resource.
func suitableTypes(r *dispatch.Resource) []uint32 {
	readOnly := [...][]uint32{
		dispatch.Buffer: {uniformBuffer, dynamicUniformBuffer, inlineBlock}, dispatch.TexelBuffer: {uniformTexels},
		dispatch.Image: {sampledImage, combinedImage, inputAttachment}, dispatch.Sampler: {sampler, combinedImage},
	}
	storage := [...][]uint32{dispatch.Buffer: {storageBuffer, dynamicStorageBuffer}, dispatch.TexelBuffer: {storageTexels}, dispatch.Image: {storageImage}}
	if r.Storage {
		return storage[r.Kind]
	}
	return readOnly[r.Kind]
}

// descriptors returns those of each set.
func (j *job) descriptors() [][]descriptor {
	sets := make([][]descriptor, len(j.pipeline.sets))
	for i := range j.work.Resources {
		r := &j.work.Resources[i]
		if r.Kind == dispatch.VertexBuffer {
			continue
		}
		d, fits := j.pipeline.descriptorFor(r)
		if !fits {
			j.refuse("the pipeline's layout has no such descriptor as it uses")
			return nil
		}
		set := &sets[r.Set]
		k := slices.IndexFunc(*set, func(other descriptor) bool { return other.place == d.place && other.index == d.index })
		if k < 0 {
			k, *set = len(*set), append(*set, d)
		}
		if r.Kind == dispatch.Sampler {
			(*set)[k].sampler = i
		} else {
			(*set)[k].resource = i
		}
	}
	return sets
}

func (p *Pipeline) descriptorFor(r *dispatch.Resource) (d descriptor, fits bool) {
	if int(r.Set) >= len(p.sets) || p.sets[r.Set] == nil {
		return d, false
	}
	layout := p.sets[r.Set]
	for i, b := range layout.Bindings {
		for _, kind := range layout.types(i) {
			if b.Binding == r.Binding && r.Index < b.DescriptorCount && slices.Contains(suitableTypes(r), kind) {
				return descriptor{uint32(i), r.Index, kind, none, none}, true
			}
		}
	}
	return d, false
}

func (j *job) bindDescriptors() {
	sets := j.descriptors()
	if j.pipeline.hasDescriptorBuffers() {
		j.bindDescriptorBuffer(sets)
	}
	for number, descriptors := range sets {
		switch layout := j.pipeline.sets[number]; {
		case layout == nil || len(layout.Bindings) == 0:
		case layout.Flags&pushedSet != 0 && len(descriptors) > 0:
			j.command("vkCmdPushDescriptorSetKHR", j.bindPoint(), j.pipeline.layout, uintptr(number), uintptr(len(descriptors)), j.writes(0, layout, descriptors))
		case layout.Flags&(pushedSet|bufferSet) == 0:
			j.bindSet(number, layout, descriptors)
		}
	}
}

func (j *job) bindSet(number int, layout *setLayout, descriptors []descriptor) {
	set := j.newSet(layout)
	j.invoke("vkUpdateDescriptorSets", j.device.Logical, uintptr(len(descriptors)), j.writes(set, layout, descriptors), 0, 0)
	var dynamic uint32
	for _, b := range layout.Bindings {
		if b.DescriptorType == dynamicUniformBuffer || b.DescriptorType == dynamicStorageBuffer {
			dynamic += b.DescriptorCount
		}
	}
	offsets := j.Block(4 * int(dynamic))
	j.command("vkCmdBindDescriptorSets", j.bindPoint(), j.pipeline.layout, uintptr(number), 1, j.Put(vk.Pointer(set)), uintptr(dynamic), offsets.Address())
}

// newSet returns a set from a pool of its own.
func (j *job) newSet(layout *setLayout) uintptr {
	var sizes []vk.Value
	var inline, variable uintptr
	for _, b := range layout.Bindings {
		sizes = append(sizes, vk.Words(b.DescriptorType, max(b.DescriptorCount, 1)))
		if b.DescriptorType == inlineBlock {
			inline = j.Chained(inlineBlockPoolInfo, vk.U32(uint32(len(layout.Bindings))))
		}
	}
	if count := layout.variableCount(); count > 0 {
		variable = j.Chained(variableCountInfo, vk.U32(1), vk.Pointer(j.Put(vk.U32(count))))
	}
	// A pool's flag for sets that are updated late has the same value as theirs.
	pool := j.create("DescriptorPool", j.Put(vk.Header(descriptorPoolInfo, inline), vk.Words(layout.Flags&lateSet, 1, uint32(len(sizes))), vk.Pointer(j.Put(sizes...))))
	info := j.Put(vk.Header(descriptorSetInfo, variable), vk.Pointer(pool), vk.U32(1), vk.Pointer(j.Put(vk.Pointer(layout.handle))))
	return j.obtain("vkAllocateDescriptorSets", j.device.Logical, info)
}

// writes returns an array of VkWriteDescriptorSet.
func (j *job) writes(set uintptr, layout *setLayout, descriptors []descriptor) uintptr {
	var all []vk.Value
	for _, d := range descriptors {
		var next, image, buffer, texels uintptr
		count := uint32(1)
		switch d.kind {
		case inlineBlock:
			count = layout.Bindings[d.place].DescriptorCount
			data := j.Block(int(count))
			copy(data, j.work.Resources[d.resource].Data)
			next = j.Chained(inlineBlockWrite, vk.U32(count), vk.Pointer(data.Address()))
		case uniformTexels, storageTexels:
			texels = j.Put(vk.Pointer(j.objects[d.resource]))
		case uniformBuffer, storageBuffer, dynamicUniformBuffer, dynamicStorageBuffer:
			buffer = j.bufferRange(d.resource)
		default:
			image = j.imageAndSampler(d)
		}
		all = append(all, vk.Structure(vk.Header(descriptorWrite, next), vk.Pointer(set),
			vk.Words(layout.Bindings[d.place].Binding, d.index, count, d.kind), vk.Pointer(image), vk.Pointer(buffer), vk.Pointer(texels)))
	}
	return j.Put(all...)
}

// bufferRange returns a VkDescriptorBufferInfo.
func (j *job) bufferRange(resource int) uintptr {
	const wholeSize = ^uint64(0)
	if j.work.Resources[resource].Null {
		return j.Put(vk.Pointer(0), vk.U64(0), vk.U64(wholeSize))
	}
	return j.Put(vk.Pointer(j.buffer), vk.U64(j.offsets[resource]), vk.U64(j.sizes[resource]))
}

// imageAndSampler returns a VkDescriptorImageInfo.
func (j *job) imageAndSampler(d descriptor) uintptr {
	var view, filter uintptr
	if d.resource != none {
		view = j.objects[d.resource]
	}
	if d.sampler != none {
		filter = j.objects[d.sampler]
	} else if d.kind == combinedImage {
		filter = j.newSampler(0)
	}
	return j.Put(vk.Pointer(filter), vk.Pointer(view), vk.U32(generalLayout))
}
