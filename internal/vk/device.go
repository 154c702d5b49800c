package vk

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
	version11 = 1<<22 | 1<<12
	version12 = 1<<22 | 2<<12
	version13 = 1<<22 | 3<<12

	// HeaderSize is that of sType and pNext.
	HeaderSize = 16
)

// A Device is a physical device, and a logical one once it is opened.
type Device struct {
	// NoSmoothLines has Open leave that feature off. With it, RADV adds code for such
	// lines to every fragment shader that is a library of its own.
	NoSmoothLines bool

	*instance
	app        *vkstate.Application
	Physical   uintptr
	Name       string
	Version    uint32 // of Vulkan
	Extensions []string
	Logical    uintptr
	reporter   uintptr
	answers    map[uint32]Block // to queries, by sType
}

// FindDevice returns the first device that has part in its name, and an extension
// unless that is empty.
// The application is an archive's entry, or empty.
func FindDevice(part, extension, recordedApp string) (*Device, error) {
	in, err := load()
	if err != nil {
		return nil, err
	}
	app, err := vkstate.ParseApplication([]byte(recordedApp))
	if err != nil {
		return nil, err
	}
	d := &Device{instance: in, app: app, answers: map[uint32]Block{}}
	if err := d.createInstance(); err != nil {
		return nil, err
	}
	var a Arena
	defer a.Free()
	all, err := d.Enumerate(&a, 8, 0, "vkEnumeratePhysicalDevices", d.handle)
	var names []string
	for _, physical := range all {
		err = d.describe(&a, uintptr(physical.U64(0)))
		if err != nil {
			break
		}
		if (extension == "" || d.HasExtension(extension)) && strings.Contains(strings.ToLower(d.Name), strings.ToLower(part)) {
			return d, nil
		}
		names = append(names, d.Name)
	}
	d.Close()
	if len(names) == 0 {
		return nil, errors.Join(errors.New("the driver found no device; RADV needs no GPU if it is given a chip, as in chip=navi21"), err)
	}
	if part != "" {
		return nil, fmt.Errorf("no device has %s and %q in its name; there is %s", extension, part, strings.Join(names, ", "))
	}
	return nil, fmt.Errorf("no device has %s; there is %s", extension, strings.Join(names, ", "))
}

func (d *Device) createInstance() error {
	var e encoder
	defer e.Free()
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
	info, err := e.structure(vkstate.Load().Structures["VkInstanceCreateInfo"], members, reporterInfo(&e.Arena))
	if err != nil {
		return err
	}
	d.handle, err = d.Create("vkCreateInstance", e.Place(info.bytes), 0)
	if err != nil {
		return err
	}
	d.reporter, err = d.Create("vkCreateDebugReportCallbackEXT", d.handle, reporterInfo(&e.Arena), 0)
	return err
}

func (d *Device) describe(a *Arena, physical uintptr) error {
	const propertiesSize, nameOffset, extensionSize = 824, 20, 260
	properties := a.Block(propertiesSize)
	d.Invoke("vkGetPhysicalDeviceProperties", physical, properties.Address())
	d.Physical, d.Name, d.Version, d.Extensions = physical, properties.Text(nameOffset), properties.U32(0), nil
	extensions, err := d.Enumerate(a, extensionSize, 0, "vkEnumerateDeviceExtensionProperties", physical, 0)
	for _, e := range extensions {
		if !slices.Contains(unwantedExtensions, e.Text(0)) && !presentation.MatchString(e.Text(0)) {
			d.Extensions = append(d.Extensions, e.Text(0))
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

// Open creates the logical device, as fossilize-replay would for the application.
func (d *Device) Open() error {
	if d.Version < version11 {
		return fmt.Errorf("%s does not support Vulkan 1.1", d.Name)
	}
	var e encoder
	defer e.Free()
	features := d.supportedFeatures(&e.Arena)
	if d.NoSmoothLines {
		const smoothLines = 2
		features.disable(lineFeatures, smoothLines)
	}
	unused := features.limit(d.app)
	d.Extensions = slices.DeleteFunc(d.Extensions, func(name string) bool { return slices.Contains(unused, name) })
	extensions, err := json.Marshal(d.Extensions)
	if err != nil {
		return err
	}
	members := object{"queueCreateInfos": []byte(`[{"queuePriorities":[1]}]`), "enabledExtensionNames": extensions}
	info, err := e.structure(vkstate.Load().Structures["VkDeviceCreateInfo"], members, features.chain())
	if err == nil {
		d.Logical, err = d.Create("vkCreateDevice", d.Physical, e.Place(info.bytes), 0)
	}
	return err
}

// Close destroys the device and its instance.
func (d *Device) Close() {
	if d.Logical != 0 {
		d.Invoke("vkDestroyDevice", d.Logical, 0)
	}
	d.Invoke("vkDestroyDebugReportCallbackEXT", d.handle, d.reporter, 0)
	d.Invoke("vkDestroyInstance", d.handle, 0)
}
