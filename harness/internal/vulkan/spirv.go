package vulkan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// An enabler is one way in which a device can allow a SPIR-V capability or
// extension. enablers.go has them as Vulkan's registry does.
type enabler struct {
	// requires is versions and extensions, of which the device must have one.
	requires []string
	// name, unless empty, is a feature or a property that it must have too: the
	// bits of mask, at an offset of the structure that a command fills in.
	name                string
	command             string
	sType, offset, mask uint32
}

type capability struct {
	name     string
	enablers []enabler
}

const (
	getFeatures   = "vkGetPhysicalDeviceFeatures2"
	getProperties = "vkGetPhysicalDeviceProperties2"
	// allProperties is the sType of what the latter takes.
	allProperties = 1000059001
)

// versionEnablers are those of each version of SPIR-V that Vulkan 1.1 does not take.
var versionEnablers = map[uint32][]enabler{
	0x10400: {{requires: []string{"VK_VERSION_1_2", "VK_KHR_spirv_1_4"}}},
	0x10500: {{requires: []string{"VK_VERSION_1_2"}}},
	0x10600: {{requires: []string{"VK_VERSION_1_3"}}},
}

// checkModule refuses SPIR-V that declares what the device lacks, on which a driver
// is free to crash. Whatever is newer than our table is left to the driver.
func (d *device) checkModule(code []byte) error {
	const headerBytes, opExtension, opCapability = 20, 10, 17
	if len(code) < headerBytes {
		return nil
	}
	version := binary.LittleEndian.Uint32(code[4:])
	err := d.allow(fmt.Sprintf("SPIR-V 1.%d", version>>8&0xff), versionEnablers[version])
	for rest := code[headerBytes:]; err == nil && len(rest) >= 8; {
		op, size := binary.LittleEndian.Uint16(rest), 4*int(binary.LittleEndian.Uint16(rest[2:]))
		if size < 8 || size > len(rest) || op != opCapability && op != opExtension {
			break
		}
		if op == opCapability {
			c := capabilities[binary.LittleEndian.Uint32(rest[4:])]
			err = d.allow("the capability "+c.name, c.enablers)
		} else {
			name, _, _ := bytes.Cut(rest[4:size], []byte{0})
			err = d.allow(string(name), spirvExtensions[string(name)])
		}
		rest = rest[size:]
	}
	return err
}

// allow fails if something has enablers, and the device has none of them.
func (d *device) allow(what string, enablers []enabler) error {
	var lacking []string
	for _, e := range enablers {
		switch {
		case !slices.ContainsFunc(e.requires, d.meets):
			lacking = append(lacking, e.requires...)
		case e.name != "" && d.query(e.command, e.sType).u32(int(e.offset))&e.mask == 0:
			lacking = append(lacking, e.name)
		default:
			return nil
		}
	}
	if lacking == nil {
		return nil
	}
	slices.Sort(lacking)
	return unsupported("the driver lacks %s, which %s needs", strings.Join(slices.Compact(lacking), " or "), what)
}

// meets reports whether the device has an extension, or a version such as
// VK_VERSION_1_2.
func (d *device) meets(requirement string) bool {
	var minor uint32
	_, err := fmt.Sscanf(requirement, "VK_VERSION_1_%d", &minor)
	if err != nil {
		return d.hasExtension(requirement)
	}
	return d.version >= 1<<22|minor<<12
}

// query returns a structure of features or properties. If the driver is too old to
// know it, every bit is set: the version or extension alone then decides.
func (d *device) query(command string, sType uint32) block {
	const room = 1024
	if d.answers[sType] != nil {
		return d.answers[sType]
	}
	var a arena
	defer a.free()
	head, answer := a.block(room), a.block(room)
	copy(answer[headerSize:], bytes.Repeat([]byte{0xff}, room))
	answer.setU32(0, sType)
	head.setU32(0, vkstate.CoreFeatures)
	if command == getProperties {
		head.setU32(0, allProperties)
	}
	head.setU64(8, uint64(answer.address()))
	if sType == head.u32(0) {
		head = answer
	}
	d.invoke(command, d.physical, head.address())
	d.answers[sType] = answer
	return answer
}
