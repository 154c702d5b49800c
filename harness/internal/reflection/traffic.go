package reflection

import "github.com/shaderstat/shaderstat/internal/spv"

// A partner's code must give a driver nothing to take away from the real shader, or
// to move into it. Each component that it writes has a value of its own, which is
// not constant. What it reads goes into a hash, a word at a time, or is chosen among: a
// driver would move a sum of inputs into the stage before, and one input that is never written
// would make a sum of floats undefined.

// A source gives values that are all different, and vary as its seed does.
type source struct {
	*builder
	seed, factor uint32
	feed         *feed // in place of the seed, or nil
}

func (s *source) word() uint32 {
	if s.feed != nil {
		return s.feed.next(uintType)
	}
	s.factor += 2
	return s.value(spv.OpIMul, uintType, s.seed, s.constant(s.factor+1))
}

// next returns a value of a scalar or vector type.
func (s *source) next(t *dataType) uint32 {
	scalar, count := t.components()
	if scalar.width == 16 {
		return s.resize(s.next(vectorOf(widened(scalar), count)), t)
	}
	parts := make([]uint32, count)
	for i := range parts {
		if s.feed != nil && scalar.op == spv.OpTypeFloat && scalar.width == 32 {
			parts[i] = s.feed.next(floatType)
			continue
		}
		parts[i] = s.word()
		switch {
		case scalar.width == 64:
			halves := s.value(spv.OpCompositeConstruct, vectorOf(uintType, 2), parts[i], s.word())
			parts[i] = s.value(spv.OpBitcast, scalar, halves)
		case scalar.op == spv.OpTypeFloat:
			parts[i] = s.value(spv.OpConvertSToF, scalar, parts[i])
		case scalar.signed:
			parts[i] = s.value(spv.OpBitcast, scalar, parts[i])
		}
	}
	if count == 1 {
		return parts[0]
	}
	return s.value(spv.OpCompositeConstruct, t, parts...)
}

// write writes all of a place that the real shader may use.
func (s *source) write(p place, real *module) {
	for _, leaf := range s.leaves(p, real) {
		s.store(leaf, s.next(leaf.typ))
	}
}

// read returns a hash of an earlier hash and all of a place.
func (b *builder) read(hash uint32, p place, real *module) uint32 {
	for _, leaf := range b.leaves(p, real) {
		for _, word := range b.words(b.load(leaf), leaf.typ) {
			hash = b.value(spv.OpIMul, uintType, hash, b.constant(0x01000193))
			hash = b.value(spv.OpBitwiseXor, uintType, hash, word)
		}
	}
	return hash
}

// showFour returns four of some words, unchanged. The pixel decides which.
func (b *builder) showFour(words []uint32) uint32 {
	coordinates := b.load(b.builtIn(spv.StorageClassInput, spv.BuiltInFragCoord, vectorOf(floatType, 4)))
	pixel := func(axis uint32) uint32 {
		return b.value(spv.OpConvertFToU, uintType, b.value(spv.OpCompositeExtract, floatType, coordinates, axis))
	}
	number := b.value(spv.OpIAdd, uintType, pixel(0), b.value(spv.OpIMul, uintType, pixel(1), b.constant(2)))
	choice := b.value(spv.OpUMod, uintType, number, b.constant(uint32(len(words)/4+2)))
	shown := []uint32{number, number, number, number}
	for i, word := range words {
		isChosen := b.value(spv.OpIEqual, &dataType{op: spv.OpTypeBool}, choice, b.constant(uint32(i/4)))
		shown[i%4] = b.value(spv.OpSelect, uintType, isChosen, word, shown[i%4])
	}
	return b.value(spv.OpCompositeConstruct, vectorOf(uintType, 4), shown...)
}

// words takes a scalar or a vector apart into unsigned integers.
func (b *builder) words(value uint32, t *dataType) (words []uint32) {
	scalar, count := t.components()
	switch {
	case scalar.width == 16:
		wide := vectorOf(widened(scalar), count)
		return b.words(b.resize(value, wide), wide)
	case count > 1:
		for i := range count {
			words = append(words, b.words(b.value(spv.OpCompositeExtract, scalar, value, i), scalar)...)
		}
		return words
	case scalar.width == 64:
		halves := vectorOf(uintType, 2)
		return b.words(b.value(spv.OpBitcast, halves, value), halves)
	case scalar.op == spv.OpTypeFloat || scalar.signed:
		return []uint32{b.value(spv.OpBitcast, uintType, value)}
	}
	return []uint32{value}
}

// input returns the first word of a built-in input.
func (b *builder) input(which spv.BuiltIn, t *dataType) uint32 {
	return b.words(b.load(b.builtIn(spv.StorageClassInput, which, t)), t)[0]
}

func widened(scalar *dataType) *dataType {
	if scalar.op == spv.OpTypeFloat {
		return floatType
	}
	return intType
}

// resize converts between 16 and 32 bits.
func (b *builder) resize(value uint32, to *dataType) uint32 {
	b.capabilities[spv.CapabilityStorageInputOutput16] = true
	scalar, _ := to.components()
	if scalar.op == spv.OpTypeFloat {
		return b.value(spv.OpFConvert, to, value)
	}
	return b.value(spv.OpSConvert, to, value)
}

// leaves returns the scalars and vectors of a place.
func (b *builder) leaves(p place, real *module) (leaves []place) {
	switch t := p.typ; t.op {
	case spv.OpTypeArray, spv.OpTypeMatrix:
		for i := range t.length {
			leaves = append(leaves, b.leaves(p.part(t.element, b.constant(i)), real)...)
		}
	case spv.OpTypeStruct:
		for i, member := range t.members {
			if real.mayUse(member) {
				b.enable(member)
				leaves = append(leaves, b.leaves(p.part(member.typ, b.constant(uint32(i))), real)...)
			}
		}
	default:
		leaves = []place{p}
	}
	return leaves
}

// mayUse reports whether the module has the capability that a member needs. GLSL
// declares all of gl_PerVertex, whatever it uses.
func (m *module) mayUse(member field) bool {
	switch member.builtIn() {
	case spv.BuiltInPointSize:
		return m.capabilities[spv.CapabilityTessellationPointSize] || m.capabilities[spv.CapabilityGeometryPointSize]
	case spv.BuiltInClipDistance:
		return m.capabilities[spv.CapabilityClipDistance]
	case spv.BuiltInCullDistance:
		return m.capabilities[spv.CapabilityCullDistance]
	}
	return true
}

// enable declares the capabilities that it takes to use a field.
func (b *builder) enable(f field) {
	switch which := f.builtIn(); {
	case which == spv.BuiltInPointSize && b.capabilities[spv.CapabilityTessellation]:
		b.capabilities[spv.CapabilityTessellationPointSize] = true
	case which == spv.BuiltInClipDistance:
		b.capabilities[spv.CapabilityClipDistance] = true
	case which == spv.BuiltInCullDistance:
		b.capabilities[spv.CapabilityCullDistance] = true
	case which == spv.BuiltInViewportIndex:
		b.capabilities[spv.CapabilityMultiViewport] = true
		fallthrough
	case which == spv.BuiltInLayer:
		if b.model == spv.ExecutionModelVertex {
			b.capabilities[spv.CapabilityShaderViewportIndexLayerEXT] = true
		}
	}
	if f.is(spv.DecorationPerPrimitiveEXT) && !b.capabilities[spv.CapabilityMeshShadingNV] {
		b.capabilities[spv.CapabilityMeshShadingEXT] = true
	}
}

// varying declares one, and returns it. With a length, it is an array of that many,
// and the place is the element at an index.
func (b *builder) varying(class spv.StorageClass, v varying, length, index uint32) place {
	b.enable(v.field)
	if length == 0 || v.is(spv.DecorationPatch) {
		return b.variable(class, v.field)
	}
	return b.variable(class, field{arrayOf(v.typ, length), v.decorations}).part(v.typ, index)
}
