package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// simplifyPhis removes a phi whose sources are one value, apart from itself and
// undefs.
//
//	loop { p = phi(a, p); f(p) }    becomes    loop { f(a) }
func simplifyPhis(c *context) bool {
	progress := false
	for _, block := range c.Blocks {
		for phi := range block.Phis() {
			if w := soleSource(c, phi); w != nil {
				phi.Replace(w)
				progress = true
			}
		}
	}
	return progress
}

func soleSource(c *context, phi *ir.Value) *ir.Value {
	var sole *ir.Value
	for _, src := range phi.Args {
		switch {
		case src == phi || src.IsUndef():
		case sole == nil:
			sole = src
		case !same(sole, src):
			return nil
		}
	}
	switch b := c.At(ir.After(phi)); {
	case sole == nil:
		return b.Undef(phi.Type)
	case sole.Block != phi.Block && sole.Block.Dominates(phi.Block):
		return sole
	case sole.IsConst():
		return b.Const(sole.Type, sole.Imm)
	}
	return nil
}
