package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// clearBytes is how much shared memory a lane clears at a time.
const clearBytes = 16

// ClearShared allocates the shared variables that have an initial value, which Vulkan
// allows only to be zero, and has the workgroup fill them. It must come before any other
// is allocated. The function returns the lane's number in its workgroup.
func ClearShared(t *value.Table, lane func() *ir.Value) {
	for _, variable := range initialisedShared(t) {
		t.Value(variable)
	}
	if t.Shader.SharedBytes == 0 {
		return
	}
	size, step := value.AlignUp(uint64(t.Shader.SharedBytes), clearBytes), int64(clearBytes*t.Shader.Invocations())
	t.Shader.SharedBytes = uint32(size)
	own, zero := t.WithInt(ir.OpIMul, lane(), clearBytes), t.Word(0)
	done := t.Shader.NewVariable(ir.Word, 1)
	t.StoreVar(done, zero, zero)

	loop := t.Loop()
	start := t.LoadVar(done, zero)
	finished := t.If(t.WithInt(ir.OpUGe, start, int64(size)))
	t.Break()
	t.Leave(finished)
	offset := t.ALU(ir.OpIAdd, own, start)
	inside := t.If(t.WithInt(ir.OpULt, offset, int64(size)))
	t.Emit(ir.OpStoreShared, ir.Void, ir.Attr{}, offset, t.Zero(ir.Word.Vector(clearBytes/4)))
	t.Leave(inside)
	t.StoreVar(done, zero, t.WithInt(ir.OpIAdd, start, step))
	t.Leave(loop)
	barrier(t, ir.BarrierWorkgroup|ir.BarrierShared)
}

// initialisedShared returns the shared variables that have an initial value, and that
// the code may use.
func initialisedShared(t *value.Table) (variables []uint32) {
	for i := range t.Module.FirstCode {
		in := &t.Module.Instructions[i]
		initial := 1
		if in.Op == spv.OpUntypedVariableKHR {
			initial = 2
		} else if in.Op != spv.OpVariable {
			continue
		}
		if len(in.Operands) <= initial || spv.StorageClass(in.Word(0)) != spv.StorageClassWorkgroup {
			continue
		}
		if t.Module.Definition(in.ID(initial)).Op != spv.OpConstantNull {
			panic(in.Invalid("a shared variable has an initial value other than null"))
		}
		variables = append(variables, in.Result)
	}
	return t.Module.Mentioned(variables)
}
