package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// waterfall serves a non-uniform descriptor index one value at a time, since a
// descriptor lives in scalar registers.
//
//	loop {
//	  %first = read_first %index
//	  if %index == %first { %r = sample %first, ...; break }
//	}
func waterfall(c *context) bool {
	var accesses []*ir.Value
	for v := range c.Values() {
		if v.Access&ir.NonUniform != 0 && len(descriptorIndices(v)) > 0 {
			accesses = append(accesses, v)
		}
	}
	for _, v := range slices.Backward(accesses) {
		b := c.At(ir.Before(v))
		loop := b.Loop()
		var served *ir.Value
		for _, i := range descriptorIndices(v) {
			first := b.Emit(ir.OpReadFirst, ir.Word, ir.Attr{}, v.Args[i])
			if equal := b.ALU(ir.OpIEq, v.Args[i], first); served == nil {
				served = equal
			} else {
				served = b.ALU(ir.OpIAnd, served, equal)
			}
			v.SetArg(i, first)
		}
		b.If(served)
		v.Access &^= ir.NonUniform
		v.MoveTo(b.Cursor)
		b.Break()
		loop.DontUnroll = true
	}
	if len(accesses) > 0 {
		c.UpdateCFG()
	}
	return len(accesses) > 0
}

// descriptorIndices returns which of v's operands are variable descriptor indices.
func descriptorIndices(v *ir.Value) (operands []int) {
	for i, r := range []*ir.Resource{v.Res, v.Sampler} {
		if r != nil && !v.Args[i].IsConst() {
			operands = append(operands, i)
		}
	}
	return operands
}
