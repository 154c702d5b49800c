package spv

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

var stages = map[ExecutionModel]string{
	ExecutionModelVertex: "vs", ExecutionModelTessellationControl: "tcs", ExecutionModelTessellationEvaluation: "tes",
	ExecutionModelGeometry: "gs", ExecutionModelFragment: "fs", ExecutionModelGLCompute: "cs",
	ExecutionModelTaskNV: "task", ExecutionModelMeshNV: "mesh", ExecutionModelTaskEXT: "task", ExecutionModelMeshEXT: "mesh",
	ExecutionModelRayGenerationKHR: "rgen", ExecutionModelIntersectionKHR: "rint", ExecutionModelAnyHitKHR: "rahit",
	ExecutionModelClosestHitKHR: "rchit", ExecutionModelMissKHR: "rmiss", ExecutionModelCallableKHR: "rcall",
}

// An EntryPoint is one shader of a module.
type EntryPoint struct {
	Name      string
	Model     ExecutionModel
	Stage     string // the model's short name, such as vs; empty if Vulkan has no such stage
	Function  uint32
	Interface []uint32 // global variables; before SPIR-V 1.4, only inputs and outputs
}

// EntryPoint decodes an OpEntryPoint.
func (in *Instruction) EntryPoint() (EntryPoint, error) {
	name, variables, ok := in.Text(2)
	if !ok {
		return EntryPoint{}, errors.New("corrupt SPIR-V: an entry point's name has no end")
	}
	model := ExecutionModel(in.At(0))
	return EntryPoint{name, model, stages[model], in.At(1), variables}, nil
}

// rooms spares the reading of a large corpus a copy of each module as garbage.
var rooms = sync.Pool{New: func() any { return new(Binary) }}

// EntryPoints lists the entry points of a module, of which there is at least one.
// It also checks that the module is whole: SPIR-V records no length, so one that is
// cut between instructions shows only in what it lacks.
func EntryPoints(code []byte) ([]EntryPoint, error) {
	room := rooms.Get().(*Binary)
	defer rooms.Put(room)
	b, err := readInto(*room, code)
	if err != nil {
		return nil, err
	}
	*room = b
	var entries []EntryPoint
	var needed, defined []uint32 // function IDs
	inFunction := false
	for in := range b.instructionsOf(OpEntryPoint, OpFunction, OpFunctionEnd, OpFunctionCall) {
		switch in.Op {
		case OpEntryPoint:
			e, err := in.EntryPoint()
			if err != nil {
				return nil, err
			}
			if e.Stage == "" {
				return nil, fmt.Errorf("entry point %q has execution model %d, which is not a Vulkan stage", e.Name, e.Model)
			}
			entries = append(entries, e)
			needed = append(needed, e.Function)
		case OpFunction:
			defined = append(defined, in.Result)
			inFunction = true
		case OpFunctionEnd:
			inFunction = false
		case OpFunctionCall:
			needed = append(needed, in.At(0))
		}
	}
	if inFunction {
		return nil, errors.New("truncated SPIR-V: the last function has no end")
	}
	if len(entries) == 0 {
		return nil, errors.New("no entry point: the module is a library, or is truncated")
	}
	slices.Sort(defined)
	for _, id := range needed {
		if _, ok := slices.BinarySearch(defined, id); !ok {
			return nil, fmt.Errorf("truncated SPIR-V: function %%%d is missing", id)
		}
	}
	return entries, nil
}

// StageName returns the short name of a model, such as vs.
func StageName(model ExecutionModel) string { return stages[model] }
