package spirv

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

const (
	magic       = 0x07230203
	headerWords = 5
	maxVersion  = 0x00010600
)

// These are newer than the grammar.
const (
	opFDot2MixAcc32VALVE                 opcode        = 6916
	opExtInstWithForwardRefsKHR          opcode        = 4433
	executionModeMaximallyReconvergesKHR executionMode = 6023
	executionModeFPFastMathDefault       executionMode = 6028
)

type opcodeInfo struct {
	name, capability   string
	hasType, hasResult bool
}

func (op opcode) info() opcodeInfo {
	switch {
	case op == opFDot2MixAcc32VALVE:
		return opcodeInfo{name: "OpFDot2MixAcc32VALVE", hasType: true, hasResult: true}
	case int(op) < len(opcodes):
		return opcodes[op]
	}
	return opcodeInfo{}
}

func (op opcode) known() bool { return op.info().name != "" }

func (op opcode) String() string { return op.info().name }

func nameOf[T ~uint32](x T, names map[T]string) string {
	if name, ok := names[x]; ok {
		return name
	}
	return strconv.Itoa(int(x))
}

// An instruction's operands are those after its result type and result.
type instruction struct {
	op             opcode
	typeID, result uint32
	operands       []uint32
}

func (in *instruction) invalid(cause string) *fault.Error {
	if in.result != 0 {
		return fault.Invalid.Errorf("%s %%%d: %s", in.op, in.result, cause)
	}
	return fault.Invalid.Errorf("%s: %s", in.op, cause)
}

func (in *instruction) unsupported() *fault.Error {
	if capability := in.op.info().capability; capability != "" {
		return fault.Unsupported.Errorf("%s (capability %s)", in.op, capability)
	}
	return fault.Unsupported.Errorf("%s", in.op)
}

func (in *instruction) word(i int) uint32 {
	if i >= len(in.operands) {
		panic(in.invalid("too few operands"))
	}
	return in.operands[i]
}

// id returns an operand that is an ID, and so is not zero.
func (in *instruction) id(i int) uint32 {
	if in.word(i) == 0 {
		panic(in.invalid("ID 0"))
	}
	return in.operands[i]
}

// from returns the operands from i on, of which there may be none.
func (in *instruction) from(i int) []uint32 { return in.operands[min(i, len(in.operands)):] }

// text returns the string that starts at operand i, and the operand after it.
func (in *instruction) text(i int) (string, int) {
	var text []byte
	for ; ; i++ {
		text = binary.LittleEndian.AppendUint32(text, in.word(i))
		if n := slices.Index(text[len(text)-4:], 0); n >= 0 {
			return string(text[:len(text)-4+n]), i + 1
		}
	}
}

// A module is a binary split into instructions, without its debug information.
type module struct {
	// instructions starts and ends with a Nop, so that index 0 means none and
	// every real instruction has two neighbours.
	instructions []instruction
	definitions  []int32 // by ID: an index into instructions
	entryPoints  []*instruction
	modes        []*instruction
	extensions   []string
	imports      map[uint32]string
	firstCode    int // the index of the first function
	decorations
}

func decodeWords(data []byte) []uint32 {
	switch {
	case len(data) > MaxModuleBytes:
		panic(fault.Limit.Errorf("the module has %d bytes, more than %d", len(data), MaxModuleBytes))
	case len(data) < 4*headerWords || len(data)%4 != 0:
		panic(fault.Invalid.Errorf("a module cannot have %d bytes", len(data)))
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	if words[0] != magic {
		for i := range words {
			words[i] = binary.BigEndian.Uint32(data[4*i:])
		}
	}
	switch {
	case words[0] != magic:
		panic(fault.Invalid.Errorf("no SPIR-V magic number"))
	case words[1] > maxVersion:
		panic(fault.Unsupported.Errorf("SPIR-V version %d.%d", words[1]>>16, words[1]>>8&0xff))
	case words[3] > MaxIDBound:
		panic(fault.Limit.Errorf("the ID bound is %d, more than %d", words[3], MaxIDBound))
	}
	return words
}

func parse(data []byte) *module {
	words := decodeWords(data)
	m := &module{definitions: make([]int32, words[3]), imports: map[uint32]string{}}
	m.instructions, m.latest = make([]instruction, 1, len(words)/4), make([]int32, words[3])
	for rest := words[headerWords:]; len(rest) > 0; {
		op, n := opcode(rest[0]&0xffff), int(rest[0]>>16)
		if n == 0 || n > len(rest) {
			panic(fault.Invalid.Errorf("the instruction at word %d is cut short", len(words)-len(rest)))
		}
		if op != opExtInstWithForwardRefsKHR {
			m.add(m.decode(op, rest[1:n]))
		}
		rest = rest[n:]
	}
	m.instructions = append(m.instructions, instruction{})
	return m
}

func (m *module) decode(op opcode, operands []uint32) instruction {
	if !op.known() {
		panic(fault.Unsupported.Errorf("opcode %d, in a module with the extensions %v", uint32(op), m.extensions))
	}
	in := instruction{op: op, operands: operands}
	if op.info().hasType {
		in.typeID, in.operands = in.id(0), in.operands[1:]
	}
	if op.info().hasResult {
		in.result, in.operands = in.id(0), in.operands[1:]
		if int(in.result) >= len(m.definitions) || m.definitions[in.result] != 0 {
			panic(in.invalid("the ID is past the bound, or defined twice"))
		}
	}
	return in
}

func (m *module) add(in instruction) {
	switch in.op {
	case opNop, opLine, opNoLine, opSource, opSourceContinued, opSourceExtension, opName, opMemberName, opString,
		opModuleProcessed, opCapability, opDecorationGroup, opDecorateString, opMemberDecorateString, opDecorateId:
	case opExtension:
		name, _ := in.text(0)
		m.extensions = append(m.extensions, name)
	case opExtInstImport:
		m.imports[in.result], _ = in.text(0)
	case opEntryPoint:
		m.entryPoints = append(m.entryPoints, new(in))
	case opExecutionMode, opExecutionModeId:
		m.modes = append(m.modes, new(in))
	case opDecorate, opMemberDecorate, opGroupDecorate, opGroupMemberDecorate:
		m.decorate(&in)
	default:
		if in.op == opExtInst && isNonSemantic(m.imports[in.word(0)]) {
			return
		}
		if in.op == opFunction && m.firstCode == 0 {
			m.firstCode = len(m.instructions)
		}
		if in.result != 0 {
			m.definitions[in.result] = int32(len(m.instructions))
		}
		m.instructions = append(m.instructions, in)
	}
}

func isNonSemantic(set string) bool {
	return strings.HasPrefix(set, "NonSemantic.") || set == "DebugInfo" || set == "OpenCL.DebugInfo.100"
}

// index returns the index of the instruction that defines an ID.
func (m *module) index(id uint32) int {
	if int(id) >= len(m.definitions) || m.definitions[id] == 0 {
		panic(fault.Invalid.Errorf("%%%d is not defined", id))
	}
	return int(m.definitions[id])
}

// find is index for an ID that op must define.
func (m *module) find(id uint32, op opcode) int {
	i := m.index(id)
	if in := &m.instructions[i]; in.op != op {
		panic(in.invalid(fmt.Sprintf("used as an %s", op)))
	}
	return i
}

var stageModels = map[executionModel]ir.Stage{
	executionModelVertex: ir.Vertex, executionModelFragment: ir.Fragment, executionModelGLCompute: ir.Compute,
	executionModelGeometry: ir.Geometry, executionModelTessellationControl: ir.TessControl,
	executionModelTessellationEvaluation: ir.TessEval, executionModelTaskEXT: ir.Task, executionModelMeshEXT: ir.Mesh,
}

func (m *module) entryPoint(name string, stage ir.Stage) *instruction {
	for _, in := range m.entryPoints {
		s, known := stageModels[executionModel(in.word(0))]
		if n, _ := in.text(2); known && s == stage && n == name {
			return in
		}
	}
	panic(fault.Invalid.Errorf("no %s entry point is named %q", stage, name))
}
