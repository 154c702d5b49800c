package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A Program is one shader on its way to machine code, and at the end its code
// and statistics.
type Program struct {
	isa.Binary
	Stats Stats

	chip   *isa.Chip
	opts   Options
	iface  *ir.Interface
	blocks []*block
	// earlyExit ends a wave whose lanes have all been discarded. Nothing is
	// live there, so it is in neither graph. It is nil if there is no discard.
	earlyExit *block
	classes   []class // by temp

	// Linear VGPRs keep all their lanes, active or not, and are not allocated
	// like the rest. They come after the others: first the temporaries of
	// operations across lanes, then those that hold spilled SGPRs.
	laneTemps, spillVGPRs int
	firstLinear           isa.Reg

	instrs   []instr
	operands []operand
}

// A bank is a register file.
type bank uint8

const (
	sgpr bank = iota
	vgpr
)

var banks = [...]bank{sgpr, vgpr}

// A class is a number of adjacent registers.
type class struct {
	bank bank
	size uint8
}

var s1, v1 = class{sgpr, 1}, class{vgpr, 1}

// alignment returns what the first register's number must be a multiple of.
func (c class) alignment() int {
	if c.bank == vgpr {
		return 1
	}
	return min(int(c.size), 4)
}

// A temp is an SSA value. Zero is none.
type temp int32

type operandKind uint8

const (
	undefined operandKind = iota // also an operand that is left out
	temporary
	constant
	fixed // a register that is not allocated, such as EXEC
)

// An operand is read or written by an instruction.
type operand struct {
	// value is a constant's bits. Where it is wider than a register, it is one
	// that the hardware has inline.
	value uint64
	temp  temp
	reg   isa.Reg // of a temporary, once allocated
	kind  operandKind
	class
	modifiers
	// kill marks the first operand of a temporary's last reader, and a result
	// that nothing reads.
	kill bool
}

// modifiers change an operand on its way into a vector instruction.
type modifiers struct {
	neg, abs bool
	piece    piece
	signed   bool // the piece is extended with its sign
}

// A piece is the part of a register that an instruction reads.
type piece uint8

const (
	wholeWord piece = iota
	byte0
	byte1
	byte2
	byte3
	// A packed instruction reads one of these into both halves.
	lowHalf
	highHalf
	swappedHalves // only for a packed instruction
)

func word(x uint32) operand { return operand{kind: constant, class: s1, value: uint64(x)} }

func register(r isa.Reg, size int) operand {
	o := operand{kind: fixed, reg: r, class: class{sgpr, uint8(size)}}
	if r >= isa.V0 {
		o.bank = vgpr
	}
	return o
}

func (o operand) isTemp() bool  { return o.kind == temporary }
func (o operand) isConst() bool { return o.kind == constant }
func (o operand) isUndef() bool { return o.kind == undefined }
func (o operand) isReg() bool   { return o.kind == temporary || o.kind == fixed }
func (o operand) inVGPR() bool  { return o.isReg() && o.bank == vgpr }

// bare returns o without its modifiers and marks.
func (o operand) bare() operand {
	o.modifiers, o.kill = modifiers{}, false
	return o
}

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
	imm int32
	// mask has the enabled components of an image or an export. It is also a
	// typed load's format, an attribute's component and a second DS offset.
	mask    uint8
	dim     uint8
	flags   instrFlags
	combine ir.Op  // of a reduction or scan, on values of mask bits
	target  *block // of a branch, or of the addition in a long jump
}

type instrFlags uint32

const (
	flagClamp instrFlags = 1 << iota
	flagLong             // a VOP1, VOP2 or VOPC opcode in the VOP3 encoding
	flagDPP
	flagBoundZero // a DPP read of a missing lane gives zero; otherwise the lane is skipped
	flagGLC
	flagDLC
	flagOffen
	flagIdxen
	flagUnorm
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
	flagConstantData // the literal is the distance to the constant data
)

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
	opConstants = pseudo("p_constants", isa.WritesSCC)
	// These have two more results for their own use: a lane mask and two SGPRs.
	opReduce        = pseudo("p_reduce", isa.WritesSCC) // in clusters of imm lanes
	opScanInclusive = pseudo("p_scan_inclusive", isa.WritesSCC)
	opScanExclusive = pseudo("p_scan_exclusive", isa.WritesSCC)
	opOtherHalf     = pseudo("p_other_half", isa.WritesSCC) // ds_bpermute from the wave's other half
)

func pseudo(name string, flags isa.Flags) *isa.Op { return &isa.Op{Name: name, Flags: flags} }

// A block is a node of the linear graph, and perhaps of the logical one.
type block struct {
	index  int
	instrs []*instr
	// preds holds the linear predecessors, which SGPRs come from, and the
	// logical ones, which VGPRs come from.
	preds [len(banks)][]*block
	// The wave goes to succs[1] if branch, a conditional one, is taken, and
	// otherwise to succs[0]. layOut turns both into instructions.
	succs  []*block
	branch *isa.Op
	depth  nesting

	liveIn, liveOut []temp // without the results of phis; with their operands
	offset          int    // in bytes
}

// nesting counts the constructs around a block.
type nesting struct{ loops, uniformIfs, divergentIfs int }

func (b *block) atTopLevel() bool { return b.depth == nesting{} }

func (b *block) isLoopHeader() bool {
	preds := b.preds[sgpr]
	return len(preds) > 1 && preds[1].index >= b.index
}

// phis returns the phis at the start of b.
func (b *block) phis() []*instr {
	n := 0
	for n < len(b.instrs) && b.instrs[n].isPhi() {
		n++
	}
	return b.instrs[:n]
}

// phiPreds returns the blocks that the operands of one of b's phis come from.
func (b *block) phiPreds(phi *instr) []*block { return b.preds[phi.defs[0].bank] }

func (p *Program) newTemp(c class) operand {
	p.classes = append(p.classes, c)
	return p.operandOf(temp(len(p.classes) - 1))
}

func (p *Program) operandOf(t temp) operand {
	return operand{kind: temporary, temp: t, class: p.classes[t]}
}

// newInstr returns an instruction with copies of the operand lists.
func (p *Program) newInstr(op *isa.Op, defs []operand, args ...operand) *instr {
	if len(p.instrs) == 0 {
		p.instrs = make([]instr, 64)
	}
	if n := len(defs) + len(args); len(p.operands) < n {
		p.operands = make([]operand, max(n, 256))
	}
	in := &p.instrs[0]
	in.op, in.defs = op, append(p.operands[:0:len(defs)], defs...)
	in.args = append(p.operands[len(defs):][:0:len(args)], args...)
	p.instrs, p.operands = p.instrs[1:], p.operands[len(defs)+len(args):]
	return in
}

func (p *Program) maskClass() class { return class{sgpr, uint8(p.WaveSize / 32)} }
func (p *Program) exec() operand    { return register(isa.Exec, p.WaveSize/32) }

// maskOf returns the constant mask of all lanes, or of none.
func (p *Program) maskOf(all bool) operand {
	o := operand{kind: constant, class: p.maskClass()}
	if all {
		o.value = ir.Ones(uint8(p.WaveSize))
	}
	return o
}

// waves returns how many waves fit in a SIMD if each uses so many VGPRs.
func (p *Program) waves(vgprs int) int {
	lds := p.LDSBytes
	if p.iface.Stage == ir.Fragment {
		lds = len(p.Locations) * p.chip.LDSPerAttribute
	}
	return p.chip.Waves(p.WaveSize, vgprs, lds, p.wavesPerWorkgroup())
}

func (p *Program) wavesPerWorkgroup() int {
	return (p.iface.Invocations() + p.WaveSize - 1) / p.WaveSize
}
