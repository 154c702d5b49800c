package module

import (
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An Instruction raises a fault when it is asked for an operand that it lacks.
type Instruction struct{ spv.Instruction }

// String names the instruction, for faults.
func (in *Instruction) String() string {
	if in.Result != 0 {
		return fmt.Sprintf("%s %%%d", in.Op, in.Result)
	}
	return in.Op.String()
}

// Invalid returns a fault in the instruction.
func (in *Instruction) Invalid(cause string) *fault.Error {
	return fault.Invalid.Errorf("%s: %s", in.String(), cause)
}

// Unsupported returns the fault for an instruction that is not translated.
func (in *Instruction) Unsupported() *fault.Error {
	if capability := in.Op.Info().Capability; capability != "" {
		return fault.Unsupported.Errorf("%s (capability %s)", in.Op, capability)
	}
	return fault.Unsupported.Errorf("%s", in.Op)
}

// Word returns operand i.
func (in *Instruction) Word(i int) uint32 {
	if i >= len(in.Operands) {
		panic(in.Invalid("too few operands"))
	}
	return in.Operands[i]
}

// ID returns an operand that is an ID, and so is not zero.
func (in *Instruction) ID(i int) uint32 {
	if in.Word(i) == 0 {
		panic(in.Invalid("ID 0"))
	}
	return in.Operands[i]
}

// possiblePointers returns the operands that may be variables. It leaves out literals: if
// one were taken for an ID, the code would depend on how IDs are numbered, which debug
// information changes.
func (in *Instruction) possiblePointers() []uint32 {
	leading := func(n int) []uint32 { return in.Operands[:min(n, len(in.Operands))] }
	switch in.Op {
	case spv.OpExtInst:
		return in.From(2)
	case spv.OpVariable:
		return in.From(1)
	case spv.OpLoad, spv.OpArrayLength, spv.OpCompositeExtract, spv.OpCooperativeMatrixLoadKHR, spv.OpCooperativeMatrixStoreKHR:
		return leading(1)
	case spv.OpStore, spv.OpCopyMemory, spv.OpCompositeInsert, spv.OpUntypedArrayLengthKHR:
		return leading(2)
	case spv.OpFunction, spv.OpSelectionMerge, spv.OpLoopMerge, spv.OpBranchConditional, spv.OpSwitch, spv.OpVectorShuffle, spv.OpCooperativeMatrixMulAddKHR:
		return nil
	}
	switch op := in.Op; {
	case op >= spv.OpImageSampleImplicitLod && op <= spv.OpImageQuerySamples,
		op >= spv.OpImageSparseSampleImplicitLod && op <= spv.OpImageSparseDrefGather, op == spv.OpImageSparseRead,
		op >= spv.OpGroupNonUniformElect && op <= spv.OpGroupNonUniformQuadSwap:
		return nil
	}
	return in.Operands
}
