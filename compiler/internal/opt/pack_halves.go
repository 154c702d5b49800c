package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

var packedOps = map[ir.Op]ir.Op{
	ir.OpFAdd: ir.OpPkAdd, ir.OpFMul: ir.OpPkMul, ir.OpFFma: ir.OpPkFma, ir.OpFMin: ir.OpPkMin, ir.OpFMax: ir.OpPkMax,
}

// packHalves does two operations on 16-bit floats in one instruction, where
// their operands already share words. Their results then share one too, so the
// pairing spreads from loads through the arithmetic and round loops.
//
//	%x:16 = fmul %a.low, %b.low
//	%y:16 = fmul %a.high, %b.low      become  pk_fmul %a, (pack16 %b.low, %b.low)
func packHalves(c *context) bool {
	var packs []*ir.Value
	for _, block := range c.Blocks {
		var waiting map[pairKey]*ir.Value
		for v := range block.Values() {
			if v.Type != (ir.Type{Bits: 16, Comps: 1}) || packedOps[v.Op] == ir.OpInvalid {
				continue
			}
			if key := keyOf(v); waiting[key] != nil {
				packs = append(packs, pair(c, waiting[key], v)...)
				delete(waiting, key)
			} else if waiting == nil {
				waiting = map[pairKey]*ir.Value{key: v}
			} else {
				waiting[key] = v
			}
		}
	}
	progress := len(packs) > 0
	for i := 0; i < len(packs); i++ {
		if pack := packs[i]; pack.Args[0].Op == ir.OpPhi && pack.Args[1].Op == ir.OpPhi &&
			pack.Args[0] != pack.Args[1] && pack.Args[0].Block == pack.Args[1].Block {
			packs = append(packs, pairPhis(c, pack.Args[0], pack.Args[1])...)
		}
	}
	return progress
}

// Operations with equal keys can be paired at no cost.
type pairKey struct {
	op   ir.Op
	args [3]origin
}

// An origin is where an operand comes from: a word, the phis of a block, or
// nowhere if it is a constant.
type origin struct {
	word    *ir.Value
	phis    *ir.Block
	negated bool
}

func keyOf(v *ir.Value) pairKey {
	key := pairKey{op: v.Op}
	for i, a := range v.Args {
		o := &key.args[i]
		o.negated = a.Op == ir.OpFNeg
		if o.negated {
			a = a.Args[0]
		}
		o.word, _ = a.HalfOf()
		switch {
		case a.Op == ir.OpPhi:
			o.phis = a.Block
		case o.word == nil && !a.IsConst():
			o.word = a // in both halves
		}
	}
	return key
}

// pair replaces two operations with one, in the place of the first, and returns
// its operands.
func pair(c *context, first, second *ir.Value) (packs []*ir.Value) {
	b, low, high := c.Replacing(first), first, second
	b.Exact = first.Exact || second.Exact
	if comesFromAbove(first) && !comesFromAbove(second) {
		low, high = second, first
	}
	for i := range low.Args {
		packs = append(packs, b.ALU(ir.OpPack16, recut(b, low.Args[i]), recut(b, high.Args[i])))
	}
	replaceWithHalves(b, b.ALU(packedOps[first.Op], packs...), low, high)
	return packs
}

func comesFromAbove(v *ir.Value) bool {
	_, upper := v.Args[len(v.Args)-1].HalfOf()
	return upper
}

// recut makes an operand again, since the second operation's may be defined
// after the first operation.
func recut(b *ir.Builder, v *ir.Value) *ir.Value {
	switch word, upper := v.HalfOf(); {
	case word != nil:
		return half(b, word, upper)
	case v.IsConst():
		return b.Const(v.Type, v.Imm)
	case v.Op == ir.OpFNeg && v.Args[0].Op != ir.OpFNeg:
		return b.ALU(v.Op, recut(b, v.Args[0]))
	case v.Op == ir.OpFNeg:
		return b.ALU(v.Op, v.Args[0])
	}
	return v
}

func half(b *ir.Builder, word *ir.Value, upper bool) *ir.Value {
	if upper {
		word = b.ALU(ir.OpUShr, word, b.Word(16))
	}
	return b.Convert(ir.OpU2U, 16, word)
}

func replaceWithHalves(b *ir.Builder, word, low, high *ir.Value) {
	halves := [...]*ir.Value{half(b, word, false), half(b, word, true)}
	low.Replace(halves[0])
	high.Replace(halves[1])
}

// pairPhis replaces two phis with one of a word, and returns its sources.
func pairPhis(c *context, low, high *ir.Value) (packs []*ir.Value) {
	phi := c.NewPhi(low.Block, ir.Word)
	for _, from := range low.From {
		b := c.At(from.End())
		// An undefined half must not spoil the other.
		source := func(of *ir.Value) *ir.Value {
			if v := of.Source(from); !v.IsUndef() {
				return v
			}
			return b.Const(of.Type, 0)
		}
		packs = append(packs, b.ALU(ir.OpPack16, source(low), source(high)))
		phi.AddSource(from, packs[len(packs)-1])
	}
	replaceWithHalves(c.At(ir.After(phi)), phi, low, high)
	return packs
}
