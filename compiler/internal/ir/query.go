package ir

// IsConst reports whether v is a constant. Constants are scalars.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Is reports whether v is the constant with these bits.
func (v *Value) Is(bits uint64) bool { return v.Op == OpConst && v.Imm == bits }

// IsUndef reports whether v may be taken to be any value.
func (v *Value) IsUndef() bool { return v.Op == OpUndef }

// IsALU reports whether v computes each component from the same component of
// its operands, and from nothing else. Neither vec nor mov does.
func (v *Value) IsALU() bool { return ops[v.Op].Eval != nil }

// IsVec reports whether v joins scalars into a vector.
func (v *Value) IsVec() bool { return v.Op == OpVec }

// IsMov reports whether v picks components of a vector.
func (v *Value) IsMov() bool { return v.Op == OpMov }

// UsedOnce reports whether exactly one operand is v.
func (v *Value) UsedOnce() bool { return len(v.Uses) == 1 }

// Has reports whether v's operation has any of the flags.
func (v *Value) Has(f Flags) bool { return ops[v.Op].Flags&f != 0 }

// HasEffect reports whether v must stay even if nothing uses it.
func (v *Value) HasEffect() bool {
	return v.Has(Writes|Effect|Terminator) || v.Access&Volatile != 0
}

// ReadsMutable reports whether v reads memory that may change while the shader
// runs.
func (v *Value) ReadsMutable() bool { return v.Has(Reads) && v.Access&Reorder == 0 }

// NeedsQuad reports whether v reads the other lanes of its 2x2 quad, helper
// lanes included.
func (v *Value) NeedsQuad() bool {
	return v.Has(Quad) || v.Op == OpSample && v.Tex&(TexLod|TexDdx) == 0
}

// Pinned reports whether v's result or effect depends on where it runs.
func (v *Value) Pinned() bool {
	return v.Op == OpPhi || v.HasEffect() || v.ReadsMutable() || v.NeedsQuad() || v.Has(Subgroup|LaneState)
}

// Swizzle returns the components that a mov or quad_swizzle picks.
func (v *Value) Swizzle() Swizzle { return Swizzle(v.Imm) }

// Component follows component c of v through vecs and movs, and returns the
// value and component that define it.
func (v *Value) Component(c int) (*Value, int) {
	for {
		switch v.Op {
		case OpVec:
			v, c = v.Args[c], 0
		case OpMov:
			v, c = v.Args[0], v.Swizzle().At(c)
		default:
			return v, c
		}
	}
}

// UsedComponents returns a mask of the components of v that something reads.
func (v *Value) UsedComponents() uint8 {
	var mask uint8
	for _, u := range v.Uses {
		if u.User.Op == OpPhi && len(u.User.Args) == 1 {
			mask |= u.User.UsedComponents()
			continue
		}
		if !u.User.IsMov() {
			return 1<<v.Type.Comps - 1
		}
		for c := range int(u.User.Type.Comps) {
			mask |= 1 << u.User.Swizzle().At(c)
		}
	}
	return mask
}

// A Swizzle lists up to four component numbers, two bits each.
type Swizzle uint8

// MakeSwizzle returns the swizzle that picks comps in order.
func MakeSwizzle(comps ...int) Swizzle {
	var s Swizzle
	for i, c := range comps {
		s |= Swizzle(c) << (2 * i)
	}
	return s
}

// At returns the i-th component number.
func (s Swizzle) At(i int) int { return int(s >> (2 * i) & 3) }

// Speculatable reports whether v may run in lanes that would not have reached
// it. An address or a descriptor index may be valid only where it is used.
func (v *Value) Speculatable() bool {
	switch {
	case v.Pinned() || v.Op == OpLoadGlobal || v.Op == OpIntersectRay:
		return false
	case v.Sampler != nil && !v.TexArg(TexSampler).IsConst():
		return false
	}
	return v.Res == nil || v.Args[0].IsConst()
}

// IsTextureRead reports whether v reads or queries an image.
func (v *Value) IsTextureRead() bool { return v.Has(Image) && !v.Has(Writes) }

// A Space is a kind of memory.
type Space uint8

// The spaces that are addressed by offset.
const (
	NoSpace Space = iota
	SpacePush
	SpaceConstant
	SpaceUniform
	SpaceBuffer
	SpaceShared
	SpaceScratch
	SpaceGlobal
)

// Space returns the memory that a load, store or atomic with a byte offset
// accesses, and NoSpace for any other instruction.
func (v *Value) Space() Space {
	switch v.Op {
	case OpLoadPush:
		return SpacePush
	case OpLoadConstant:
		return SpaceConstant
	case OpLoadUniform:
		return SpaceUniform
	case OpLoadBuffer, OpStoreBuffer, OpAtomicBuffer:
		return SpaceBuffer
	case OpLoadShared, OpStoreShared, OpAtomicShared:
		return SpaceShared
	case OpLoadScratch, OpStoreScratch:
		return SpaceScratch
	case OpLoadGlobal, OpStoreGlobal, OpAtomicGlobal:
		return SpaceGlobal
	}
	return NoSpace
}

// IsLoad reports whether v only reads from a [Space].
func (v *Value) IsLoad() bool { return v.Space() != NoSpace && !v.Has(Writes) }

// IsStore reports whether v only writes to a [Space].
func (v *Value) IsStore() bool { return v.Space() != NoSpace && v.Type == Void }

// OffsetArg returns the index of the offset or address of an access to a [Space].
func (v *Value) OffsetArg() int {
	if v.Res != nil {
		return 1
	}
	return 0
}

// Offset returns the offset or address of an access to a [Space], without Base.
func (v *Value) Offset() *Value { return v.Args[v.OffsetArg()] }

// Data returns what a store or atomic writes.
func (v *Value) Data() *Value { return v.Args[len(v.Args)-1] }

// AccessType returns the type that a load, store or atomic moves.
func (v *Value) AccessType() Type {
	if v.IsStore() {
		return v.Data().Type
	}
	return v.Type
}

// Fold returns the result of the scalar ALU operation v, if its operands are
// constants.
func (v *Value) Fold() (uint64, bool) {
	if !v.IsALU() {
		return 0, false
	}
	var x [3]uint64
	for i, a := range v.Args {
		if !a.IsConst() {
			return 0, false
		}
		x[i] = a.Imm
	}
	return v.Eval(x), true
}

// Eval computes a component of the ALU operation v from those of its operands.
func (v *Value) Eval(x [3]uint64) uint64 {
	size := v.Args[v.Op.SizedArg()].Type.Bits
	if v.TowardZero {
		return v.Op.EvalTowardZero(v.Type.Bits, size, x[0], x[1], x[2])
	}
	return v.Op.Eval(v.Type.Bits, size, x[0], x[1], x[2])
}

// IsKill reports whether v is a discard or a demote.
func (v *Value) IsKill() bool { return v.Op == OpDiscardIf || v.Op == OpDemoteIf }

// IsInterlock reports whether v enters or leaves a fragment shader's ordered section.
func (v *Value) IsInterlock() bool {
	return v.Op == OpBarrier && Barrier(v.Imm)&(BarrierEnter|BarrierLeave) != 0
}

// IsInput reports whether v reads an input that has a slot.
func (v *Value) IsInput() bool {
	return v.Op == OpLoadInput || v.Op == OpInterpolate || v.Op == OpLoadVertex
}

// HalfOf returns the word that the 16-bit v is cut from, and whether v is its
// upper half. It returns nil if v is no such cut.
func (v *Value) HalfOf() (word *Value, upper bool) {
	if v.Op != OpU2U || v.Type.Bits != 16 || v.Args[0].Type != Word {
		return nil, false
	}
	word = v.Args[0]
	if word.Op == OpUShr && word.Args[1].Is(16) {
		return word.Args[0], true
	}
	return word, false
}
