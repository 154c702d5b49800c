package reflection

// A dataType is a SPIR-V type. It refers only to earlier ones, so it has no cycle.
type dataType struct {
	op uint32
	decorations

	width  uint32 // of a number, in bits
	signed bool
	// element is that of a vector, matrix or array, the image of a sampled image,
	// or what a pointer points to.
	element *dataType
	length  uint32 // 0 if it is not known
	members []field

	dim, sampled uint32 // of an image
}

var (
	floatType = &dataType{op: opTypeFloat, width: 32}
	intType   = &dataType{op: opTypeInt, width: 32, signed: true}
	uintType  = &dataType{op: opTypeInt, width: 32}
	// unknownType is one that is declared later, or by an extension.
	unknownType = &dataType{}
)

// vectorOf returns the scalar if length is 1.
func vectorOf(scalar *dataType, length uint32) *dataType {
	if length == 1 {
		return scalar
	}
	return &dataType{op: opTypeVector, element: scalar, length: length}
}

func arrayOf(element *dataType, length uint32) *dataType {
	return &dataType{op: opTypeArray, element: element, length: length}
}

func (p *parser) typ(id uint32) *dataType {
	if p.types[id] == nil {
		return unknownType
	}
	return p.types[id]
}

func (p *parser) newType(in instruction) *dataType {
	t := &dataType{op: in.op, decorations: p.decorationsOf(in.at(0), whole)}
	switch in.op {
	case opTypeInt:
		t.width, t.signed = in.at(1), in.at(2) != 0
	case opTypeFloat:
		t.width = in.at(1)
	case opTypeVector, opTypeMatrix:
		t.element, t.length = p.typ(in.at(1)), in.at(2)
	case opTypeArray:
		t.element, t.length = p.typ(in.at(1)), p.constants[in.at(2)]
	case opTypeRuntimeArray, opTypeSampledImage:
		t.element = p.typ(in.at(1))
	case opTypePointer:
		t.element = p.typ(in.at(2))
	case opTypeImage:
		t.dim, t.sampled = in.at(2), in.at(6)
	case opTypeStruct:
		for i := 1; i < len(in.operands); i++ {
			t.members = append(t.members, field{p.typ(in.at(i)), p.decorationsOf(in.at(0), i-1)})
		}
	}
	return t
}

// inner returns the element, of a type that may be malformed and have none.
func (t *dataType) inner() *dataType {
	if t.element == nil {
		return unknownType
	}
	return t.element
}

func (t *dataType) isArray() bool { return t.op == opTypeArray || t.op == opTypeRuntimeArray }

// withoutArrays returns what an array, or an array of arrays, is of.
func (t *dataType) withoutArrays() *dataType {
	for t.isArray() {
		t = t.element
	}
	return t
}

// components takes apart a scalar or a vector.
func (t *dataType) components() (scalar *dataType, count uint32) {
	if t.op == opTypeVector {
		return t.element, t.length
	}
	return t, 1
}

// extent returns the bytes that a field spans under its explicit layout.
func (f field) extent() uint32 {
	switch t := f.typ; t.op {
	case opTypeInt, opTypeFloat, opTypeVector:
		scalar, count := t.components()
		return count * scalar.width / 8
	case opTypeMatrix:
		scalar, rows := t.element.components()
		major, minor := t.length, rows
		if f.has(decorateRowMajor) {
			major, minor = minor, major
		}
		return (major-1)*f.decorations[decorateMatrixStride] + minor*scalar.width/8
	case opTypeArray:
		return (max(t.length, 1)-1)*t.decorations[decorateArrayStride] + field{t.element, f.decorations}.extent()
	case opTypeStruct:
		var end uint32
		for _, member := range t.members {
			end = max(end, member.decorations[decorateOffset]+member.extent())
		}
		return end
	}
	return 8 // a buffer's address
}

// packed returns the size and alignment of a type in the scalar layout.
func (t *dataType) packed() (size, alignment uint32) {
	switch t.op {
	case opTypeBool:
		return 4, 4
	case opTypeInt, opTypeFloat:
		return t.width / 8, max(t.width/8, 1)
	case opTypeVector, opTypeMatrix, opTypeArray:
		size, alignment = t.element.packed()
		return t.length * size, alignment
	case opTypeStruct:
		alignment = 1
		for _, member := range t.members {
			memberSize, memberAlignment := member.typ.packed()
			size = roundUp(size, memberAlignment) + memberSize
			alignment = max(alignment, memberAlignment)
		}
		return roundUp(size, alignment), alignment
	}
	return 8, 8 // a buffer's address
}

func roundUp(n, multiple uint32) uint32 { return (n + multiple - 1) / multiple * multiple }
