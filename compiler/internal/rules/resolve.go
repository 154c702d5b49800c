package rules

import (
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// resolve binds a rule's variables, and works out where each node gets its bit
// size. Nodes that must agree in size form a class. A class has a fixed size,
// or takes it from its first node in the pattern.
func (p *parser) resolve(r *Rule) {
	s := sizer{parser: p}
	for i := range r.pattern {
		s.nodes, s.class = append(s.nodes, &r.pattern[i]), append(s.class, i)
	}
	for i := range r.replacement {
		s.nodes, s.class = append(s.nodes, &r.replacement[i]), append(s.class, len(s.class))
	}
	for i, n := range s.nodes {
		first := 0
		if i >= len(r.pattern) {
			first = len(r.pattern)
		}
		if n.op != ir.OpInvalid {
			s.operation(i, first)
			continue
		}
		n.same = r.variable(n.name)
		if n.same < 0 {
			p.failAt(n.line, n.column, fmt.Sprintf("the pattern has no variable %q", n.name))
		}
		s.join(n.same, i)
	}
	s.join(0, len(r.pattern))
	for i, n := range s.nodes {
		n.sizeOf = s.find(i)
		n.bits, n.float = s.nodes[n.sizeOf].bits, s.nodes[n.sizeOf].float
		switch {
		case n.bits == 0 && n.sizeOf >= len(r.pattern):
			p.failAt(n.line, n.column, "nothing gives this a bit size; add one, such as @32")
		case n.float && n.bits != 0 && n.bits < 16:
			p.failAt(n.line, n.column, fmt.Sprintf("there is no float of %d bits", n.bits))
		}
	}
}

// A sizer is a union-find over the nodes of a pattern and its replacement. A
// class is named by its first node, which holds what is known of it.
type sizer struct {
	*parser
	nodes []*node
	class []int
}

func (s *sizer) find(i int) int {
	for s.class[i] != i {
		i = s.class[i]
	}
	return i
}

func (s *sizer) join(i, j int) {
	a, b := s.find(i), s.find(j)
	s.class[max(a, b)] = min(a, b)
	s.constrain(j, s.nodes[max(a, b)].bits, s.nodes[max(a, b)].float)
}

func (s *sizer) constrain(i int, bits uint8, float bool) {
	root := s.nodes[s.find(i)]
	if bits != 0 && root.bits != 0 && bits != root.bits {
		s.failAt(s.nodes[i].line, s.nodes[i].column, fmt.Sprintf("this would have both %d and %d bits", root.bits, bits))
	}
	root.bits, root.float = max(root.bits, bits), root.float || float
}

// operation applies the signature of node i, whose expression starts at first.
func (s *sizer) operation(i, first int) {
	n := s.nodes[i]
	if n.op == ir.OpConst {
		s.constrain(i, 0, n.literal.isFloat)
		return
	}
	info := n.op.Info()
	sized := first + n.args[n.op.SizedArg()]
	s.constrain(i, info.Result.Bits, info.Result.Kind == ir.Float)
	if info.Result.Bits == 0 && info.Flags&ir.Conversion == 0 {
		s.join(i, sized)
	}
	for k, operand := range info.Args {
		arg := first + n.args[k]
		s.constrain(arg, operand.Bits, operand.Kind == ir.Float)
		if operand.Bits == 0 {
			s.join(sized, arg)
		}
		if l := &s.nodes[arg].literal; operand.Kind == ir.Float && !l.isFloat {
			*l = literal{isFloat: true, float: float64(l.int)}
		}
	}
}
