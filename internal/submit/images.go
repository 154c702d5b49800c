package submit

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// VkImageViewTypes.
const (
	view1D = iota
	view2D
	view3D
	viewCube
	view1DArray
	view2DArray
	viewCubeArray
)

// An image is that of a resource or of an attachment.
type image struct {
	handle   uintptr
	resource int // or none
	format   uint32
	view     dispatch.View
	result   *uintptr // for its view
	// memory is 0 if the image lies in that of the resources, at offset.
	memory uintptr
	offset uint64
}

func (j *job) imageUse(r *dispatch.Resource) uint32 {
	switch {
	case r.Storage:
		return copyUse | storageUse
	case j.pipeline.isCompute:
		return copyUse | sampledUse
	}
	return sampledUse | inputUse
}

// addImage makes one, and returns the part of the resources' memory that is for it. On a
// device that executes, that holds a copy of its texels, and otherwise the image itself.
func (j *job) addImage(resource int, v dispatch.View, format, use uint32, result *uintptr) (offset, size uint64) {
	const cubeCompatible, optimalTiling = 0x10, 0
	var flags uint32
	if v.Type == viewCube || v.Type == viewCubeArray {
		flags = cubeCompatible
	}
	axes := [...]uint32{view1D: 1, view2D: 2, view3D: 3, viewCube: 2, view1DArray: 1, view2DArray: 2, viewCubeArray: 2}[v.Type]
	if j.executes {
		j.checkFormat(format, axes, use, flags)
	}
	i := image{resource: resource, format: format, view: v, result: result}
	i.handle = j.create("Image", j.Chained(imageInfo, vk.Words(flags, axes-1, format), vk.Words(v.Size[:]...),
		vk.Words(v.FirstLevel+v.Levels, v.FirstLayer+v.Layers, v.Samples, optimalTiling, use)))
	needs := j.ask(24, "vkGetImageMemoryRequirements", j.device.Logical, i.handle)
	size = needs.U64(0)
	if j.executes && j.err == nil {
		kind := uint32(bits.TrailingZeros32(needs.U32(16)))
		i.memory, j.err = j.Own("vkAllocateMemory", "DeviceMemory", j.Chained(memoryInfo, vk.U64(size), vk.U32(kind)))
		size = j.work.Resources[resource].Bytes
	}
	i.offset = j.reserve(size, max(needs.U64(8), bufferAlignment))
	j.images = append(j.images, i)
	return i.offset, size
}

func (j *job) checkFormat(format, axes, use, flags uint32) {
	const optimalTiling, propertiesSize = 0, 32
	result := j.device.Invoke("vkGetPhysicalDeviceImageFormatProperties", j.device.Physical,
		uintptr(format), uintptr(axes-1), optimalTiling, uintptr(use), uintptr(flags), j.Block(propertiesSize).Address())
	if result != 0 {
		j.refuse("the device lacks images of format %d", format)
	}
}

const colourAspect = 1

// levels returns the VkImageSubresourceRange of the view.
func (i *image) levels() vk.Value {
	return vk.Words(colourAspect, i.view.FirstLevel, i.view.Levels, i.view.FirstLayer, i.view.Layers)
}

// finishImage gives an image its memory, and makes its view.
func (j *job) finishImage(i image) {
	const identity = 0
	if i.memory != 0 {
		j.call("vkBindImageMemory", j.device.Logical, i.handle, i.memory, 0)
	} else {
		j.call("vkBindImageMemory", j.device.Logical, i.handle, j.memory, uintptr(i.offset))
	}
	*i.result = j.create("ImageView", j.Chained(imageViewInfo, vk.U32(0), vk.Pointer(i.handle),
		vk.Words(i.view.Type, i.format, identity, identity, identity, identity), i.levels()))
}

// regions returns a VkBufferImageCopy for each level.
func (j *job) regions(i image) uintptr {
	texels := func(level uint32) uint64 {
		size := i.view.Extent(level)
		return uint64(size[0] * size[1] * size[2] * i.view.Layers)
	}
	var total uint64
	for level := range i.view.Levels {
		total += texels(level)
	}
	var all []vk.Value
	offset, texelBytes := i.offset, j.sizes[i.resource]/total
	for level := range i.view.Levels {
		size := i.view.Extent(level)
		all = append(all, vk.Structure(vk.U64(offset), vk.Words(0, 0),
			vk.Words(colourAspect, i.view.FirstLevel+level, i.view.FirstLayer, i.view.Layers), vk.Words(0, 0, 0), vk.Words(size[:]...)))
		offset += texelBytes * texels(level)
	}
	return j.Put(all...)
}

func (j *job) copyImagesIn() {
	const undefinedLayout, anyQueue = 0, ^uint32(0)
	if !j.executes {
		return
	}
	for _, i := range j.images {
		j.barrier(j.Chained(imageBarrier, vk.Words(0, anyWrite, undefinedLayout, generalLayout, anyQueue, anyQueue), vk.Pointer(i.handle), i.levels()))
		j.command("vkCmdCopyBufferToImage", j.buffer, i.handle, generalLayout, uintptr(i.view.Levels), j.regions(i))
	}
	j.barrier(0)
}

func (j *job) copyImagesOut() {
	if !j.executes {
		return
	}
	j.barrier(0)
	for _, i := range j.images {
		if j.work.Resources[i.resource].Storage {
			j.command("vkCmdCopyImageToBuffer", i.handle, generalLayout, j.buffer, uintptr(i.view.Levels), j.regions(i))
		}
	}
}
