// Package flow expresses forward jumps in an IR whose only jump is break.
//
// A path that jumps is left as an open end, the last block of some list. When
// translation arrives at the jump's target, the code there goes at the end of a
// list that all paths to the target run out of, and no other open path does:
//
//	if a { return }        if a {
//	rest              =>   } else { rest }
//
// If there is no such list, the paths set a flag that guards the code:
//
//	if a {                 if a {
//	    if b { return }        if b {} else { arrived = true }
//	}                 =>   } else { arrived = true }
//	rest                   if arrived { rest }
//
// A jump out of a loop is a break, with a flag if it leads anywhere but just
// after the loop. A path on which no lane goes on, after a kill, is forgotten:
// it may fall into whatever follows.
package flow

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
)

// Paths holds the paths that have jumped, and whose targets are still ahead.
type Paths struct {
	*arith.Builder
	open []openEnd
	loop *loop // the innermost
	// transit has the lists that a path runs out of between setting a flag and
	// the if that tests it. Nothing more may be put at their ends unguarded.
	transit map[*ir.List]bool
}

// A Target is a point ahead that paths may jump to.
type Target struct {
	start *ir.Block // dominates those paths, which all lie in its list
	mark  int       // the number of open ends that are older than the target
	loop  *loop
}

type openEnd struct {
	block *ir.Block
	to    *Target
}

type loop struct {
	*ir.Construct
	outer   *loop
	exit    *Target
	exited  bool
	escapes []escape
}

// An escape is a jump from inside a loop to past its exit.
type escape struct {
	to   *Target
	flag *ir.Variable
}

// NewPaths starts with one path, at the builder's cursor.
func NewPaths(b *arith.Builder) *Paths { return &Paths{Builder: b, transit: map[*ir.List]bool{}} }

// InLoop reports whether the current path is in a loop.
func (p *Paths) InLoop() bool { return p.loop != nil }

// NewTarget returns a target for the paths that start from the cursor.
func (p *Paths) NewTarget() *Target { return &Target{p.Block, len(p.open), p.loop} }

// Jump ends the current path.
func (p *Paths) Jump(to *Target) {
	l := p.loop
	switch {
	case to.loop == l:
		p.open = append(p.open, openEnd{p.Block, to})
		return
	case to == l.exit:
		l.exited = true
	default:
		i := slices.IndexFunc(l.escapes, func(e escape) bool { return e.to == to })
		if i < 0 {
			i, l.escapes = len(l.escapes), append(l.escapes, escape{to, p.newFlag(l.Before)})
		}
		p.setFlag(l.escapes[i].flag, p.Block, 1)
	}
	p.Break()
}

// newFlag returns a flag that is cleared at the end of a block.
func (p *Paths) newFlag(start *ir.Block) *ir.Variable {
	flag := p.Shader.NewVariable(ir.Bool, 1)
	p.setFlag(flag, start, 0)
	return flag
}

func (p *Paths) setFlag(flag *ir.Variable, in *ir.Block, to uint64) {
	p.Shader.At(in.End()).StoreVar(flag, p.Word(0), p.Const(ir.Bool, to))
}

func (p *Paths) ifFlag(flag *ir.Variable) *ir.Construct {
	return p.If(p.LoadVar(flag, p.Word(0)))
}

// EnterLoop starts a loop, from which a plain break leads to exit.
func (p *Paths) EnterLoop(exit *Target) *ir.Construct {
	p.loop = &loop{Construct: p.Loop(), outer: p.loop, exit: exit}
	return p.loop.Construct
}

// LeaveLoop sends each path that broke out of the loop on to its target.
func (p *Paths) LeaveLoop() {
	l := p.loop
	p.loop = l.outer
	p.Leave(l.Construct)
	for i, e := range l.escapes {
		if i == len(l.escapes)-1 && !l.exited {
			p.Jump(e.to)
			return
		}
		c := p.ifFlag(e.flag)
		p.Jump(e.to)
		p.Else(c)
	}
	if l.exited {
		p.Jump(l.exit)
	}
}

// Arrive moves the cursor to where the paths to a target continue together. It
// reports false if there are none.
func (p *Paths) Arrive(at *Target) bool {
	var arriving []*ir.Block
	passing := p.open[at.mark:at.mark]
	p.Spend(len(p.open) - at.mark)
	for _, e := range p.open[at.mark:] {
		if e.to == at {
			arriving = append(arriving, e.block)
		} else {
			passing = append(passing, e)
		}
	}
	p.open = p.open[:at.mark+len(passing)]
	root := at.start.List
	if len(arriving) == 0 || len(passing) == 0 {
		p.Cursor = root.Last.End()
		return len(arriving) > 0
	}

	crossed := map[*ir.List]bool{root: true}
	for _, e := range passing {
		for l := e.block.List; !crossed[l]; l = enclosing(l) {
			crossed[l] = true
		}
	}
	p.Spend(len(crossed))
	list := p.commonList(arriving, root)
	if !crossed[list] && !p.transit[list] {
		for !crossed[enclosing(list)] && !p.transit[enclosing(list)] {
			list = enclosing(list)
		}
		p.Cursor = list.Last.End()
		return true
	}
	flag := p.newFlag(at.start)
	for _, b := range arriving {
		p.setFlag(flag, b, 1)
		for l := b.List; l != list; l = enclosing(l) {
			p.Spend(1)
			p.transit[l] = true
		}
	}
	p.Cursor = list.Last.End()
	p.ifFlag(flag)
	return true
}

func enclosing(l *ir.List) *ir.List { return l.Owner.Before.List }

// commonList returns the innermost list that contains some blocks of root.
func (p *Paths) commonList(blocks []*ir.Block, root *ir.List) *ir.List {
	// chain leads from the first block up to root, and joins says where on it
	// the way up from another list ends.
	chain := []*ir.List{blocks[0].List}
	joins := map[*ir.List]int{chain[0]: 0}
	for l := chain[0]; l != root; {
		l = enclosing(l)
		joins[l], chain = len(chain), append(chain, l)
	}
	outermost := 0
	for _, b := range blocks[1:] {
		for l := b.List; ; l = enclosing(l) {
			if at, seen := joins[l]; seen {
				outermost = max(outermost, at)
				break
			}
			joins[l] = 0
		}
	}
	p.Spend(len(joins))
	return chain[outermost]
}
