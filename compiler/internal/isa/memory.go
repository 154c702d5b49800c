package isa

import "strings"

func memory(format Format, name string, code uint16, flags Flags, bytes int) *Op {
	class := ClassVMEM
	switch format {
	case SMEM:
		class = ClassSMEM
	case DS:
		class = ClassLDS
	}
	return define(Op{Name: name, Format: format, Code: code, Class: class, Flags: flags, Bytes: bytes})
}

// ByBytes holds the forms of an access by its size.
type ByBytes map[int]*Op

func scalarLoads(prefix string, first uint16) ByBytes {
	ops := ByBytes{}
	for i, suffix := range []string{"", "x2", "x4", "x8", "x16"} {
		ops[4<<i] = memory(SMEM, prefix+"_dword"+suffix, first+uint16(i), Loads, 4<<i)
	}
	return ops
}

// Scalar loads, from an address or through a buffer descriptor.
var (
	SLoad       = scalarLoads("s_load", 0)
	SBufferLoad = scalarLoads("s_buffer_load", 8)
)

// Accesses are the instructions for one kind of memory. Small loads extend
// with zeros.
type Accesses struct {
	Load, Store ByBytes
	// Atomic is in the order of AtomicNames.
	Atomic [10]ByBytes
}

// AtomicNames lists the atomic operations, in the IR's order.
var AtomicNames = [10]string{"add", "smin", "umin", "smax", "umax", "and", "or", "xor", "swap", "cmpswap"}

// vectorAccesses defines the opcodes that buffer, global and scratch memory share.
func vectorAccesses(format Format, prefix string) (a Accesses) {
	a.Load, a.Store = ByBytes{}, ByBytes{}
	for _, size := range []struct {
		bytes       int
		code        uint16
		load, store string
	}{
		{1, 0x8, "ubyte", "byte"}, {2, 0xa, "ushort", "short"}, {4, 0xc, "dword", "dword"},
		{8, 0xd, "dwordx2", "dwordx2"}, {12, 0xf, "dwordx3", "dwordx3"}, {16, 0xe, "dwordx4", "dwordx4"},
	} {
		a.Load[size.bytes] = memory(format, prefix+"_load_"+size.load, size.code, Loads, size.bytes)
		a.Store[size.bytes] = memory(format, prefix+"_store_"+size.store, size.code+0x10, Stores, size.bytes)
	}
	for i, code := range []uint16{0x32, 0x35, 0x36, 0x37, 0x38, 0x39, 0x3a, 0x3b, 0x30, 0x31} {
		if name := prefix + "_atomic_" + AtomicNames[i]; format != Scratch {
			a.Atomic[i] = ByBytes{4: memory(format, name, code, Loads|Stores, 4), 8: memory(format, name+"_x2", code+0x20, Loads|Stores, 8)}
		}
	}
	return a
}

func typed(format Format, prefix string, first uint16, flags Flags) ByBytes {
	ops := ByBytes{}
	for n := 1; n <= 4; n++ {
		ops[4*n] = memory(format, prefix+"_format_"+"xyzw"[:n], first+uint16(n-1), flags, 4*n)
	}
	return ops
}

// Vector memory. The typed accesses are by the size of their registers.
var (
	BufferOps  = vectorAccesses(MUBUF, "buffer")
	GlobalOps  = vectorAccesses(Global, "global")
	ScratchOps = vectorAccesses(Scratch, "scratch")

	BufferLoadFormat  = typed(MUBUF, "buffer_load", 0, Loads)
	BufferStoreFormat = typed(MUBUF, "buffer_store", 4, Stores)
	TBufferLoadFormat = typed(MTBUF, "tbuffer_load", 0, Loads)

	BufferGL0Inv = memory(MUBUF, "buffer_gl0_inv", 0x71, 0, 0)
	BufferGL1Inv = memory(MUBUF, "buffer_gl1_inv", 0x72, 0, 0)
)

// sharedAtomics defines the LDS atomics that return the old value, or those
// that do not. There is no swap of the second kind.
func sharedAtomics(returns bool) (ops [10]ByBytes) {
	names := strings.Fields("add_u min_i min_u max_i max_u and_b or_b xor_b wrxchg_b cmpst_b")
	for i, code := range []uint16{0, 5, 7, 6, 8, 9, 10, 11, 13, 16} {
		name := "ds_" + names[i]
		if returns {
			name, code = name[:len(name)-1]+"rtn_"+name[len(name)-1:], code+0x20
		} else if AtomicNames[i] == "swap" {
			continue
		}
		ops[i] = ByBytes{4: memory(DS, name+"32", code, Loads|Stores, 4), 8: memory(DS, name+"64", code+0x40, Loads|Stores, 8)}
	}
	return ops
}

// The local data share. An access of more than a word must be aligned to its
// size, rounded up to a power of two; DSRead2 and DSWrite2 are two of one word.
var (
	SharedOps = Accesses{
		Load: ByBytes{
			1: memory(DS, "ds_read_u8", 0x3a, Loads, 1), 2: memory(DS, "ds_read_u16", 0x3c, Loads, 2),
			4: memory(DS, "ds_read_b32", 0x36, Loads, 4), 8: memory(DS, "ds_read_b64", 0x76, Loads, 8),
			12: memory(DS, "ds_read_b96", 0xfe, Loads, 12), 16: memory(DS, "ds_read_b128", 0xff, Loads, 16),
		},
		Store: ByBytes{
			1: memory(DS, "ds_write_b8", 0x1e, Stores, 1), 2: memory(DS, "ds_write_b16", 0x1f, Stores, 2),
			4: memory(DS, "ds_write_b32", 0x0d, Stores, 4), 8: memory(DS, "ds_write_b64", 0x4d, Stores, 8),
			12: memory(DS, "ds_write_b96", 0xde, Stores, 12), 16: memory(DS, "ds_write_b128", 0xdf, Stores, 16),
		},
		Atomic: sharedAtomics(true),
	}
	SharedAtomicNoReturn = sharedAtomics(false)

	DSRead2    = memory(DS, "ds_read2_b32", 0x37, Loads, 8)
	DSWrite2   = memory(DS, "ds_write2_b32", 0x0e, Stores, 8)
	DSBpermute = memory(DS, "ds_bpermute_b32", 0xb3, 0, 4)
)

// Export is the one export instruction.
var Export = define(Op{Name: "exp", Format: EXP, Class: ClassExport})

// A SampleMode selects a sampling opcode: one way to choose the level, and
// perhaps SampleCompare and SampleOffset.
type SampleMode uint16

// The parts of a sample mode. SampleClamp can be added to the first three ways.
const (
	SampleImplicit  SampleMode = 0
	SampleGradients SampleMode = 2
	SampleBias      SampleMode = 5
	SampleLevel     SampleMode = 4
	SampleLevelZero SampleMode = 7

	SampleClamp   SampleMode = 1
	SampleCompare SampleMode = 8
	SampleOffset  SampleMode = 16
)

func sampling(prefix string, first uint16, levels ...SampleMode) (ops [32]*Op) {
	for _, level := range levels {
		for _, mode := range []SampleMode{level, level + SampleCompare, level + SampleOffset, level + SampleCompare + SampleOffset} {
			name := prefix + []string{"", "_c"}[mode>>3&1] + []string{"", "_cl", "_d", "_d_cl", "_l", "_b", "_b_cl", "_lz"}[level] + []string{"", "_o"}[mode>>4]
			ops[mode] = memory(MIMG, name, first+uint16(mode), Loads, 0)
		}
	}
	return ops
}

// Images. ImageSample and ImageGather are indexed by a SampleMode.
var (
	ImageSample   = sampling("image_sample", 0x20, 0, 1, 2, 3, 4, 5, 6, 7)
	ImageGather   = sampling("image_gather4", 0x40, SampleLevel, SampleLevelZero)
	ImageGetLod   = memory(MIMG, "image_get_lod", 0x60, Loads, 0)
	ImageLoad     = memory(MIMG, "image_load", 0x00, Loads, 0)
	ImageLoadMip  = memory(MIMG, "image_load_mip", 0x01, Loads, 0)
	ImageStore    = memory(MIMG, "image_store", 0x08, Stores, 0)
	ImageStoreMip = memory(MIMG, "image_store_mip", 0x09, Stores, 0)
	ImageAtomic   = func() (ops [10]*Op) {
		for i, code := range []uint16{0x11, 0x14, 0x15, 0x16, 0x17, 0x18, 0x19, 0x1a, 0x0f, 0x10} {
			ops[i] = memory(MIMG, "image_atomic_"+AtomicNames[i], code, Loads|Stores, 4)
		}
		return ops
	}()
)
