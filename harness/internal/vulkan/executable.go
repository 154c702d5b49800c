package vulkan

import (
	"cmp"
	"math"
	"strings"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/vk"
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

func executablesOf(d *vk.Device, pipeline uintptr, listings bool) ([]Executable, error) {
	var a vk.Arena
	defer a.Free()
	info := func(sType uint32, index int) uintptr {
		return a.Chained(sType, vk.Pointer(pipeline), vk.U32(uint32(index)))
	}
	all, err := d.Enumerate(&a, propertiesSize, propertiesType, "vkGetPipelineExecutablePropertiesKHR", d.Logical, info(pipelineInfo, 0))
	if err != nil {
		return nil, err
	}
	executables := make([]Executable, len(all))
	for i, properties := range all {
		e := &executables[i]
		e.Stages = properties.U32(vk.HeaderSize)
		e.Name = properties.Text(vk.HeaderSize + 4)
		e.Stage = db.StageOf(e.Name, e.Stages)
		e.Wave = int(properties.U32(vk.HeaderSize + 4 + texts))
		statistics, err := d.Enumerate(&a, statisticSize, statisticType, "vkGetPipelineExecutableStatisticsKHR", d.Logical, info(executableInfo, i))
		for _, s := range statistics {
			e.Stats = append(e.Stats, reading(s))
		}
		if err == nil && listings {
			e.Listings, err = listingsOf(d, &a, info(executableInfo, i))
		}
		if err != nil {
			return nil, err
		}
	}
	return executables, nil
}

func reading(statistic vk.Block) db.Reading {
	const boolean, signed, unsigned = 0, 1, 2
	r := db.Reading{Name: statistic.Text(vk.HeaderSize), Kind: db.Number}
	switch format, bits := statistic.U32(vk.HeaderSize+texts), statistic.U64(vk.HeaderSize+texts+8); {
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

// listingsOf takes one call more than other lists do: the second gives the sizes.
func listingsOf(d *vk.Device, a *vk.Arena, info uintptr) ([]Listing, error) {
	const command = "vkGetPipelineExecutableInternalRepresentationsKHR"
	const isText, size, data = vk.HeaderSize + texts, vk.HeaderSize + texts + 8, vk.HeaderSize + texts + 16
	all, err := d.Enumerate(a, listingSize, listingType, command, d.Logical, info)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	contents := make([]vk.Block, len(all))
	for i, b := range all {
		contents[i] = a.Block(int(b.U64(size)))
		b.SetU64(data, uint64(contents[i].Address()))
	}
	count := a.Block(4)
	count.SetU32(0, uint32(len(all)))
	if err := d.Call(command, d.Logical, info, count.Address(), all[0].Address()); err != nil {
		return nil, err
	}
	var listings []Listing
	for i, b := range all {
		if b.U32(isText) != 0 {
			listings = append(listings, Listing{b.Text(vk.HeaderSize), contents[i].Text(0)})
		}
	}
	return listings, nil
}

// unmeasured returns an executable for each stage, for a driver that describes none.
func unmeasured(d *vk.Device, r *corpus.Recording) (all []Executable, err error) {
	for _, o := range r.Objects {
		if !strings.HasSuffix(o.Kind, "Pipelines") {
			continue
		}
		stages, err := stagesOf(o.Data)
		if err != nil {
			return nil, err
		}
		for _, s := range stages {
			size := d.SubgroupSize()
			for _, link := range s.PNext {
				size = cmp.Or(link.RequiredSubgroupSize, size)
			}
			all = append(all, Executable{Executable: db.Executable{Stage: db.StageOf("", s.Stage), Wave: int(size)}, Stages: s.Stage})
		}
	}
	return all, nil
}
