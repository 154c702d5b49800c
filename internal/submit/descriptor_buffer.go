package submit

import (
	"slices"

	"github.com/shaderstat/shaderstat/internal/vk"
)

func (p *Pipeline) hasDescriptorBuffers() bool {
	return slices.ContainsFunc(p.sets, func(l *setLayout) bool { return l != nil && l.Flags&bufferSet != 0 })
}

// bindDescriptorBuffer lays all sets out in one buffer, as VK_EXT_descriptor_buffer has it.
func (j *job) bindDescriptorBuffer(sets [][]descriptor) {
	offsets, size := make([]uint64, len(sets)), uint64(bufferAlignment)
	for number := range sets {
		if layout := j.pipeline.sets[number]; layout != nil && layout.Flags&(pushedSet|embeddedSet) == 0 {
			offsets[number] = size
			size += j.ask(8, "vkGetDescriptorSetLayoutSizeEXT", j.device.Logical, layout.handle).U64(0)
			size += -size % bufferAlignment
		}
	}
	_, memory, address := j.newBuffer(size, descriptorUse)
	contents := j.mapMemory(memory, size)
	j.command("vkCmdBindDescriptorBuffersEXT", 1, j.Chained(descriptorBufferInfo, vk.U64(address), vk.U32(descriptorUse|addressUse)))
	for number, descriptors := range sets {
		switch layout := j.pipeline.sets[number]; {
		case j.err != nil, layout == nil, layout.Flags&pushedSet != 0:
		case layout.Flags&embeddedSet != 0:
			j.command("vkCmdBindDescriptorBufferEmbeddedSamplersEXT", j.bindPoint(), j.pipeline.layout, uintptr(number))
		default:
			for _, d := range descriptors {
				j.fetchDescriptor(contents[offsets[number]:], layout, d)
			}
			j.command("vkCmdSetDescriptorBufferOffsetsEXT", j.bindPoint(), j.pipeline.layout, uintptr(number), 1, j.Put(vk.U32(0)), j.Put(vk.U64(offsets[number])))
		}
	}
}

// fetchDescriptor has the driver write a descriptor into the memory of its set.
func (j *job) fetchDescriptor(set vk.Block, layout *setLayout, d descriptor) {
	binding := layout.Bindings[d.place]
	offset := j.ask(8, "vkGetDescriptorSetLayoutBindingOffsetEXT", j.device.Logical, layout.handle, uintptr(binding.Binding)).U64(0)
	var data uintptr
	switch d.kind {
	case inlineBlock:
		copy(set[offset:][:binding.DescriptorCount], j.work.Resources[d.resource].Data)
		return
	case sampler:
		data = j.Put(vk.Pointer(j.objects[d.sampler]))
	case uniformTexels, storageTexels, uniformBuffer, storageBuffer:
		if !j.work.Resources[d.resource].Null {
			data = j.Chained(descriptorAddress, vk.U64(j.address+j.offsets[d.resource]), vk.U64(j.sizes[d.resource]), vk.U32(j.work.Resources[d.resource].Format))
		}
	default:
		data = j.imageAndSampler(d)
	}
	var stride uint64
	for _, kind := range layout.types(int(d.place)) {
		stride = max(stride, j.descriptorSize(kind))
	}
	request := j.Chained(descriptorRequest, vk.U32(d.kind), vk.Pointer(data))
	j.invoke("vkGetDescriptorEXT", j.device.Logical, request, uintptr(j.descriptorSize(d.kind)), set[offset+stride*uint64(d.index):].Address())
}

// descriptorSize reads VkPhysicalDeviceDescriptorBufferPropertiesEXT. Each size of a
// buffer's descriptor is followed by that for a device with robustBufferAccess.
func (j *job) descriptorSize(kind uint32) uint64 {
	const first = vk.HeaderSize + 88
	member := int(kind)
	switch {
	case kind == inputAttachment:
		member = 12
	case kind >= uniformTexels && kind <= storageBuffer:
		member += int(kind) - uniformTexels
		if j.device.IsRobust() {
			member++
		}
	case kind > storageBuffer:
		member = 13 // an acceleration structure, among the types of a mutable descriptor
	}
	return j.device.Query(vk.GetProperties, descriptorProperties).U64(first + 8*member)
}
