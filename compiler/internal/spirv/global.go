package spirv

import (
	"encoding/binary"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/alu"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// global evaluates an instruction that stands outside the functions.
func (t *translator) global() value.Value {
	in := t.In
	switch in.Op {
	case spv.OpVariable, spv.OpUntypedVariableKHR:
		return value.Value{Place: t.variable()}
	case spv.OpConstantSizeOfEXT:
		return value.Value{SSA: memory.DescriptorSize(t.Table)}
	case spv.OpUndef:
		return t.Filled(t.ResultType(), t.Undef)
	case spv.OpConstantNull:
		return t.Filled(t.ResultType(), t.Zero)
	case spv.OpConstantComposite, spv.OpSpecConstantComposite:
		return alu.Construct(t.Table)
	case spv.OpConstantTrue, spv.OpSpecConstantTrue:
		return t.scalarConstant(1)
	case spv.OpConstantFalse, spv.OpSpecConstantFalse:
		return t.scalarConstant(0)
	case spv.OpConstant, spv.OpSpecConstant:
		bits := uint64(in.Word(0))
		if t.NumericResult().Bits == 64 {
			bits |= uint64(in.Word(1)) << 32
		}
		return t.scalarConstant(bits)
	case spv.OpSpecConstantOp:
		t.In = new(*in)
		t.In.Op, t.In.Operands = spv.Op(in.Word(0)), in.From(1)
		return alu.Translate(t.Table)
	}
	panic(in.Unsupported())
}

// scalarConstant returns a constant's value, unless the pipeline overrides it.
func (t *translator) scalarConstant(bits uint64) value.Value {
	ty := t.NumericResult().Scalar()
	if q := t.Qualifiers(t.In.Result); q.Has(spv.DecorationSpecId) {
		t.specialized = true
		if data, ok := t.specialization[q.SpecID]; ok {
			var padded [8]byte
			copy(padded[:], data)
			bits = binary.LittleEndian.Uint64(padded[:])
			if ty == ir.Bool {
				bits = min(bits, 1)
			}
		}
	}
	return value.Value{SSA: t.Const(ty, bits)}
}

// variable returns the place that an OpVariable, or its untyped form, declares.
func (t *translator) variable() value.Place {
	class, q := spv.StorageClass(t.In.Word(0)), t.Qualifiers(t.In.Result)
	switch {
	case t.In.Op == spv.OpVariable:
		return t.allocate(class, t.Pointee(t.ResultType()), q)
	case len(t.In.Operands) == 1 || class == spv.StorageClassUniformConstant && q.Has(spv.DecorationBuiltIn):
		return t.allocator.Heap(q)
	case class == spv.StorageClassFunction, class == spv.StorageClassPrivate, class == spv.StorageClassOutput, class == spv.StorageClassInput:
		panic(t.Invalid("an untyped variable in storage class %s", class))
	}
	return t.allocate(class, t.Type(t.In.ID(1)), q)
}

func (t *translator) allocate(class spv.StorageClass, ty *value.Type, q value.Qualifiers) value.Place {
	var p value.Place
	switch class {
	case spv.StorageClassFunction:
		p = t.newTemporary(ty)
	case spv.StorageClassPrivate:
		p = memory.NewLocal(t.Table, ty)
	case spv.StorageClassOutput:
		p = t.outputs.Variable(ty, q)
	case spv.StorageClassInput:
		return t.inputs.Variable(ty, q)
	case spv.StorageClassTaskPayloadWorkgroupEXT:
		return t.rings.Payload(ty)
	case spv.StorageClassWorkgroup:
		return t.allocator.Shared(ty)
	case spv.StorageClassPushConstant:
		return t.allocator.Push(ty)
	case spv.StorageClassUniformConstant, spv.StorageClassUniform, spv.StorageClassStorageBuffer:
		return t.allocator.Descriptor(class, ty, q)
	default:
		panic(fault.Unsupported.Errorf("storage class %s", class))
	}
	if len(t.In.Operands) > 1 {
		t.Store(p, ty, t.Arg(1))
	}
	return p
}
