package vulkan

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	statisticsExtension = "VK_KHR_pipeline_executable_properties"

	version11 = 1<<22 | 1<<12
	version12 = 1<<22 | 2<<12
	version13 = 1<<22 | 3<<12

	// headerSize is that of sType and pNext.
	headerSize = 16
)

// An application is what an archive says of the program that it was recorded
// from. Drivers have workarounds by name, and robustness changes the code.
type application struct {
	ApplicationInfo        object
	PhysicalDeviceFeatures struct {
		RobustBufferAccess uint32
		PNext              []struct{ RobustBufferAccess2, RobustImageAccess2, NullDescriptor, RobustImageAccess uint32 }
	}
}

// A device is a physical device, and a logical one once it is opened.
type device struct {
	*instance
	app        application
	physical   uintptr
	name       string
	version    uint32 // of Vulkan
	extensions []string
	logical    uintptr
}

// findDevice returns the first device that has statistics, and part in its name.
func findDevice(part, recordedApp string) (*device, error) {
	in, err := load()
	if err != nil {
		return nil, err
	}
	d := &device{instance: in}
	if err := decode([]byte(recordedApp), &d.app); err != nil {
		return nil, fmt.Errorf("the application's description: %w", err)
	}
	if err := d.createInstance(); err != nil {
		return nil, err
	}
	var a arena
	defer a.free()
	all, err := d.enumerate(&a, 8, 0, "vkEnumeratePhysicalDevices", d.handle)
	var names []string
	for _, physical := range all {
		if err = d.describe(&a, uintptr(physical.u64(0))); err != nil {
			break
		}
		if slices.Contains(d.extensions, statisticsExtension) && strings.Contains(strings.ToLower(d.name), strings.ToLower(part)) {
			return d, nil
		}
		names = append(names, d.name)
	}
	d.close()
	if len(names) == 0 {
		return nil, errors.Join(errors.New("the driver found no device; RADV runs without one if RADV_FORCE_FAMILY is set, as to navi21"), err)
	}
	if part != "" {
		return nil, fmt.Errorf("no device has %s and %q in its name; there is %s", statisticsExtension, part, strings.Join(names, ", "))
	}
	return nil, fmt.Errorf("no device has %s; there is %s", statisticsExtension, strings.Join(names, ", "))
}

func (d *device) createInstance() error {
	var e encoder
	defer e.free()
	if d.app.ApplicationInfo == nil {
		d.app.ApplicationInfo = object{}
	}
	// A later version allows all that an earlier one does.
	recorded, _ := number(d.app.ApplicationInfo["apiVersion"])
	d.app.ApplicationInfo["apiVersion"] = fmt.Append(nil, max(recorded, version13))
	text, err := json.Marshal(map[string]object{"application": d.app.ApplicationInfo})
	if err != nil {
		return err
	}
	info, err := e.pointerTo("Instance", text)
	if err == nil {
		d.handle, err = d.create("vkCreateInstance", info, 0)
	}
	return err
}

func (d *device) describe(a *arena, physical uintptr) error {
	const propertiesSize, nameOffset, extensionSize = 824, 20, 260
	properties := a.block(propertiesSize)
	d.invoke("vkGetPhysicalDeviceProperties", physical, properties.address())
	d.physical, d.name, d.version, d.extensions = physical, properties.text(nameOffset), properties.u32(0), nil
	extensions, err := d.enumerate(a, extensionSize, 0, "vkEnumerateDeviceExtensionProperties", physical, 0)
	for _, e := range extensions {
		if !slices.Contains(unwantedExtensions, e.text(0)) {
			d.extensions = append(d.extensions, e.text(0))
		}
	}
	return err
}

// unwantedExtensions conflict with their successors, or slow compilation.
var unwantedExtensions = []string{"VK_AMD_negative_viewport_height", "VK_EXT_buffer_device_address", "VK_AMD_shader_info"}

// open creates the logical device, with all that it supports.
func (d *device) open() error {
	if d.version < version11 {
		return fmt.Errorf("%s does not support Vulkan 1.1", d.name)
	}
	var e encoder
	defer e.free()
	extensions, err := json.Marshal(d.extensions)
	if err != nil {
		return err
	}
	info, err := e.structure(structures()["Device"], object{"queues": []byte(`[{"priorities":[1]}]`), "extensions": extensions}, d.features(&e.arena))
	if err == nil {
		d.logical, err = d.create("vkCreateDevice", d.physical, e.place(info.bytes), 0)
	}
	return err
}

func (d *device) close() {
	if d.logical != 0 {
		d.invoke("vkDestroyDevice", d.logical, 0)
	}
	d.invoke("vkDestroyInstance", d.handle, 0)
}
