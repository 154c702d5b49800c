package value

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A Type is a SPIR-V type.
type Type struct {
	Op spv.Op // the instruction that declares it
	Qualifiers
	// SSA is the IR's type for a scalar, a vector, a buffer address or an
	// acceleration structure, and Void for any other.
	SSA  ir.Type
	Kind ir.Kind // of the components, or of an image's texels

	Elem    *Type  // a component, column or element, or a sampled image's image
	Length  uint32 // the number of those or of members; 0 for a run-time array
	Members []Member

	pointee uint32           // of a pointer; an ID, since it may be declared later
	Class   spv.StorageClass // of a pointer, or of the data of a buffer in a heap

	// Cooperative says that the array is a lane's share of a matrix, which has some Use.
	Cooperative bool
	Use         spv.CooperativeMatrixUse

	Dim                            spv.Dim
	Channels                       uint8 // of an image's format, if it has one
	Format                         ir.Format
	Arrayed, Multisampled, Storage bool

	// Size and Align are for memory that has no explicit layout, and
	// Locations for inputs and outputs. The sums saturate at Huge.
	Size, Align, Locations uint64
	depth                  int
}

// A Member is one of a struct, with the decorations that it has there.
type Member struct {
	*Type
	Own Qualifiers
	// Packed is the offset in memory that has no explicit layout.
	Packed uint64
}

// Huge is where sizes and counts saturate.
const Huge = 1 << 31

// IsNumeric reports whether the IR has the type.
func (ty *Type) IsNumeric() bool { return ty.SSA != ir.Void }

// Slots returns how many slots a scalar or vector takes as an input or output.
func (ty *Type) Slots() uint32 { return uint32(ty.SSA.Comps) * uint32(max(ty.SSA.Bits/32, 1)) }

// IsArray reports whether the type is an array, with a length or without.
func (ty *Type) IsArray() bool { return ty.Op == spv.OpTypeArray || ty.Op == spv.OpTypeRuntimeArray }

// IsPointer reports whether the type is a pointer, with a type of its own or without.
func (ty *Type) IsPointer() bool {
	return ty.Op == spv.OpTypePointer || ty.Op == spv.OpTypeUntypedPointerKHR
}

// HasParts reports whether a value of the type is a list of other values.
func (ty *Type) HasParts() bool {
	return ty.Op == spv.OpTypeStruct || ty.Op == spv.OpTypeMatrix || ty.IsArray()
}

// Part returns the type of a member, element, column or component.
func (ty *Type) Part(i int) *Type {
	if ty.Op == spv.OpTypeStruct {
		return ty.Members[i].Type
	}
	return ty.Elem
}

// ResultType returns that of the current instruction.
func (t *Table) ResultType() *Type { return t.Type(t.In.Type) }

// NumericResult returns the IR type of the current instruction's result.
func (t *Table) NumericResult() ir.Type {
	ty := t.ResultType()
	if !ty.IsNumeric() {
		panic(t.Invalid("the result is not a scalar or a vector"))
	}
	return ty.SSA
}

// Pointee returns what a pointer type points to.
func (t *Table) Pointee(pointer *Type) *Type {
	if pointer.Op != spv.OpTypePointer {
		panic(t.Invalid("an %s is used as a pointer", pointer.Op))
	}
	return t.Type(pointer.pointee)
}

// Type returns the type that an ID declares.
func (t *Table) Type(id uint32) *Type {
	i := t.Module.Index(id)
	if t.types[i] == nil {
		user := t.In
		t.In = &t.Module.Instructions[i]
		t.Descend()
		t.types[i] = t.declareType()
		t.Ascend()
		t.In = user
	}
	return t.types[i]
}

func (t *Table) declareType() *Type {
	in := t.In
	ty := &Type{Op: in.Op, Qualifiers: t.Qualifiers(in.Result), Align: 1}
	switch in.Op {
	case spv.OpTypeVoid, spv.OpTypeSampler, spv.OpTypeRayQueryKHR:
	case spv.OpTypeAccelerationStructureKHR:
		ty.setScalar(64, ir.Address)
	case spv.OpTypeBool:
		ty.setScalar(1, ir.Untyped)
	case spv.OpTypeInt, spv.OpTypeFloat:
		t.declareNumber(ty)
	case spv.OpTypeVector, spv.OpTypeMatrix:
		ty.repeat(t.Type(in.ID(0)), in.Word(1))
		if ty.Length < 2 || ty.Length > 4 || !ty.Elem.IsNumeric() || (ty.Elem.Op == spv.OpTypeVector) != (in.Op == spv.OpTypeMatrix) {
			panic(t.Invalid("%d of %s", ty.Length, ty.Elem.Op))
		}
		if in.Op == spv.OpTypeVector {
			ty.SSA = ty.Elem.SSA.Vector(int(ty.Length))
			ty.Locations = uint64(ty.Slots()+3) / 4
		}
	case spv.OpTypeArray:
		ty.repeat(t.Type(in.ID(0)), t.arrayLength())
	case spv.OpTypeCooperativeMatrixKHR:
		t.declareCooperative(ty)
	case spv.OpTypeRuntimeArray:
		ty.repeat(t.Type(in.ID(0)), 0)
	case spv.OpTypeStruct:
		t.declareMembers(ty)
	case spv.OpTypePointer:
		ty.pointee = in.ID(1)
		ty.setClass(in.Word(0))
	case spv.OpTypeUntypedPointerKHR, spv.OpTypeBufferEXT:
		ty.setClass(in.Word(0))
	case spv.OpTypeImage:
		texel := t.Type(in.ID(0))
		ty.Kind, ty.Dim = texel.Kind, spv.Dim(in.Word(1))
		ty.Arrayed, ty.Multisampled, ty.Storage = in.Word(3) != 0, in.Word(4) != 0, in.Word(5) == 2
		ty.Format = imageFormat(in.Word(6))
		ty.Channels = channelsIn(ty.Format)
	case spv.OpTypeSampledImage:
		ty.Elem = t.Type(in.ID(0))
		if ty.Elem.Op != spv.OpTypeImage {
			panic(t.Invalid("not of an image"))
		}
	default:
		if in.Op.Info().HasType || in.Op == spv.OpLabel {
			panic(t.Invalid("used as a type"))
		}
		panic(in.Unsupported())
	}
	if ty.depth > MaxNesting {
		panic(fault.Limit.Errorf("types nest more than %d deep", MaxNesting))
	}
	return ty
}

// arrayLength returns that of the array being declared. Drivers accept one that a
// specialization constant leaves empty. Every index is past its end, so an element to
// spare changes no defined result.
func (t *Table) arrayLength() uint32 {
	n := t.Literal(1)
	if n == 0 && t.Module.Definition(t.In.ID(1)).Op == spv.OpConstant {
		panic(t.Invalid("no elements"))
	}
	return max(n, 1)
}

func (ty *Type) setClass(class uint32) {
	ty.Class = spv.StorageClass(class)
	if ty.Class == spv.StorageClassPhysicalStorageBuffer {
		ty.setScalar(64, ir.Address)
	}
}

func (t *Table) declareNumber(ty *Type) {
	bits, kind := t.In.Word(0), ir.Float
	switch {
	case ty.Op == spv.OpTypeFloat && len(t.In.Operands) > 1:
		panic(fault.Unsupported.Errorf("floats of %d bits in encoding %d", bits, t.In.Word(1)))
	case bits != 16 && bits != 32 && bits != 64 && (bits != 8 || ty.Op == spv.OpTypeFloat):
		panic(fault.Unsupported.Errorf("%s of %d bits", ty.Op, bits))
	case ty.Op == spv.OpTypeInt && t.In.Word(1) != 0:
		kind = ir.Int
	case ty.Op == spv.OpTypeInt:
		kind = ir.Uint
	}
	ty.setScalar(uint8(bits), kind)
}

func (ty *Type) setScalar(bits uint8, kind ir.Kind) {
	ty.SSA, ty.Kind, ty.Locations = ir.Type{Bits: bits, Comps: 1}, kind, 1
	ty.Size = uint64(InMemory(ty.SSA).Bytes())
	ty.Align = ty.Size
}

func (ty *Type) repeat(elem *Type, n uint32) {
	ty.Elem, ty.Length, ty.Kind, ty.depth = elem, n, elem.Kind, elem.depth+1
	ty.Size, ty.Align, ty.Locations = min(elem.Size*uint64(n), Huge), elem.Align, min(elem.Locations*uint64(n), Huge)
}

func (t *Table) declareMembers(ty *Type) {
	ty.Length, ty.Members = uint32(len(t.In.Operands)), make([]Member, len(t.In.Operands))
	for i, id := range t.In.Operands {
		m := t.Type(id)
		ty.Members[i] = Member{Type: m, Packed: AlignUp(ty.Size, m.Align)}
		ty.Size, ty.Locations = min(ty.Members[i].Packed+m.Size, Huge), min(ty.Locations+m.Locations, Huge)
		ty.Align, ty.depth = max(ty.Align, m.Align), max(ty.depth, m.depth+1)
	}
	ty.Size = AlignUp(ty.Size, ty.Align)
	for n := range t.Module.On(t.In.Result) {
		if n.Member < ty.Length {
			ty.Members[n.Member].Own.add(t, n)
		}
	}
}

// AlignUp rounds n up to a multiple of align.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) / align * align }

// InMemory returns the type that stands for t in memory, where a boolean is a word.
func InMemory(t ir.Type) ir.Type {
	if t.Bits == 1 {
		t.Bits = 32
	}
	return t
}
