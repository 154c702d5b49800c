package ranges

import (
	"math/rand/v2"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// TestDecisionsHold takes the outcomes of some random comparisons for facts, and asks
// about another.
func TestDecisionsHold(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	edge := func() uint64 { return uint64(uint32(r.IntN(2))<<31 + uint32(r.IntN(5)-2)) }
	decisions := 0
	for range 100_000 {
		s := ir.NewShader(ir.Interface{Stage: ir.Fragment, WaveSize: 64})
		b := s.At(s.Entry().End())
		bits := map[*ir.Value]uint64{}
		var operands []*ir.Value
		for range 2 {
			x, k := b.Emit(ir.OpLoadInput, ir.Word, ir.Attr{}), b.Word(uint32(edge()))
			next := b.ALU(ir.OpIAdd, x, b.Word(uint32(1+r.IntN(2))))
			bits[x], bits[k] = edge(), k.Imm
			bits[next] = next.Eval([3]uint64{bits[x], next.Args[1].Imm})
			operands = append(operands, x, k, next)
		}
		apply := func(op ir.Op, x, y *ir.Value) *ir.Value {
			v := b.ALU(op, x, y)
			bits[v] = v.Eval([3]uint64{bits[x], bits[y]})
			return v
		}
		difference := apply(ir.OpISub, operands[0], operands[3])
		operands = append(operands, difference, apply(ir.OpUMin, difference, operands[1]))
		compare := func() *ir.Value {
			op := ir.OpILt + ir.Op(r.IntN(int(ir.OpINe-ir.OpILt)+1))
			return apply(op, operands[r.IntN(len(operands))], operands[r.IntN(len(operands))])
		}
		var facts *Facts
		for _, v := range []*ir.Value{compare(), compare(), apply(ir.OpIAnd, compare(), compare()), apply(ir.OpIOr, compare(), compare())} {
			facts = facts.with(v, bits[v] != 0, maxDepth)
		}
		question := compare()
		holds, decided := facts.Decide(question)
		if !decided {
			continue
		}
		decisions++
		if holds != (bits[question] != 0) {
			t.Fatalf("the last value is decided as %v, for the inputs %#x and %#x:\n%s", holds, bits[operands[0]], bits[operands[3]], s)
		}
	}
	if decisions < 5000 {
		t.Errorf("only %d of 100,000 questions were decided", decisions)
	}
}
