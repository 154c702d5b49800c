package vulkan

//go:generate go run enablers_gen.go $SHADERSTAT_TEST_LAYER/share/vulkan/registry/vk.xml $SHADERSTAT_TEST_LAYER/include/spirv/unified1/spirv.core.grammar.json

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/internal/spv"
	"github.com/shaderstat/shaderstat/internal/vk"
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

// versionEnablers are those of each version of SPIR-V that Vulkan 1.1 does not take.
var versionEnablers = map[uint32][]enabler{
	0x10400: {{requires: []string{"VK_VERSION_1_2", "VK_KHR_spirv_1_4"}}},
	0x10500: {{requires: []string{"VK_VERSION_1_2"}}},
	0x10600: {{requires: []string{"VK_VERSION_1_3"}}},
}

// laterExtensions are newer than the registry that enablers.go is made from.
var laterExtensions = map[string][]enabler{
	"SPV_QCOM_image_processing3":              {{requires: []string{"VK_QCOM_image_processing3"}}},
	"SPV_QCOM_cooperative_matrix_conversion":  {{requires: []string{"VK_QCOM_cooperative_matrix_conversion"}}},
	"SPV_QCOM_multiple_wait_queues":           {{requires: []string{"VK_QCOM_shader_multiple_wait_queues"}}},
	"SPV_KHR_opacity_micromap":                {{requires: []string{"VK_KHR_opacity_micromap"}}},
	"SPV_EXT_split_barrier":                   {{requires: []string{"VK_EXT_shader_split_barrier"}}},
	"SPV_NV_cooperative_matrix_decode_vector": {{requires: []string{"VK_NV_cooperative_matrix_decode_vector"}}},
	"SPV_VALVE_mixed_float_dot_product":       {{requires: []string{"VK_VALVE_shader_mixed_float_dot_product"}}},
	"SPV_KHR_abort":                           {{requires: []string{"VK_KHR_shader_abort"}}},
	"SPV_KHR_constant_data":                   {{requires: []string{"VK_KHR_shader_constant_data"}}},
	"SPV_EXT_ocp_microscaling_types":          {{requires: []string{"VK_EXT_shader_ocp_microscaling_types"}}},
	"SPV_EXT_cooperative_matrix_maintenance1": {{requires: []string{"VK_EXT_cooperative_matrix_maintenance1"}}},
}

// checkModule refuses SPIR-V that declares what the device lacks, on which a driver
// is free to crash. Whatever is newer than our table is left to the driver.
func checkModule(d *vk.Device, code []byte) error {
	module, err := spv.Read(code)
	if err != nil {
		return err
	}
	err = allow(d, fmt.Sprintf("SPIR-V 1.%d", module.Version()>>8&0xff), versionEnablers[module.Version()])
	for in := range module.Instructions {
		switch {
		case err != nil:
			return err
		case in.Op == spv.OpCapability:
			c := spv.Capability(in.At(0))
			err = allow(d, "the capability "+c.String(), capabilities[c])
		case in.Op == spv.OpExtension:
			name, _, _ := in.Text(0)
			err = allow(d, name, slices.Concat(spirvExtensions[name], laterExtensions[name]))
		default:
			return nil
		}
	}
	return err
}

// allow fails if something has enablers, and the device has none of them.
func allow(d *vk.Device, what string, enablers []enabler) error {
	var lacking []string
	for _, e := range enablers {
		switch {
		case !slices.ContainsFunc(e.requires, func(r string) bool { return meets(d, r) }):
			lacking = append(lacking, e.requires...)
		case e.name != "" && d.Query(e.command, e.sType).U32(int(e.offset))&e.mask == 0:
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
func meets(d *vk.Device, requirement string) bool {
	var minor uint32
	_, err := fmt.Sscanf(requirement, "VK_VERSION_1_%d", &minor)
	if err != nil {
		return d.HasExtension(requirement)
	}
	return d.Version >= 1<<22|minor<<12
}
