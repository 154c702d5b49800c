package ir

// MarkDivergence sets Divergent on every value and construct.
//
// A value that is uniform in each iteration is not uniform after a loop that
// lanes leave at different times. Only a phi can say so, and MarkDivergence
// therefore closes such loops with [Shader.CloseLoop].
//
// If uniformIfs is false, every if counts as divergent.
func (s *Shader) MarkDivergence(uniformIfs bool) {
	d := divergence{shader: s}
	for _, b := range s.Blocks {
		if b.Next != nil {
			b.Next.Divergent = false
		}
		for v := range b.Values() {
			v.Divergent = false
		}
	}
	for v := range s.Values() {
		if s.diverges(v) || v.Op == OpBranch && !uniformIfs {
			d.mark(v)
		}
	}
	for _, v := range s.kills() {
		for loop := v.Block.Loop; loop != nil && !loop.Divergent; loop = loop.Before.Loop {
			d.markLoop(loop)
		}
	}
	for len(d.work) > 0 {
		v := d.work[len(d.work)-1]
		d.work = d.work[:len(d.work)-1]
		if v.Op == OpBranch {
			d.markIf(v.Block.Next)
		}
		for _, u := range v.Uses {
			if !s.converges(u) {
				d.mark(u.User)
			}
		}
	}
}

// kills returns the discards and demotes, which take lanes out of the loops
// around them as a break would.
func (s *Shader) kills() (list []*Value) {
	for v := range s.Values() {
		if v.IsKill() {
			list = append(list, v)
		}
	}
	return list
}

// diverges reports whether v can differ between lanes when its operands do not.
func (s *Shader) diverges(v *Value) bool {
	switch v.Op {
	case OpSysval:
		return !Sysval(v.Imm).Uniform()
	case OpReduce:
		return int(v.Imm) < s.WaveSize
	}
	return v.Has(Varying)
}

// converges reports whether a divergent operand leaves its user uniform.
func (s *Shader) converges(u Use) bool {
	switch u.User.Op {
	case OpReduce:
		return int(u.User.Imm) == s.WaveSize
	case OpShuffle:
		return u.Index == 0
	}
	return u.User.Has(Uniform)
}

type divergence struct {
	shader *Shader
	work   []*Value
}

func (d *divergence) mark(v *Value) {
	if !v.Divergent {
		v.Divergent = true
		d.work = append(d.work, v)
	}
}

func (d *divergence) markIf(c *Construct) {
	c.Divergent = true
	for phi := range c.After.Phis() {
		d.mark(phi)
	}
	loop := c.Before.Loop
	if loop == nil || loop.Divergent {
		return
	}
	for _, exit := range loop.After.Preds {
		if c.Contains(exit) {
			d.markLoop(loop)
			return
		}
	}
}

func (d *divergence) markLoop(loop *Construct) {
	loop.Divergent = true
	d.shader.CloseLoop(loop)
	for phi := range loop.After.Phis() {
		d.mark(phi)
	}
}
