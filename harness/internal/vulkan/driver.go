package vulkan

import (
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/vk"
)

const statisticsExtension = "VK_KHR_pipeline_executable_properties"

// The VkPipelineCreateFlags of that extension.
const captureStatistics, captureListings = 0x40, 0x80

// A Driver creates pipelines on one device. It keeps the device for as long as
// the pipelines come from the same application.
type Driver struct {
	// Device is a part of the name of the device to use, or empty.
	Device string

	device      *vk.Device
	application string
}

// Compile creates a pipeline and describes its executables, with their listings
// if those are wanted.
func (d *Driver) Compile(r *corpus.Recording, listings bool) ([]Executable, error) {
	if err := d.openFor(r.Application); err != nil {
		return nil, err
	}
	for _, o := range r.Objects {
		if err := checkObject(d.device, o); err != nil {
			return nil, err
		}
	}
	capture := uint64(captureStatistics)
	if listings {
		capture |= captureListings
	}
	p := vk.NewReplay(d.device, capture)
	defer p.Destroy()
	var handle uintptr
	for _, o := range r.Objects {
		var err error
		handle, err = p.Create(o.Kind, o.Hash, o.Data)
		if err != nil {
			return nil, err
		}
	}
	return executablesOf(d.device, handle, listings)
}

func (d *Driver) openFor(application string) error {
	if d.device != nil && d.application == application {
		return nil
	}
	if d.device != nil {
		d.device.Close()
		d.device = nil
	}
	device, err := vk.FindDevice(d.Device, statisticsExtension, application)
	if err != nil {
		return err
	}
	if err := device.Open(); err != nil {
		device.Close()
		return err
	}
	d.device, d.application = device, application
	return nil
}
