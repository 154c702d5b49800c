package reflection

import "github.com/shaderstat/shaderstat/internal/spv"

// A dataType is a SPIR-V type. It refers only to earlier ones, so it has no cycle.
type dataType struct {
	op spv.Op
	decorations

	width  uint32 // of a number, in bits
	signed bool
	// element is that of a vector, matrix or array, the image of a sampled image,
	// or what a pointer points to.
	element *dataType
	length  uint32 // 0 if it is not known
	members []field

	dim     spv.Dim // of an image
	sampled uint32  // likewise
}

var (
	floatType = &dataType{op: spv.OpTypeFloat, width: 32}
	intType   = &dataType{op: spv.OpTypeInt, width: 32, signed: true}
	uintType  = &dataType{op: spv.OpTypeInt, width: 32}
	// unknownType is one that is declared later, or by an extension.
	unknownType = &dataType{}
)

// vectorOf returns the scalar if length is 1.
func vectorOf(scalar *dataType, length uint32) *dataType {
	if length == 1 {
		return scalar
	}
	return &dataType{op: spv.OpTypeVector, element: scalar, length: length}
}

func arrayOf(element *dataType, length uint32) *dataType {
	return &dataType{op: spv.OpTypeArray, element: element, length: length}
}

func (p *parser) typ(id uint32) *dataType {
	if p.types[id] == nil {
		return unknownType
	}
	return p.types[id]
}

func (p *parser) newType(in *spv.Instruction) *dataType {
	t := &dataType{op: in.Op, decorations: p.decorationsOf(in.Result, spv.Whole)}
	switch in.Op {
	case spv.OpTypeInt:
		t.width, t.signed = in.At(0), in.At(1) != 0
	case spv.OpTypeFloat:
		t.width = in.At(0)
	case spv.OpTypeVector, spv.OpTypeMatrix:
		t.element, t.length = p.typ(in.At(0)), in.At(1)
	case spv.OpTypeArray:
		t.element, t.length = p.typ(in.At(0)), p.constants[in.At(1)]
	case spv.OpTypeRuntimeArray, spv.OpTypeSampledImage:
		t.element = p.typ(in.At(0))
	case spv.OpTypePointer:
		t.element = p.typ(in.At(1))
	case spv.OpTypeImage:
		t.dim, t.sampled = spv.Dim(in.At(1)), in.At(5)
	case spv.OpTypeStruct:
		for i, id := range in.Operands {
			t.members = append(t.members, field{p.typ(id), p.decorationsOf(in.Result, uint32(i))})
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

func (t *dataType) isArray() bool { return t.op == spv.OpTypeArray || t.op == spv.OpTypeRuntimeArray }

// withoutArrays returns what an array, or an array of arrays, is of.
func (t *dataType) withoutArrays() *dataType {
	for t.isArray() {
		t = t.element
	}
	return t
}

// components takes apart a scalar or a vector.
func (t *dataType) components() (scalar *dataType, count uint32) {
	if t.op == spv.OpTypeVector {
		return t.element, t.length
	}
	return t, 1
}

// extent returns the bytes that a field spans under its explicit layout.
func (f field) extent() uint32 {
	switch t := f.typ; t.op {
	case spv.OpTypeInt, spv.OpTypeFloat, spv.OpTypeVector:
		scalar, count := t.components()
		return count * scalar.width / 8
	case spv.OpTypeMatrix:
		scalar, rows := t.element.components()
		major, minor := t.length, rows
		if f.has(spv.DecorationRowMajor) {
			major, minor = minor, major
		}
		return (major-1)*f.decorations[spv.DecorationMatrixStride] + minor*scalar.width/8
	case spv.OpTypeArray:
		return (max(t.length, 1)-1)*t.decorations[spv.DecorationArrayStride] + field{t.element, f.decorations}.extent()
	case spv.OpTypeStruct:
		var end uint32
		for _, member := range t.members {
			end = max(end, member.decorations[spv.DecorationOffset]+member.extent())
		}
		return end
	}
	return 8 // a buffer's address
}

// packed returns the size and alignment of a type in the scalar layout.
func (t *dataType) packed() (size, alignment uint32) {
	switch t.op {
	case spv.OpTypeBool:
		return 4, 4
	case spv.OpTypeInt, spv.OpTypeFloat:
		return t.width / 8, max(t.width/8, 1)
	case spv.OpTypeVector, spv.OpTypeMatrix, spv.OpTypeArray:
		size, alignment = t.element.packed()
		return t.length * size, alignment
	case spv.OpTypeStruct:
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
