//go:build linux

package lavapipe

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/shaderstat/shaderstat/internal/testenv"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// The structure types that Fossilize does not record.
const (
	submitInfo         = 4
	memoryInfo         = 5
	bufferInfo         = 12
	descriptorPoolInfo = 33
	descriptorSetInfo  = 34
	descriptorWrite    = 35
	commandPoolInfo    = 39
	commandBufferInfo  = 40
	commandBeginInfo   = 42
)

const (
	computeStage = 0x20
	computeBind  = 1

	uniformDescriptor = 6
	storageDescriptor = 7
	anyBufferUsage    = 0x10 | 0x20
)

// openDevice names lavapipe to the loader, so that no other driver is touched.
var openDevice = sync.OnceValues(func() (*vk.Device, error) {
	manifests, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json") // the pattern is sound
	if manifests == nil {
		return nil, errors.New("lavapipe, from mesa-vulkan-drivers, is not installed")
	}
	err := errors.Join(os.Setenv("VK_DRIVER_FILES", strings.Join(manifests, ":")), os.Setenv("MESA_SHADER_CACHE_DISABLE", "true"))
	if err != nil {
		return nil, err
	}
	d, err := vk.FindDevice("llvmpipe", "VK_KHR_16bit_storage", `{"physicalDeviceFeatures":{"robustBufferAccess":1}}`)
	if err != nil {
		return nil, err
	}
	return d, d.Open()
})

func lavapipe(t *testing.T) *vk.Device {
	d, err := openDevice()
	testenv.Require(t, err)
	return d
}

// A buffer is bound to a descriptor. A dispatch changes its data in place.
type buffer struct {
	set, binding, kind uint32
	data               []byte
}

// A dispatch owns the objects of one run, and fails its test on any error.
type dispatch struct {
	*vk.Replay
	t      *testing.T
	device *vk.Device
}

func (d dispatch) must(handle uintptr, err error) uintptr {
	if err != nil {
		d.t.Fatal(err)
	}
	return handle
}

func (d dispatch) call(command string, args ...uintptr) { d.must(0, d.device.Call(command, args...)) }

func (d dispatch) create(object string, info uintptr) uintptr {
	return d.must(d.Own("vkCreate"+object, object, info))
}

// array places some numbers, and returns their address.
func array[T uint32 | uintptr](d dispatch, elements ...T) uintptr {
	data := make([]byte, 0, 8*len(elements))
	for _, x := range elements {
		data = append(data, binary.LittleEndian.AppendUint64(nil, uint64(x))[:unsafe.Sizeof(x)]...)
	}
	return d.Place(data)
}

// runWorkgroup executes one on lavapipe.
func runWorkgroup(t *testing.T, spirv, push []byte, buffers []buffer) {
	d := dispatch{vk.NewReplay(lavapipe(t), 0), t, lavapipe(t)}
	defer d.Destroy()
	var names []string
	var sets []uintptr
	pool := d.descriptorPool(buffers)
	for _, b := range buffers {
		for int(b.set) >= len(sets) {
			name := fmt.Sprint("set", len(sets))
			layout := d.setLayout(name, uint32(len(sets)), buffers)
			info := d.Chained(descriptorSetInfo, vk.Pointer(pool), vk.U32(1), vk.Pointer(array(d, layout)))
			sets = append(sets, d.must(d.device.Create("vkAllocateDescriptorSets", d.device.Logical, info)))
			names = append(names, `"`+name+`"`)
		}
	}
	layout := d.must(d.Create("pipelineLayouts", "layout", fmt.Appendf(nil,
		`{"setLayouts":[%s],"pushConstantRanges":[{"stageFlags":%d,"size":%d}]}`, strings.Join(names, ","), computeStage, len(push))))
	d.must(d.Create("shaderModules", "module", spirv))
	pipeline := d.must(d.Create("computePipelines", "pipeline", fmt.Appendf(nil,
		`{"layout":"layout","stage":{"stage":%d,"module":"module","name":"main"}}`, computeStage)))

	mapped := make([][]byte, len(buffers))
	for i, b := range buffers {
		mapped[i] = d.bind(sets[b.set], b)
	}
	commands := d.beginCommands()
	d.device.Invoke("vkCmdBindPipeline", commands, computeBind, pipeline)
	d.device.Invoke("vkCmdBindDescriptorSets", commands, computeBind, layout, 0, uintptr(len(sets)), array(d, sets...), 0, 0)
	d.device.Invoke("vkCmdPushConstants", commands, layout, computeStage, 0, uintptr(len(push)), d.Place(push))
	d.device.Invoke("vkCmdDispatch", commands, 1, 1, 1)
	d.submit(commands)
	for i, b := range buffers {
		copy(b.data, mapped[i])
	}
}

func (d dispatch) setLayout(name string, set uint32, buffers []buffer) uintptr {
	var bindings []string
	for _, b := range buffers {
		if b.set == set {
			bindings = append(bindings, fmt.Sprintf(`{"binding":%d,"descriptorType":%d,"descriptorCount":1,"stageFlags":%d}`, b.binding, b.kind, computeStage))
		}
	}
	return d.must(d.Create("setLayouts", name, fmt.Appendf(nil, `{"bindings":[%s]}`, strings.Join(bindings, ","))))
}

func (d dispatch) descriptorPool(buffers []buffer) uintptr {
	last := slices.MaxFunc(buffers, func(a, b buffer) int { return int(a.set) - int(b.set) })
	sizes := array(d, uniformDescriptor, uint32(len(buffers)), storageDescriptor, uint32(len(buffers)))
	return d.create("DescriptorPool", d.Chained(descriptorPoolInfo, vk.U32(0), vk.U32(last.set+1), vk.U32(2), vk.Pointer(sizes)))
}

// bind copies a buffer to the device, and returns the copy.
func (d dispatch) bind(set uintptr, b buffer) []byte {
	size, logical := uintptr(len(b.data)), d.device.Logical
	memory := d.must(d.device.Create("vkAllocateMemory", logical, d.Chained(memoryInfo, vk.Pointer(size)), 0))
	d.t.Cleanup(func() { d.device.Invoke("vkFreeMemory", logical, memory, 0) })
	object := d.create("Buffer", d.Chained(bufferInfo, vk.U32(0), vk.Pointer(size), vk.U32(anyBufferUsage)))
	d.call("vkBindBufferMemory", logical, object, memory, 0)
	write := d.Chained(descriptorWrite, vk.Pointer(set), vk.U32(b.binding), vk.U32(0), vk.U32(1), vk.U32(b.kind),
		vk.Pointer(0), vk.Pointer(array(d, object, 0, size)))
	d.device.Invoke("vkUpdateDescriptorSets", logical, 1, write, 0, 0)
	start := d.must(d.device.Create("vkMapMemory", logical, memory, 0, size, 0))
	mapped := unsafe.Slice(*(**byte)(unsafe.Pointer(&start)), size)
	copy(mapped, b.data)
	return mapped
}

func (d dispatch) beginCommands() uintptr {
	pool := d.create("CommandPool", d.Chained(commandPoolInfo))
	info := d.Chained(commandBufferInfo, vk.Pointer(pool), vk.U32(0), vk.U32(1))
	commands := d.must(d.device.Create("vkAllocateCommandBuffers", d.device.Logical, info))
	d.call("vkBeginCommandBuffer", commands, d.Chained(commandBeginInfo))
	return commands
}

func (d dispatch) submit(commands uintptr) {
	d.call("vkEndCommandBuffer", commands)
	answer := d.Block(8)
	d.device.Invoke("vkGetDeviceQueue", d.device.Logical, 0, 0, answer.Address())
	queue := uintptr(answer.U64(0))
	info := d.Chained(submitInfo, vk.U32(0), vk.Pointer(0), vk.Pointer(0), vk.U32(1), vk.Pointer(array(d, commands)))
	d.call("vkQueueSubmit", queue, 1, info, 0)
	d.call("vkQueueWaitIdle", queue)
}
