package submit

import (
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// The types of the structures that Fossilize does not record.
const (
	submitInfo         = 4
	memoryInfo         = 5
	bufferInfo         = 12
	bufferViewInfo     = 13
	imageInfo          = 14
	imageViewInfo      = 15
	samplerInfo        = 31
	descriptorPoolInfo = 33
	descriptorSetInfo  = 34
	descriptorWrite    = 35
	commandPoolInfo    = 39
	commandBufferInfo  = 40
	commandBeginInfo   = 42
	imageBarrier       = 45
	memoryBarrier      = 46

	renderingInfo        = 1000044000
	attachmentInfo       = 1000044001
	memoryFlagsInfo      = 1000060000
	inlineBlockWrite     = 1000138002
	inlineBlockPoolInfo  = 1000138003
	variableCountInfo    = 1000161003
	bufferAddressInfo    = 1000244001
	descriptorProperties = 1000316000
	descriptorAddress    = 1000316003
	descriptorRequest    = 1000316004
	descriptorBufferInfo = 1000316011
	vertexBindingInfo    = 1000352001
	vertexAttributeInfo  = 1000352002
)

// A job owns the objects of one piece of work. After an error it does nothing.
type job struct {
	*vk.Replay
	pipeline *Pipeline
	device   *vk.Device
	work     *dispatch.Work
	executes bool // the device does
	err      error

	// All resources are in one allocation, which one buffer covers.
	memory, buffer uintptr
	address, size  uint64
	// These have an entry for each resource. An object is a view or a sampler.
	offsets, sizes []uint64
	objects        []uintptr
	images         []image   // of the resources, and then of the attachments
	targets        []uintptr // a view of each colour attachment, or 0

	commands uintptr
}

func (j *job) refuse(format string, args ...any) {
	if j.err == nil {
		j.err = dispatch.Unfit(fmt.Sprintf(format, args...))
	}
}

// call calls a command that has a VkResult.
func (j *job) call(command string, args ...uintptr) {
	if j.err == nil {
		j.err = j.device.Call(command, args...)
	}
}

// invoke calls one that has none.
func (j *job) invoke(command string, args ...uintptr) {
	if j.err == nil {
		j.device.Invoke(command, args...)
	}
}

// command adds to the command buffer.
func (j *job) command(name string, args ...uintptr) {
	j.invoke(name, slices.Insert(args, 0, j.commands)...)
}

func (j *job) create(object string, info uintptr) (handle uintptr) {
	if j.err == nil {
		handle, j.err = j.Own("vkCreate"+object, object, info)
	}
	return handle
}

// obtain calls a command that gives a handle, which is not to be destroyed.
func (j *job) obtain(command string, args ...uintptr) uintptr {
	answer := j.Block(8)
	j.call(command, append(args, answer.Address())...)
	return uintptr(answer.U64(0))
}

// ask calls a command that has no result, and fills in its last argument.
func (j *job) ask(size int, command string, args ...uintptr) vk.Block {
	answer := j.Block(size)
	j.invoke(command, append(args, answer.Address())...)
	return answer
}

// bindPoint returns the VkPipelineBindPoint.
func (j *job) bindPoint() uintptr {
	if j.pipeline.isCompute {
		return 1
	}
	return 0
}

// submit records the work, and waits for it.
func (j *job) submit() {
	j.begin()
	j.copyImagesIn()
	j.command("vkCmdBindPipeline", j.bindPoint(), j.pipeline.handle)
	j.bindDescriptors()
	j.pushConstants()
	if groups := j.work.Groups; j.pipeline.isCompute {
		j.command("vkCmdDispatch", uintptr(groups[0]), uintptr(groups[1]), uintptr(groups[2]))
	} else {
		j.draw()
	}
	j.copyImagesOut()
	j.end()
}

func (j *job) begin() {
	pool := j.create("CommandPool", j.Chained(commandPoolInfo))
	j.commands = j.obtain("vkAllocateCommandBuffers", j.device.Logical, j.Chained(commandBufferInfo, vk.Pointer(pool), vk.Words(0, 1)))
	j.call("vkBeginCommandBuffer", j.commands, j.Chained(commandBeginInfo))
}

// barrier makes all writes so far visible to all that follows, and to the host. It
// takes a VkImageMemoryBarrier, or 0.
func (j *job) barrier(image uintptr) {
	const allCommands, host, hostRead = 0x10000, 0x4000, 0x2000
	memory := j.Chained(memoryBarrier, vk.Words(anyWrite, anyRead|anyWrite|hostRead))
	j.command("vkCmdPipelineBarrier", allCommands, allCommands|host, 0, 1, memory, 0, 0, min(image, 1), image)
}

// VkAccessFlags.
const anyRead, anyWrite = 0x8000, 0x10000

func (j *job) end() {
	j.barrier(0)
	j.call("vkEndCommandBuffer", j.commands)
	queue := uintptr(j.ask(8, "vkGetDeviceQueue", j.device.Logical, 0, 0).U64(0))
	info := j.Chained(submitInfo, vk.U32(0), vk.Pointer(0), vk.Pointer(0), vk.U32(1), vk.Pointer(j.Put(vk.Pointer(j.commands))))
	j.call("vkQueueSubmit", queue, 1, info, 0)
	j.call("vkQueueWaitIdle", queue)
}

// Executes reports whether a device does what it is told. One that stands on a
// drm-shim takes every command, and does nothing.
func Executes(d *vk.Device) (bool, error) {
	const mark = 0x5a5a5a5a
	work := &dispatch.Work{Resources: []dispatch.Resource{{Bytes: 4}}}
	j := (&Pipeline{device: d}).start(work)
	defer j.Destroy()
	j.place()
	contents := j.mapped()
	if j.err != nil {
		return false, j.err
	}
	contents.SetU32(0, 0)
	j.begin()
	j.command("vkCmdFillBuffer", j.buffer, 0, 4, mark)
	j.end()
	return contents.U32(0) == mark, j.err
}
