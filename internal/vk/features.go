package vk

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/internal/vkstate"
)

//go:embed features.txt
var featureText string

// The sTypes of structures of features.
const (
	vulkan11Features, vulkan12Features, vulkan13Features = 49, 51, 53

	shadingRateImageFeatures  = 1000164001
	densityMapFeatures        = 1000218000
	lineFeatures              = 1000259000
	cooperativeMatrixFeatures = 1000506000
)

// A featureSet is structures of features, by sType. They are lists of booleans,
// so a driver can fill them in without our knowing them.
type featureSet map[uint32]Block

// featureRoom is more than any of those structures takes.
const featureRoom = 512

func (f featureSet) has(sType uint32, index int) bool {
	return f[sType] != nil && f[sType].U32(HeaderSize+4*index) != 0
}

func (f featureSet) hasAny(sType uint32) bool {
	return f[sType] != nil && len(bytes.Trim(f[sType][HeaderSize:], "\x00")) > 0
}

func (f featureSet) disable(sType uint32, index int) {
	if f[sType] != nil {
		f[sType].SetU32(HeaderSize+4*index, 0)
	}
}

// chain links the structures, and returns the address of the first.
func (f featureSet) chain() uintptr {
	head := f[vkstate.CoreFeatures]
	head.SetU64(8, 0)
	for sType, b := range f {
		if sType != vkstate.CoreFeatures {
			b.SetU64(8, head.U64(8))
			head.SetU64(8, uint64(b.Address()))
		}
	}
	return head.Address()
}

// supportedFeatures asks the device what it has.
func (d *Device) supportedFeatures(a *Arena) featureSet {
	sTypes := []uint32{vkstate.CoreFeatures}
	if d.Version >= version12 {
		sTypes = append(sTypes, vulkan11Features, vulkan12Features)
	}
	if d.Version >= version13 {
		sTypes = append(sTypes, vulkan13Features)
	}
	for line := range strings.Lines(featureText) {
		var extensions string
		var sType, minor uint32
		fields, _ := fmt.Sscanf(line, "%s %d 1.%d", &extensions, &sType, &minor)
		inCore := fields == 3 && d.Version >= 1<<22|minor<<12
		if fields >= 2 && !inCore && slices.ContainsFunc(strings.Split(extensions, "|"), d.HasExtension) {
			sTypes = append(sTypes, sType)
		}
	}
	f := featureSet{}
	for _, sType := range sTypes {
		f[sType] = a.Block(featureRoom)
		f[sType].SetU32(0, sType)
	}
	d.Invoke("vkGetPhysicalDeviceFeatures2", d.Physical, f.chain())
	return f
}

// HasExtension reports whether the device has one, and is not kept from using it.
func (d *Device) HasExtension(name string) bool { return slices.Contains(d.Extensions, name) }

// limit leaves the features that fossilize-replay would enable: all, except that
// those which Fossilize records must be the application's too. It returns the
// extensions that are then not to be enabled, having no feature left.
func (f featureSet) limit(app *vkstate.Application) (unused []string) {
	f.disable(cooperativeMatrixFeatures, 1) // robustness, which is not recorded
	if f.hasAny(vkstate.ShadingRateFeatures) {
		// A device may have only one way of setting the shading rate.
		delete(f, shadingRateImageFeatures)
		delete(f, densityMapFeatures)
	}
	if !app.Has(vkstate.ImageRobustnessFeatures, "robustImageAccess") {
		f.disable(vulkan13Features, 0)
	}
	for sType := range f {
		recorded := vkstate.Load().BySType[sType]
		if recorded == nil {
			continue
		}
		for i, m := range recorded.Members {
			if !app.Has(sType, m.Name) {
				f.disable(sType, i)
			}
		}
	}
	const primitiveRate, meshRate = 1, 3
	if !f.has(vkstate.ShadingRateFeatures, primitiveRate) {
		f.disable(vkstate.MeshFeatures, meshRate)
	}
	if f.has(vkstate.DescriptorBufferFeatures, 0) {
		unused = append(unused, "VK_AMD_shader_fragment_mask") // Vulkan forbids both
	}
	for sType, recorded := range vkstate.Load().BySType {
		if f[sType] != nil && recorded.Extensions != nil && !f.hasAny(sType) {
			delete(f, sType)
			unused = append(unused, recorded.Extensions...)
		}
	}
	return unused
}

// IsRobust reports whether the device has robustBufferAccess on.
func (d *Device) IsRobust() bool { return d.app.Has(vkstate.CoreFeatures, "robustBufferAccess") }
