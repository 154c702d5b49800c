package ir

import "slices"

// Clone returns an independent copy of s, with dense value IDs.
func (s *Shader) Clone() *Shader {
	t := NewShader(s.Interface)
	t.Variables = slices.Clone(s.Variables)
	s.NewCopier(t.At(t.Entry().End())).List(&s.Body)
	t.UpdateCFG()
	return t
}

// A Copier copies code to a builder's cursor. An operand is replaced by its
// latest copy, or kept if it has none.
type Copier struct {
	*Builder
	values []*Value // by ID
	blocks map[*Block]*Block
	phis   []*Value // copied phis whose sources are yet to be filled in
}

// NewCopier returns a copier of the code that s has now.
func (s *Shader) NewCopier(to *Builder) *Copier {
	return &Copier{Builder: to, values: make([]*Value, s.NumValues()), blocks: map[*Block]*Block{}}
}

// Lookup returns what stands for v in the copy.
func (c *Copier) Lookup(v *Value) *Value {
	if int(v.ID) < len(c.values) && c.values[v.ID] != nil {
		return c.values[v.ID]
	}
	return v
}

// Bind makes w stand for v in the copy.
func (c *Copier) Bind(v, w *Value) { c.values[v.ID] = w }

// List copies a whole list.
func (c *Copier) List(l *List) { c.Range(l.First, l.Last) }

// Range copies the blocks from first to last of one list, and the constructs
// between them. It leaves out first's phis, which the caller binds, and last's
// branch.
func (c *Copier) Range(first, last *Block) {
	c.blockRange(first, last, false)
	c.fillPhis()
}

// Construct copies a construct, and the phis that follow it.
func (c *Copier) Construct(from *Construct) *Construct {
	c.blocks[from.Before] = c.Block
	to := c.construct(from)
	for phi := range from.After.Phis() {
		c.phi(phi)
	}
	c.fillPhis()
	return to
}

func (c *Copier) phi(v *Value) {
	c.values[v.ID] = c.Shader.NewPhi(c.Block, v.Type)
	c.values[v.ID].Origin = v.Origin
	c.phis = append(c.phis, v)
}

func (c *Copier) fillPhis() {
	for _, phi := range c.phis {
		for i, a := range phi.Args {
			c.values[phi.ID].AddSource(c.blocks[phi.From[i]], c.Lookup(a))
		}
	}
	c.phis = c.phis[:0]
}

func (c *Copier) blockRange(b, last *Block, withPhis bool) {
	for {
		for v := range b.Values() {
			switch {
			case v.Op == OpPhi && withPhis:
				c.phi(v)
			case v.Op != OpPhi && v.Op != OpBranch:
				c.Value(v)
			}
		}
		c.blocks[b] = c.Block
		if b == last {
			return
		}
		c.construct(b.Next)
		b, withPhis = b.Next.After, true
	}
}

// Value copies one instruction that is not a phi.
func (c *Copier) Value(v *Value) *Value {
	var room [4]*Value
	args := room[:0]
	for _, a := range v.Args {
		args = append(args, c.Lookup(a))
	}
	w := c.Emit(v.Op, v.Type, v.Attr, args...)
	w.Exact, w.Relaxed, w.Origin = v.Exact, v.Relaxed, v.Origin
	c.values[v.ID] = w
	return w
}

func (c *Copier) construct(from *Construct) *Construct {
	var to *Construct
	if from.IsLoop {
		to = c.Loop()
		c.blockRange(from.Body.First, from.Body.Last, true)
	} else {
		to = c.If(c.Lookup(from.Cond()))
		to.Before.Last.Origin = from.Before.Last.Origin
		c.blockRange(from.Then.First, from.Then.Last, true)
		c.Else(to)
		c.blockRange(from.Else.First, from.Else.Last, true)
	}
	to.DontFlatten, to.DontUnroll, to.Unroll = from.DontFlatten, from.DontUnroll, from.Unroll
	to.Place = from.Place
	c.Leave(to)
	return to
}
