// Package module indexes a SPIR-V module for translation. Whatever is wrong with
// the module is raised as a fault.
package module

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// MaxBytes is the size of the largest module that is translated.
const MaxBytes = 32 << 20

const maxVersion = 0x10600

// A Module is a binary split into instructions, without its debug information.
type Module struct {
	// Instructions starts and ends with a Nop, so that index 0 means none and
	// every real instruction has two neighbours.
	Instructions []Instruction
	definitions  []int32 // by ID: an index into instructions
	entryPoints  []spv.EntryPoint
	Entry        spv.EntryPoint // the one to translate
	Modes        []*Instruction
	extensions   []string
	Imports      map[uint32]string
	FirstCode    int // the index of the first function
	spv.Decorations
}

// Parse indexes a binary, and finds one of its entry points.
func Parse(code []byte, entry string, stage ir.Stage) *Module {
	if len(code) > MaxBytes {
		panic(fault.Limit.Errorf("the module has %d bytes, more than %d", len(code), MaxBytes))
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
	m := &Module{
		Instructions: make([]Instruction, 1, len(b)/4), definitions: make([]int32, b.Bound()),
		Imports: map[uint32]string{}, Decorations: spv.NewDecorations(b),
	}
	for in := range b.Instructions {
		m.add(&Instruction{in})
	}
	m.Instructions = append(m.Instructions, Instruction{})
	m.Entry = m.entryPoint(entry, stage)
	return m
}

func (m *Module) check(in *Instruction) {
	switch info := in.Op.Info(); {
	case info.Name == "":
		panic(fault.Unsupported.Errorf("%s, in a module with the extensions %v", in.Op, m.extensions))
	case info.HasType && in.Type == 0, info.HasResult && in.Result == 0:
		panic(in.Invalid("ID 0, or too few operands"))
	case info.HasResult && (int(in.Result) >= len(m.definitions) || m.definitions[in.Result] != 0):
		panic(in.Invalid("the ID is past the bound, or defined twice"))
	}
}

func (m *Module) add(in *Instruction) {
	m.check(in)
	switch in.Op {
	case spv.OpNop, spv.OpLine, spv.OpNoLine, spv.OpSource, spv.OpSourceContinued, spv.OpSourceExtension, spv.OpName, spv.OpMemberName, spv.OpString,
		spv.OpModuleProcessed, spv.OpCapability, spv.OpDecorationGroup, spv.OpDecorateString, spv.OpMemberDecorateString,
		spv.OpExtInstWithForwardRefsKHR:
	case spv.OpExtension:
		name, _, _ := in.Text(0)
		m.extensions = append(m.extensions, name)
	case spv.OpExtInstImport:
		m.Imports[in.Result], _, _ = in.Text(0)
	case spv.OpEntryPoint:
		e, err := in.EntryPoint()
		if err != nil {
			panic(fault.Invalid.Errorf("%v", err))
		}
		m.entryPoints = append(m.entryPoints, e)
	case spv.OpExecutionMode, spv.OpExecutionModeId:
		m.Modes = append(m.Modes, new(*in))
	case spv.OpDecorate, spv.OpDecorateId, spv.OpMemberDecorate, spv.OpMemberDecorateIdEXT, spv.OpGroupDecorate, spv.OpGroupMemberDecorate:
		err := m.Add(&in.Instruction)
		if errors.Is(err, spv.ErrTooManyNotes) {
			panic(fault.Limit.Errorf("%v", err))
		} else if err != nil {
			panic(in.Invalid(err.Error()))
		}
	default:
		if in.Op == spv.OpExtInst && isNonSemantic(m.Imports[in.Word(0)]) {
			return
		}
		if in.Op == spv.OpFunction && m.FirstCode == 0 {
			m.FirstCode = len(m.Instructions)
		}
		if in.Result != 0 {
			m.definitions[in.Result] = int32(len(m.Instructions))
		}
		m.Instructions = append(m.Instructions, *in)
	}
}

func isNonSemantic(set string) bool {
	return strings.HasPrefix(set, "NonSemantic.") || set == "DebugInfo" || set == "OpenCL.DebugInfo.100"
}

// Definition returns the instruction that defines an ID.
func (m *Module) Definition(id uint32) *Instruction { return &m.Instructions[m.Index(id)] }

// Lookup is Definition for an ID that need not be defined, and is then a Nop.
func (m *Module) Lookup(id uint32) *Instruction {
	if int(id) >= len(m.definitions) {
		return &m.Instructions[0]
	}
	return &m.Instructions[m.definitions[id]]
}

// Index returns the index of the instruction that defines an ID.
func (m *Module) Index(id uint32) int {
	if int(id) >= len(m.definitions) || m.definitions[id] == 0 {
		panic(fault.Invalid.Errorf("%%%d is not defined", id))
	}
	return int(m.definitions[id])
}

// Find is Index for an ID that op must define.
func (m *Module) Find(id uint32, op spv.Op) int {
	i := m.Index(id)
	if in := &m.Instructions[i]; in.Op != op {
		panic(in.Invalid(fmt.Sprintf("used as an %s", op)))
	}
	return i
}

func (m *Module) entryPoint(name string, stage ir.Stage) spv.EntryPoint {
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

// Variables returns those of the entry point's interface that have a storage class.
func (m *Module) Variables(class spv.StorageClass) (variables []uint32) {
	for _, id := range m.Entry.Interface {
		in := m.Definition(id)
		if in.Op == spv.OpVariable && spv.StorageClass(in.Word(0)) == class {
			variables = append(variables, id)
		}
	}
	return variables
}

// Mentioned returns those of some variables that the functions may use, in the order in
// which they first do. Unlike the order of declarations or of IDs, debug information does
// not change that.
func (m *Module) Mentioned(variables []uint32) (mentioned []uint32) {
	wanted := make([]bool, len(m.definitions))
	for _, id := range variables {
		wanted[id] = true
	}
	for i := m.FirstCode; i < len(m.Instructions) && len(mentioned) < len(variables); i++ {
		for _, id := range m.Instructions[i].possiblePointers() {
			if int(id) < len(wanted) && wanted[id] {
				wanted[id] = false
				mentioned = append(mentioned, id)
			}
		}
	}
	return mentioned
}
