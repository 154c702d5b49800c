package ir

// A Builder inserts instructions at a cursor. It does no folding.
type Builder struct {
	Shader *Shader
	Cursor
	// Exact is given to the ALU operations that it makes.
	Exact bool
	// Place is given to all that it makes. If there is none, that has the place of the
	// cursor's value, or else of an operand.
	Place Place
}

// At returns a builder for a position in s.
func (s *Shader) At(at Cursor) *Builder { return &Builder{Shader: s, Cursor: at} }

// Replacing returns a builder for code that is to replace v.
func (s *Shader) Replacing(v *Value) *Builder {
	return &Builder{Shader: s, Cursor: Before(v), Exact: v.Exact}
}

// Emit inserts any instruction.
func (b *Builder) Emit(op Op, t Type, attr Attr, args ...*Value) *Value {
	v := b.Shader.newValue(op, t, attr, args)
	v.Exact = b.Exact && v.IsALU()
	if b.Shader.Source != nil {
		v.Origin.Place = b.placeOf(v)
	}
	v.link(b.Cursor)
	return v
}

// ALU inserts an ALU operation other than a conversion.
func (b *Builder) ALU(op Op, args ...*Value) *Value {
	t := args[op.SizedArg()].Type
	if bits := ops[op].Result.Bits; bits != 0 {
		t.Bits = bits
	}
	return b.Emit(op, t, Attr{}, args...)
}

// Convert inserts a conversion to a size. Converting to a value's own size and
// kind returns the value.
func (b *Builder) Convert(op Op, bits uint8, a *Value) *Value {
	if bits == a.Type.Bits && (op == OpF2F || op == OpI2I || op == OpU2U) {
		return a
	}
	return b.Emit(op, Type{bits, a.Type.Comps}, Attr{}, a)
}

// Const inserts a constant with x in each component.
func (b *Builder) Const(t Type, x uint64) *Value {
	return b.Splat(b.Emit(OpConst, t.Scalar(), Attr{Imm: x & Ones(t.Bits)}), int(t.Comps))
}

// Word inserts a 32-bit constant.
func (b *Builder) Word(x uint32) *Value { return b.Const(Word, uint64(x)) }

// Bool inserts a boolean constant.
func (b *Builder) Bool(x bool) *Value { return b.Const(Bool, truth(x)) }

// Float inserts a float constant with x in each component.
func (b *Builder) Float(t Type, x float64) *Value { return b.Const(t, FloatBits(t.Bits, x)) }

// Undef inserts an undefined value.
func (b *Builder) Undef(t Type) *Value { return b.Emit(OpUndef, t, Attr{}) }

// Sysval inserts a read of a system value.
func (b *Builder) Sysval(s Sysval) *Value { return b.Emit(OpSysval, s.Type(), Attr{Imm: uint64(s)}) }

// Vec joins scalars. One scalar is returned as it is.
func (b *Builder) Vec(comps ...*Value) *Value {
	if len(comps) == 1 {
		return comps[0]
	}
	return b.Emit(OpVec, comps[0].Type.Vector(len(comps)), Attr{}, comps...)
}

// Splat returns a vector of n copies of a scalar.
func (b *Builder) Splat(a *Value, n int) *Value {
	comps := [4]*Value{a, a, a, a}
	return b.Vec(comps[:n]...)
}

// Mov inserts a mov that picks components of a.
func (b *Builder) Mov(a *Value, comps ...int) *Value {
	return b.Emit(OpMov, a.Type.Vector(len(comps)), Attr{Imm: uint64(MakeSwizzle(comps...))}, a)
}

// Extract returns component c of a, with no new instruction where a scalar
// already holds it.
func (b *Builder) Extract(a *Value, c int) *Value {
	a, c = a.Component(c)
	if a.Type.Comps == 1 {
		return a
	}
	return b.Mov(a, c)
}

// Split returns the components of a.
func (b *Builder) Split(a *Value) []*Value {
	comps := make([]*Value, a.Type.Comps)
	for c := range comps {
		comps[c] = b.Extract(a, c)
	}
	return comps
}

// NewPhi adds a phi with no sources to a block.
func (s *Shader) NewPhi(b *Block, t Type) *Value {
	v := s.newValue(OpPhi, t, Attr{}, nil)
	v.Origin.Place = b.joinPlace()
	v.link(b.Start())
	return v
}

// If inserts an if, and moves the cursor into its first side.
func (b *Builder) If(cond *Value) *Construct {
	branch := b.Emit(OpBranch, Void, Attr{}, cond)
	c := insertConstruct(b.Cursor, false)
	c.Place = branch.Origin.Place
	b.moveTo(c.Then.Last.End())
	return c
}

// Else moves the cursor to the end of c's second side.
func (b *Builder) Else(c *Construct) { b.moveTo(c.Else.Last.End()) }

// Loop inserts a loop, and moves the cursor into its body.
func (b *Builder) Loop() *Construct {
	c := insertConstruct(b.Cursor, true)
	c.Place = b.place()
	b.moveTo(c.Body.Last.End())
	return c
}

// Leave moves the cursor to just after c.
func (b *Builder) Leave(c *Construct) { b.moveTo(c.After.Start()) }

// moveTo moves the cursor, and goes on building for the same value.
func (b *Builder) moveTo(at Cursor) { b.Block, b.Before = at.Block, at.Before }

// Break inserts a break. The cursor must be at the end of its list.
func (b *Builder) Break() { b.Emit(OpBreak, Void, Attr{}) }

// LoadVar inserts a load of element index of a variable.
func (b *Builder) LoadVar(v *Variable, index *Value) *Value {
	return b.Emit(OpLoadVar, v.Type, Attr{Var: v}, index)
}

// StoreVar inserts a store to element index of a variable.
func (b *Builder) StoreVar(v *Variable, index, data *Value) {
	b.Emit(OpStoreVar, Void, Attr{Var: v}, index, data)
}
