package spirv

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

var encode = spv.Encode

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
		[]uint32{spv.Magic, 0x10300, 0, 20000, 0},
		encode(spv.OpEntryPoint, uint32(spv.ExecutionModelGLCompute), idMain, 'm'),
		encode(spv.OpTypeVoid, idVoid), encode(spv.OpTypeFunction, idSignature, idVoid), encode(spv.OpTypeInt, idUint, 32, 0),
		encode(spv.OpTypeBool, idBool), encode(spv.OpConstant, idUint, idOne, 1), encode(spv.OpUndef, idBool, idMaybe), globals,
		encode(spv.OpFunction, idVoid, idMain, 0, idSignature), encode(spv.OpLabel, idEntry), code, encode(spv.OpFunctionEnd), functions,
	)
	return spv.Binary(words).Bytes()
}

func patched(data []byte, word int, x uint32) []byte {
	data = slices.Clone(data)
	binary.LittleEndian.PutUint32(data[4*word:], x)
	return data
}

var (
	kernelOptions = Options{Entry: "m", Stage: ir.Compute, WaveSize: 64}
	finish        = encode(spv.OpReturn)
)

// doublingCalls returns functions that each call the next one twice.
func doublingCalls(levels uint32) (words []uint32) {
	for i := range levels {
		id := idFree + 1 + 4*i
		words = slices.Concat(words, encode(spv.OpFunction, idVoid, id, 0, idSignature), encode(spv.OpLabel, id+1))
		if i+1 < levels {
			words = slices.Concat(words, encode(spv.OpFunctionCall, idVoid, id+2, id+4), encode(spv.OpFunctionCall, idVoid, id+3, id+4))
		}
		words = slices.Concat(words, finish, encode(spv.OpFunctionEnd))
	}
	return words
}

func nestedIfs(depth uint32) (words []uint32) {
	for i := range depth {
		then, merge := idFree+2*i, idFree+2*i+1
		words = slices.Concat(words, encode(spv.OpSelectionMerge, merge, 0), encode(spv.OpBranchConditional, idMaybe, then, merge), encode(spv.OpLabel, then))
	}
	for i := depth; i > 0; i-- {
		words = slices.Concat(words, encode(spv.OpBranch, idFree+2*i-1), encode(spv.OpLabel, idFree+2*i-1))
	}
	return append(words, finish...)
}

func TestFaults(t *testing.T) {
	empty := kernel(nil, finish, nil)
	then := func(code []uint32) []uint32 { return append(code, finish...) }
	hugeArray := func(class spv.StorageClass) []uint32 {
		return slices.Concat(encode(spv.OpConstant, idUint, idFree, 1<<30), encode(spv.OpTypeArray, idFree+1, idUint, idFree),
			encode(spv.OpTypePointer, idFree+2, uint32(class), idFree+1), encode(spv.OpVariable, idFree+2, idFree+3, uint32(class)))
	}
	useArray := then(encode(spv.OpCopyObject, idFree+2, idFree+4, idFree+3))
	for want, data := range map[string][]byte{
		"invalid: truncated SPIR-V: the header":        empty[:8],
		"invalid: not a SPIR-V module":                 patched(empty, 0, 1),
		"unsupported: SPIR-V version 2.0":              patched(empty, 1, 0x20000),
		"limit: the ID bound":                          patched(empty, 3, spv.MaxBound+1),
		"limit: the module has":                        make([]byte, module.MaxBytes+4),
		"invalid: corrupt SPIR-V: instruction of no":   patched(empty, 5, 0),
		"invalid: no cs entry point":                   patched(empty, 8, 'n'),
		"unsupported: opcode 65000":                    kernel(encode(65000), finish, nil),
		"invalid: OpBeginInvocationInterlockEXT: not":  kernel(nil, then(encode(spv.OpBeginInvocationInterlockEXT)), nil),
		"invalid: OpTypeBool %5: the ID is past":       kernel(encode(spv.OpTypeBool, idBool), finish, nil),
		"invalid: OpLabel %8: the block has no term":   kernel(nil, nil, nil),
		"invalid: OpLabel %8: control flow is not str": kernel(nil, encode(spv.OpBranch, idEntry), nil),
		"invalid: OpFunctionCall %9: recursion":        kernel(nil, then(encode(spv.OpFunctionCall, idVoid, idFree, idMain)), nil),
		"invalid: %99 is not defined":                  kernel(nil, then(encode(spv.OpIAdd, idUint, idFree, idOne, 99)), nil),
		"invalid: OpIAdd %9: too few operands":         kernel(nil, then(encode(spv.OpIAdd, idUint, idFree, idOne)), nil),
		"invalid: operands do not fit":                 kernel(nil, then(encode(spv.OpIAdd, idUint, idFree, idOne, idMaybe)), nil),
		"invalid: OpKill: not allowed in stage cs":     kernel(nil, encode(spv.OpKill), nil),
		"unsupported: OpEmitVertex (capability Geom":   kernel(nil, then(encode(spv.OpEmitVertex)), nil),
		"limit: constructs, calls or types nest":       kernel(nil, nestedIfs(value.MaxNesting+1), nil),
		"limit: the shader grows past":                 kernel(nil, then(encode(spv.OpFunctionCall, idVoid, idFree, idFree+1)), doublingCalls(40)),
		"limit: a private array":                       kernel(hugeArray(spv.StorageClassPrivate), useArray, nil),
		"limit: shared variables need":                 kernel(hugeArray(spv.StorageClassWorkgroup), useArray, nil),
		"limit: a workgroup of":                        kernel(encode(spv.OpExecutionMode, idMain, uint32(spv.ExecutionModeLocalSize), 64, 64, 1), finish, nil),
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
