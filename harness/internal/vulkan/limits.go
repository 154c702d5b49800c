package vulkan

import (
	"github.com/shaderstat/shaderstat/harness/internal/reflection"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// Admit fails if the device cannot take a loose shader, and otherwise returns the
// limits on a pipeline for it.
func (d *Driver) Admit(code []byte) (reflection.Limits, error) {
	err := d.openFor(client{madeUp: true})
	if err != nil {
		return reflection.Limits{}, err
	}
	limits := limitsOf(d.device)
	limits.Matrices, err = matricesOf(d.device)
	if err != nil {
		return reflection.Limits{}, err
	}
	return limits, checkModule(d.device, code)
}

func limitsOf(d *vk.Device) reflection.Limits {
	// Offsets in VkPhysicalDeviceProperties2.
	const pushConstants, sets = vk.HeaderSize + 296 + 32, vk.HeaderSize + 296 + 64
	const computeStage = 0x20
	properties := d.Query(vk.GetProperties, vk.AllProperties)
	l := reflection.Limits{
		Sets:               properties.U32(sets),
		PushConstants:      properties.U32(pushConstants),
		MutableDescriptors: d.HasExtension("VK_EXT_mutable_descriptor_type") || d.HasExtension("VK_VALVE_mutable_descriptor_type"),
		Libraries:          d.HasExtension("VK_EXT_graphics_pipeline_library"),
		Subgroup:           d.SubgroupSize(),
	}
	l.LeastSubgroup = l.Subgroup
	for hasSubgroupSize(d, l.LeastSubgroup/2, computeStage) {
		l.LeastSubgroup /= 2
	}
	return l
}

// matricesOf lists the types of cooperative matrix, unless an extension allows more.
func matricesOf(d *vk.Device) (all []reflection.Matrix, err error) {
	const sType, size = 1000506001, 56
	if !d.HasExtension("VK_KHR_cooperative_matrix") || d.HasExtension("VK_NV_cooperative_matrix2") {
		return nil, nil
	}
	var a vk.Arena
	defer a.Free()
	products, err := d.Enumerate(&a, size, sType, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", d.Physical)
	for _, product := range products {
		// The members are M, N, K, the types of A, B, C and the result, and at 8 the scope.
		member := func(i int) uint32 { return product.U32(vk.HeaderSize + 4*i) }
		m, n, k := member(0), member(1), member(2)
		for i, shape := range [][3]uint32{{m, k, 0}, {k, n, 1}, {m, n, 2}, {m, n, 2}} {
			x := components[member(3+i)]
			x.Rows, x.Columns, x.Use, x.Scope = shape[0], shape[1], shape[2], member(8)
			all = append(all, x)
		}
	}
	return all, err
}

// components describes each VkComponentTypeKHR.
var components = map[uint32]reflection.Matrix{
	0: {Float: true, Width: 16}, 1: {Float: true, Width: 32}, 2: {Float: true, Width: 64},
	3: {Width: 8}, 4: {Width: 16}, 5: {Width: 32}, 6: {Width: 64},
	7: {Width: 8}, 8: {Width: 16}, 9: {Width: 32}, 10: {Width: 64},
	1000141000: {Float: true, Width: 16}, // bfloat16
	1000491002: {Float: true, Width: 8}, 1000491003: {Float: true, Width: 8},
}
