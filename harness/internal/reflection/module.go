// Package reflection builds a pipeline around a SPIR-V module that has none, so
// that a driver can compile it. The layout comes from the module's variables.
// Partners, which are made-up shaders, fill the other stages that Vulkan asks for.
// They use all of the module's interface, since a driver removes what no other
// stage needs.
//
// The corpus has found the module to be whole, but it need not be valid.
package reflection

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/shaderstat/shaderstat/internal/shader"
)

// A module is the declarations of a SPIR-V module, as one entry point sees them.
type module struct {
	words        []uint32
	entry        string
	model        uint32
	modes        map[uint32]uint32 // the entry point's, with their first operands
	capabilities map[uint32]bool
	variables    []*variable
	width        uint32 // of the workgroup
	matrices     []Matrix
	emitsPayload bool // whether a task shader hands one on
}

// decorations holds the first operand of each decoration of something.
type decorations map[uint32]uint32

func (d decorations) has(kind uint32) bool {
	_, ok := d[kind]
	return ok
}

// A field is a variable, or a member of a structure.
type field struct {
	typ *dataType
	decorations
}

type variable struct {
	field
	id, class uint32
	listed    bool   // in the entry point's interface
	reach     uint32 // one more than the highest constant that indexes it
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

// instructions yields each instruction. Its operands are the module's own words.
func (m *module) instructions(yield func(instruction) bool) {
	const headerWords = 5
	for rest := m.words[headerWords:]; len(rest) > 0; {
		size := rest[0] >> 16
		if !yield(instruction{rest[0] & 0xffff, rest[1:size]}) {
			return
		}
		rest = rest[size:]
	}
}

// whole stands for no member, where a decoration is of a whole variable or type.
const whole = -1

type target struct {
	id     uint32
	member int
}

// A parser holds what a module's instructions refer to by ID.
type parser struct {
	*module
	function    uint32   // the entry point's
	listed      []uint32 // its interface
	widthID     uint32   // of the constant that gives the workgroup's width, if one does
	decorations map[target]decorations
	constants   map[uint32]uint32
	types       map[uint32]*dataType
	globals     map[uint32]*variable
}

func parse(given *shader.Module) *module {
	p := parser{
		module: &module{
			words: make([]uint32, len(given.SPIRV)/4), entry: given.Entry,
			modes: map[uint32]uint32{}, capabilities: map[uint32]bool{},
		},
		decorations: map[target]decorations{}, constants: map[uint32]uint32{},
		types: map[uint32]*dataType{}, globals: map[uint32]*variable{},
	}
	for i := range p.words {
		p.words[i] = binary.LittleEndian.Uint32(given.SPIRV[4*i:])
	}
	for in := range p.instructions {
		if in.op == opEntryPoint && stages[in.at(0)].name == given.Stage {
			p.entryPoint(in)
		}
		p.add(in)
	}
	p.width = cmp.Or(p.constants[p.widthID], p.modes[modeLocalSize])
	return p.module
}

func (p *parser) entryPoint(in instruction) {
	name, _, _ := bytes.Cut(encode(in.operands[2:]), []byte{0})
	if string(name) == p.entry {
		p.model, p.function, p.listed = in.at(0), in.at(1), in.operands[3+len(name)/4:]
	}
}

func (p *parser) add(in instruction) {
	const classFunction = 7
	switch {
	case in.op == opCapability:
		p.capabilities[in.at(0)] = true
	case in.op == opExecutionMode && in.at(0) == p.function:
		p.modes[in.at(1)] = in.at(2)
	case in.op == opExecutionModeID && in.at(0) == p.function && in.at(1) == modeLocalSizeID:
		p.widthID = in.at(2)
	case in.op == opConstantComposite, in.op == opSpecConstantComposite:
		if p.decorations[target{in.at(1), whole}][decorateBuiltIn] == builtInWorkgroupSize {
			p.widthID = in.at(2)
		}
	case in.op == opDecorate:
		p.decorationsOf(in.at(0), whole)[in.at(1)] = in.at(2)
	case in.op == opMemberDecorate:
		p.decorationsOf(in.at(0), int(in.at(1)))[in.at(2)] = in.at(3)
	case in.op == opConstant, in.op == opSpecConstant:
		p.constants[in.at(1)] = in.at(2)
	case in.op == opSpecConstantOp:
		p.fold(in)
	case in.op == opVariable && in.at(2) != classFunction:
		v := &variable{id: in.at(1), class: in.at(2), listed: slices.Contains(p.listed, in.at(1))}
		v.field = field{p.typ(in.at(0)).inner(), p.decorationsOf(v.id, whole)}
		p.globals[v.id] = v
		p.variables = append(p.variables, v)
	case in.op == opEmitMeshTasks:
		p.emitsPayload = p.emitsPayload || len(in.operands) > 3
	case in.op == opAccessChain, in.op == opInBoundsAccessChain:
		v := p.globals[in.at(2)]
		index, constant := p.constants[in.at(3)]
		if v != nil && constant {
			v.reach = max(v.reach, index+1)
		}
	case in.op == opTypeCooperativeMatrix:
		p.addMatrix(in)
	case opTypeVoid <= in.op && in.op <= opTypePointer, in.op == opTypeAcceleration:
		p.types[in.at(0)] = p.newType(in)
	}
}

// fold works out the arithmetic on specialization constants that lengths are made of.
func (p *parser) fold(in instruction) {
	x, knownX := p.constants[in.at(3)]
	y, knownY := p.constants[in.at(4)]
	if !knownX || !knownY {
		return
	}
	switch id, op := in.at(1), in.at(2); {
	case op == opIAdd:
		p.constants[id] = x + y
	case op == opISub:
		p.constants[id] = x - y
	case op == opIMul:
		p.constants[id] = x * y
	case op == opShiftLeft:
		p.constants[id] = x << y
	case op == opShiftRight:
		p.constants[id] = x >> y
	case (op == opUDiv || op == opSDiv) && y != 0:
		p.constants[id] = x / y
	}
}

func (p *parser) decorationsOf(id uint32, member int) decorations {
	t := target{id, member}
	if p.decorations[t] == nil {
		p.decorations[t] = decorations{}
	}
	return p.decorations[t]
}

// interfaceOf returns the entry point's variables of some storage classes. Before
// SPIR-V 1.4, an entry point lists only its inputs and outputs.
func (m *module) interfaceOf(classes ...uint32) (variables []*variable) {
	for _, v := range m.variables {
		if v.listed && slices.Contains(classes, v.class) {
			variables = append(variables, v)
		}
	}
	return variables
}

// hasMode reports whether the entry point has any of some execution modes.
func (m *module) hasMode(modes ...uint32) bool {
	return slices.ContainsFunc(modes, decorations(m.modes).has)
}

func encode(words []uint32) []byte {
	code, _ := binary.Append(nil, binary.LittleEndian, words) // words always encode
	return code
}
