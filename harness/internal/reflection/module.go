package reflection

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A module is the declarations of a SPIR-V module, as one entry point sees them.
type module struct {
	spv.EntryPoint
	words        spv.Binary
	modes        map[spv.ExecutionMode]uint32 // the entry point's, with their first operands
	capabilities map[spv.Capability]bool
	variables    []*variable
	width        uint32 // of the workgroup
	matrices     []Matrix
	emitsPayload bool // whether a task shader hands one on
}

// decorations holds the first operand of each decoration of something.
type decorations map[spv.Decoration]uint32

func (d decorations) has(kind spv.Decoration) bool {
	_, ok := d[kind]
	return ok
}

// asBuiltIn returns the decorations of a built-in variable.
func asBuiltIn(which spv.BuiltIn) decorations {
	return decorations{spv.DecorationBuiltIn: uint32(which)}
}

func (d decorations) builtIn() spv.BuiltIn { return spv.BuiltIn(d[spv.DecorationBuiltIn]) }

// A field is a variable, or a member of a structure.
type field struct {
	typ *dataType
	decorations
}

type variable struct {
	field
	id     uint32
	class  spv.StorageClass
	listed bool   // in the entry point's interface
	reach  uint32 // one more than the highest constant that indexes it
}

// A parser holds what a module's instructions refer to by ID.
type parser struct {
	*module
	widthID     uint32 // of the constant that gives the workgroup's width, if one does
	decorations spv.Decorations
	constants   map[uint32]uint32
	types       map[uint32]*dataType
	globals     map[uint32]*variable
}

func parse(given *shader.Module) (*module, error) {
	words, err := spv.Read(given.SPIRV)
	if err != nil {
		return nil, err
	}
	p := parser{
		module:      &module{words: words, modes: map[spv.ExecutionMode]uint32{}, capabilities: map[spv.Capability]bool{}},
		decorations: spv.NewDecorations(words), constants: map[uint32]uint32{},
		types: map[uint32]*dataType{}, globals: map[uint32]*variable{},
	}
	for in := range words.Instructions {
		if in.Op == spv.OpEntryPoint {
			e, err := in.EntryPoint()
			if err == nil && e.Stage == given.Stage && e.Name == given.Entry {
				p.EntryPoint = e
			}
		}
		if err := p.decorations.Add(&in); err != nil {
			return nil, fmt.Errorf("%s: %w", in.Op, err)
		}
		p.add(&in)
	}
	if p.Stage == "" {
		return nil, fmt.Errorf("no %s entry point is named %q", given.Stage, given.Entry)
	}
	p.width = cmp.Or(p.constants[p.widthID], p.modes[spv.ExecutionModeLocalSize])
	return p.module, nil
}

func (p *parser) add(in *spv.Instruction) {
	switch {
	case in.Op == spv.OpCapability:
		p.capabilities[spv.Capability(in.At(0))] = true
	case in.Op == spv.OpExecutionMode && in.At(0) == p.Function:
		p.modes[spv.ExecutionMode(in.At(1))] = in.At(2)
	case in.Op == spv.OpExecutionModeId && in.At(0) == p.Function && spv.ExecutionMode(in.At(1)) == spv.ExecutionModeLocalSizeId:
		p.widthID = in.At(2)
	case in.Op == spv.OpConstantComposite, in.Op == spv.OpSpecConstantComposite:
		if in.Result == p.decorations.WorkgroupSize {
			p.widthID = in.At(0)
		}
	case in.Op == spv.OpConstant, in.Op == spv.OpSpecConstant:
		p.constants[in.Result] = in.At(0)
	case in.Op == spv.OpSpecConstantOp:
		p.fold(in)
	case in.Op == spv.OpVariable && spv.StorageClass(in.At(0)) != spv.StorageClassFunction:
		v := &variable{id: in.Result, class: spv.StorageClass(in.At(0)), listed: slices.Contains(p.Interface, in.Result)}
		v.field = field{p.typ(in.Type).inner(), p.decorationsOf(v.id, spv.Whole)}
		p.globals[v.id] = v
		p.variables = append(p.variables, v)
	case in.Op == spv.OpEmitMeshTasksEXT:
		p.emitsPayload = p.emitsPayload || len(in.Operands) > 3
	case in.Op == spv.OpAccessChain, in.Op == spv.OpInBoundsAccessChain:
		v := p.globals[in.At(0)]
		index, constant := p.constants[in.At(1)]
		if v != nil && constant {
			v.reach = max(v.reach, index+1)
		}
	case in.Op == spv.OpTypeCooperativeMatrixKHR:
		p.addMatrix(in)
	case spv.OpTypeVoid <= in.Op && in.Op <= spv.OpTypePointer, in.Op == spv.OpTypeAccelerationStructureKHR:
		p.types[in.Result] = p.newType(in)
	}
}

// fold works out the arithmetic on specialization constants that lengths are made of.
func (p *parser) fold(in *spv.Instruction) {
	x, knownX := p.constants[in.At(1)]
	y, knownY := p.constants[in.At(2)]
	if !knownX || !knownY {
		return
	}
	switch id, op := in.Result, spv.Op(in.At(0)); {
	case op == spv.OpIAdd:
		p.constants[id] = x + y
	case op == spv.OpISub:
		p.constants[id] = x - y
	case op == spv.OpIMul:
		p.constants[id] = x * y
	case op == spv.OpShiftLeftLogical:
		p.constants[id] = x << y
	case op == spv.OpShiftRightLogical:
		p.constants[id] = x >> y
	case (op == spv.OpUDiv || op == spv.OpSDiv) && y != 0:
		p.constants[id] = x / y
	}
}

func (p *parser) decorationsOf(id, member uint32) decorations {
	d := decorations{}
	for n := range p.decorations.On(id) {
		if n.Member == member && !d.has(n.Kind) {
			d[n.Kind] = n.Value
		}
	}
	return d
}

// interfaceOf returns the entry point's variables of some storage classes. Before
// SPIR-V 1.4, an entry point lists only its inputs and outputs.
func (m *module) interfaceOf(classes ...spv.StorageClass) (variables []*variable) {
	for _, v := range m.variables {
		if v.listed && slices.Contains(classes, v.class) {
			variables = append(variables, v)
		}
	}
	return variables
}

// hasMode reports whether the entry point has any of some execution modes.
func (m *module) hasMode(modes ...spv.ExecutionMode) bool {
	return slices.ContainsFunc(modes, func(mode spv.ExecutionMode) bool {
		_, ok := m.modes[mode]
		return ok
	})
}
