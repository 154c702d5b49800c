package emu

import (
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An atomic gives the new value of some bits of memory.
type atomic func(size uint8, old, data, expected uint64) uint64

func atomicFrom(op ir.Op) atomic {
	return func(size uint8, old, data, _ uint64) uint64 { return op.Eval(size, size, old, data, 0) }
}

// atomics has the operations by their names in vector memory.
var atomics = map[string]atomic{
	"add": ir.AtomicAdd.Apply, "sub": atomicFrom(ir.OpISub),
	"and": ir.AtomicAnd.Apply, "or": ir.AtomicOr.Apply, "xor": ir.AtomicXor.Apply,
	"smin": ir.AtomicIMin.Apply, "umin": ir.AtomicUMin.Apply, "fmin": atomicFrom(ir.OpFMin),
	"smax": ir.AtomicIMax.Apply, "umax": ir.AtomicUMax.Apply, "fmax": atomicFrom(ir.OpFMax),
	"swap": ir.AtomicSwap.Apply, "cmpswap": ir.AtomicCompareSwap.Apply, "fadd": atomicFrom(ir.OpFAdd),

	"rsub": func(_ uint8, old, data, _ uint64) uint64 { return data - old },
	"csub": func(_ uint8, old, data, _ uint64) uint64 { return old - min(old, data) },
	"inc": func(_ uint8, old, limit, _ uint64) uint64 {
		if old >= limit {
			return 0
		}
		return old + 1
	},
	"dec": func(_ uint8, old, limit, _ uint64) uint64 { return min(old-1, limit) },
	"fcmpswap": func(size uint8, old, data, expected uint64) uint64 {
		if ir.FloatValue(size, old) == ir.FloatValue(size, expected) {
			return data
		}
		return old
	},
}

// sharedAtomicNames translates an LDS atomic's stem, and the kind of its type.
var sharedAtomicNames = map[string]string{
	"min_i": "smin", "min_u": "umin", "min_f": "fmin", "max_i": "smax", "max_u": "umax", "max_f": "fmax",
	"add_f": "fadd", "wrxchg_b": "swap", "cmpst_b": "cmpswap", "cmpst_f": "fcmpswap",
}

func atomicOf(op *isa.Op) atomic {
	words := strings.Split(op.Name, "_")
	if op.Format != isa.DS {
		return atomics[words[2]]
	}
	kind := words[len(words)-1][:1]
	if name, differs := sharedAtomicNames[words[1]+"_"+kind]; differs {
		return atomics[name]
	}
	return atomics[words[1]]
}
