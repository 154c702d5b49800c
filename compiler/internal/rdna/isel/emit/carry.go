package emit

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A Carry is that of a sum of two words. The IR has it as a comparison of the sum with
// one of its terms.
type Carry struct{ Sum, Term *ir.Value }

// CarryOf recognises one in a boolean.
func CarryOf(v *ir.Value) (c Carry, ok bool) {
	if v.Op != ir.OpULt || v.Args[0].Op != ir.OpIAdd || v.Args[0].Type != ir.Word {
		return c, false
	}
	c = Carry{v.Args[0], v.Args[1]}
	return c, c.Sum.Args[0] == c.Term || c.Sum.Args[1] == c.Term
}

// Other returns the term that the sum is not compared with.
func (c Carry) Other() *ir.Value {
	if c.Sum.Args[0] == c.Term {
		return c.Sum.Args[1]
	}
	return c.Sum.Args[0]
}

// PlusBit recognises x + b2i(bit).
func PlusBit(v *ir.Value) (x, bit *ir.Value, ok bool) {
	for i, a := range v.Args {
		if v.Op == ir.OpIAdd && a.Op == ir.OpB2I {
			return v.Args[1-i], a.Args[0], true
		}
	}
	return nil, nil, false
}
