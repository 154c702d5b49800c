package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// lowerMemory leaves loads and stores of up to four words, and of single 8-bit
// or 16-bit components. Push constants and constant data are only read in words.
//
//	a = load 64x4 [p]    becomes    a = (load 32x4 [p], load 32x4 [p] base=16)
func lowerMemory(c *context) bool {
	analysis := ranges.New(c.Shader)
	var lowest map[neighbourhood]uint32
	for v := range c.Values() {
		if isSmallAndConstant(v) {
			c.MarkDivergence(true)
			lowest = lowestBases(c)
			break
		}
	}
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.IsLoad() && !v.IsStore() || v.AccessType().Bits == 32 {
			return nil
		}
		t := v.AccessType()
		inWords := t.Bits == 64 || analysis.Alignment(v) >= 4 && (t.Bytes()%4 == 0 || v.IsLoad() && !v.Has(ir.Reads))
		switch {
		case inWords && v.IsLoad():
			return loadInWords(b, v)
		case isSmallAndConstant(v) && !v.Divergent:
			return loadThroughWords(b, v, analysis.Int(v.Offset()), lowest[neighbourhood{v.Block, v.Offset()}])
		case inWords:
			return storeEach(b, v, slices.Collect(slices.Chunk(toWords(b, b.Split(v.Data())), 4)))
		case v.IsStore() && t.Comps > 1:
			return storeEach(b, v, slices.Collect(slices.Chunk(b.Split(v.Data()), 1)))
		case t.Comps == 1 && v.Has(ir.Reads|ir.Writes):
			return nil
		}
		comps := make([]*ir.Value, t.Comps)
		for i := range comps {
			comps[i] = loadComponent(b, v, t.Vector(i).Bytes())
		}
		return b.Vec(comps...)
	}) || lowest != nil // marking divergence may have added phis
}

// A neighbourhood is the buffer loads of a block that differ only in their base.
type neighbourhood struct {
	block  *ir.Block
	offset *ir.Value
}

func lowestBases(c *context) map[neighbourhood]uint32 {
	lowest := map[neighbourhood]uint32{}
	for v := range c.Values() {
		if v.Op != ir.OpLoadBuffer {
			continue
		}
		key := neighbourhood{v.Block, v.Offset()}
		if base, ok := lowest[key]; !ok || v.Base < base {
			lowest[key] = v.Base
		}
	}
	return lowest
}

// isSmallAndConstant reports whether v loads 8-bit or 16-bit components from a
// buffer that nothing writes.
func isSmallAndConstant(v *ir.Value) bool {
	return v.Op == ir.OpLoadBuffer && v.Type.Bits < 32 && !v.ReadsMutable() && isPlain(v)
}

// loadThroughWords loads small components from a uniform address as the scalar
// unit must: it reads the aligned words around them, and shifts those by the
// offset's misalignment, of which some low bits may be known to be zero. Loads
// that differ only in their base come to share their words.
//
// An offset may be negative where the address is not. The words then start at
// the lowest base among those loads: one before the buffer would be merged with
// the next, and a scalar load that starts out of bounds reads only zeros.
func loadThroughWords(b *ir.Builder, v *ir.Value, known ranges.Int, lowest uint32) *ir.Value {
	size, moved := uint32(v.Type.Bits/8), uint32(0)
	if known.Zeros < 2 && known.Max >= 1<<31 {
		moved = lowest % 4
	}
	moved += (v.Base - moved) % size
	offset, base := v.Offset(), v.Base-moved
	if moved != 0 {
		offset = b.ALU(ir.OpIAdd, offset, b.Word(moved))
	}
	aligned := b.ALU(ir.OpIAnd, offset, b.Word(^uint32(3)))
	shift := b.ALU(ir.OpIAnd, b.ALU(ir.OpIShl, offset, b.Word(3)), b.Word(31))
	load := func(at uint32) *ir.Value {
		attr := v.Attr
		attr.Base = at &^ 3
		return b.Emit(v.Op, ir.Word, attr, v.Args[0], aligned)
	}
	comps := make([]*ir.Value, v.Type.Comps)
	for i := range comps {
		at := base + uint32(i)*size
		word := load(at)
		if known.Zeros < 2 || moved != 0 {
			word = b.ALU(ir.OpFunnel, load(at+4), word, shift)
		}
		comps[i] = b.Convert(ir.OpU2U, v.Type.Bits, b.ALU(ir.OpUShr, word, b.Word(at%4*8)))
	}
	return b.Vec(comps...)
}

func atOffset(v *ir.Value, bytes uint32) ir.Attr {
	attr := v.Attr
	attr.Base += bytes
	return attr
}

func loadInWords(b *ir.Builder, v *ir.Value) *ir.Value {
	var words []*ir.Value
	for n := int(v.Type.Bytes()+3) / 4; len(words) < n; {
		load := b.Emit(v.Op, ir.Word.Vector(min(n-len(words), 4)), atOffset(v, uint32(4*len(words))), v.Args...)
		words = append(words, b.Split(load)...)
	}
	size := int(v.Type.Bits)
	comps := make([]*ir.Value, v.Type.Comps)
	for i := range comps {
		if size == 64 {
			comps[i] = b.ALU(ir.OpPack64, words[2*i], words[2*i+1])
		} else {
			comps[i] = b.Convert(ir.OpU2U, v.Type.Bits, b.ALU(ir.OpUShr, words[i*size/32], b.Word(uint32(i*size%32))))
		}
	}
	return b.Vec(comps...)
}

func loadComponent(b *ir.Builder, v *ir.Value, bytes uint32) *ir.Value {
	if v.Has(ir.Reads) {
		return b.Emit(v.Op, v.Type.Scalar(), atOffset(v, bytes), v.Args...)
	}
	address := b.ALU(ir.OpIAdd, v.Offset(), b.Word(v.Base+bytes))
	attr, args := v.Attr, slices.Clone(v.Args)
	attr.Base, args[v.OffsetArg()] = 0, b.ALU(ir.OpIAnd, address, b.Word(^uint32(3)))
	shift := b.ALU(ir.OpIShl, address, b.Word(3)) // counts are modulo 32
	return b.Convert(ir.OpU2U, v.Type.Bits, b.ALU(ir.OpUShr, b.Emit(v.Op, ir.Word, attr, args...), shift))
}

func toWords(b *ir.Builder, comps []*ir.Value) (words []*ir.Value) {
	for i, comp := range comps {
		word := b.Convert(ir.OpU2U, 32, comp)
		switch shift := uint32(i) * uint32(comp.Type.Bits) % 32; {
		case comp.Type.Bits == 64:
			words = append(words, word, b.ALU(ir.OpHigh32, comp))
		case shift == 0:
			words = append(words, word)
		default:
			words[len(words)-1] = b.ALU(ir.OpIOr, words[len(words)-1], b.ALU(ir.OpIShl, word, b.Word(shift)))
		}
	}
	return words
}

// storeEach stores vectors one after another, and returns the last store.
func storeEach(b *ir.Builder, v *ir.Value, vectors [][]*ir.Value) (last *ir.Value) {
	var bytes uint32
	for _, comps := range vectors {
		data := b.Vec(comps...)
		last = b.Emit(v.Op, ir.Void, atOffset(v, bytes), withData(v, data)...)
		bytes += data.Type.Bytes()
	}
	return last
}
