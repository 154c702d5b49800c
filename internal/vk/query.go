package vk

import (
	"bytes"
	"strings"

	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// The commands that a query can use.
const (
	GetFeatures   = "vkGetPhysicalDeviceFeatures2"
	GetProperties = "vkGetPhysicalDeviceProperties2"
	// AllProperties is the sType of what the latter takes.
	AllProperties = 1000059001
)

// Query returns a structure of features or properties. If the driver is too old to
// know it, every bit is set: the version or extension alone then decides.
func (d *Device) Query(command string, sType uint32) Block {
	const room = 1024
	if d.answers[sType] != nil {
		return d.answers[sType]
	}
	var a Arena
	defer a.Free()
	head, answer := a.Block(room), a.Block(room)
	copy(answer[HeaderSize:], bytes.Repeat([]byte{0xff}, room))
	answer.SetU32(0, sType)
	head.SetU32(0, vkstate.CoreFeatures)
	if command == GetProperties {
		head.SetU32(0, AllProperties)
	}
	head.SetU64(8, uint64(answer.Address()))
	if sType == head.U32(0) {
		head = answer
	}
	d.Invoke(command, d.Physical, head.Address())
	d.answers[sType] = answer
	return answer
}

// SubgroupSize returns the usual size of a subgroup.
func (d *Device) SubgroupSize() uint32 {
	const subgroupProperties = 1000094000
	return d.Query(GetProperties, subgroupProperties).U32(HeaderSize)
}

// DriverVersion returns what the driver calls itself, such as "radv Mesa 25.0.7",
// or "" if it is too old to say.
func (d *Device) DriverVersion() string {
	const driverProperties, nameOffset, infoOffset = 1000196000, HeaderSize + 4, HeaderSize + 260
	answer := d.Query(GetProperties, driverProperties)
	if answer[nameOffset] == 0xff {
		return ""
	}
	return strings.TrimSpace(answer.Text(nameOffset) + " " + answer.Text(infoOffset))
}
