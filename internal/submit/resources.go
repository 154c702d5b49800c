package submit

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/vk"
)

const (
	// maxBytes bounds the memory of one piece of work.
	maxBytes = 1 << 30
	// bufferAlignment is the most that Vulkan lets a device ask of an offset.
	bufferAlignment = 256
)

// VkBufferUsageFlags and VkImageUsageFlags.
const (
	anyBufferUse  = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x20 | 0x80 // all but for indices and for indirect work
	addressUse    = 0x20000
	descriptorUse = 0x200000 | 0x400000

	copyUse, sampledUse, storageUse, targetUse, inputUse = 0x3, 0x4, 0x8, 0x10, 0x80
)

// place makes the resources and the colour attachments.
func (j *job) place() {
	n := len(j.work.Resources)
	j.offsets, j.sizes, j.objects = make([]uint64, n), make([]uint64, n), make([]uintptr, n)
	for i, r := range j.work.Resources {
		switch {
		case r.Null:
		case r.Kind == dispatch.Sampler:
			j.objects[i] = j.newSampler(r.Number)
		case r.Kind == dispatch.Image:
			j.offsets[i], j.sizes[i] = j.addImage(i, r.View, r.Format, j.imageUse(&r), &j.objects[i])
		default:
			j.offsets[i], j.sizes[i] = j.reserve(r.Bytes, bufferAlignment), r.Bytes
		}
	}
	j.targets = make([]uintptr, len(j.work.Targets))
	for i, format := range j.work.Targets {
		view := dispatch.View{
			Type: view2DArray, Size: [3]uint32{targetSize, targetSize, 1},
			Levels: 1, Layers: uint32(max(bits.Len32(j.work.ViewMask), 1)), Samples: j.pipeline.state.samples(),
		}
		if format != 0 {
			j.addImage(none, view, format, targetUse, &j.targets[i])
		}
	}

	j.reserve(bufferAlignment, bufferAlignment) // so that the memory is not empty
	j.buffer, j.memory, j.address = j.newBuffer(j.size, anyBufferUse)
	for _, image := range j.images {
		j.finishImage(image)
	}
	for i, r := range j.work.Resources {
		if r.Kind == dispatch.TexelBuffer && !r.Null {
			info := j.Chained(bufferViewInfo, vk.U32(0), vk.Pointer(j.buffer), vk.U32(r.Format), vk.U64(j.offsets[i]), vk.U64(r.Bytes))
			j.objects[i] = j.create("BufferView", info)
		}
	}
}

// reserve returns the offset of some more bytes.
func (j *job) reserve(bytes, alignment uint64) uint64 {
	offset := (j.size + alignment - 1) &^ (alignment - 1)
	j.size = offset + bytes
	if j.size > maxBytes {
		j.refuse("its resources need more than %d GiB", maxBytes>>30)
	}
	return offset
}

// newBuffer returns one that has memory to itself, which the host can map. It has an
// address if the work is recorded, or the pipeline has descriptor buffers.
func (j *job) newBuffer(size uint64, use uint32) (buffer, memory uintptr, address uint64) {
	const wantsAddress = 0x2
	var flags uintptr
	if j.pipeline.Listener != nil || j.pipeline.hasDescriptorBuffers() {
		use, flags = use|addressUse, j.Chained(memoryFlagsInfo, vk.U32(wantsAddress))
	}
	buffer = j.create("Buffer", j.Chained(bufferInfo, vk.U32(0), vk.U64(size), vk.U32(use)))
	needs := j.ask(24, "vkGetBufferMemoryRequirements", j.device.Logical, buffer)
	info := j.Put(vk.Header(memoryInfo, flags), vk.U64(needs.U64(0)), vk.U32(j.hostType(needs.U32(16))))
	if j.err == nil {
		memory, j.err = j.Own("vkAllocateMemory", "DeviceMemory", info)
	}
	j.call("vkBindBufferMemory", j.device.Logical, buffer, memory, 0)
	if j.err == nil && flags != 0 {
		address = j.device.Result("vkGetBufferDeviceAddress", j.device.Logical, j.Chained(bufferAddressInfo, vk.Pointer(buffer)))
	}
	return buffer, memory, address
}

// hostType returns the first of some types of memory that is visible and coherent.
func (j *job) hostType(allowed uint32) uint32 {
	const propertiesSize, wanted = 520, 0x2 | 0x4
	properties := j.ask(propertiesSize, "vkGetPhysicalDeviceMemoryProperties", j.device.Physical)
	for i := range properties.U32(0) {
		if allowed>>i&1 != 0 && properties.U32(4+8*int(i))&wanted == wanted {
			return i
		}
	}
	j.refuse("the device has no memory for it that the host can map")
	return 0
}

// mapped returns the memory of the resources.
func (j *job) mapped() vk.Block { return j.mapMemory(j.memory, j.size) }

func (j *job) mapMemory(memory uintptr, size uint64) vk.Block {
	start := j.obtain("vkMapMemory", j.device.Logical, memory, 0, uintptr(size), 0)
	if j.err != nil {
		return nil
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&start)), size)
}

// checkRanges refuses buffers that are larger than a descriptor can cover.
func (j *job) checkRanges() {
	const uniformRange, storageRange = vk.HeaderSize + 296 + 24, vk.HeaderSize + 296 + 28 // in VkPhysicalDeviceProperties2
	properties := j.device.Query(vk.GetProperties, vk.AllProperties)
	for _, r := range j.work.Resources {
		limit := properties.U32(uniformRange)
		if r.Storage {
			limit = properties.U32(storageRange)
		}
		if r.Kind == dispatch.Buffer && r.Bytes > uint64(limit) {
			j.refuse("a buffer is past the device's limit of %d bytes", limit)
		}
	}
}

func (j *job) newSampler(number uint32) uintptr {
	const before = 12 // members, up to the levels
	level := func(n uint32) uint32 { return math.Float32bits(float32(n) / 256) }
	return j.create("Sampler", j.Chained(samplerInfo, vk.Words(make([]uint32, before)...), vk.Words(level(number), level(dispatch.SamplerMark))))
}
