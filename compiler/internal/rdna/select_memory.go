package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// maxInlinePush is how many words of push constants may arrive in SGPRs.
const maxInlinePush = 16

// A memorySelector selects loads, stores, atomics and operations on images.
type memorySelector struct {
	*emitter
	pushWords int // that arrive in SGPRs
}

// newMemorySelector lays out the program's descriptors.
func newMemorySelector(e *emitter) *memorySelector {
	e.Bindings = layOutSets(e.iface)
	return &memorySelector{emitter: e}
}

// bufferSize reads that of a buffer from its descriptor.
func (s *memorySelector) bufferSize(v *ir.Value) operand {
	return s.split(s.descriptor(v.Res, v.Args[0], false))[isa.BufferSizeWord]
}

// isScalarLoad reports whether v can go through the scalar cache, which stores
// do not update.
func isScalarLoad(v *ir.Value) bool {
	return v.IsLoad() && !v.Divergent && !v.ReadsMutable() && v.Type.Bits == 32 && v.Access&(ir.Coherent|ir.Volatile) == 0 &&
		v.Space() != ir.SpaceShared && v.Space() != ir.SpaceScratch
}

// memory selects an access to anything but an image.
func (s *memorySelector) memory(v *ir.Value) []operand {
	space := v.Space()
	switch {
	case isScalarLoad(v):
		return s.loadUniformly(v)
	case space == ir.SpaceShared:
		return s.shared(v)
	case space == ir.SpaceGlobal || space == ir.SpaceScratch:
		return s.flat(v)
	}
	offset, scalar := s.word(v.Offset()), word(0)
	imm := v.Base
	if offset.isConst() {
		offset, imm = operand{}, imm+uint32(offset.value)
	} else if !offset.inVGPR() {
		scalar, imm = s.addWrapping(v, offset)
		offset = operand{}
	} else if imm > s.target.MaxBufferOffset && s.mayWrap(v) {
		offset, imm = s.add(offset, imm&^s.target.MaxBufferOffset), imm&s.target.MaxBufferOffset
	}
	if scalar = s.add(scalar, imm&^s.target.MaxBufferOffset); isLiteral(scalar, isa.B32) {
		scalar = s.define(opCopy, s1, scalar)
	}
	in, result := s.access(v, &isa.BufferOps, s.buffer(v), offset, scalar)
	if in.imm = int32(imm & s.target.MaxBufferOffset); offset.isTemp() {
		in.flags |= flagOffen
	}
	return result
}

// mayWrap reports whether an access's base may carry its offset past 32 bits. For
// memory that is only read, the optimiser has left no such base.
func (s *memorySelector) mayWrap(v *ir.Value) bool {
	return v.Space() == ir.SpaceBuffer && s.ranges.Int(v.Offset()).Max >= 1<<31
}

// addWrapping divides an access's base between its offset, which is in an SGPR,
// and the instruction. The hardware adds those two without wrapping, but what
// stays within the offset's alignment cannot wrap.
func (s *memorySelector) addWrapping(v *ir.Value, offset operand) (sum operand, rest uint32) {
	if !s.mayWrap(v) {
		return offset, v.Base
	}
	rest = v.Base & (1<<min(s.ranges.Int(v.Offset()).Zeros, 16) - 1)
	return s.add(offset, v.Base-rest), rest
}

func (s *memorySelector) buffer(v *ir.Value) operand {
	if v.Res == nil {
		return s.rawBuffer(v.Space())
	}
	return s.descriptor(v.Res, v.Args[0], false)
}

// access emits a vector load, store or atomic, given its address operands.
func (s *memorySelector) access(v *ir.Value, ops *isa.Accesses, address ...operand) (*instr, []operand) {
	switch {
	case v.IsLoad():
		return s.finishAccess(v, ops.Load[int(v.Type.Bytes())], dwords(v.Type), append(address, operand{})...)
	case v.IsStore():
		return s.finishAccess(v, ops.Store[int(v.Data().Type.Bytes())], 0, append(address, s.tuple(vgpr, s.words(v.Data())...))...)
	}
	op := ops.Atomic[v.Imm][int(v.Type.Bytes())]
	if op == nil {
		panic(unsupported(v))
	}
	data := s.freshTuple(vgpr, s.words(v.Data())...)
	return s.finishAccess(v, op, atomicResult(v, op, data), append(address, data)...)
}

// atomicResult returns the size of an atomic's result. Except in global memory
// it replaces the data, both halves of a compare-and-swap's.
func atomicResult(v *ir.Value, op *isa.Op, data operand) int {
	switch {
	case len(v.Uses) == 0:
		return 0
	case op.Format == isa.Global:
		return dwords(v.Type)
	}
	return int(data.size)
}

// finishAccess emits the instruction for v with a result of some size, and
// gives it the flags that follow from v.
func (s *memorySelector) finishAccess(v *ir.Value, op *isa.Op, size int, args ...operand) (*instr, []operand) {
	in := s.emit(op, nil, args...)
	if v.ReadsMutable() {
		in.flags |= flagMutable
	}
	switch isAtomic := op.Has(isa.Loads) && op.Has(isa.Stores); {
	case op.Format == isa.DS:
	case isAtomic && size > 0 && op.Format == isa.Global:
		in.flags |= flagGLC
	case isAtomic && size > 0:
		in.flags |= flagGLC | flagTied
	case !op.Has(isa.Stores) && v.Access&(ir.Coherent|ir.Volatile) != 0:
		in.flags |= flagGLC | flagDLC
	}
	if v.Access&ir.Volatile != 0 {
		in.flags |= flagEffect
	}
	var result []operand
	if size > 0 {
		in.defs = s.one(s.newTemp(class{vgpr, uint8(size)}))
		result = s.split(in.defs[0])
	}
	if v.Has(ir.Visible) {
		s.excludeHelpers(in)
	}
	return in, result[:min(len(result), dwords(v.Type))]
}

func (s *memorySelector) loadUniformly(v *ir.Value) []operand {
	n, offset := dwords(v.Type), s.word(v.Offset())
	if v.Space() == ir.SpaceGlobal {
		far := v.Base &^ s.target.MaxScalarOffset
		address := s.cached(cacheKey{kind: cachedAddress, a: uint32(v.Offset().ID), b: far}, func() operand {
			return s.tuple(sgpr, s.addWide(s.words(v.Offset()), far)...)
		})
		return s.loadExactly(address, v.Base&s.target.MaxScalarOffset, n)
	}
	base := v.Base
	switch offset = s.scalar(offset); {
	case offset.isConst() && v.Space() == ir.SpacePush && uint64(base)+offset.value < uint64(s.iface.Push.Size()):
		return s.pushConstants(base+uint32(offset.value), v)
	case offset.isConst():
		offset, base = operand{}, base+uint32(offset.value)
	default:
		offset, base = s.addWrapping(v, offset)
	}
	loaded := s.scalarLoad(isa.SBufferLoad[4*int(scalarSize(n))], s.buffer(v), offset, base)
	if offset.isTemp() {
		s.last().flags |= flagSlow
	}
	return s.split(loaded)[:n]
}

// loadExactly loads n words from an address, and none past them.
func (s *memorySelector) loadExactly(address operand, offset uint32, n int) []operand {
	if n == 3 {
		return append(s.loadExactly(address, offset, 2), s.loadExactly(address, offset+8, 1)...)
	}
	return s.split(s.scalarLoad(isa.SLoad[4*n], address, operand{}, offset))
}

// pushConstants takes words from SGPRs, as long as there are some to spare.
func (s *memorySelector) pushConstants(offset uint32, v *ir.Value) []operand {
	used, missing := v.UsedComponents(), 0
	for i := range uint32(v.Type.Comps) {
		if used>>i&1 != 0 && !s.hasArg(isa.ArgPushWord, offset/4+i) {
			missing++
		}
	}
	if s.pushWords+missing > maxInlinePush {
		return s.loadExactly(s.pointer(isa.ArgPushAddress, 0), offset, int(v.Type.Comps))
	}
	s.pushWords += missing
	words := make([]operand, v.Type.Comps)
	for i := range words {
		if used>>i&1 != 0 {
			words[i] = s.arg(isa.ArgPushWord, offset/4+uint32(i))[0]
		}
	}
	return words
}

// addWide adds a constant to an address of two words.
func (s *memorySelector) addWide(address []operand, n uint32) []operand {
	if n == 0 {
		return address
	}
	low := s.binary(ir.OpIAdd, word(n), address[0])
	carry := s.valu(isa.VCndmaskB32, word(0), word(1), s.binary(ir.OpULt, low, word(n)))
	return s.several(low, s.binary(ir.OpIAdd, carry, address[1]))
}

// flat selects an access to global or scratch memory.
func (s *memorySelector) flat(v *ir.Value) []operand {
	var vector, scalar operand
	ops, imm := &isa.GlobalOps, v.Base&s.target.MaxFlatOffset
	if v.Space() == ir.SpaceScratch {
		ops = &isa.ScratchOps
		switch offset := s.add(s.word(v.Offset()), v.Base&^s.target.MaxFlatOffset); {
		case offset.inVGPR():
			vector = offset
		case offset.isTemp():
			scalar = offset
		case offset.value != 0:
			scalar = s.define(opCopy, s1, offset)
		}
	} else if address := s.words(v.Offset()); address[0].inVGPR() || address[1].inVGPR() {
		vector = s.tuple(vgpr, s.addWide(address, v.Base&^s.target.MaxFlatOffset)...)
	} else {
		vector, scalar = s.vector(word(v.Base&^s.target.MaxFlatOffset)), s.tuple(sgpr, address...)
	}
	in, result := s.access(v, ops, vector, scalar)
	in.imm = int32(imm)
	return result
}

// excludeHelpers keeps helper lanes from running a store. It takes one
// instruction until registers are allocated, so that no copy loses them too.
func (s *memorySelector) excludeHelpers(in *instr) {
	if s.liveLanes.isReg() {
		in.args, in.defs = append(in.args, s.liveLanes), append(in.defs, s.newTemp(s.maskClass()))
		in.flags |= flagNoHelpers
	}
}
