package isa

func sop2(name string, code uint16, flags Flags) *Op {
	return define(Op{Name: name, Format: SOP2, Code: code, Class: ClassSALU, Flags: flags, Dst: B32, Src: []Type{B32, B32}})
}

func sop1(name string, code uint16, flags Flags) *Op {
	return define(Op{Name: name, Format: SOP1, Code: code, Class: ClassSALU, Flags: flags, Dst: B32, Src: []Type{B32}})
}

func sopk(name string, code uint16, class Class) *Op {
	return define(Op{Name: name, Format: SOPK, Code: code, Class: class})
}

func sopp(name string, code uint16, class Class, flags Flags) *Op {
	return define(Op{Name: name, Format: SOPP, Code: code, Class: class, Flags: flags})
}

// A Pair is the 32-bit and the 64-bit form of an operation.
type Pair struct{ B32, B64 *Op }

// For returns the form that works on a wave's lane masks.
func (p Pair) For(waveSize int) *Op {
	if waveSize == 32 {
		return p.B32
	}
	return p.B64
}

func pair(form func(string, uint16, Flags) *Op, name string, code32, code64 uint16, flags Flags) Pair {
	wide := form(name+"_b64", code64, flags)
	wide.Dst = B64
	for i := range wide.Src {
		wide.Src[i] = B64
	}
	return Pair{form(name+"_b32", code32, flags), wide}
}

func (p Pair) typed(dst Type, src ...Type) Pair {
	p.B64.Dst, p.B64.Src = dst, src
	return p
}

// Scalar arithmetic.
var (
	SAdd    = sop2("s_add_u32", 0x00, WritesSCC)
	SSub    = sop2("s_sub_u32", 0x01, WritesSCC)
	SAddC   = sop2("s_addc_u32", 0x04, ReadsSCC|WritesSCC)
	SMinI   = sop2("s_min_i32", 0x06, WritesSCC)
	SMinU   = sop2("s_min_u32", 0x07, WritesSCC)
	SMaxI   = sop2("s_max_i32", 0x08, WritesSCC)
	SMaxU   = sop2("s_max_u32", 0x09, WritesSCC)
	SAshr   = sop2("s_ashr_i32", 0x22, WritesSCC)
	SMul    = sop2("s_mul_i32", 0x26, 0)
	SBfeU   = sop2("s_bfe_u32", 0x27, WritesSCC)
	SBfeI   = sop2("s_bfe_i32", 0x28, WritesSCC)
	SMulHiU = sop2("s_mul_hi_u32", 0x35, 0)
	SMulHiI = sop2("s_mul_hi_i32", 0x36, 0)
	// SLshlAdd is indexed by the shift.
	SLshlAdd = [...]*Op{
		1: sop2("s_lshl1_add_u32", 0x2e, WritesSCC), 2: sop2("s_lshl2_add_u32", 0x2f, WritesSCC),
		3: sop2("s_lshl3_add_u32", 0x30, WritesSCC), 4: sop2("s_lshl4_add_u32", 0x31, WritesSCC),
	}

	SBrev  = sop1("s_brev_b32", 0x0b, 0)
	SBcnt  = sop1("s_bcnt1_i32_b32", 0x0f, WritesSCC)
	SFlbit = sop1("s_flbit_i32_b32", 0x15, 0)
	SAbs   = sop1("s_abs_i32", 0x34, WritesSCC)
	SSetPC = define(Op{Name: "s_setpc_b64", Format: SOP1, Code: 0x20, Class: ClassBranch, Src: []Type{B64}})
	SGetPC = define(Op{Name: "s_getpc_b64", Format: SOP1, Code: 0x1f, Class: ClassSALU, Dst: B64})
)

// Scalar operations that also serve lane masks.
var (
	SCselect = pair(sop2, "s_cselect", 0x0a, 0x0b, ReadsSCC)
	SAnd     = pair(sop2, "s_and", 0x0e, 0x0f, WritesSCC)
	SOr      = pair(sop2, "s_or", 0x10, 0x11, WritesSCC)
	SXor     = pair(sop2, "s_xor", 0x12, 0x13, WritesSCC)
	SAndN2   = pair(sop2, "s_andn2", 0x14, 0x15, WritesSCC)
	SOrN2    = pair(sop2, "s_orn2", 0x16, 0x17, WritesSCC)
	SXnor    = pair(sop2, "s_xnor", 0x1c, 0x1d, WritesSCC)
	SLshl    = pair(sop2, "s_lshl", 0x1e, 0x1f, WritesSCC).typed(B64, B64, B32)
	SLshr    = pair(sop2, "s_lshr", 0x20, 0x21, WritesSCC).typed(B64, B64, B32)

	SMov           = pair(sop1, "s_mov", 0x03, 0x04, 0)
	SNot           = pair(sop1, "s_not", 0x07, 0x08, WritesSCC)
	SWQM           = pair(sop1, "s_wqm", 0x09, 0x0a, WritesSCC)
	SFF1           = pair(sop1, "s_ff1_i32", 0x13, 0x14, 0).typed(B32, B64)
	SAndSaveExec   = pair(sop1, "s_and_saveexec", 0x3c, 0x24, WritesSCC|WritesExec)
	SAndN1SaveExec = pair(sop1, "s_andn1_saveexec", 0x44, 0x37, WritesSCC|WritesExec)
	SOrSaveExec    = pair(sop1, "s_or_saveexec", 0x3d, 0x25, WritesSCC|WritesExec)
)

func sopc(name string, code uint16) *Op {
	return define(Op{Name: name, Format: SOPC, Code: code, Class: ClassSALU, Flags: WritesSCC, Src: []Type{B32, B32}})
}

// Scalar comparisons.
var (
	SCmpEq  = sopc("s_cmp_eq_u32", 0x06)
	SCmpNe  = sopc("s_cmp_lg_u32", 0x07)
	SCmpGeI = sopc("s_cmp_ge_i32", 0x03)
	SCmpLtI = sopc("s_cmp_lt_i32", 0x04)
	SCmpGeU = sopc("s_cmp_ge_u32", 0x09)
	SCmpLtU = sopc("s_cmp_lt_u32", 0x0a)
)

// Program control.
var (
	SMovK         = sopk("s_movk_i32", 0x00, ClassSALU)
	SSetReg       = sopk("s_setreg_b32", 0x13, ClassSALU)
	SWaitcntVscnt = sopk("s_waitcnt_vscnt", 0x17, ClassNone)

	SEndpgm       = sopp("s_endpgm", 0x01, ClassNone, 0)
	SBranch       = sopp("s_branch", 0x02, ClassBranch, 0)
	SBranchSCC0   = sopp("s_cbranch_scc0", 0x04, ClassBranch, ReadsSCC)
	SBranchSCC1   = sopp("s_cbranch_scc1", 0x05, ClassBranch, ReadsSCC)
	SBranchExecZ  = sopp("s_cbranch_execz", 0x08, ClassBranch, 0)
	SBranchExecNZ = sopp("s_cbranch_execnz", 0x09, ClassBranch, 0)
	SBarrier      = sopp("s_barrier", 0x0a, ClassNone, 0)
	SWaitcnt      = sopp("s_waitcnt", 0x0c, ClassNone, 0)
	SClause       = sopp("s_clause", 0x21, ClassNone, 0)
)
