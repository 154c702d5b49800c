package reflection

import "github.com/shaderstat/shaderstat/internal/spv"

// VkRayTracingShaderGroupTypeKHR.
const generalGroup, trianglesGroup, proceduralGroup = 0, 1, 2

// rayTracing is the state of a ray-tracing pipeline.
type rayTracing struct {
	Groups                     []group
	Library                    bool
	PayloadSize, AttributeSize uint32
}

// A group holds indices of the pipeline's stages.
type group struct {
	Type         uint32 `json:"type"`
	General      uint32 `json:"generalShader"`
	ClosestHit   uint32 `json:"closestHitShader"`
	AnyHit       uint32 `json:"anyHitShader"`
	Intersection uint32 `json:"intersectionShader"`
}

func generalGroupOf(stage uint32) group { return group{generalGroup, stage, unused, unused, unused} }

// addRayTracing puts the shader in a library, where a driver can assume nothing of
// the shaders that it calls or is called by.
//
// RADV compiles any-hit and intersection shaders only as part of the traversal of a
// whole pipeline, so they get one. A callable shader in it keeps RADV from inlining
// the traversal into the made-up ray generation shader.
func (p *pipeline) addRayTracing(m *module) error {
	own := generalGroupOf(0)
	switch m.Model {
	case spv.ExecutionModelClosestHitKHR:
		own = group{trianglesGroup, unused, 0, unused, unused}
	case spv.ExecutionModelAnyHitKHR:
		own = group{trianglesGroup, unused, unused, 0, unused}
	case spv.ExecutionModelIntersectionKHR:
		own = group{proceduralGroup, unused, unused, unused, 0}
	}
	p.Groups = []group{own}
	if m.Model == spv.ExecutionModelAnyHitKHR || m.Model == spv.ExecutionModelIntersectionKHR {
		p.addPartner(spv.ExecutionModelRayGenerationKHR, m.raygenPartner())
		p.addPartner(spv.ExecutionModelCallableKHR, newBuilder(spv.ExecutionModelCallableKHR, spv.CapabilityRayTracingKHR).finish())
		p.Groups = append(p.Groups, generalGroupOf(1), generalGroupOf(2))
	} else {
		p.Library = true
		p.PayloadSize = m.largest(spv.StorageClassRayPayloadKHR, spv.StorageClassIncomingRayPayloadKHR,
			spv.StorageClassCallableDataKHR, spv.StorageClassIncomingCallableDataKHR)
		p.AttributeSize = m.largest(spv.StorageClassHitAttributeKHR)
	}
	return p.add("raytracingPipelines", "pipeline")
}

// largest returns the size of the largest variable of some storage classes.
func (m *module) largest(classes ...spv.StorageClass) (largest uint32) {
	for _, v := range m.interfaceOf(classes...) {
		size, _ := v.typ.packed()
		largest = max(largest, roundUp(size, 4))
	}
	return largest
}

// raygenPartner returns a shader that traces a ray of which nothing is known.
func (m *module) raygenPartner() []byte {
	b := newBuilder(spv.ExecutionModelRayGenerationKHR, spv.CapabilityRayTracingKHR)
	payload := uintType
	for _, v := range m.interfaceOf(spv.StorageClassIncomingRayPayloadKHR) {
		payload = v.typ
	}
	values := source{builder: b, seed: b.input(spv.BuiltInLaunchIdKHR, vectorOf(uintType, 3))}
	address, point := values.next(vectorOf(uintType, 2)), vectorOf(floatType, 3)
	operands := []uint32{b.value(spv.OpConvertUToAccelerationStructureKHR, &dataType{op: spv.OpTypeAccelerationStructureKHR}, address)}
	// The flags, the mask, three places in the binding table, and the ray.
	for _, t := range []*dataType{uintType, uintType, uintType, uintType, uintType, point, floatType, point, floatType} {
		operands = append(operands, values.next(t))
	}
	operands = append(operands, b.variable(spv.StorageClassRayPayloadKHR, field{typ: payload}).variable)
	b.body.emit(spv.OpTraceRayKHR, operands...)
	return b.finish()
}
