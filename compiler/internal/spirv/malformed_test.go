package spirv

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func encode(op opcode, operands ...uint32) []uint32 {
	return append([]uint32{uint32(len(operands)+1)<<16 | uint32(op)}, operands...)
}

// The IDs that every module made by kernel has.
const (
	idMain uint32 = iota + 1
	idVoid
	idSignature
	idUint
	idBool
	idOne
	idMaybe
	idEntry
	idFree
)

// kernel returns a module whose entry block goes on with code.
func kernel(globals, code, functions []uint32) []byte {
	words := slices.Concat(
		[]uint32{magic, 0x10300, 0, 20000, 0},
		encode(opEntryPoint, uint32(executionModelGLCompute), idMain, 'm'),
		encode(opTypeVoid, idVoid), encode(opTypeFunction, idSignature, idVoid), encode(opTypeInt, idUint, 32, 0),
		encode(opTypeBool, idBool), encode(opConstant, idUint, idOne, 1), encode(opUndef, idBool, idMaybe), globals,
		encode(opFunction, idVoid, idMain, 0, idSignature), encode(opLabel, idEntry), code, encode(opFunctionEnd), functions,
	)
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

func patched(data []byte, word int, x uint32) []byte {
	data = slices.Clone(data)
	binary.LittleEndian.PutUint32(data[4*word:], x)
	return data
}

var (
	kernelOptions = Options{Entry: "m", Stage: ir.Compute, WaveSize: 64}
	finish        = encode(opReturn)
)

// doublingCalls returns functions that each call the next one twice.
func doublingCalls(levels uint32) (words []uint32) {
	for i := range levels {
		id := idFree + 1 + 4*i
		words = slices.Concat(words, encode(opFunction, idVoid, id, 0, idSignature), encode(opLabel, id+1))
		if i+1 < levels {
			words = slices.Concat(words, encode(opFunctionCall, idVoid, id+2, id+4), encode(opFunctionCall, idVoid, id+3, id+4))
		}
		words = slices.Concat(words, finish, encode(opFunctionEnd))
	}
	return words
}

func nestedIfs(depth uint32) (words []uint32) {
	for i := range depth {
		then, merge := idFree+2*i, idFree+2*i+1
		words = slices.Concat(words, encode(opSelectionMerge, merge, 0), encode(opBranchConditional, idMaybe, then, merge), encode(opLabel, then))
	}
	for i := depth; i > 0; i-- {
		words = slices.Concat(words, encode(opBranch, idFree+2*i-1), encode(opLabel, idFree+2*i-1))
	}
	return append(words, finish...)
}

func TestFaults(t *testing.T) {
	empty := kernel(nil, finish, nil)
	then := func(code []uint32) []uint32 { return append(code, finish...) }
	hugeArray := func(class storageClass) []uint32 {
		return slices.Concat(encode(opConstant, idUint, idFree, 1<<30), encode(opTypeArray, idFree+1, idUint, idFree),
			encode(opTypePointer, idFree+2, uint32(class), idFree+1), encode(opVariable, idFree+2, idFree+3, uint32(class)))
	}
	useArray := then(encode(opCopyObject, idFree+2, idFree+4, idFree+3))
	for want, data := range map[string][]byte{
		"invalid: a module cannot have 0 bytes":        nil,
		"invalid: no SPIR-V magic number":              patched(empty, 0, 1),
		"unsupported: SPIR-V version 2.0":              patched(empty, 1, 0x20000),
		"limit: the ID bound":                          patched(empty, 3, MaxIDBound+1),
		"limit: the module has":                        make([]byte, MaxModuleBytes+4),
		"invalid: the instruction at word 5 is cut":    patched(empty, 5, 0),
		"invalid: no cs entry point":                   patched(empty, 8, 'n'),
		"unsupported: opcode 65000":                    kernel(encode(65000), finish, nil),
		"invalid: OpTypeBool %5: the ID is past":       kernel(encode(opTypeBool, idBool), finish, nil),
		"invalid: OpLabel %8: the block has no term":   kernel(nil, nil, nil),
		"invalid: OpLabel %8: control flow is not str": kernel(nil, encode(opBranch, idEntry), nil),
		"invalid: OpFunctionCall %9: recursion":        kernel(nil, then(encode(opFunctionCall, idVoid, idFree, idMain)), nil),
		"invalid: %99 is not defined":                  kernel(nil, then(encode(opIAdd, idUint, idFree, idOne, 99)), nil),
		"invalid: OpIAdd %9: too few operands":         kernel(nil, then(encode(opIAdd, idUint, idFree, idOne)), nil),
		"invalid: operands do not fit":                 kernel(nil, then(encode(opIAdd, idUint, idFree, idOne, idMaybe)), nil),
		"invalid: OpKill: not allowed in stage cs":     kernel(nil, encode(opKill), nil),
		"unsupported: OpEmitVertex (capability Geom":   kernel(nil, then(encode(opEmitVertex)), nil),
		"limit: constructs, calls or types nest":       kernel(nil, nestedIfs(MaxNesting+1), nil),
		"limit: the shader grows past":                 kernel(nil, then(encode(opFunctionCall, idVoid, idFree, idFree+1)), doublingCalls(40)),
		"limit: a private array":                       kernel(hugeArray(storageClassPrivate), useArray, nil),
		"limit: shared variables need":                 kernel(hugeArray(storageClassWorkgroup), useArray, nil),
		"limit: a workgroup of":                        kernel(encode(opExecutionMode, idMain, uint32(executionModeLocalSize), 64, 64, 1), finish, nil),
	} {
		_, err := Translate(data, kernelOptions)
		if _, ok := errors.AsType[*fault.Error](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s…", err, want)
		}
	}
}

func TestEitherByteOrder(t *testing.T) {
	data := kernel(nil, nestedIfs(100), nil)
	little, err := Translate(data, kernelOptions)
	if err != nil {
		t.Fatal(err)
	}
	for word := range slices.Chunk(data, 4) {
		slices.Reverse(word)
	}
	if big, err := Translate(data, kernelOptions); err != nil || big.String() != little.String() {
		t.Errorf("the big-endian module differs: %v", err)
	}
}
