package mir

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An Instr is an instruction. Memory instructions have these operands, of which
// those that are not needed are undefined:
//
//	SMEM             address or descriptor, offset
//	MUBUF, MTBUF     descriptor, index or offset, scalar offset, data
//	MIMG             descriptor, sampler, data, coordinates...
//	global, scratch  vector address, scalar address, data
//	DS               address, data, data
type Instr struct {
	Op         *isa.Op
	Defs, Args []Operand
	// Imm is an offset, an export's target, an attribute or a DPP control.
	Imm   int32
	Flags InstrFlags
	// These are each of a few opcodes.
	Components   uint8    // a mask of those that an image access or an export moves
	Dim          uint8    // of an image
	Format       uint8    // of a typed load
	Channel      uint8    // of the attribute that is interpolated
	Vertex       uint8    // of an attribute that is read and not interpolated
	SecondOffset uint8    // of an LDS access to two words
	Combine      ir.Op    // of a reduction or a scan
	Bits         uint8    // of the values that those combine
	Unwritten    uint8    // how many results of the vector unit a parameter load need not wait for
	Wait         isa.Wait // of a wait, or of an interpolation from registers
	Target       *Block   // of a branch, or of the addition in a long jump
	// Halves are those of a VOPD instruction, whose operands are all that they read.
	Halves *[2]*Instr
	Origin Origin
}

// InstrFlags are the bits of an encoding, and what the phases know of an instruction.
type InstrFlags uint32

// The flags.
const (
	FlagClamp InstrFlags = 1 << iota
	// At most one of these scales the result, before it is clamped.
	FlagTimes2
	FlagTimes4
	FlagHalve
	FlagLong // a VOP1, VOP2 or VOPC opcode in the VOP3 encoding
	FlagDPP
	FlagBoundZero     // a DPP read of a missing lane gives zero; otherwise the lane is skipped
	FlagFetchInactive // DPP reads lanes that are not active too
	FlagGLC
	FlagDLC
	FlagOffen
	FlagIdxen
	FlagUnorm
	FlagTFE             // a read of texels has one more result, which is not zero if a texel is missing
	FlagShortDescriptor // that of an image instruction has four words
	FlagDone
	FlagCompressed
	FlagValidMask

	FlagMutable // a load that stores and barriers can affect
	FlagEffect  // must stay, in its place
	// FlagTied puts the first result in the registers of the data operand.
	FlagTied
	// FlagEarlyDefs keeps the results out of the operands' registers.
	FlagEarlyDefs
	// FlagNoHelpers runs the instruction only in the lanes of its last operand,
	// with its last result to keep EXEC in meanwhile.
	FlagNoHelpers
	// FlagResume marks what gives a block its lanes. No vector code may come before it.
	FlagResume
	FlagCopy         // came from a phi, a parallel copy or the building of a vector
	FlagSlow         // a scalar load that is likely to miss the cache
	FlagLeaves       // jumps to code that expects nothing to be under way
	FlagAfterStores  // waits for the wave's stores to memory
	FlagConstantData // the literal is the distance to the constant data
)

// OutputModifiers are the flags that change a result.
const OutputModifiers = FlagClamp | FlagTimes2 | FlagTimes4 | FlagHalve

// Has reports whether in has any of the flags.
func (in *Instr) Has(f InstrFlags) bool { return in.Flags&f != 0 }

// Data returns the index of a memory instruction's data operand, or of the one
// that another instruction adds to or keeps a part of.
func (in *Instr) Data() int {
	if in.Op.Format == isa.MUBUF || in.Op.IsMixed() {
		return 3
	}
	return 2
}

// Sources returns the operands that an arithmetic instruction names. One that writes
// half a register may have one more, for the half that it keeps.
func (in *Instr) Sources() []Operand {
	if in.Op.IsMixed() {
		return in.Args[:3]
	}
	return in.Args
}

// ReadsMask reports whether the third operand of in has a bit for each lane.
func (in *Instr) ReadsMask() bool { return len(in.Op.Src) == 3 && in.Op.Src[2] == isa.Mask }

// IsPhi reports whether in is a phi of either graph.
func (in *Instr) IsPhi() bool { return in.Op == OpPhi || in.Op == OpLinearPhi }

// WritesExec reports whether in changes which lanes are active.
func (in *Instr) WritesExec() bool {
	return in.Op.Has(isa.WritesExec) || len(in.Defs) > 0 && in.Defs[0].Kind == Fixed && in.Defs[0].Reg&^1 == isa.Exec
}

// HasEffect reports whether in must stay even if nothing reads its results.
func (in *Instr) HasEffect() bool {
	return in.Has(FlagEffect) || in.Op.Has(isa.Stores) || in.WritesExec()
}

// Reads yields each register that in reads, but for SCC and an implied EXEC.
func (in *Instr) Reads(yield func(isa.Reg) bool) {
	if eachRegister(in.Args, yield) && (in.Op.Has(isa.Accumulates) || in.Op == isa.VWritelaneB32 || in.Op == isa.VSwapB32) {
		eachRegister(in.Defs[:1], yield)
	}
}

// Writes is like Reads.
func (in *Instr) Writes(yield func(isa.Reg) bool) { eachRegister(in.Defs, yield) }

func eachRegister(operands []Operand, yield func(isa.Reg) bool) (finished bool) {
	for i := range operands {
		o := &operands[i]
		for k := isa.Reg(0); o.IsReg() && o.Reg != isa.Null && k < isa.Reg(o.Size); k++ {
			if !yield(o.Reg + k) {
				return false
			}
		}
	}
	return true
}

// Pseudo-instructions, which lowering replaces.
var (
	OpStart     = pseudo("p_start", 0)      // defines the arguments
	OpPhi       = pseudo("p_phi", 0)        // a VGPR, with an operand for each logical predecessor
	OpLinearPhi = pseudo("p_linear_phi", 0) // an SGPR, likewise for the linear ones
	OpCopy      = pseudo("p_copy", 0)       // all operands to all results at once
	OpVector    = pseudo("p_vector", 0)
	OpSplit     = pseudo("p_split", 0)
	OpSpill     = pseudo("p_spill", 0) // to slot Imm
	OpReload    = pseudo("p_reload", 0)
	OpInterp    = pseudo("p_interp", 0)  // by two weights, or flat without any
	OpBarrier   = pseudo("p_barrier", 0) // Imm is an ir.Barrier
	OpEpilog    = pseudo("p_epilog", 0)  // jumps to its first operand, with the others in v0 and on
	OpConstants = pseudo("p_constants", isa.WritesSCC)
	// These have two more results for their own use: a lane mask and two SGPRs.
	OpReduce        = pseudo("p_reduce", isa.WritesSCC) // in clusters of Imm lanes
	OpScanInclusive = pseudo("p_scan_inclusive", isa.WritesSCC)
	OpScanExclusive = pseudo("p_scan_exclusive", isa.WritesSCC)
	OpOtherHalf     = pseudo("p_other_half", isa.WritesSCC) // ds_bpermute from the wave's other half
)

func pseudo(name string, flags isa.Flags) *isa.Op { return &isa.Op{Name: name, Flags: flags} }

// UsesSDWA reports whether in is a VOP1 or VOP2 instruction that reads a piece.
func (in *Instr) UsesSDWA() bool {
	for i := range in.Args {
		if in.Args[i].Piece != WholeWord {
			return in.Op.Format != isa.VOP3P && in.Op.Format != isa.VOP3
		}
	}
	return false
}

// Transferred returns what a spill stores or a reload defines.
func (in *Instr) Transferred() Operand {
	if in.Op == OpSpill {
		return in.Args[0]
	}
	return in.Defs[0]
}

// DPP controls past the quad permutations, to which a lane count is added.
const (
	DPPRowShr   = 0x110
	DPPRowXMask = 0x160
)

// DPPQuadLane, times a lane's number in its quad, is the control that all four read it with.
const DPPQuadLane = 0x55

// OppositeBranch gives the branch that is taken when another is not.
var OppositeBranch = map[*isa.Op]*isa.Op{
	isa.SCbranchScc0: isa.SCbranchScc1, isa.SCbranchScc1: isa.SCbranchScc0,
	isa.SCbranchExecz: isa.SCbranchExecnz, isa.SCbranchExecnz: isa.SCbranchExecz,
	isa.SCbranchVccz: isa.SCbranchVccnz, isa.SCbranchVccnz: isa.SCbranchVccz,
}

// SourceType returns how an instruction reads operand i.
func SourceType(in *Instr, i int) isa.Type {
	if i < len(in.Op.Src) {
		return in.Op.Src[i]
	}
	return isa.B32
}
