package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A typ is a SPIR-V type.
type typ struct {
	op spv.Op // the instruction that declares it
	qualifiers
	// ssa is the IR's type for a scalar, a vector or a buffer address, and Void
	// for any other.
	ssa  ir.Type
	kind ir.Kind // of the components, or of an image's texels

	elem    *typ   // a component, column or element, or a sampled image's image
	length  uint32 // the number of those or of members; 0 for a run-time array
	members []member

	class   spv.StorageClass // of a pointer
	pointee uint32           // an ID, since it may be declared later

	dim                            spv.Dim
	arrayed, multisampled, storage bool

	// size and align are for memory that has no explicit layout, and
	// locations for inputs and outputs. The sums saturate at huge.
	size, align, locations uint64
	depth                  int
}

type member struct {
	*typ
	own qualifiers
	// packed is the offset in memory that has no explicit layout.
	packed uint64
}

const huge = 1 << 31

func (ty *typ) isNumeric() bool { return ty.ssa != ir.Void }

// slots returns how many slots a scalar or vector takes as an input or output.
func (ty *typ) slots() uint32 { return uint32(ty.ssa.Comps) * uint32(max(ty.ssa.Bits/32, 1)) }

func (ty *typ) isArray() bool { return ty.op == spv.OpTypeArray || ty.op == spv.OpTypeRuntimeArray }

// hasParts reports whether a value of the type is a list of other values.
func (ty *typ) hasParts() bool {
	return ty.op == spv.OpTypeStruct || ty.op == spv.OpTypeMatrix || ty.isArray()
}

// part returns the type of a member, element, column or component.
func (ty *typ) part(i int) *typ {
	if ty.op == spv.OpTypeStruct {
		return ty.members[i].typ
	}
	return ty.elem
}

func (t *table) resultType() *typ { return t.typ(t.in.Type) }

// numericResult returns the IR type of the current instruction's result.
func (t *table) numericResult() ir.Type {
	ty := t.resultType()
	if !ty.isNumeric() {
		panic(t.invalid("the result is not a scalar or a vector"))
	}
	return ty.ssa
}

func (t *table) pointee(pointer *typ) *typ {
	if pointer.op != spv.OpTypePointer {
		panic(t.invalid("an %s is used as a pointer", pointer.op))
	}
	return t.typ(pointer.pointee)
}

func (t *table) typ(id uint32) *typ {
	i := t.module.index(id)
	if t.types[i] == nil {
		user := t.in
		t.in = &t.module.instructions[i]
		t.descend()
		t.types[i] = t.declareType()
		t.ascend()
		t.in = user
	}
	return t.types[i]
}

func (t *table) declareType() *typ {
	in := t.in
	ty := &typ{op: in.Op, qualifiers: t.qualifiers(in.Result), align: 1}
	switch in.Op {
	case spv.OpTypeVoid, spv.OpTypeSampler:
	case spv.OpTypeBool:
		ty.setScalar(1, ir.Untyped)
	case spv.OpTypeInt, spv.OpTypeFloat:
		t.declareNumber(ty)
	case spv.OpTypeVector, spv.OpTypeMatrix:
		ty.repeat(t.typ(in.id(0)), in.word(1))
		if ty.length < 2 || ty.length > 4 || !ty.elem.isNumeric() || (ty.elem.op == spv.OpTypeVector) != (in.Op == spv.OpTypeMatrix) {
			panic(t.invalid("%d of %s", ty.length, ty.elem.op))
		}
		if in.Op == spv.OpTypeVector {
			ty.ssa = ty.elem.ssa.Vector(int(ty.length))
			ty.locations = uint64(ty.slots()+3) / 4
		}
	case spv.OpTypeArray:
		ty.repeat(t.typ(in.id(0)), t.literal(1))
		if ty.length == 0 {
			panic(t.invalid("no elements"))
		}
	case spv.OpTypeRuntimeArray:
		ty.repeat(t.typ(in.id(0)), 0)
	case spv.OpTypeStruct:
		t.declareMembers(ty)
	case spv.OpTypePointer:
		ty.class, ty.pointee = spv.StorageClass(in.word(0)), in.id(1)
		if ty.class == spv.StorageClassPhysicalStorageBuffer {
			ty.setScalar(64, ir.Address)
		}
	case spv.OpTypeImage:
		texel := t.typ(in.id(0))
		if texel.ssa.Bits == 64 {
			panic(fault.Unsupported.Errorf("images of 64-bit texels"))
		}
		ty.kind, ty.dim = texel.kind, spv.Dim(in.word(1))
		ty.arrayed, ty.multisampled, ty.storage = in.word(3) != 0, in.word(4) != 0, in.word(5) == 2
	case spv.OpTypeSampledImage:
		ty.elem = t.typ(in.id(0))
		if ty.elem.op != spv.OpTypeImage {
			panic(t.invalid("not of an image"))
		}
	default:
		if in.Op.Info().HasType || in.Op == spv.OpLabel {
			panic(t.invalid("used as a type"))
		}
		panic(in.unsupported())
	}
	if ty.depth > MaxNesting {
		panic(fault.Limit.Errorf("types nest more than %d deep", MaxNesting))
	}
	return ty
}

func (t *table) declareNumber(ty *typ) {
	bits, kind := t.in.word(0), ir.Float
	switch {
	case ty.op == spv.OpTypeFloat && len(t.in.Operands) > 1:
		panic(fault.Unsupported.Errorf("floats of %d bits in encoding %d", bits, t.in.word(1)))
	case bits != 16 && bits != 32 && bits != 64 && (bits != 8 || ty.op == spv.OpTypeFloat):
		panic(fault.Unsupported.Errorf("%s of %d bits", ty.op, bits))
	case ty.op == spv.OpTypeInt && t.in.word(1) != 0:
		kind = ir.Int
	case ty.op == spv.OpTypeInt:
		kind = ir.Uint
	}
	ty.setScalar(uint8(bits), kind)
}

func (ty *typ) setScalar(bits uint8, kind ir.Kind) {
	ty.ssa, ty.kind, ty.locations = ir.Type{Bits: bits, Comps: 1}, kind, 1
	ty.size = uint64(inMemory(ty.ssa).Bytes())
	ty.align = ty.size
}

func (ty *typ) repeat(elem *typ, n uint32) {
	ty.elem, ty.length, ty.kind, ty.depth = elem, n, elem.kind, elem.depth+1
	ty.size, ty.align, ty.locations = min(elem.size*uint64(n), huge), elem.align, min(elem.locations*uint64(n), huge)
}

func (t *table) declareMembers(ty *typ) {
	ty.length, ty.members = uint32(len(t.in.Operands)), make([]member, len(t.in.Operands))
	for i, id := range t.in.Operands {
		m := t.typ(id)
		ty.members[i] = member{typ: m, packed: alignUp(ty.size, m.align)}
		ty.size, ty.locations = min(ty.members[i].packed+m.size, huge), min(ty.locations+m.locations, huge)
		ty.align, ty.depth = max(ty.align, m.align), max(ty.depth, m.depth+1)
	}
	ty.size = alignUp(ty.size, ty.align)
	for n := range t.module.On(t.in.Result) {
		if n.Member < ty.length {
			ty.members[n.Member].own.add(n)
		}
	}
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) / align * align }

// inMemory returns the type that stands for t in memory, where a boolean is a word.
func inMemory(t ir.Type) ir.Type {
	if t.Bits == 1 {
		t.Bits = 32
	}
	return t
}
