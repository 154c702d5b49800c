package vulkan

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/internal/vkstate"
)

const (
	statisticsExtension = "VK_KHR_pipeline_executable_properties"

	version11 = 1<<22 | 1<<12
	version12 = 1<<22 | 2<<12
	version13 = 1<<22 | 3<<12

	// headerSize is that of sType and pNext.
	headerSize = 16
)

// A device is a physical device, and a logical one once it is opened.
type device struct {
	*instance
	app        *vkstate.Application
	physical   uintptr
	name       string
	version    uint32 // of Vulkan
	extensions []string
	logical    uintptr
	reporter   uintptr
	answers    map[uint32]block // to queries, by sType
}

// findDevice returns the first device that has statistics, and part in its name.
func findDevice(part, recordedApp string) (*device, error) {
	in, err := load()
	if err != nil {
		return nil, err
	}
	app, err := vkstate.ParseApplication([]byte(recordedApp))
	if err != nil {
		return nil, err
	}
	d := &device{instance: in, app: app, answers: map[uint32]block{}}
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
		return nil, errors.Join(errors.New("the driver found no device; RADV needs no GPU if it is given a chip, as in chip=navi21"), err)
	}
	if part != "" {
		return nil, fmt.Errorf("no device has %s and %q in its name; there is %s", statisticsExtension, part, strings.Join(names, ", "))
	}
	return nil, fmt.Errorf("no device has %s; there is %s", statisticsExtension, strings.Join(names, ", "))
}

func (d *device) createInstance() error {
	var e encoder
	defer e.free()
	application := object{}
	if err := decode(d.app.Info, &application); err != nil {
		return err
	}
	// A later version allows all that an earlier one does.
	recorded, _ := number(application["apiVersion"])
	application["apiVersion"] = fmt.Append(nil, max(recorded, version13))
	text, err := json.Marshal(application)
	if err != nil {
		return err
	}
	members := object{"applicationInfo": text, "enabledExtensionNames": fmt.Appendf(nil, "[%q]", reportExtension)}
	// The reporter in the chain hears only of the instance's creation.
	info, err := e.structure(vkstate.Load().Structures["VkInstanceCreateInfo"], members, reporterInfo(&e.arena))
	if err != nil {
		return err
	}
	d.handle, err = d.create("vkCreateInstance", e.place(info.bytes), 0)
	if err != nil {
		return err
	}
	d.reporter, err = d.create("vkCreateDebugReportCallbackEXT", d.handle, reporterInfo(&e.arena), 0)
	return err
}

func (d *device) describe(a *arena, physical uintptr) error {
	const propertiesSize, nameOffset, extensionSize = 824, 20, 260
	properties := a.block(propertiesSize)
	d.invoke("vkGetPhysicalDeviceProperties", physical, properties.address())
	d.physical, d.name, d.version, d.extensions = physical, properties.text(nameOffset), properties.u32(0), nil
	extensions, err := d.enumerate(a, extensionSize, 0, "vkEnumerateDeviceExtensionProperties", physical, 0)
	for _, e := range extensions {
		if !slices.Contains(unwantedExtensions, e.text(0)) && !presentation.MatchString(e.text(0)) {
			d.extensions = append(d.extensions, e.text(0))
		}
	}
	return err
}

// unwantedExtensions conflict with their successors, or serve debugging and may
// change what a driver does.
var unwantedExtensions = []string{
	"VK_AMD_negative_viewport_height", "VK_EXT_buffer_device_address", "VK_NV_ray_tracing",
	"VK_AMD_shader_info", "VK_KHR_shader_abort", "VK_EXT_device_fault", "VK_KHR_device_fault", "VK_EXT_device_address_binding_report",
}

// presentation matches the extensions that need a window system's in the instance.
var presentation = regexp.MustCompile(`swapchain|present|display|hdr_metadata|full_screen`)

// open creates the logical device, as fossilize-replay would for the application.
func (d *device) open() error {
	if d.version < version11 {
		return fmt.Errorf("%s does not support Vulkan 1.1", d.name)
	}
	var e encoder
	defer e.free()
	features := d.supportedFeatures(&e.arena)
	unused := features.limit(d.app)
	d.extensions = slices.DeleteFunc(d.extensions, func(name string) bool { return slices.Contains(unused, name) })
	extensions, err := json.Marshal(d.extensions)
	if err != nil {
		return err
	}
	members := object{"queueCreateInfos": []byte(`[{"queuePriorities":[1]}]`), "enabledExtensionNames": extensions}
	info, err := e.structure(vkstate.Load().Structures["VkDeviceCreateInfo"], members, features.chain())
	if err == nil {
		d.logical, err = d.create("vkCreateDevice", d.physical, e.place(info.bytes), 0)
	}
	return err
}

func (d *device) close() {
	if d.logical != 0 {
		d.invoke("vkDestroyDevice", d.logical, 0)
	}
	d.invoke("vkDestroyDebugReportCallbackEXT", d.handle, d.reporter, 0)
	d.invoke("vkDestroyInstance", d.handle, 0)
}
