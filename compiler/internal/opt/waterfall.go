package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// waterfall serves a non-uniform descriptor index one value at a time, since a
// descriptor lives in scalar registers. Translators from Direct3D call many an index
// non-uniform that plainly is not, and such a one needs no loop.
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
		v.Access &^= ir.NonUniform
		if !slices.ContainsFunc(descriptorIndices(v), func(i int) bool { return c.mayVary(v.Args[i], uniformDepth) }) {
			continue
		}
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

// uniformDepth bounds the search for what makes an index vary.
const uniformDepth = 8

// mayVary reports false only if v is the same in all lanes, in any trip of any loop.
// Unlike [ir.Shader.MarkDivergence], it leaves the shader as it is.
func (c *context) mayVary(v *ir.Value, depth int) bool {
	switch {
	case v.IsConst(), c.Stage == ir.Compute && c.Invocations() == 1:
		return false
	case v.Op == ir.OpSysval:
		return !ir.Sysval(v.Imm).Uniform()
	case depth == 0 || v.Pinned() || v.Has(ir.Varying):
		return true
	}
	return slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return c.mayVary(a, depth-1) })
}
