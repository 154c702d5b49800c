package ir

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// Validate checks every invariant of the representation, and names the first
// instruction that breaks one by its number in the printed shader.
func (s *Shader) Validate() error {
	i := 0
	for b := range s.Body.Blocks() {
		if i >= len(s.Blocks) || s.Blocks[i] != b || int(b.ID) != i {
			return fmt.Errorf("block %d: the control-flow graph is out of date", i)
		}
		if err := validateBlock(b); err != nil {
			return fmt.Errorf("b%d: %w", b.ID, err)
		}
		i++
	}
	seen := make([]bool, s.NumValues())
	for v := range s.Values() {
		err := validateOperands(v, seen)
		if err == nil {
			err = s.validateTypes(v)
		}
		if err != nil {
			return fmt.Errorf("b%d: %s: %w", v.Block.ID, s.NewPrinter().Value(v), err)
		}
		seen[v.ID] = true
	}
	return nil
}

func validateBlock(b *Block) error {
	first, _ := b.successors()
	branches := b.Last != nil && b.Last.Op == OpBranch
	switch {
	case b.Next != nil && (b.Next.Before != b || b.Next.After.Prev != b.Next || b.Next.After.List != b.List),
		(b.Next == nil) != (b.List.Last == b):
		return errors.New("the block is not linked to its neighbours")
	case !b.Reachable && (b.First != nil || b.Next != nil):
		return errors.New("unreachable code")
	case b.Reachable && first != nil && (len(b.Succs) == 0 || b.Succs[0] != first):
		return errors.New("the control-flow graph is out of date")
	case branches != (b.Next != nil && !b.Next.IsLoop):
		return errors.New("a branch must end exactly the blocks before an if")
	case b.Breaks() && b.Next != nil:
		return errors.New("code follows a break")
	}
	for v := b.First; v != nil; v = v.next {
		switch {
		case v.Block != b:
			return fmt.Errorf("a %s does not know its block", v.Op)
		case v.Op == OpPhi && v.prev != nil && v.prev.Op != OpPhi:
			return errors.New("a phi follows another instruction")
		case v.Has(Terminator) && v.next != nil:
			return fmt.Errorf("an instruction follows a %s", v.Op)
		}
	}
	return nil
}

func validateOperands(v *Value, seen []bool) error {
	if v.Op == OpPhi {
		if len(v.From) != len(v.Block.Preds) || len(v.Args) != len(v.From) || len(v.Args) == 0 {
			return fmt.Errorf("%d sources for %d predecessors", len(v.Args), len(v.Block.Preds))
		}
		for _, p := range v.Block.Preds {
			if !slices.Contains(v.From, p) {
				return fmt.Errorf("no source from b%d", p.ID)
			}
		}
	}
	for i, a := range v.Args {
		use := Use{v, int32(i)}
		switch {
		case a.Block == nil:
			return fmt.Errorf("operand %d has been removed", i)
		case int(v.slots[i]) >= len(a.Uses) || a.Uses[v.slots[i]] != use:
			return fmt.Errorf("operand %d does not list this use", i)
		case a.Type == Void:
			return fmt.Errorf("operand %d has no result", i)
		case !a.Block.Dominates(use.Block()) || v.Op != OpPhi && !seen[a.ID]:
			return fmt.Errorf("operand %d does not dominate its use", i)
		}
	}
	for _, u := range v.Uses {
		if u.User.Block == nil || u.User.Args[u.Index] != v {
			return errors.New("the use list is out of date")
		}
	}
	return nil
}

func (t Type) valid() bool {
	return t.Comps >= 1 && t.Comps <= 4 && slices.Contains([]uint8{1, 8, 16, 32, 64}, t.Bits)
}

func (s *Shader) validateTypes(v *Value) error {
	info := v.Op.Info()
	want := len(info.Args)
	switch {
	case v.Op == OpPhi:
		want = len(v.Args)
	case v.Op == OpVec:
		want = int(v.Type.Comps)
	case v.Op == OpMatrixProduct:
		want = 2*factorArgs + s.SumsPerLane()/4
	case v.Has(Image):
		want = bits.OnesCount16(uint16(v.Tex & (TexFaces - 1)))
	}
	switch r := info.Result; {
	case len(v.Args) != want:
		return fmt.Errorf("%d operands, want %d", len(v.Args), want)
	case r == nil && v.Type != Void, r != nil && (!v.Type.valid() || r.Bits != 0 && r.Bits != v.Type.Bits):
		return errors.New("wrong result type")
	}
	for i, a := range info.Args {
		if t := v.Args[i].Type; a.Bits != 0 && t.Bits != a.Bits {
			return fmt.Errorf("operand %d has %d bits, want %d", i, t.Bits, a.Bits)
		} else if !v.IsALU() && a.Kind == Uint && t.Comps != 1 {
			return fmt.Errorf("operand %d is not a scalar", i)
		}
	}
	if v.IsALU() {
		return validateALU(v)
	}
	if !s.wellFormed(v) {
		return errors.New("operands or attributes do not fit the operation")
	}
	return nil
}

func validateALU(v *Value) error {
	info := v.Op.Info()
	size := v.Args[v.Op.SizedArg()].Type.Bits
	for i, a := range info.Args {
		t := v.Args[i].Type
		if t.Comps != v.Type.Comps || a.Bits == 0 && t.Bits != size || a.Kind == Float && t.Bits < 16 {
			return fmt.Errorf("operand %d has the wrong type, %s", i, t)
		}
	}
	if r := info.Result; r.Bits == 0 && !v.Has(Conversion) && v.Type.Bits != size || r.Kind == Float && v.Type.Bits < 16 {
		return errors.New("wrong result type")
	}
	return nil
}

// wellFormed checks what is particular to an operation outside the ALU.
func (s *Shader) wellFormed(v *Value) bool {
	all := func(t Type) bool { return !slices.ContainsFunc(v.Args, func(a *Value) bool { return a.Type != t }) }
	switch v.Op {
	case OpConst:
		return v.Type.Comps == 1 && v.Imm&^Ones(v.Type.Bits) == 0
	case OpPhi, OpDdxFine, OpDdyFine, OpDdxCoarse, OpDdyCoarse:
		return all(v.Type)
	case OpVec:
		return v.Type.Comps > 1 && all(v.Type.Scalar())
	case OpMov:
		for c := range int(v.Type.Comps) {
			if v.Swizzle().At(c) >= int(v.Args[0].Type.Comps) {
				return false
			}
		}
		return v.Type.Bits == v.Args[0].Type.Bits
	case OpBranch, OpDiscardIf, OpDemoteIf, OpVoteAny, OpVoteAll:
		return all(Bool)
	case OpLeeway:
		other := v.Type
		if Leeway(v.Imm) == LeewayDefinedIf {
			other.Bits = 1
		}
		return v.Args[0].Type == v.Type && v.Args[1].Type == other
	case OpBallot:
		return all(Bool) && v.Type.Comps == 2
	case OpSysval:
		return v.Type == Sysval(v.Imm).Type()
	case OpLoadInput, OpInterpolate:
		return s.Input(v.Base/4) != nil && v.Base%4+uint32(v.Type.Comps) <= 4 && all(Word.Vector(2))
	case OpLoadVertex:
		return s.Input(v.Base/4) != nil && v.Type == Word && v.Imm < 3
	case OpStoreOutput:
		return all(Word) && v.Base < NumSlots && v.Block == s.Body.Last
	case OpLoadVar:
		return v.Var != nil && v.Type == v.Var.Type
	case OpStoreVar:
		return v.Var != nil && v.Args[1].Type == v.Var.Type
	case OpLoadUniform, OpLoadBuffer, OpStoreBuffer, OpAtomicBuffer, OpBufferSize:
		return v.Res != nil && v.Res.IsBuffer() && v.Type.Bits != 1
	case OpMatrixProduct:
		return s.fitsProduct(v)
	case OpSceneAddress:
		return v.Res != nil && v.Res.Kind == Scene && v.Type.Comps == 1
	case OpIntersectRay:
		return v.Type.Comps == 4 && slices.EqualFunc(v.Args, []uint8{1, 1, 3, 3, 3}, func(a *Value, n uint8) bool { return a.Type.Comps == n })
	case OpQuadSwizzle, OpReadFirst, OpReadLane, OpShuffle:
		return v.Type == v.Args[0].Type && v.Type.Comps == 1 && v.Type != Bool
	case OpReduce, OpScanInclusive, OpScanExclusive:
		return all(v.Type) && v.Type.Comps == 1 && v.Type != Bool && ops[v.Combine].Flags&Commutative != 0 &&
			(v.Op != OpReduce || bits.OnesCount64(v.Imm) == 1 && int(v.Imm) <= s.WaveSize)
	}
	if v.Has(Image) {
		return v.Res != nil && v.Res.IsImage() && v.Tex&TexImage != 0 && (v.Sampler != nil) == (v.Tex&TexSampler != 0) &&
			takesWords(v)
	}
	return true
}

// takesWords checks the sizes of an image operation's operands.
func takesWords(v *Value) bool {
	words := v.Args
	if v.Op == OpImageAtomic {
		if v.Tex&TexData == 0 || v.Type.Bits < 32 || v.Data().Type.Bits != v.Type.Bits {
			return false
		}
		words = words[:len(words)-1]
	}
	return !slices.ContainsFunc(words, func(a *Value) bool { return a.Type.Bits != 32 })
}
