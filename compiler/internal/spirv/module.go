package spirv

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// MaxModuleBytes is the size of the largest module that is translated.
const MaxModuleBytes = 32 << 20

const maxVersion = 0x10600

// A module is a binary split into instructions, without its debug information.
type module struct {
	// instructions starts and ends with a Nop, so that index 0 means none and
	// every real instruction has two neighbours.
	instructions []instruction
	definitions  []int32 // by ID: an index into instructions
	entryPoints  []spv.EntryPoint
	entry        spv.EntryPoint // the one to translate
	modes        []*instruction
	extensions   []string
	imports      map[uint32]string
	firstCode    int // the index of the first function
	spv.Decorations
}

func parse(code []byte, entry string, stage ir.Stage) *module {
	if len(code) > MaxModuleBytes {
		panic(fault.Limit.Errorf("the module has %d bytes, more than %d", len(code), MaxModuleBytes))
	}
	b, err := spv.Read(code)
	switch {
	case err != nil:
		panic(fault.Invalid.Errorf("%v", err))
	case b.Version() > maxVersion:
		panic(fault.Unsupported.Errorf("SPIR-V version %d.%d", b.Version()>>16, b.Version()>>8&0xff))
	case b.Bound() > spv.MaxBound:
		panic(fault.Limit.Errorf("the ID bound is %d, more than %d", b.Bound(), spv.MaxBound))
	}
	m := &module{
		instructions: make([]instruction, 1, len(b)/4), definitions: make([]int32, b.Bound()),
		imports: map[uint32]string{}, Decorations: spv.NewDecorations(b),
	}
	for in := range b.Instructions {
		m.add(&instruction{in})
	}
	m.instructions = append(m.instructions, instruction{})
	m.entry = m.entryPoint(entry, stage)
	return m
}

func (m *module) check(in *instruction) {
	switch info := in.Op.Info(); {
	case info.Name == "":
		panic(fault.Unsupported.Errorf("%s, in a module with the extensions %v", in.Op, m.extensions))
	case info.HasType && in.Type == 0, info.HasResult && in.Result == 0:
		panic(in.invalid("ID 0, or too few operands"))
	case info.HasResult && (int(in.Result) >= len(m.definitions) || m.definitions[in.Result] != 0):
		panic(in.invalid("the ID is past the bound, or defined twice"))
	}
}

func (m *module) add(in *instruction) {
	m.check(in)
	switch in.Op {
	case spv.OpNop, spv.OpLine, spv.OpNoLine, spv.OpSource, spv.OpSourceContinued, spv.OpSourceExtension, spv.OpName, spv.OpMemberName, spv.OpString,
		spv.OpModuleProcessed, spv.OpCapability, spv.OpDecorationGroup, spv.OpDecorateString, spv.OpMemberDecorateString, spv.OpDecorateId,
		spv.OpExtInstWithForwardRefsKHR:
	case spv.OpExtension:
		name, _, _ := in.Text(0)
		m.extensions = append(m.extensions, name)
	case spv.OpExtInstImport:
		m.imports[in.Result], _, _ = in.Text(0)
	case spv.OpEntryPoint:
		e, err := in.EntryPoint()
		if err != nil {
			panic(fault.Invalid.Errorf("%v", err))
		}
		m.entryPoints = append(m.entryPoints, e)
	case spv.OpExecutionMode, spv.OpExecutionModeId:
		m.modes = append(m.modes, new(*in))
	case spv.OpDecorate, spv.OpMemberDecorate, spv.OpGroupDecorate, spv.OpGroupMemberDecorate:
		err := m.Add(&in.Instruction)
		if errors.Is(err, spv.ErrTooManyNotes) {
			panic(fault.Limit.Errorf("%v", err))
		} else if err != nil {
			panic(in.invalid(err.Error()))
		}
	default:
		if in.Op == spv.OpExtInst && isNonSemantic(m.imports[in.word(0)]) {
			return
		}
		if in.Op == spv.OpFunction && m.firstCode == 0 {
			m.firstCode = len(m.instructions)
		}
		if in.Result != 0 {
			m.definitions[in.Result] = int32(len(m.instructions))
		}
		m.instructions = append(m.instructions, *in)
	}
}

func isNonSemantic(set string) bool {
	return strings.HasPrefix(set, "NonSemantic.") || set == "DebugInfo" || set == "OpenCL.DebugInfo.100"
}

// definition returns the instruction that defines an ID.
func (m *module) definition(id uint32) *instruction { return &m.instructions[m.index(id)] }

// index returns the index of the instruction that defines an ID.
func (m *module) index(id uint32) int {
	if int(id) >= len(m.definitions) || m.definitions[id] == 0 {
		panic(fault.Invalid.Errorf("%%%d is not defined", id))
	}
	return int(m.definitions[id])
}

// find is index for an ID that op must define.
func (m *module) find(id uint32, op spv.Op) int {
	i := m.index(id)
	if in := &m.instructions[i]; in.Op != op {
		panic(in.invalid(fmt.Sprintf("used as an %s", op)))
	}
	return i
}

func (m *module) entryPoint(name string, stage ir.Stage) spv.EntryPoint {
	i := slices.IndexFunc(m.entryPoints, func(e spv.EntryPoint) bool { return e.Name == name && e.Stage == stage.String() })
	if i < 0 {
		panic(fault.Invalid.Errorf("no %s entry point is named %q", stage, name))
	}
	e := m.entryPoints[i]
	if e.Model == spv.ExecutionModelTaskNV || e.Model == spv.ExecutionModelMeshNV {
		panic(fault.Unsupported.Errorf("the stages of SPV_NV_mesh_shader"))
	}
	return e
}

// variables returns those of the entry point's interface that have a storage class.
func (m *module) variables(class spv.StorageClass) (variables []*instruction) {
	for _, id := range m.entry.Interface {
		in := m.definition(id)
		if in.Op == spv.OpVariable && spv.StorageClass(in.word(0)) == class {
			variables = append(variables, in)
		}
	}
	return variables
}

// mentioned returns a test of whether the functions may use an ID. A literal may
// look like one, which errs on the safe side.
func (m *module) mentioned() func(id uint32) bool {
	mentioned := make([]bool, len(m.definitions))
	for _, in := range m.instructions[m.firstCode:] {
		for _, id := range in.Operands {
			if int(id) < len(mentioned) {
				mentioned[id] = true
			}
		}
	}
	return func(id uint32) bool { return mentioned[id] }
}
