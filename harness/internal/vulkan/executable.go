package vulkan

import (
	"math"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// An Executable is one of the programs that a driver made of a pipeline.
type Executable struct {
	db.Executable
	Stages   uint32 // the VkShaderStageFlags of what went into it
	Listings []Listing
}

// A Listing is an executable's code, or an earlier form of it.
type Listing struct{ Name, Text string }

// IsAssembly reports whether the listing is of the final code.
func (l Listing) IsAssembly() bool { return strings.Contains(strings.ToLower(l.Name), "assembly") }

// The structures of VK_KHR_pipeline_executable_properties. Those that describe
// something have a name and a description of 256 bytes each.
const (
	pipelineInfo, executableInfo = 1000269001, 1000269003

	propertiesType, propertiesSize = 1000269002, 536
	statisticType, statisticSize   = 1000269004, 544
	listingType, listingSize       = 1000269005, 552

	texts = 2 * 256
)

func (d *device) executables(pipeline uintptr, listings bool) ([]Executable, error) {
	var a arena
	defer a.free()
	info := func(sType uint32, index int) uintptr {
		b := a.block(headerSize + 16)
		b.setU32(0, sType)
		b.setU64(headerSize, uint64(pipeline))
		b.setU32(headerSize+8, uint32(index))
		return b.address()
	}
	all, err := d.enumerate(&a, propertiesSize, propertiesType, "vkGetPipelineExecutablePropertiesKHR", d.logical, info(pipelineInfo, 0))
	if err != nil {
		return nil, err
	}
	executables := make([]Executable, len(all))
	for i, properties := range all {
		e := &executables[i]
		e.Stages = properties.u32(headerSize)
		e.Name = properties.text(headerSize + 4)
		e.Stage = db.StageOf(e.Name, e.Stages)
		e.Wave = int(properties.u32(headerSize + 4 + texts))
		statistics, err := d.enumerate(&a, statisticSize, statisticType, "vkGetPipelineExecutableStatisticsKHR", d.logical, info(executableInfo, i))
		for _, s := range statistics {
			e.Stats = append(e.Stats, reading(s))
		}
		if err == nil && listings {
			e.Listings, err = d.listings(&a, info(executableInfo, i))
		}
		if err != nil {
			return nil, err
		}
	}
	return executables, nil
}

func reading(statistic block) db.Reading {
	const boolean, signed, unsigned = 0, 1, 2
	r := db.Reading{Name: statistic.text(headerSize), Kind: db.Number}
	switch format, bits := statistic.u32(headerSize+texts), statistic.u64(headerSize+texts+8); {
	case format == boolean:
		r.Kind, r.Value = db.Boolean, db.ValueOf(float64(min(uint32(bits), 1)))
	case format == signed:
		r.Value = db.ValueOf(float64(int64(bits)))
	case format == unsigned && strings.Contains(r.Name, " hash"): // as fossilize-replay decides
		r.Kind, r.Value = db.Bits, db.Value(bits)
	case format == unsigned:
		r.Value = db.ValueOf(float64(bits))
	default:
		r.Value = db.ValueOf(math.Float64frombits(bits))
	}
	return r
}

// listings takes one call more than other lists do: the second gives the sizes.
func (d *device) listings(a *arena, info uintptr) ([]Listing, error) {
	const command = "vkGetPipelineExecutableInternalRepresentationsKHR"
	const isText, size, data = headerSize + texts, headerSize + texts + 8, headerSize + texts + 16
	all, err := d.enumerate(a, listingSize, listingType, command, d.logical, info)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	contents := make([]block, len(all))
	for i, b := range all {
		contents[i] = a.block(int(b.u64(size)))
		b.setU64(data, uint64(contents[i].address()))
	}
	count := a.block(4)
	count.setU32(0, uint32(len(all)))
	if err := d.call(command, d.logical, info, count.address(), all[0].address()); err != nil {
		return nil, err
	}
	var listings []Listing
	for i, b := range all {
		if b.u32(isText) != 0 {
			listings = append(listings, Listing{b.text(headerSize), contents[i].text(0)})
		}
	}
	return listings, nil
}
