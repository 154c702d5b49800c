package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// rewrite offers each value to f, with a builder placed before it, and replaces
// the value with what f returns, unless that is nil. It reports progress.
func (c *context) rewrite(f func(b *ir.Builder, v *ir.Value) *ir.Value) bool {
	progress := false
	b := c.At(ir.Cursor{})
	for v := range c.Values() {
		b.Cursor, b.Exact = ir.Before(v), v.Exact
		if v.Op == ir.OpPhi {
			b.Cursor = ir.After(v)
		}
		if w := f(b, v); w != nil {
			v.ReplaceUses(w)
			v.RemoveTree()
			progress = true
		}
	}
	return progress
}

// restructure offers each construct to f, inner ones first. f reports whether
// it removed the construct. The control-flow graph is stale until the end.
func (c *context) restructure(f func(*ir.Construct) bool) bool {
	progress := restructureList(&c.Body, f)
	if progress {
		c.UpdateCFG()
	}
	return progress
}

func restructureList(l *ir.List, f func(*ir.Construct) bool) bool {
	progress := false
	for b := l.First; b.Next != nil; {
		construct := b.Next
		for _, inner := range construct.Lists() {
			progress = restructureList(inner, f) || progress
		}
		if f(construct) {
			progress = true
		} else {
			b = construct.After
		}
	}
	return progress
}

// same reports whether a and b are one value, or equal constants.
func same(a, b *ir.Value) bool { return a == b || a.IsConst() && b.Is(a.Imm) && a.Type == b.Type }

// isFree reports whether v costs no instruction of its own.
func isFree(v *ir.Value) bool {
	switch v.Op {
	case ir.OpConst, ir.OpUndef, ir.OpMov, ir.OpVec, ir.OpPhi, ir.OpSubscript, ir.OpFNeg, ir.OpFAbs, ir.OpFSat:
		return true
	}
	return false
}
