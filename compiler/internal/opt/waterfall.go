package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// waterfall serves a non-uniform descriptor index one value at a time, since a
// descriptor lives in scalar registers. Translators from Direct3D call many an index
// non-uniform that plainly is not, and such a one needs no loop. Accesses in a row
// with the same index share one.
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
	var runs [][]*ir.Value
	for _, v := range accesses {
		v.Access &^= ir.NonUniform
		last := len(runs) - 1
		switch {
		case !slices.ContainsFunc(descriptorIndices(v), func(i int) bool { return c.mayVary(v.Args[i], uniformDepth) }):
		case last >= 0 && joinRun(runs[last], v):
			runs[last] = append(runs[last], v)
		default:
			runs = append(runs, []*ir.Value{v})
		}
	}
	for _, run := range slices.Backward(runs) {
		serveInLoop(c, run)
	}
	if len(accesses) > 0 {
		c.UpdateCFG()
	}
	return len(accesses) > 0
}

// serveInLoop puts accesses with the same indices in a loop, at the place of the first.
func serveInLoop(c *context, run []*ir.Value) {
	b := c.At(ir.Before(run[0]))
	b.Loop().DontUnroll = true
	var served *ir.Value
	firsts := map[*ir.Value]*ir.Value{}
	for _, i := range descriptorIndices(run[0]) {
		index := run[0].Args[i]
		if firsts[index] == nil {
			firsts[index] = b.Emit(ir.OpReadFirst, ir.Word, ir.Attr{Access: ir.NonUniform}, index)
			if equal := b.ALU(ir.OpIEq, index, firsts[index]); served == nil {
				served = equal
			} else {
				served = b.ALU(ir.OpIAnd, served, equal)
			}
		}
		for _, v := range run {
			v.SetArg(i, firsts[index])
		}
	}
	b.If(served)
	for _, v := range run {
		v.MoveTo(b.Cursor)
	}
	b.Break()
}

// These bound a run, and so the registers that it takes: its accesses, and the
// instructions between its first and its last.
const maxRun, maxRunSpan = 4, 32

// joinRun reports whether v can follow a run at once. If so, it has moved the
// arithmetic between them that needs none of the run's results above the run.
func joinRun(run []*ir.Value, v *ir.Value) bool {
	first, indices := run[0], descriptorIndices(v)
	if len(run) == maxRun || v.Block != first.Block || !slices.Equal(indices, descriptorIndices(first)) ||
		slices.ContainsFunc(indices, func(i int) bool { return v.Args[i] != first.Args[i] }) {
		return false
	}
	behind := slices.Clone(run)
	isBehind := func(a *ir.Value) bool { return slices.Contains(behind, a) }
	var ahead []*ir.Value
	for between := first.Next(); between != v; between = between.Next() {
		switch {
		case isBehind(between):
		case between.Pinned() || between.Has(ir.Reads) || len(ahead)+len(behind) > maxRunSpan:
			return false
		case slices.ContainsFunc(between.Args, isBehind):
			behind = append(behind, between)
		default:
			ahead = append(ahead, between)
		}
	}
	if slices.ContainsFunc(v.Args, isBehind) {
		return false
	}
	for _, a := range ahead {
		a.MoveTo(ir.Before(first))
	}
	return true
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
