package interp

import (
	"sync"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Program is a shader prepared for execution. Each component of a value has a
// register. A vec or a mov only renames registers, and values that live within
// one block share theirs, so that a wave's state stays in the cache.
type Program struct {
	shader *ir.Shader
	blocks [][]*ir.Value // by ID: what executes, without phis and terminators
	// homes has the registers of each value, by ID.
	homes        [][4]int32
	numRegisters int
	// outlives says, by ID, that a value is read after the loop that defines it,
	// where each lane must see the iteration in which it left.
	outlives []bool
	effects  map[*ir.Construct]*effects
	aliases  bool      // see [hasAliases]
	files    sync.Pool // of register files
	// See [Program.surveyMemory].
	granule      uint64
	ordersDevice bool
}

// Prepare returns the program for a shader, which must not change while the
// program is used. A program is not safe for concurrent use.
func Prepare(s *ir.Shader) *Program {
	p := &Program{
		shader: s, blocks: make([][]*ir.Value, len(s.Blocks)), homes: make([][4]int32, s.NumValues()),
		outlives: make([]bool, s.NumValues()), effects: map[*ir.Construct]*effects{}, aliases: hasAliases(s),
	}
	p.surveyMemory()
	lastUse, global := make([]*ir.Value, s.NumValues()), make([]bool, s.NumValues())
	for v := range s.Values() {
		forSources(v, func(source *ir.Value) {
			lastUse[source.ID] = v
			if source.Block != v.Block || v.Op == ir.OpPhi || v.Op == ir.OpBranch {
				global[source.ID] = true
			}
			if loop := source.Block.Loop; loop != nil && !loop.Contains(v.Block) {
				p.outlives[source.ID] = true
			}
		})
	}
	var free []int32
	release := func(v *ir.Value) {
		if !global[v.ID] && v.Op != ir.OpPhi {
			free, global[v.ID] = append(free, p.homes[v.ID][:v.Type.Comps]...), true
		}
	}
	for v := range s.Values() {
		for c := range int(v.Type.Comps) {
			switch home := &p.homes[v.ID][c]; {
			case renames(v):
				source, i := v.Component(c)
				*home = p.homes[source.ID][i]
			case len(free) > 0 && !global[v.ID] && v.Op != ir.OpPhi:
				*home, free = free[len(free)-1], free[:len(free)-1]
			default:
				*home = int32(p.numRegisters)
				p.numRegisters++
			}
		}
		if renames(v) || v.Op == ir.OpPhi || v.Has(ir.Terminator) {
			continue
		}
		p.blocks[v.Block.ID] = append(p.blocks[v.Block.ID], v)
		forSources(v, func(source *ir.Value) {
			if lastUse[source.ID] == v {
				release(source)
			}
		})
		if lastUse[v.ID] == nil {
			release(v)
		}
	}
	return p
}

func renames(v *ir.Value) bool { return v.IsVec() || v.IsMov() }

// forSources visits the values whose registers v reads.
func forSources(v *ir.Value, visit func(*ir.Value)) {
	if renames(v) {
		return
	}
	for _, a := range v.Args {
		for c := range int(a.Type.Comps) {
			source, _ := a.Component(c)
			visit(source)
		}
	}
}
