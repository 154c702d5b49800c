package opt

import (
	"encoding/binary"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

const (
	// A variable of up to maxSelectScalars components stays in registers, at
	// the cost of a select for each on every indexed access.
	maxSelectScalars = 32
	// A table this short is cheaper to select from than to load.
	maxSelectTable = 4
	// maxScratch is the hardware's limit for a lane of a wave of 64.
	maxScratch = 128<<10 - 16
)

// lowerVars finds a home for each variable that still has a dynamic index:
// constant data if it only ever holds one table, registers if it is small, and
// otherwise scratch memory.
//
//	float a[2]; r = a[i]    becomes    r = select(i == 1, a[1], a[0])
func lowerVars(c *context) bool {
	accesses := make([][]*ir.Value, len(c.Variables))
	for v := range c.Values() {
		if v.Var != nil {
			accesses[v.Var.ID] = append(accesses[v.Var.ID], v)
		}
	}
	progress := false
	for id, list := range accesses {
		if len(list) == 0 {
			continue
		}
		variable := c.Variables[id]
		if size := uint64(variable.Len) * uint64(memoryType(variable.Type).Bytes()); size+uint64(c.ScratchBytes) > maxScratch {
			panic(fault.Limit.Errorf("private arrays need more than %d bytes for each invocation", maxScratch))
		}
		scalars := variable.Len * uint32(variable.Type.Comps)
		if table := constantTable(variable, list); table != nil && scalars > maxSelectTable {
			toConstantData(c, list, table)
		} else if scalars <= maxSelectScalars {
			toSelects(c, list)
		} else {
			toScratch(c, list)
		}
		progress = true
	}
	return progress
}

// memoryType widens booleans and small components to words.
func memoryType(t ir.Type) ir.Type { return ir.Type{Bits: max(t.Bits, 32), Comps: t.Comps} }

// constantTable returns a variable's bytes if each element is only ever given
// one constant. A load then finds that constant or an undefined element, so it
// does not matter where the stores stand.
func constantTable(variable *ir.Variable, accesses []*ir.Value) []byte {
	stride := int(memoryType(variable.Type).Bytes())
	table, stored := make([]byte, int(variable.Len)*stride), make([]bool, variable.Len)
	for _, v := range accesses {
		if v.Op != ir.OpStoreVar {
			continue
		}
		index := v.Args[0]
		if !index.IsConst() || index.Imm >= uint64(variable.Len) {
			return nil
		}
		var data []byte
		for i := range int(variable.Type.Comps) {
			comp, _ := v.Data().Component(i)
			if !comp.IsConst() {
				return nil
			}
			data = binary.LittleEndian.AppendUint64(data, comp.Imm)[:len(data)+stride/int(variable.Type.Comps)]
		}
		element := table[int(index.Imm)*stride:][:stride]
		if stored[index.Imm] && !slices.Equal(element, data) {
			return nil
		}
		copy(element, data)
		stored[index.Imm] = true
	}
	return table
}

func toConstantData(c *context, accesses []*ir.Value, table []byte) {
	base := 0
	for base < len(c.Constants) && !slices.Equal(c.Constants[base:min(base+len(table), len(c.Constants))], table) {
		base += 4
	}
	if base == len(c.Constants) {
		c.Constants = slices.Concat(c.Constants, table)
	}
	for _, v := range accesses {
		if v.Op == ir.OpLoadVar {
			v.ReplaceUses(loadElement(c.Replacing(v), ir.OpLoadConstant, uint32(base), v))
		}
		v.Remove()
	}
}

func toScratch(c *context, accesses []*ir.Value) {
	variable, base := accesses[0].Var, c.ScratchBytes
	t := memoryType(variable.Type)
	c.ScratchBytes += variable.Len * t.Bytes()
	for _, v := range accesses {
		if b := c.Replacing(v); v.Op == ir.OpLoadVar {
			v.ReplaceUses(loadElement(b, ir.OpLoadScratch, base, v))
		} else {
			widen := ir.OpU2U
			if variable.Type.Bits == 1 {
				widen = ir.OpB2I
			}
			b.Emit(ir.OpStoreScratch, ir.Void, ir.Attr{Base: base}, elementOffset(b, v), b.Convert(widen, t.Bits, v.Data()))
		}
		v.Remove()
	}
}

func elementOffset(b *ir.Builder, access *ir.Value) *ir.Value {
	return b.ALU(ir.OpIMul, access.Args[0], b.Word(memoryType(access.Var.Type).Bytes()))
}

func loadElement(b *ir.Builder, op ir.Op, base uint32, load *ir.Value) *ir.Value {
	data := b.Emit(op, memoryType(load.Type), ir.Attr{Base: base}, elementOffset(b, load))
	if load.Type.Bits == 1 {
		return b.ALU(ir.OpINe, data, b.Const(data.Type, 0))
	}
	return b.Convert(ir.OpU2U, load.Type.Bits, data)
}

// toSelects leaves only constant indices, for varsToSSA to finish.
func toSelects(c *context, accesses []*ir.Value) {
	for _, v := range accesses {
		if v.Args[0].IsConst() {
			continue
		}
		b := c.Replacing(v)
		var result *ir.Value
		for i := range v.Var.Len {
			index := b.Word(i)
			element := b.LoadVar(v.Var, index)
			hit := b.Splat(b.ALU(ir.OpIEq, v.Args[0], index), int(v.Var.Type.Comps))
			switch {
			case v.Op == ir.OpStoreVar:
				b.StoreVar(v.Var, index, b.ALU(ir.OpSelect, hit, v.Data(), element))
			case i == 0:
				result = element
			default:
				result = b.ALU(ir.OpSelect, hit, element, result)
			}
		}
		v.Replace(result)
	}
}
