package emu

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An arithmetic computes a result from operands, all zero-extended. That of a scalar
// instruction has SCC as its third.
type arithmetic func(a, b, c uint64) uint64

// A meaning is what an opcode computes. A form that it lacks is nil.
type meaning struct {
	compute   arithmetic
	saturated arithmetic // an integer result, with the clamp bit
	truncated arithmetic // a float result, rounded toward zero
	carryOut  arithmetic // also SCC, where that is more than a test for zero
	atomic    atomic
	// seesDenormals says that the operands are not flushed in any mode.
	seesDenormals bool
}

// semantics has the meaning of each opcode. It is found from the mnemonic, which LLVM
// vouches for, and not from how the back end uses the opcode.
var semantics = sync.OnceValue(func() map[*isa.Op]meaning {
	table := make(map[*isa.Op]meaning, len(isa.All))
	for _, op := range isa.All {
		table[op] = meaningOf(op)
	}
	return table
})

// A number is a type that a mnemonic names.
type number struct {
	kind byte // b, i, u or f
	size uint8
}

func (n number) isSigned() bool { return n.kind == 'i' }

// value returns the integer that some bits hold.
func (n number) value(bits uint64) int64 {
	if n.isSigned() {
		return ir.Signed(n.size, bits)
	}
	return int64(bits & ir.Ones(n.size))
}

// saturate returns the bits of the integer nearest to x, of up to 32.
func (n number) saturate(x int64) uint64 {
	least, most := int64(0), int64(ir.Ones(n.size))
	if n.isSigned() {
		least, most = -most/2-1, most/2
	}
	return uint64(min(max(x, least), most)) & ir.Ones(n.size)
}

// mnemonic splits a name into a stem and one or two types.
var mnemonic = regexp.MustCompile(`^[sv]_(\w+?)_([biuf]\d+)(?:_([biuf]\d+))?$`)

func numberNamed(text string) number {
	size, _ := strconv.Atoi(text[1:]) // the pattern admits only digits
	return number{text[0], uint8(size)}
}

func meaningOf(op *isa.Op) meaning {
	if op.Has(isa.Loads) && op.Has(isa.Stores) {
		return meaning{atomic: atomicOf(op)}
	}
	if n, ok := strings.CutPrefix(op.Name, "v_cvt_f32_ubyte"); ok {
		shift := 8 * (n[0] - '0')
		return meaning{compute: func(a, _, _ uint64) uint64 { return ir.FloatBits(32, float64(byte(a>>shift))) }}
	}
	parts := mnemonic.FindStringSubmatch(op.Name)
	if parts == nil {
		return meaning{}
	}
	stem, to := parts[1], numberNamed(parts[2])
	from := to
	if parts[3] != "" {
		from = numberNamed(parts[3])
	}
	family, variant, _ := strings.Cut(stem, "_")
	switch {
	case strings.HasPrefix(family, "cmp"):
		return comparison(variant, from)
	case family == "cvt":
		return conversion(variant, to, from)
	case family == "pk":
		return laneMeaning(variant, to, from).packed()
	case !op.Format.IsVALU():
		return scalarMeaning(stem, to, from)
	}
	return laneMeaning(stem, to, from)
}

func laneMeaning(stem string, to, from number) meaning {
	if from.kind == 'f' {
		return floatMeaning(stem, to, from.size)
	}
	return vectorMeaning(stem, to, from)
}

func evaluate(op ir.Op, dst, src uint8) arithmetic {
	eval, mask := op.Info().Eval, ir.Ones(dst)
	return func(a, b, c uint64) uint64 { return eval(dst, src, a, b, c) & mask }
}

func reversed(f arithmetic) arithmetic { return func(a, b, c uint64) uint64 { return f(b, a, c) } }

// then returns outer(inner(a, b), c).
func (inner arithmetic) then(outer arithmetic) arithmetic {
	return func(a, b, c uint64) uint64 { return outer(inner(a, b, 0), c, 0) }
}

// median returns the middle one of three values.
func median(least, most arithmetic) arithmetic {
	return func(a, b, c uint64) uint64 { return most(least(a, b, 0), least(most(a, b, 0), c, 0), 0) }
}

// packed applies a meaning to both halves of its operands.
func (m meaning) packed() meaning {
	both := func(f arithmetic) arithmetic {
		if f == nil {
			return nil
		}
		return func(a, b, c uint64) uint64 { return f(a&0xffff, b&0xffff, c&0xffff) | f(a>>16, b>>16, c>>16)<<16 }
	}
	return meaning{compute: both(m.compute), saturated: both(m.saturated), truncated: both(m.truncated)}
}

// The ways in which two numbers can compare.
const (
	less = 1 << iota
	equal
	greater
	unordered
)

// conditions gives the outcomes for which each holds. A further n negates one.
var conditions = map[string]uint64{
	"lt": less, "le": less | equal, "eq": equal, "ge": equal | greater, "gt": greater,
	"lg": less | greater, "ne": less | greater, "o": less | equal | greater, "u": unordered,
}

func comparison(condition string, n number) meaning {
	if condition == "class" {
		return meaning{compute: classTest(n.size), seesDenormals: true}
	}
	holds, known := conditions[condition]
	if !known {
		holds = ^conditions[condition[1:]]
	}
	isLess, isEqual := evaluate(ir.OpULt, 1, n.size), evaluate(ir.OpIEq, 1, n.size)
	switch n.kind {
	case 'i':
		isLess = evaluate(ir.OpILt, 1, n.size)
	case 'f':
		isLess, isEqual = evaluate(ir.OpFLt, 1, n.size), evaluate(ir.OpFEq, 1, n.size)
	}
	return meaning{compute: func(a, b, _ uint64) uint64 {
		outcome := uint64(unordered)
		switch {
		case isLess(a, b, 0) != 0:
			outcome = less
		case isEqual(a, b, 0) != 0:
			outcome = equal
		case isLess(b, a, 0) != 0:
			outcome = greater
		}
		return truth(holds&outcome != 0)
	}}
}
