package ir

// The functions in this file change the structure. They keep the sources of
// phis attached to the right blocks, and leave the rest to UpdateCFG.

// handOver makes the phis that had a source from b have it from heir, which
// has taken b's place as a predecessor.
func (b *Block) handOver(heir *Block) {
	first, _ := heir.successors()
	if first == nil {
		return
	}
	for phi := range first.Phis() {
		for i, from := range phi.From {
			if from == b {
				phi.From[i] = heir
			}
		}
	}
}

// setNext attaches what follows b in its list; nil makes b the last block.
func (b *Block) setNext(c *Construct) {
	b.Next = c
	if c != nil {
		c.Before = b
	} else {
		b.List.Last = b
	}
}

// moveValues moves v and the values after it to the end of b.
func (b *Block) moveValues(v *Value) {
	for v != nil {
		next := v.next
		v.MoveTo(Cursor{Block: b})
		v = next
	}
}

// insertConstruct splits a block at a position, and puts an empty construct there.
func insertConstruct(at Cursor, isLoop bool) *Construct {
	head := at.Block
	c := &Construct{IsLoop: isLoop}
	for _, l := range c.Lists() {
		l.init(c)
	}
	c.After = &Block{List: head.List, Prev: c}
	c.After.moveValues(at.Before)
	c.After.setNext(head.Next)
	head.setNext(c)
	head.handOver(c.After)
	return c
}

// absorb appends tail, and all that follows it in its list, to b, which is
// last in its own. tail has no phis.
func (b *Block) absorb(tail *Block) {
	b.moveValues(tail.First)
	b.setNext(tail.Next)
	for c := b.Next; c != nil && tail.List != b.List; c = c.After.Next {
		c.After.List, b.List.Last = b.List, c.After
	}
	tail.handOver(b)
}

// truncate deletes v and the values after it in b, and the rest of b's list.
func (b *Block) truncate(v *Value) {
	for ; v != nil; v = v.next {
		v.Remove()
	}
	for c := b.Next; c != nil; c = c.After.Next {
		for _, l := range c.Lists() {
			l.clear()
		}
		for v := range c.After.Values() {
			v.Remove()
		}
	}
	b.setNext(nil)
}

func (l *List) clear() { l.First.truncate(l.First.First) }

// Remove deletes c and everything in it. The block after c must have no phis;
// it is merged into the block before.
func (c *Construct) Remove() {
	if !c.IsLoop {
		c.Before.Last.Remove()
	}
	for _, l := range c.Lists() {
		l.clear()
	}
	c.Before.absorb(c.After)
}

// Hoist moves the contents of l, a side of the if c, to just after c. The block
// after c must have no phis.
func (c *Construct) Hoist(l *List) {
	rest, last := c.After, c.After.List.Last
	c.After = &Block{List: rest.List, Prev: c}
	c.After.absorb(l.First)
	l.init(c)
	end := rest.List.Last
	if c.After.Next == nil {
		end = c.After
	}
	if end.Breaks() {
		rest.truncate(rest.First)
		end.setNext(nil)
		return
	}
	rest.List.Last = last
	end.absorb(rest)
}

// Inline replaces the if c with the contents of l, one of its sides. Each phi
// after c is replaced by its source from that side.
func (c *Construct) Inline(l *List) {
	for phi := range c.After.Phis() {
		// With no such source, the code after c is about to become unreachable.
		if src := phi.Source(l.Last); src != nil {
			phi.ReplaceUses(src)
		}
		phi.Remove()
	}
	c.Hoist(l)
	c.Remove()
}

// SwapSides exchanges the sides of the if c, and gives it a new condition.
func (c *Construct) SwapSides(cond *Value) {
	c.Before.Last.SetArg(0, cond)
	c.Then, c.Else = c.Else, c.Then
	for _, l := range c.Lists() {
		l.First.List = l
		for next := l.First.Next; next != nil; next = next.After.Next {
			next.After.List = l
		}
	}
}
