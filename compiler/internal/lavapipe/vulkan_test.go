//go:build linux

package lavapipe

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// This file is as much Vulkan as one dispatch needs. The driver is loaded
// directly, so no other device is touched. The structs follow the C layout on a
// 64-bit machine, and name only the fields that are set.

type handle = uintptr

type header struct {
	kind uint32
	next unsafe.Pointer
}

// The structure types.
const (
	applicationInfo     = 0
	instanceInfo        = 1
	queueInfo           = 2
	deviceInfo          = 3
	submitInfo          = 4
	memoryInfo          = 5
	bufferInfo          = 12
	moduleInfo          = 16
	stageInfo           = 18
	computePipelineInfo = 29
	pipelineLayoutInfo  = 30
	setLayoutInfo       = 32
	descriptorPoolInfo  = 33
	descriptorSetInfo   = 34
	descriptorWrite     = 35
	commandPoolInfo     = 39
	commandBufferInfo   = 40
	commandBeginInfo    = 42
	vulkan11Features    = 49
	vulkan12Features    = 51
	vulkan13Features    = 53
	features2           = 1000059000
	properties2         = 1000059001
	subgroupProperties  = 1000094000
)

const (
	vulkan13     = 1<<22 | 3<<12
	computeStage = 0x20
	computeBind  = 1

	uniformDescriptor = 6
	storageDescriptor = 7
	anyBufferUsage    = 0x10 | 0x20
)

// A driver is lavapipe, with a device that has every feature enabled.
type driver struct {
	lookup                  func(instance handle, name string) uintptr
	instance, device, queue handle
	subgroupSize            int
}

var openDriver = sync.OnceValues(func() (*driver, error) {
	library, err := purego.Dlopen("libvulkan_lvp.so", purego.RTLD_NOW)
	if err != nil {
		return nil, fmt.Errorf("lavapipe, from mesa-vulkan-drivers, is not installed: %w", err)
	}
	d := new(driver)
	purego.RegisterLibFunc(&d.lookup, library, "vk_icdGetInstanceProcAddr")
	d.createDevice()
	return d, nil
})

// An argument is a number or a pointer to Go memory.
type argument struct {
	number  uintptr
	pointer unsafe.Pointer
}

func n[T ~int | ~uint32 | ~uintptr](x T) argument { return argument{number: uintptr(x)} }

func p[T any](x *T) argument { return argument{pointer: unsafe.Pointer(x)} }

var null argument

// call calls a function, and returns its VkResult if it has one.
func (d *driver) call(name string, args ...argument) int32 {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	words := make([]uintptr, len(args))
	for i, a := range args {
		words[i] = a.number
if a.pointer != nil {
			pinner.Pin(a.pointer)
			words[i] = uintptr(a.pointer)
		}
	}
	result, _, _ := purego.SyscallN(d.lookup(d.instance, name), words...)
	return int32(result)
}

func (d *driver) must(name string, args ...argument) {
	if result := d.call(name, args...); result < 0 {
		panic(fmt.Sprintf("%s: VkResult %d", name, result))
	}
}

func (d *driver) createDevice() {
	application := struct {
		header
		_          [3]uintptr
		_          uint32
		apiVersion uint32
	}{header: header{kind: applicationInfo}, apiVersion: vulkan13}
	d.must("vkCreateInstance", p(&struct {
		header
		_           uint32
		application unsafe.Pointer
		_           [4]uintptr
	}{header: header{kind: instanceInfo}, application: unsafe.Pointer(&application)}), null, p(&d.instance))
	var physical handle
	d.must("vkEnumeratePhysicalDevices", n(d.instance), p(new(uint32(1))), p(&physical))

	// An answer has room for any of the structs that the driver fills in.
	type answer struct {
		header
		words [256]uint32
	}
	chain := func(kind uint32, next *answer) *answer { return &answer{header: header{kind, unsafe.Pointer(next)}} }
	subgroups := chain(subgroupProperties, nil)
	d.call("vkGetPhysicalDeviceProperties2", n(physical), p(chain(properties2, subgroups)))
	d.subgroupSize = int(subgroups.words[0])
	features := chain(features2, chain(vulkan11Features, chain(vulkan12Features, chain(vulkan13Features, nil))))
	d.call("vkGetPhysicalDeviceFeatures2", n(physical), p(features))

	queue := struct {
		header
		_, _, count uint32
		priorities  *float32
	}{header: header{kind: queueInfo}, count: 1, priorities: new(float32)}
	d.must("vkCreateDevice", n(physical), p(&struct {
		header
		_, count uint32
		queues   unsafe.Pointer
		_        [5]uintptr
	}{header: header{deviceInfo, unsafe.Pointer(features)}, count: 1, queues: unsafe.Pointer(&queue)}), null, p(&d.device))
	d.call("vkGetDeviceQueue", n(d.device), null, null, p(&d.queue))
}

// A buffer is bound to a descriptor. A dispatch changes its data in place.
type buffer struct {
	set, binding, kind uint32
	data               []byte
}

// A dispatch owns the objects of one run.
type dispatch struct {
	*driver
	cleanups []func()
}

// create makes an object with vkCreateKIND.
func (d *dispatch) create(kind string, info argument) (object handle) {
	d.must("vkCreate"+kind, n(d.device), info, null, p(&object))
	d.own("vkDestroy"+kind, object)
	return object
}

func (d *dispatch) own(destructor string, object handle) {
	d.cleanups = append(d.cleanups, func() { d.call(destructor, n(d.device), n(object), null) })
}

// run executes one workgroup.
func (d *driver) run(spirv, push []byte, buffers []buffer) {
	r := &dispatch{driver: d}
	var layouts []handle
	for _, b := range buffers {
		for int(b.set) >= len(layouts) {
			layouts = append(layouts, r.setLayout(uint32(len(layouts)), buffers))
		}
	}
	layout := r.create("PipelineLayout", p(&struct {
		header
		_, sets uint32
		layouts *handle
		ranges  uint32
		push    *[3]uint32
	}{header: header{kind: pipelineLayoutInfo}, sets: uint32(len(layouts)), layouts: &layouts[0], ranges: 1, push: &[3]uint32{computeStage, 0, uint32(len(push))}}))
	sets := r.allocateSets(layouts, len(buffers))
	mapped := make([][]byte, len(buffers))
	for i, b := range buffers {
		mapped[i] = r.bind(sets[b.set], b)
	}
	pipeline, commands := r.pipeline(spirv, layout), r.beginCommands()
	r.call("vkCmdBindPipeline", n(commands), n(computeBind), n(pipeline))
	r.call("vkCmdBindDescriptorSets", n(commands), n(computeBind), n(layout), null, n(len(sets)), p(&sets[0]), null, null)
	r.call("vkCmdPushConstants", n(commands), n(layout), n(computeStage), null, n(len(push)), p(&push[0]))
	r.call("vkCmdDispatch", n(commands), n(1), n(1), n(1))
	r.submit(commands)
	for i, b := range buffers {
		copy(b.data, mapped[i])
	}
	for i := range r.cleanups {
		r.cleanups[len(r.cleanups)-1-i]()
	}
}

func (d *dispatch) setLayout(set uint32, buffers []buffer) handle {
	type binding struct {
		binding, kind, count, stages uint32
		_                            uintptr
	}
	var bindings []binding
	for _, b := range buffers {
		if b.set == set {
			bindings = append(bindings, binding{binding: b.binding, kind: b.kind, count: 1, stages: computeStage})
		}
	}
	return d.create("DescriptorSetLayout", p(&struct {
		header
		_, count uint32
		bindings *binding
	}{header: header{kind: setLayoutInfo}, count: uint32(len(bindings)), bindings: unsafe.SliceData(bindings)}))
}

func (d *dispatch) allocateSets(layouts []handle, descriptors int) []handle {
	sizes := [4]uint32{uniformDescriptor, uint32(descriptors), storageDescriptor, uint32(descriptors)}
	pool := d.create("DescriptorPool", p(&struct {
		header
		_, sets, count uint32
		sizes          *[4]uint32
	}{header: header{kind: descriptorPoolInfo}, sets: uint32(len(layouts)), count: 2, sizes: &sizes}))
	sets := make([]handle, len(layouts))
	d.must("vkAllocateDescriptorSets", n(d.device), p(&struct {
		header
		pool    handle
		count   uint32
		layouts *handle
	}{header{kind: descriptorSetInfo}, pool, uint32(len(layouts)), &layouts[0]}), p(&sets[0]))
	return sets
}

// bind copies a buffer to the device, and returns the copy.
func (d *dispatch) bind(set handle, b buffer) []byte {
	size := uintptr(len(b.data))
	var memory handle
	d.must("vkAllocateMemory", n(d.device), p(&struct {
		header
		size uintptr
		_    uint32
	}{header: header{kind: memoryInfo}, size: size}), null, p(&memory))
	d.own("vkFreeMemory", memory)
	object := d.create("Buffer", p(&struct {
		header
		_     uint32
		size  uintptr
		usage uint32
		_     [2]uintptr
	}{header: header{kind: bufferInfo}, size: size, usage: anyBufferUsage}))
	d.must("vkBindBufferMemory", n(d.device), n(object), n(memory), null)
	var start *byte
	d.must("vkMapMemory", n(d.device), n(memory), null, n(size), null, p(&start))
	d.call("vkUpdateDescriptorSets", n(d.device), n(1), p(&struct {
		header
		set                     handle
		binding, _, count, kind uint32
		_                       uintptr
		buffer                  *[3]uintptr
		_                       uintptr
	}{header: header{kind: descriptorWrite}, set: set, binding: b.binding, count: 1, kind: b.kind, buffer: &[3]uintptr{object, 0, size}}), null, null)
	mapped := unsafe.Slice(start, size)
	copy(mapped, b.data)
	return mapped
}

func (d *dispatch) pipeline(spirv []byte, layout handle) (pipeline handle) {
	module := d.create("ShaderModule", p(&struct {
		header
		_    uint32
		size int
		code *byte
	}{header: header{kind: moduleInfo}, size: len(spirv), code: &spirv[0]}))
	type stage struct {
		header
		_, stage uint32
		module   handle
		entry    *byte
		_        uintptr
	}
	d.must("vkCreateComputePipelines", n(d.device), null, n(1), p(&struct {
		header
		_      uint32
		stage  stage
		layout handle
		_      [2]uintptr
	}{
		header: header{kind: computePipelineInfo}, layout: layout,
		stage: stage{header: header{kind: stageInfo}, stage: computeStage, module: module, entry: &[]byte("main\x00")[0]},
	}), null, p(&pipeline))
	d.own("vkDestroyPipeline", pipeline)
	return pipeline
}

func (d *dispatch) beginCommands() (commands handle) {
	type plain struct {
		header
		_ [2]uintptr
	}
	pool := d.create("CommandPool", p(&plain{header: header{kind: commandPoolInfo}}))
	d.must("vkAllocateCommandBuffers", n(d.device), p(&struct {
		header
		pool     handle
		_, count uint32
	}{header: header{kind: commandBufferInfo}, pool: pool, count: 1}), p(&commands))
	d.must("vkBeginCommandBuffer", n(commands), p(&plain{header: header{kind: commandBeginInfo}}))
	return commands
}

func (d *dispatch) submit(commands handle) {
	d.must("vkEndCommandBuffer", n(commands))
	d.must("vkQueueSubmit", n(d.queue), n(1), p(&struct {
		header
		_        [3]uintptr
		count    uint32
		commands *handle
		_        [2]uintptr
	}{header: header{kind: submitInfo}, count: 1, commands: &commands}), null)
	d.must("vkQueueWaitIdle", n(d.queue))
}
