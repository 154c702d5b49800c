// Package memory selects instructions for buffers, images, LDS and scratch
// memory, and loads their descriptors.
package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// maxInlinePush is how many words of push constants may arrive in SGPRs.
const maxInlinePush = 16

// droppedBits are those that a scalar load ignores in each part of its address, before it
// adds the parts. So two that are aligned only together must be added beforehand.
const droppedBits = 3

// A Selector selects loads, stores, atomics and operations on images.
type Selector struct {
	*emit.Emitter
	pushWords int // that arrive in SGPRs
}

// NewSelector lays out the program's descriptors.
func NewSelector(e *emit.Emitter) *Selector {
	e.Bindings = layOutSets(e.Interface)
	return &Selector{Emitter: e}
}

// BufferSize reads that of a buffer from its descriptor.
func (s *Selector) BufferSize(v *ir.Value) mir.Operand {
	return s.Split(s.descriptor(v.Res, v.Args[0], false))[isa.BufferSizeWord]
}

// IsScalarLoad reports whether v can go through the scalar cache, which stores
// do not update.
func IsScalarLoad(v *ir.Value) bool {
	return v.IsLoad() && !v.Divergent && !v.ReadsMutable() && v.Type.Bits == 32 && v.Access&(ir.Coherent|ir.Volatile) == 0 &&
		v.Space() != ir.SpaceShared && v.Space() != ir.SpaceScratch
}

// Memory selects an access to anything but an image.
func (s *Selector) Memory(v *ir.Value) []mir.Operand {
	space := v.Space()
	switch {
	case IsScalarLoad(v):
		return s.loadUniformly(v)
	case space == ir.SpaceShared:
		return s.shared(v)
	case space == ir.SpaceGlobal || space == ir.SpaceScratch:
		return s.flat(v)
	}
	offset, scalar := s.Word(v.Offset()), mir.Word(0)
	imm := v.Base
	if offset.IsConst() {
		offset, imm = mir.Operand{}, imm+uint32(offset.Value)
	} else if !offset.InVGPR() {
		scalar, imm = s.addWrapping(v, offset)
		offset = mir.Operand{}
	} else if imm > s.Target.MaxBufferOffset && s.mayWrap(v) {
		offset, imm = s.Add(offset, imm&^s.Target.MaxBufferOffset), imm&s.Target.MaxBufferOffset
	}
	scalar = s.Add(scalar, imm&^s.Target.MaxBufferOffset)
	if mir.IsLiteral(scalar, isa.B32) {
		scalar = s.Define(mir.OpCopy, mir.S1, scalar)
	}
	in, result := s.access(v, &isa.BufferOps, s.buffer(v), offset, scalar)
	in.Imm = int32(imm & s.Target.MaxBufferOffset)
	if offset.IsTemp() {
		in.Flags |= mir.FlagOffen
	}
	return result
}

// mayWrap reports whether an access's base may carry its offset past 32 bits. For
// memory that is only read, the optimiser has left no such base.
func (s *Selector) mayWrap(v *ir.Value) bool {
	return v.Space() == ir.SpaceBuffer && s.Ranges.Int(v.Offset()).Max >= 1<<31
}

// addWrapping divides an access's base between its offset, which is in an SGPR,
// and the instruction. The hardware adds those two without wrapping, but what
// stays within the offset's alignment cannot wrap.
func (s *Selector) addWrapping(v *ir.Value, offset mir.Operand) (sum mir.Operand, rest uint32) {
	if !s.mayWrap(v) {
		return offset, v.Base
	}
	rest = v.Base & (1<<min(s.Ranges.Int(v.Offset()).Zeros, 16) - 1)
	return s.Add(offset, v.Base-rest), rest
}

func (s *Selector) buffer(v *ir.Value) mir.Operand {
	if v.Res == nil {
		return s.rawBuffer(v.Space())
	}
	return s.descriptor(v.Res, v.Args[0], false)
}

// access emits a vector load, store or atomic, given its address operands.
func (s *Selector) access(v *ir.Value, ops *isa.Accesses, address ...mir.Operand) (*mir.Instr, []mir.Operand) {
	switch {
	case v.IsLoad():
		return s.finishAccess(v, ops.Load[int(v.Type.Bytes())], emit.Dwords(v.Type), append(address, mir.Operand{})...)
	case v.IsStore():
		return s.finishAccess(v, ops.Store[int(v.Data().Type.Bytes())], 0, append(address, s.Tuple(mir.VGPR, s.Words(v.Data())...))...)
	}
	op := ops.Atomic[v.Imm][int(v.Type.Bytes())]
	if op == nil {
		panic(emit.Unsupported(v))
	}
	data := s.FreshTuple(mir.VGPR, s.Words(v.Data())...)
	return s.finishAccess(v, op, atomicResult(v, op, data), append(address, data)...)
}

// atomicResult returns the size of an atomic's result. Except in global memory
// it replaces the data, both halves of a compare-and-swap's.
func atomicResult(v *ir.Value, op *isa.Op, data mir.Operand) int {
	switch {
	case len(v.Uses) == 0:
		return 0
	case op.Format == isa.Global:
		return emit.Dwords(v.Type)
	}
	return int(data.Size)
}

// finishAccess emits the instruction for v with a result of some size, and
// gives it the flags that follow from v.
func (s *Selector) finishAccess(v *ir.Value, op *isa.Op, size int, args ...mir.Operand) (*mir.Instr, []mir.Operand) {
	in := s.Emit(op, nil, args...)
	if v.ReadsMutable() {
		in.Flags |= mir.FlagMutable
	}
	switch isAtomic := op.Has(isa.Loads) && op.Has(isa.Stores); {
	case op.Format == isa.DS:
	case isAtomic && size > 0 && op.Format == isa.Global:
		in.Flags |= mir.FlagGLC
	case isAtomic && size > 0:
		in.Flags |= mir.FlagGLC | mir.FlagTied
	case !op.Has(isa.Stores) && v.Access&(ir.Coherent|ir.Volatile) != 0:
		in.Flags |= mir.FlagGLC
		if !s.Target.SharedMiddleCache {
			in.Flags |= mir.FlagDLC
		}
	}
	if v.Access&ir.Volatile != 0 {
		in.Flags |= mir.FlagEffect
	}
	var result []mir.Operand
	if size > 0 {
		in.Defs = s.One(s.NewTemp(mir.VGPR.Class(size)))
		result = s.Split(in.Defs[0])
	}
	if v.Has(ir.Visible) {
		s.excludeHelpers(in)
	}
	return in, result[:min(len(result), emit.Dwords(v.Type))]
}

func (s *Selector) loadUniformly(v *ir.Value) []mir.Operand {
	n, offset := emit.Dwords(v.Type), s.Word(v.Offset())
	if v.Space() == ir.SpaceGlobal {
		return s.loadFromAddress(v)
	}
	base := v.Base
	offset = s.Scalar(offset)
	switch {
	case offset.IsConst() && v.Space() == ir.SpacePush && uint64(base)+offset.Value < uint64(s.Interface.Push.Size()):
		return s.pushConstants(base+uint32(offset.Value), v)
	case offset.IsConst():
		offset, base = mir.Operand{}, base+uint32(offset.Value)
	default:
		offset, base = s.addWrapping(v, offset)
		offset, base = s.Add(offset, base&droppedBits), base&^droppedBits
	}
	loaded := s.ScalarLoad(isa.SBufferLoad[4*int(emit.ScalarSize(n))], s.buffer(v), offset, base)
	if offset.IsTemp() {
		s.Last().Flags |= mir.FlagSlow
	}
	return s.Split(loaded)[:n]
}

// loadExactly loads n words from an address and two offsets, and none past them.
func (s *Selector) loadExactly(address, offset mir.Operand, imm uint32, n int) []mir.Operand {
	if n == 3 {
		return append(s.loadExactly(address, offset, imm, 2), s.loadExactly(address, offset, imm+8, 1)...)
	}
	return s.Split(s.ScalarLoad(isa.SLoad[4*n], address, offset, imm))
}

// pushConstants takes words from SGPRs, as long as there are some to spare.
func (s *Selector) pushConstants(offset uint32, v *ir.Value) []mir.Operand {
	used, missing := v.UsedComponents(), 0
	for i := range uint32(v.Type.Comps) {
		if used>>i&1 != 0 && !s.HasArg(isa.ArgPushWord, offset/4+i) {
			missing++
		}
	}
	if s.pushWords+missing > maxInlinePush {
		return s.loadExactly(s.Pointer(isa.ArgPushAddress, 0), mir.Operand{}, offset, int(v.Type.Comps))
	}
	s.pushWords += missing
	words := make([]mir.Operand, v.Type.Comps)
	for i := range words {
		if used>>i&1 != 0 {
			words[i] = s.Arg(isa.ArgPushWord, offset/4+uint32(i))[0]
		}
	}
	return words
}

// excludeHelpers keeps helper lanes from running a store. It takes one
// instruction until registers are allocated, so that no copy loses them too.
func (s *Selector) excludeHelpers(in *mir.Instr) {
	if s.LiveLanes.IsReg() {
		in.Args, in.Defs = append(in.Args, s.LiveLanes), append(in.Defs, s.NewTemp(s.MaskClass()))
		in.Flags |= mir.FlagNoHelpers
	}
}
