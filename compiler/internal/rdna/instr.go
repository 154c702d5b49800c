package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An instr is an instruction. Memory instructions have these operands, of which
// those that are not needed are undefined:
//
//	SMEM             address or descriptor, offset
//	MUBUF, MTBUF     descriptor, index or offset, scalar offset, data
//	MIMG             descriptor, sampler, data, coordinates...
//	global, scratch  vector address, scalar address, data
//	DS               address, data, data
type instr struct {
	op         *isa.Op
	defs, args []operand
	// imm is an offset, an export's target, an attribute or a DPP control.
	imm   int32
	flags instrFlags
	// These are each of a few opcodes.
	components   uint8    // a mask of those that an image access or an export moves
	dim          uint8    // of an image
	format       uint8    // of a typed load
	channel      uint8    // of the attribute that is interpolated
	secondOffset uint8    // of an LDS access to two words
	combine      ir.Op    // of a reduction or a scan
	bits         uint8    // of the values that those combine
	wait         isa.Wait // of a wait
	target       *block   // of a branch, or of the addition in a long jump
}

type instrFlags uint32

const (
	flagClamp instrFlags = 1 << iota
	// At most one of these scales the result, before it is clamped.
	flagTimes2
	flagTimes4
	flagHalve
	flagLong // a VOP1, VOP2 or VOPC opcode in the VOP3 encoding
	flagDPP
	flagBoundZero // a DPP read of a missing lane gives zero; otherwise the lane is skipped
	flagGLC
	flagDLC
	flagOffen
	flagIdxen
	flagUnorm
	flagTFE // an image read has one more result, which is not zero if a texel is missing
	flagDone
	flagCompressed
	flagValidMask

	flagMutable // a load that stores and barriers can affect
	flagEffect  // must stay, in its place
	// flagTied puts the first result in the registers of the data operand.
	flagTied
	// flagEarlyDefs keeps the results out of the operands' registers.
	flagEarlyDefs
	// flagNoHelpers runs the instruction only in the lanes of its last operand,
	// with its last result to keep EXEC in meanwhile.
	flagNoHelpers
	// flagResume marks what gives a block its lanes. No vector code may come before it.
	flagResume
	flagCopy         // came from a phi, a parallel copy or the building of a vector
	flagSlow         // a scalar load that is likely to miss the cache
	flagLeaves       // jumps to code that expects nothing to be under way
	flagConstantData // the literal is the distance to the constant data
)

const outputModifiers = flagClamp | flagTimes2 | flagTimes4 | flagHalve

func (in *instr) has(f instrFlags) bool { return in.flags&f != 0 }

// data returns the index of a memory instruction's data operand.
func (in *instr) data() int {
	if in.op.Format == isa.MUBUF {
		return 3
	}
	return 2
}

func (in *instr) isPhi() bool { return in.op == opPhi || in.op == opLinearPhi }

func (in *instr) writesExec() bool {
	return in.op.Has(isa.WritesExec) || len(in.defs) > 0 && in.defs[0].kind == fixed && in.defs[0].reg&^1 == isa.Exec
}

// hasEffect reports whether in must stay even if nothing reads its results.
func (in *instr) hasEffect() bool {
	return in.has(flagEffect) || in.op.Has(isa.Stores) || in.writesExec()
}

// Pseudo-instructions, which lowerPseudos replaces.
var (
	opStart     = pseudo("p_start", 0)      // defines the arguments
	opPhi       = pseudo("p_phi", 0)        // a VGPR, with an operand for each logical predecessor
	opLinearPhi = pseudo("p_linear_phi", 0) // an SGPR, likewise for the linear ones
	opCopy      = pseudo("p_copy", 0)       // all operands to all results at once
	opVector    = pseudo("p_vector", 0)
	opSplit     = pseudo("p_split", 0)
	opSpill     = pseudo("p_spill", 0) // to slot imm
	opReload    = pseudo("p_reload", 0)
	opInterp    = pseudo("p_interp", 0)
	opBarrier   = pseudo("p_barrier", 0) // imm is an ir.Barrier
	opEpilog    = pseudo("p_epilog", 0)  // jumps to its first operand, with the others in v0 and on
	opConstants = pseudo("p_constants", isa.WritesSCC)
	// These have two more results for their own use: a lane mask and two SGPRs.
	opReduce        = pseudo("p_reduce", isa.WritesSCC) // in clusters of imm lanes
	opScanInclusive = pseudo("p_scan_inclusive", isa.WritesSCC)
	opScanExclusive = pseudo("p_scan_exclusive", isa.WritesSCC)
	opOtherHalf     = pseudo("p_other_half", isa.WritesSCC) // ds_bpermute from the wave's other half
)

func pseudo(name string, flags isa.Flags) *isa.Op { return &isa.Op{Name: name, Flags: flags} }

// usesSDWA reports whether in is a VOP1 or VOP2 instruction that reads a piece.
func (in *instr) usesSDWA() bool {
	for i := range in.args {
		if in.args[i].piece != wholeWord {
			return in.op.Format != isa.VOP3P
		}
	}
	return false
}

// transferred returns what a spill stores or a reload defines.
func (in *instr) transferred() operand {
	if in.op == opSpill {
		return in.args[0]
	}
	return in.defs[0]
}

// DPP controls past the quad permutations, to which a lane count is added.
const (
	dppRowShr   = 0x110
	dppRowXMask = 0x160
)

var oppositeBranch = map[*isa.Op]*isa.Op{
	isa.SCbranchScc0: isa.SCbranchScc1, isa.SCbranchScc1: isa.SCbranchScc0,
	isa.SCbranchExecz: isa.SCbranchExecnz, isa.SCbranchExecnz: isa.SCbranchExecz,
}

func sourceType(in *instr, i int) isa.Type {
	if i < len(in.op.Src) {
		return in.op.Src[i]
	}
	return isa.B32
}
