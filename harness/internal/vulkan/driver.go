package vulkan

import (
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/dispatch"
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
	// Unmeasured admits a device that gives no statistics, if none does.
	Unmeasured bool

	device *vk.Device
	client client
	// listener is set once the driver has been moved to our kernel.
	listener dispatch.Listener
	executes bool // the device has been seen to
}

// Compile creates a pipeline and describes its executables, with their listings
// if those are wanted.
func (d *Driver) Compile(r *corpus.Recording, listings bool) (all []Executable, err error) {
	err = d.with(r, listings, func(_ *vk.Replay, made []Executable) { all = made })
	return all, err
}

// with calls a function while a pipeline exists.
func (d *Driver) with(r *corpus.Recording, listings bool, use func(*vk.Replay, []Executable)) error {
	if err := d.openFor(client{r.Application, r.MadeUp}); err != nil {
		return err
	}
	for _, o := range r.Objects {
		if err := checkObject(d.device, o); err != nil {
			return err
		}
	}
	capture := uint64(captureStatistics)
	if listings {
		capture |= captureListings
	}
	measures := d.device.HasExtension(statisticsExtension)
	if !measures {
		capture = 0
	}
	p := vk.NewReplay(d.device, capture)
	defer p.Destroy()
	var handle uintptr
	for _, o := range r.Objects {
		var err error
		handle, err = p.Create(o.Kind, o.Hash, o.Data)
		if err != nil {
			return err
		}
	}
	var all []Executable
	var err error
	if measures {
		all, err = executablesOf(d.device, handle, listings)
	} else {
		all, err = unmeasured(d.device, r)
	}
	if err == nil {
		use(p, all)
	}
	return err
}

// A client is whom a device is opened for.
type client struct {
	application string
	madeUp      bool
}

func (d *Driver) openFor(c client) error {
	if d.device != nil && d.client == c {
		return nil
	}
	d.close()
	device, err := d.find(c.application)
	if err != nil {
		return err
	}
	device.NoSmoothLines = c.madeUp
	if err := device.Open(); err != nil {
		device.Close()
		return err
	}
	d.device, d.client = device, c
	return nil
}

func (d *Driver) close() {
	if d.device != nil {
		d.device.Close()
		d.device = nil
	}
}

func (d *Driver) find(application string) (*vk.Device, error) {
	device, err := vk.FindDevice(d.Device, statisticsExtension, application)
	if err != nil && d.Unmeasured {
		return vk.FindDevice(d.Device, "", application)
	}
	return device, err
}
