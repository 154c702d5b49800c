package ranges

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// maxFacts bounds the facts that a question is put to, the nearest first.
const maxFacts = 32

// Facts lists the booleans that are known at some point, because of the branches
// that lead there. The empty list is nil.
type Facts struct {
	condition *ir.Value
	holds     bool
	rest      *Facts
}

// FactsByBlock returns what is known in each block of a shader, by ID.
func FactsByBlock(s *ir.Shader) []*Facts {
	known := make([]*Facts, len(s.Blocks))
	for _, b := range s.Blocks {
		if b.Idom != nil {
			known[b.ID] = known[b.Idom.ID]
		}
		if owner := b.List.Owner; b.Reachable && b == b.List.First && owner != nil && !owner.IsLoop {
			known[b.ID] = known[b.ID].with(owner.Cond(), b.List == &owner.Then, maxDepth)
		}
	}
	return known
}

// with adds a boolean, and those of its operands that it decides.
func (f *Facts) with(condition *ir.Value, holds bool, depth int) *Facts {
	switch {
	case depth == 0:
	case condition.Op == ir.OpINot:
		f = f.with(condition.Args[0], !holds, depth-1)
	case condition.Op == ir.OpIAnd && holds, condition.Op == ir.OpIOr && !holds:
		f = f.with(condition.Args[0], holds, depth/2).with(condition.Args[1], holds, depth/2)
	}
	return &Facts{condition, holds, f}
}

// all yields the nearest facts.
func (f *Facts) all(yield func(*Facts) bool) {
	for n := 0; f != nil && n < maxFacts && yield(f); n++ {
		f = f.rest
	}
}

// relations yields those of the facts that compare integers.
func (f *Facts) relations(yield func(relation) bool) {
	for fact := range f.all {
		if r, ok := relationOf(fact.condition, fact.holds); ok && !yield(r) {
			return
		}
	}
}

// Decide reports whether the facts give a scalar boolean a value, and which.
func (f *Facts) Decide(condition *ir.Value) (holds, decided bool) {
	for fact := range f.all {
		if fact.condition == condition {
			return fact.holds, true
		}
	}
	question, compares := relationOf(condition, true)
	if !compares {
		return false, false
	}
	possible := f.orders(question.a, question.b, question.signed)
	if question.b.IsConst() {
		possible &= f.interval(question.a, question.signed).against(rank(question.b, question.signed))
	}
	holds = possible&^question.orders == 0
	return holds, holds || possible&question.orders == 0
}

// orders returns how a may stand to b.
func (f *Facts) orders(a, b *ir.Value, signed bool) orders {
	possible := anyOrder
	for r := range f.relations {
		o := r.between(a, b) & r.reversed().between(a, b) & (r.between(b, a) & r.reversed().between(b, a)).reversed()
		if r.signed != signed {
			o |= o.reversed() // only whether they are equal carries over
		}
		possible &= o
	}
	return possible
}

// orders is a set of the ways in which one integer can stand to another.
type orders uint8

const (
	less orders = 1 << iota
	equal
	greater
	anyOrder = less | equal | greater
)

func (o orders) reversed() orders { return o&less<<2 | o&equal | o&greater>>2 }

// A relation says how a stands to b. If only one is a constant, it is b.
type relation struct {
	a, b   *ir.Value
	orders orders
	signed bool
}

// relationOf returns what it means that a comparison of integers holds, or does not.
func relationOf(v *ir.Value, holds bool) (r relation, ok bool) {
	switch v.Op {
	case ir.OpULt, ir.OpILt:
		r.orders = less
	case ir.OpUGe, ir.OpIGe:
		r.orders = equal | greater
	case ir.OpIEq:
		r.orders = equal
	case ir.OpINe:
		r.orders = less | greater
	default:
		return r, false
	}
	r.a, r.b, r.signed = v.Args[0], v.Args[1], v.Op == ir.OpILt || v.Op == ir.OpIGe
	if !holds {
		r.orders ^= anyOrder
	}
	if r.a.IsConst() {
		r = r.reversed()
	}
	return r, true
}

func (r relation) reversed() relation { return relation{r.b, r.a, r.orders.reversed(), r.signed} }

// isEquality reports whether r means the same with and without signs.
func (r relation) isEquality() bool { return r.orders == r.orders.reversed() }

// between returns the orders of a and b that r permits, if a is r's first operand.
// The strict orders rule out that the step by one wraps.
func (r relation) between(a, b *ir.Value) orders {
	switch {
	case !same(r.a, a):
	case same(r.b, b):
		return r.orders
	case r.orders == less && follows(r.b, b):
		return less | equal
	case r.orders == greater && follows(b, r.b):
		return equal | greater
	}
	return anyOrder
}

func same(a, b *ir.Value) bool { return a == b || a.IsConst() && b.Is(a.Imm) && a.Type == b.Type }

// follows reports whether a is b + 1.
func follows(a, b *ir.Value) bool { return a.Op == ir.OpIAdd && a.Args[0] == b && a.Args[1].Is(1) }
