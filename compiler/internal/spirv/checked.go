package spirv

import (
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An instruction raises a fault when it is asked for an operand that it lacks.
type instruction struct{ spv.Instruction }

func (in *instruction) String() string {
	if in.Result != 0 {
		return fmt.Sprintf("%s %%%d", in.Op, in.Result)
	}
	return in.Op.String()
}

// invalid returns a fault in the instruction.
func (in *instruction) invalid(cause string) *fault.Error {
	return fault.Invalid.Errorf("%s: %s", in, cause)
}

func (in *instruction) unsupported() *fault.Error {
	if capability := in.Op.Info().Capability; capability != "" {
		return fault.Unsupported.Errorf("%s (capability %s)", in.Op, capability)
	}
	return fault.Unsupported.Errorf("%s", in.Op)
}

func (in *instruction) word(i int) uint32 {
	if i >= len(in.Operands) {
		panic(in.invalid("too few operands"))
	}
	return in.Operands[i]
}

// id returns an operand that is an ID, and so is not zero.
func (in *instruction) id(i int) uint32 {
	if in.word(i) == 0 {
		panic(in.invalid("ID 0"))
	}
	return in.Operands[i]
}
