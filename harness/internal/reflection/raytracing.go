package reflection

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
	switch m.model {
	case modelClosestHit:
		own = group{trianglesGroup, unused, 0, unused, unused}
	case modelAnyHit:
		own = group{trianglesGroup, unused, unused, 0, unused}
	case modelIntersection:
		own = group{proceduralGroup, unused, unused, unused, 0}
	}
	p.Groups = []group{own}
	if m.model == modelAnyHit || m.model == modelIntersection {
		p.addPartner(modelRaygen, m.raygenPartner())
		p.addPartner(modelCallable, newBuilder(modelCallable, capRayTracing).finish())
		p.Groups = append(p.Groups, generalGroupOf(1), generalGroupOf(2))
	} else {
		p.Library = true
		p.PayloadSize = m.largest(classPayload, classIncomingPayload, classCallData, classIncomingCallData)
		p.AttributeSize = m.largest(classHitAttribute)
	}
	return p.add("raytracingPipelines", "pipeline")
}

// largest returns the size of the largest variable of some storage classes.
func (m *module) largest(classes ...uint32) (largest uint32) {
	for _, v := range m.interfaceOf(classes...) {
		size, _ := v.typ.packed()
		largest = max(largest, roundUp(size, 4))
	}
	return largest
}

// raygenPartner returns a shader that traces a ray of which nothing is known.
func (m *module) raygenPartner() []byte {
	b := newBuilder(modelRaygen, capRayTracing)
	payload := uintType
	for _, v := range m.interfaceOf(classIncomingPayload) {
		payload = v.typ
	}
	values := source{builder: b, seed: b.input(builtInLaunchID, vectorOf(uintType, 3))}
	address, point := values.next(vectorOf(uintType, 2)), vectorOf(floatType, 3)
	operands := []uint32{b.value(opConvertToAcceleration, &dataType{op: opTypeAcceleration}, address)}
	// The flags, the mask, three places in the binding table, and the ray.
	for _, t := range []*dataType{uintType, uintType, uintType, uintType, uintType, point, floatType, point, floatType} {
		operands = append(operands, values.next(t))
	}
	operands = append(operands, b.variable(classPayload, field{typ: payload}).variable)
	b.body.emit(opTraceRay, operands...)
	return b.finish()
}
