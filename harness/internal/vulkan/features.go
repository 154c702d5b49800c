package vulkan

import (
	"maps"
	"slices"
)

// The sTypes of the feature structures that say something of robustness.
const (
	coreFeatures        = 1000059000
	vulkan13Features    = 53
	robustness2Features = 1000286000
)

// extensionFeatures gives the sType of the features of each extension that a
// pipeline may need, beyond Vulkan 1.3.
var extensionFeatures = map[string]uint32{
	statisticsExtension:                       1000269000,
	"VK_EXT_color_write_enable":               1000381000,
	"VK_EXT_custom_border_color":              1000287002,
	"VK_EXT_depth_clip_control":               1000355000,
	"VK_EXT_depth_clip_enable":                1000102000,
	"VK_EXT_descriptor_buffer":                1000316002,
	"VK_EXT_extended_dynamic_state":           1000267000,
	"VK_EXT_extended_dynamic_state2":          1000377000,
	"VK_EXT_extended_dynamic_state3":          1000455000,
	"VK_EXT_fragment_shader_interlock":        1000251000,
	"VK_EXT_graphics_pipeline_library":        1000320000,
	"VK_EXT_line_rasterization":               1000259000,
	"VK_EXT_mesh_shader":                      1000328000,
	"VK_EXT_mutable_descriptor_type":          1000351000,
	"VK_EXT_pipeline_robustness":              1000068001,
	"VK_EXT_provoking_vertex":                 1000254000,
	"VK_EXT_robustness2":                      robustness2Features,
	"VK_EXT_shader_atomic_float":              1000260000,
	"VK_EXT_shader_atomic_float2":             1000273000,
	"VK_EXT_shader_image_atomic_int64":        1000234000,
	"VK_EXT_transform_feedback":               1000028000,
	"VK_EXT_vertex_attribute_divisor":         1000190002,
	"VK_EXT_vertex_input_dynamic_state":       1000352000,
	"VK_KHR_acceleration_structure":           1000150013,
	"VK_KHR_cooperative_matrix":               1000506000,
	"VK_KHR_fragment_shader_barycentric":      1000203000,
	"VK_KHR_maintenance5":                     1000470000,
	"VK_KHR_ray_query":                        1000348013,
	"VK_KHR_shader_clock":                     1000181000,
	"VK_KHR_workgroup_memory_explicit_layout": 1000336000,
}

// features returns a chain of what the device supports, less the robustness
// that the application did not ask for. The structures are lists of booleans,
// so the driver can fill them in without our knowing them.
func (d *device) features(a *arena) uintptr {
	const room = 512
	sTypes := []uint32{coreFeatures}
	if d.version >= version12 {
		sTypes = append(sTypes, 49, 51) // Vulkan 1.1 and 1.2
	}
	if d.version >= version13 {
		sTypes = append(sTypes, vulkan13Features)
	}
	for _, extension := range slices.Sorted(maps.Keys(extensionFeatures)) {
		if slices.Contains(d.extensions, extension) {
			sTypes = append(sTypes, extensionFeatures[extension])
		}
	}
	blocks := map[uint32]block{}
	var head uintptr
	for _, sType := range slices.Backward(sTypes) {
		b := a.block(room)
		b.setU32(0, sType)
		b.setU64(8, uint64(head))
		blocks[sType], head = b, b.address()
	}
	d.invoke("vkGetPhysicalDeviceFeatures2", d.physical, head)

	// limit masks the first features of a structure.
	limit := func(sType uint32, wanted ...uint32) {
		for i, w := range wanted {
			if b := blocks[sType]; b != nil && w == 0 {
				b.setU32(headerSize+4*i, 0)
			}
		}
	}
	recorded := d.app.PhysicalDeviceFeatures
	var buffers2, images2, null, images uint32
	for _, f := range recorded.PNext {
		buffers2, images2 = buffers2|f.RobustBufferAccess2, images2|f.RobustImageAccess2
		null, images = null|f.NullDescriptor, images|f.RobustImageAccess
	}
	limit(coreFeatures, recorded.RobustBufferAccess)
	limit(vulkan13Features, images)
	limit(robustness2Features, buffers2, images2, null)
	return head
}
