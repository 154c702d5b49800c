// Package cooperative loads, stores and multiplies the matrices that a wave holds together.
// [ir.MatrixSize] says which elements each lane has.
package cooperative

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Length translates an OpCooperativeMatrixLengthKHR.
func Length(t *value.Table) *ir.Value { return t.Word(checked(t, t.Type(t.In.ID(0))).Length) }

func checked(t *value.Table, ty *value.Type) *value.Type {
	if !ty.Cooperative {
		panic(t.Invalid("an %s is used as a cooperative matrix", ty.Op))
	}
	return ty
}

// Load translates an OpCooperativeMatrixLoadKHR.
func Load(t *value.Table) value.Value {
	ty := checked(t, t.ResultType())
	first, step := locate(t, ty, 1)
	return t.Assemble(ty, func(i int) value.Value { return t.Load(step(first, i), ty.Elem) })
}

// Store translates an OpCooperativeMatrixStoreKHR. Of the lanes that hold the same part of
// a factor, only the first does.
func Store(t *value.Table) {
	m := t.Arg(1)
	ty := checked(t, m.Type)
	first, step := locate(t, ty, 2)
	if !ty.IsSum() {
		defer t.Leave(t.If(t.WithInt(ir.OpULt, t.Sysval(ir.LaneID), ir.MatrixSize)))
	}
	for i, element := range m.Parts {
		t.Store(step(first, i), ty.Elem, element)
	}
}

// A stepper returns the address of a lane's element i, given that of its first.
type stepper func(first memory.Address, i int) memory.Address

// locate finds a lane's elements in memory. The instruction's layout is some operand, and
// its stride and memory operands follow that.
func locate(t *value.Table, ty *value.Type, operand int) (memory.Address, stepper) {
	p, pointee := memory.Pointer(t, 0)
	m, inMemory := memory.WithOperands(t, p, operand+2).(memory.Address)
	layout := spv.CooperativeMatrixLayout(t.Literal(operand))
	if t.Arg(0).Type.Op == spv.OpTypeUntypedPointerKHR {
		pointee = ty.Elem
	}
	if !inMemory || !pointee.IsNumeric() || layout > spv.CooperativeMatrixLayoutColumnMajorKHR {
		panic(fault.Unsupported.Errorf("%s through a pointer to an %s, in layout %d", t.In.Op, pointee.Op, layout))
	}
	// A lane has one line, which is a row of A or a column of the others. Along it, the
	// lane has every element of a factor, but only every so many of a sum.
	lane := t.Sysval(ir.LaneID)
	line, start, every := t.WithInt(ir.OpIAnd, lane, ir.MatrixSize-1), t.Word(0), 1
	if ty.IsSum() {
		start, every = t.WithInt(ir.OpUDiv, lane, ir.MatrixSize), t.Shader.WaveSize/ir.MatrixSize
	}
	stride := t.Int32(operand + 1)
	strides := func(m memory.Address, n *ir.Value) memory.Address {
		return m.Advanced(t, value.Subscript{SSA: t.ALU(ir.OpIMul, n, stride)}, pointee.Size)
	}
	if isRow := ty.Use == spv.CooperativeMatrixUseMatrixAKHR; isRow == (layout == spv.CooperativeMatrixLayoutRowMajorKHR) {
		first := strides(m, line).Advanced(t, value.Subscript{SSA: start}, ty.Elem.Size)
		return first, func(m memory.Address, i int) memory.Address {
			return m.Advanced(t, value.Subscript{N: int64(i * every)}, ty.Elem.Size)
		}
	}
	first := strides(m, start).Advanced(t, value.Subscript{SSA: line}, ty.Elem.Size)
	return first, func(m memory.Address, i int) memory.Address { return strides(m, t.Word(uint32(i*every))) }
}

// MultiplyAdd translates an OpCooperativeMatrixMulAddKHR.
func MultiplyAdd(t *value.Table) value.Value {
	t.RequireStage(ir.Compute)
	ty := checked(t, t.ResultType())
	var args []*ir.Value
	for operand := range 3 {
		checked(t, t.Arg(operand).Type)
		for four := range slices.Chunk(t.Arg(operand).Parts, 4) {
			args = append(args, t.Vector(4, func(c int) *ir.Value { return t.Numeric(four[c]) }))
		}
	}
	mode := productMode(t, t.Arg(0).Type.Elem, t.Arg(1).Type.Elem, t.Arg(2).Type.Elem, ty.Elem)
	var sums []*ir.Value
	for part := range ir.MatrixMode(ty.Length / 4) {
		attr := ir.Attr{Imm: uint64(mode | part*ir.MatrixLater)}
		sums = append(sums, t.Split(t.Emit(ir.OpMatrixProduct, ty.Elem.SSA.Vector(4), attr, args...))...)
	}
	return t.Assemble(ty, func(i int) value.Value { return value.Value{SSA: sums[i]} })
}

// productMode checks that the hardware has a product of such elements.
func productMode(t *value.Table, a, b, c, result *value.Type) (mode ir.MatrixMode) {
	var operands spv.CooperativeMatrixOperands
	if len(t.In.Operands) > 3 {
		operands = spv.CooperativeMatrixOperands(t.In.Word(3))
	}
	is := func(ty *value.Type, op spv.Op, bits uint8) bool { return ty.Op == op && ty.SSA.Bits == bits }
	all := func(op spv.Op, factors, sums uint8) bool {
		return is(a, op, factors) && is(b, op, factors) && is(c, op, sums) && is(result, op, sums)
	}
	if all(spv.OpTypeFloat, 16, 16) || all(spv.OpTypeFloat, 16, 32) {
		return 0
	}
	if !all(spv.OpTypeInt, 8, 32) {
		panic(fault.Unsupported.Errorf("a product of matrices of %d and %d bits, with sums of %d", a.SSA.Bits, b.SSA.Bits, result.SSA.Bits))
	}
	if operands&spv.CooperativeMatrixOperandsMatrixASignedComponentsKHR != 0 {
		mode |= ir.MatrixSignedA
	}
	if operands&spv.CooperativeMatrixOperandsMatrixBSignedComponentsKHR != 0 {
		mode |= ir.MatrixSignedB
	}
	const signedSums = spv.CooperativeMatrixOperandsMatrixCSignedComponentsKHR | spv.CooperativeMatrixOperandsMatrixResultSignedComponentsKHR
	switch {
	case operands&spv.CooperativeMatrixOperandsSaturatingAccumulationKHR == 0:
		return mode
	case operands&signedSums != signedSums:
		panic(fault.Unsupported.Errorf("a product of matrices that saturates unsigned sums"))
	}
	return mode | ir.MatrixSaturates
}
