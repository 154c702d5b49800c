package link

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A number stands for a scalar. Two that are equal hold the same bits in a lane.
// Negative numbers are constants.
type number int32

const undefined number = 0

func (x number) isConstant() bool { return x < 0 }

// A numbering gives a number to each component of each value, in one walk that
// folds constants, looks through variables, and skips the side of an if that a
// constant rules out. The optimiser would find more, but it would take as long
// again as compiling the stage does.
type numbering struct {
	shader  *ir.Shader
	numbers [][4]number // by value
	last    number

	constants   []uint64 // by the complement of the number
	interned    map[uint64]number
	expressions map[expression]number // nil if only constants are of interest

	blocks    []blockState
	variables []variable
	// store has, for a store to a variable, the one before it; and for a load,
	// the one that it is known to read.
	store []*ir.Value
}

type blockState uint8

const (
	unreached blockState = iota
	certain              // has run, whenever the walk's position is reached
	possible
)

type variable struct {
	latest *ir.Value // store
	// loop is the first block of the latest loop that stores to the variable.
	// Stores from before it may have been overwritten by its last iteration.
	loop int32
}

// An expression is a scalar operation whose result depends only on its operands.
type expression struct {
	op, bits, comp uint8
	exact          bool
	base, selector uint32
	args           [3]number
}

func numberValues(s *ir.Shader) *numbering {
	n := &numbering{
		shader: s, numbers: make([][4]number, s.NumValues()), interned: map[uint64]number{},
		blocks: make([]blockState, len(s.Blocks)), variables: make([]variable, len(s.Variables)), store: make([]*ir.Value, s.NumValues()),
	}
	if s.Stage != ir.Fragment {
		n.expressions = make(map[expression]number, s.NumValues())
	}
	n.list(&s.Body)
	return n
}

func (n *numbering) of(v *ir.Value, c int) number { return n.numbers[v.ID][c] }

func (n *numbering) bits(constant number) uint64 { return n.constants[^constant] }

func (n *numbering) is(x number, bits uint64) bool { return x.isConstant() && n.bits(x) == bits }

func (n *numbering) fresh() number {
	n.last++
	return n.last
}

func (n *numbering) constant(bits uint64) number {
	x, ok := n.interned[bits]
	if !ok {
		x = ^number(len(n.constants))
		n.interned[bits], n.constants = x, append(n.constants, bits)
	}
	return x
}

func (n *numbering) list(l *ir.List) {
	for b := l.First; ; b = b.Next.After {
		n.blocks[b.ID] = certain
		for v := range b.Values() {
			n.value(v)
		}
		switch c := b.Next; {
		case c == nil:
			return
		case c.IsLoop:
			n.enterLoop(c)
			n.branch(&c.Body)
		case n.is(n.of(c.Cond(), 0), 1):
			n.list(&c.Then)
		case n.is(n.of(c.Cond(), 0), 0):
			n.list(&c.Else)
		default:
			n.branch(&c.Then)
			n.branch(&c.Else)
		}
	}
}

// branch walks a list that a lane may skip, or leave early.
func (n *numbering) branch(l *ir.List) {
	n.list(l)
	for id := l.First.ID; id <= l.Last.ID; id++ {
		if n.blocks[id] == certain {
			n.blocks[id] = possible
		}
	}
}

func (n *numbering) enterLoop(loop *ir.Construct) {
	for _, b := range n.shader.BlocksIn(loop) {
		for v := range b.Values() {
			if v.Op == ir.OpStoreVar {
				n.variables[v.Var.ID].loop = loop.Body.First.ID
			}
		}
	}
}

func (n *numbering) value(v *ir.Value) {
	switch v.Op {
	case ir.OpStoreVar:
		variable := &n.variables[v.Var.ID]
		n.store[v.ID], variable.latest = variable.latest, v
		return
	case ir.OpLoadVar:
		if n.resolve(v) {
			return
		}
	}
	for c := range int(v.Type.Comps) {
		n.numbers[v.ID][c] = n.component(v, c)
	}
}

// resolve numbers a load from a variable, if it is plain which stores it may
// read. A component keeps its number if they all agree.
func (n *numbering) resolve(load *ir.Value) bool {
	variable, index := n.variables[load.Var.ID], n.of(load.Args[0], 0)
	if variable.latest == nil {
		return variable.loop == 0
	}
	numbers, first := &n.numbers[load.ID], true
	// No array of varyings is longer, and a table would make this quadratic.
	for store, i := variable.latest, 0; store != nil && i < numSlots; store, i = n.store[store.ID], i+1 {
		stored := n.of(store.Args[0], 0)
		if !index.isConstant() || !stored.isConstant() || store.Block.ID < variable.loop {
			break
		}
		if stored != index {
			continue
		}
		for c := range int(load.Type.Comps) {
			if x := n.of(store.Data(), c); first {
				numbers[c] = x
			} else if x != numbers[c] {
				numbers[c] = n.fresh()
			}
		}
		if n.blocks[store.Block.ID] == certain {
			if first {
				n.store[load.ID] = store
			}
			return true
		}
		first = false
	}
	return false
}

func (n *numbering) component(v *ir.Value, c int) number {
	switch v.Op {
	case ir.OpUndef:
		return undefined
	case ir.OpConst:
		return n.constant(v.Imm)
	case ir.OpVec:
		return n.of(v.Args[c], 0)
	case ir.OpMov:
		return n.of(v.Args[0], v.Swizzle().At(c))
	case ir.OpPhi:
		if source := n.soleSource(v); source != nil {
			return n.of(source, c)
		}
	case ir.OpLoadInput:
		return n.expression(expression{op: uint8(v.Op), base: v.Base + uint32(c)})
	case ir.OpSysval, ir.OpLoadPush, ir.OpLoadUniform:
		e := expression{op: uint8(v.Op), bits: v.Type.Bits, comp: uint8(c), base: v.Base, selector: uint32(v.Imm)}
		if v.Res != nil {
			e.selector = uint32(v.Res.ID)
		}
		if n.operands(&e, v, 0) {
			return n.expression(e)
		}
	default:
		if v.IsALU() {
			return n.arithmetic(v, c)
		}
	}
	return n.fresh()
}

// soleSource returns the operand of a phi that only one path reaches, or nil.
func (n *numbering) soleSource(phi *ir.Value) (source *ir.Value) {
	if phi.Block.IsLoopHeader() {
		return nil
	}
	for i, from := range phi.From {
		if n.blocks[from.ID] == unreached {
			continue
		}
		if source != nil {
			return nil
		}
		source = phi.Args[i]
	}
	return source
}

// operands gives e a component of each of v's, and reports whether all are defined.
func (n *numbering) operands(e *expression, v *ir.Value, c int) bool {
	for i, a := range v.Args {
		e.args[i] = n.of(a, c)
		if e.args[i] == undefined {
			return false
		}
	}
	return true
}

func (n *numbering) arithmetic(v *ir.Value, c int) number {
	if a := n.deciding(v, c); a != nil {
		return n.of(a, c)
	}
	e := expression{op: uint8(v.Op), bits: v.Type.Bits, exact: v.Exact, selector: uint32(v.Args[v.Op.SizedArg()].Type.Bits)}
	if !n.operands(&e, v, c) {
		return n.fresh()
	}
	var bits [3]uint64
	for i, x := range e.args[:len(v.Args)] {
		if !x.isConstant() {
			return n.expression(e)
		}
		bits[i] = n.bits(x)
	}
	result := v.Eval(bits)
	if n.shader.Flushes(v) && ir.IsDenormal(v.Type.Bits, result) {
		return n.expression(e)
	}
	return n.constant(result)
}

// deciding returns the operand that a component of the ALU operation v equals
// whatever the others are, or nil.
func (n *numbering) deciding(v *ir.Value, c int) *ir.Value {
	switch v.Op {
	case ir.OpSelect:
		if cond := n.of(v.Args[0], c); cond.isConstant() {
			return v.Args[2-n.bits(cond)]
		}
	case ir.OpIAnd, ir.OpIOr:
		absorbing := uint64(0)
		if v.Op == ir.OpIOr {
			absorbing = ir.Ones(v.Type.Bits)
		}
		for _, a := range v.Args {
			if n.is(n.of(a, c), absorbing) {
				return a
			}
		}
	}
	return nil
}

func (n *numbering) expression(e expression) number {
	if n.expressions == nil {
		return n.fresh()
	}
	x, ok := n.expressions[e]
	if !ok {
		x = n.fresh()
		n.expressions[e] = x
	}
	return x
}
