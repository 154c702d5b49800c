// Package reflection builds a pipeline around a SPIR-V module that has none, so
// that a driver can compile it. The layout comes from the module's variables. A
// vertex or fragment shader gets a partner that uses all of its interface,
// since a driver removes what no other stage needs.
package reflection

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// SPIR-V's opcodes.
const (
	opMemoryModel       = 14
	opEntryPoint        = 15
	opExecutionMode     = 16
	opCapability        = 17
	opTypeVoid          = 19
	opTypeInt           = 21
	opTypeFloat         = 22
	opTypeVector        = 23
	opTypeMatrix        = 24
	opTypeImage         = 25
	opTypeSampler       = 26
	opTypeSampledImage  = 27
	opTypeArray         = 28
	opTypeRuntimeArray  = 29
	opTypeStruct        = 30
	opTypePointer       = 32
	opTypeFunction      = 33
	opConstant          = 43
	opSpecConstant      = 50
	opFunction          = 54
	opFunctionEnd       = 56
	opVariable          = 59
	opLoad              = 61
	opStore             = 62
	opDecorate          = 71
	opMemberDecorate    = 72
	opConstruct         = 80
	opExtract           = 81
	opConvertSToF       = 111
	opBitcast           = 124
	opFAdd              = 129
	opIMul              = 132
	opLabel             = 248
	opReturn            = 253
	opTypeAcceleration  = 5341
	classUniform        = 2
	classInput          = 1
	classOutput         = 3
	classPushConstant   = 9
	classStorageBuffer  = 12
	decorateBufferBlock = 3
	decorateArrayStride = 6
	decorateBuiltIn     = 11
	decorateFlat        = 14
	decorateLocation    = 30
	decorateComponent   = 31
	decorateBinding     = 33
	decorateSet         = 34
	decorateOffset      = 35
	decorateAttachment  = 43
)

// whole stands for no member, where a decoration is of a whole variable or type.
const whole = -1

// maxDepth bounds the nesting of types, and so ends a cycle of them.
const maxDepth = 32

// A module is the declarations of a SPIR-V module.
type module struct {
	types       map[uint32]instruction
	constants   map[uint32]uint32
	decorations map[decoration]uint32
	variables   []variable
	listed      []uint32 // the entry point's interface
}

type instruction struct {
	op       uint32
	operands []uint32
}

// at returns an operand, or 0 if the instruction is too short.
func (in instruction) at(i int) uint32 {
	if i < len(in.operands) {
		return in.operands[i]
	}
	return 0
}

type decoration struct {
	target uint32
	member int
	kind   uint32
}

type variable struct{ id, class, typ uint32 }

// models gives the execution model of each stage that can be compiled alone.
var models = map[string]uint32{"vs": 0, "fs": 4, "cs": 5}

// parse reads a module that the corpus has found to be whole.
func parse(code []byte, entry, stage string) *module {
	m := &module{types: map[uint32]instruction{}, constants: map[uint32]uint32{}, decorations: map[decoration]uint32{}}
	words := make([]uint32, len(code)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	for at := 5; at < len(words) && words[at]&0xffff != opFunction; at += int(words[at] >> 16) {
		switch in := (instruction{words[at] & 0xffff, words[at+1 : at+int(words[at]>>16)]}); {
		case in.op == opEntryPoint:
			if name, _, _ := bytes.Cut(code[4*at+12:], []byte{0}); string(name) == entry && in.at(0) == models[stage] {
				m.listed = in.operands[3+len(name)/4:]
			}
		case in.op == opDecorate:
			m.decorations[decoration{in.at(0), whole, in.at(1)}] = in.at(2)
		case in.op == opMemberDecorate:
			m.decorations[decoration{in.at(0), int(in.at(1)), in.at(2)}] = in.at(3)
		case in.op == opConstant, in.op == opSpecConstant:
			m.constants[in.at(1)] = in.at(2)
		case in.op == opVariable:
			m.variables = append(m.variables, variable{in.at(1), in.at(2), m.types[in.at(0)].at(1)})
		case len(in.operands) > 0 && (opTypeVoid <= in.op && in.op <= opTypePointer || in.op == opTypeAcceleration):
			m.types[in.at(0)] = instruction{in.op, in.operands[1:]}
		}
	}
	return m
}

func (m *module) decoration(target uint32, member int, kind uint32) (value uint32, ok bool) {
	value, ok = m.decorations[decoration{target, member, kind}]
	return value, ok
}

// interfaceOf returns the entry point's inputs or outputs.
func (m *module) interfaceOf(class uint32) []variable {
	return slices.DeleteFunc(slices.Clone(m.variables), func(v variable) bool { return v.class != class || !slices.Contains(m.listed, v.id) })
}
