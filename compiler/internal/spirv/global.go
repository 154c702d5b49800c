package spirv

import (
	"encoding/binary"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// global evaluates an instruction that stands outside the functions.
func (t *translator) global() value {
	in := t.in
	switch in.Op {
	case spv.OpVariable:
		return value{place: t.variable()}
	case spv.OpUndef:
		return t.filled(t.resultType(), t.undef)
	case spv.OpConstantNull:
		return t.filled(t.resultType(), t.zero)
	case spv.OpConstantComposite, spv.OpSpecConstantComposite:
		return t.construct()
	case spv.OpConstantTrue, spv.OpSpecConstantTrue:
		return t.scalarConstant(1)
	case spv.OpConstantFalse, spv.OpSpecConstantFalse:
		return t.scalarConstant(0)
	case spv.OpConstant, spv.OpSpecConstant:
		bits := uint64(in.word(0))
		if t.numericResult().Bits == 64 {
			bits |= uint64(in.word(1)) << 32
		}
		return t.scalarConstant(bits)
	case spv.OpSpecConstantOp:
		t.in = new(*in)
		t.in.Op, t.in.Operands = spv.Op(in.word(0)), in.From(1)
		return t.compute()
	}
	panic(in.unsupported())
}

// scalarConstant returns a constant's value, unless the pipeline overrides it.
func (t *translator) scalarConstant(bits uint64) value {
	ty := t.numericResult().Scalar()
	if q := t.qualifiers(t.in.Result); q.has(spv.DecorationSpecId) {
		t.specialized = true
		if data, ok := t.specialization[q.specID]; ok {
			var padded [8]byte
			copy(padded[:], data)
			bits = binary.LittleEndian.Uint64(padded[:])
			if ty == ir.Bool {
				bits = min(bits, 1)
			}
		}
	}
	return value{ssa: t.constant(ty, bits)}
}

// variable returns the place that an OpVariable declares.
func (t *translator) variable() place {
	ty, q := t.pointee(t.resultType()), t.qualifiers(t.in.Result)
	var p place
	switch class := spv.StorageClass(t.in.word(0)); class {
	case spv.StorageClassFunction:
		p = t.newTemporary(ty)
	case spv.StorageClassPrivate:
		p = t.newLocal(ty)
	case spv.StorageClassOutput:
		p = t.outputs.newOutput(ty, q)
	case spv.StorageClassInput:
		return t.inputs.newInput(ty, q)
	case spv.StorageClassTaskPayloadWorkgroupEXT:
		return t.rings.payload(ty)
	case spv.StorageClassWorkgroup:
		return t.allocator.newShared(ty)
	case spv.StorageClassPushConstant:
		return t.allocator.newPush(ty)
	case spv.StorageClassUniformConstant, spv.StorageClassUniform, spv.StorageClassStorageBuffer:
		return t.allocator.newDescriptor(class, ty, q)
	default:
		panic(fault.Unsupported.Errorf("storage class %s", class))
	}
	if len(t.in.Operands) > 1 {
		t.store(p, ty, t.arg(1))
	}
	return p
}
