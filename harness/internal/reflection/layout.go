package reflection

import (
	"fmt"
	"slices"
)

// VkDescriptorTypes.
const (
	sampler, combinedImage, sampledImage, storageImage = 0, 1, 2, 3
	uniformTexels, storageTexels                       = 4, 5
	uniformBuffer, storageBuffer                       = 6, 7
	inputAttachment, accelerationStructure             = 10, 1000150000
)

const (
	allStages = 0x7fffffff
	maxSets   = 32
	// unsized is the length given to an array of descriptors that states none.
	unsized = 1024
)

type binding struct {
	Binding uint32 `json:"binding"`
	Type    uint32 `json:"descriptorType"`
	Count   uint32 `json:"descriptorCount"`
	Stages  uint32 `json:"stageFlags"`
}

// sets returns the bindings of each descriptor set.
func (m *module) sets() ([][]binding, error) {
	var sets [][]binding
	for _, v := range m.variables {
		number, ok := m.decoration(v.id, whole, decorateBinding)
		if !ok {
			continue
		}
		set, _ := m.decoration(v.id, whole, decorateSet)
		if set >= maxSets {
			return nil, fmt.Errorf("descriptor set %d is past the last, %d", set, maxSets-1)
		}
		for len(sets) <= int(set) {
			sets = append(sets, nil)
		}
		b := m.binding(number, v)
		switch i := slices.IndexFunc(sets[set], func(o binding) bool { return o.Binding == number }); {
		case i < 0:
			sets[set] = append(sets[set], b)
		case sets[set][i].Type == b.Type:
			sets[set][i].Count = max(sets[set][i].Count, b.Count)
		case max(sets[set][i].Type, b.Type) <= sampledImage: // a texture and its sampler, as HLSL has them
			sets[set][i].Type = combinedImage
		default:
			return nil, fmt.Errorf("binding %d of set %d has descriptors of two types", number, set)
		}
	}
	return sets, nil
}

func (m *module) binding(number uint32, v variable) binding {
	b, id := binding{Binding: number, Count: 1, Stages: allStages}, v.typ
	for range maxDepth {
		t := m.types[id]
		if t.op != opTypeArray && t.op != opTypeRuntimeArray {
			break
		}
		length, ok := m.constants[t.at(1)]
		if !ok {
			length = unsized
		}
		b.Count, id = b.Count*length, t.at(0)
	}
	const dimBuffer, dimSubpass, storage = 5, 6, 2
	t := m.types[id]
	_, isBufferBlock := m.decoration(id, whole, decorateBufferBlock)
	switch {
	case v.class == classStorageBuffer || isBufferBlock:
		b.Type = storageBuffer
	case v.class == classUniform:
		b.Type = uniformBuffer
	case t.op == opTypeSampler:
		b.Type = sampler
	case t.op == opTypeAcceleration:
		b.Type = accelerationStructure
	case t.op == opTypeSampledImage && m.types[t.at(0)].at(1) == dimBuffer:
		b.Type = uniformTexels
	case t.op == opTypeSampledImage:
		b.Type = combinedImage
	case t.at(1) == dimSubpass:
		b.Type = inputAttachment
	case t.at(1) == dimBuffer && t.at(5) == storage:
		b.Type = storageTexels
	case t.at(1) == dimBuffer:
		b.Type = uniformTexels
	case t.at(5) == storage:
		b.Type = storageImage
	default:
		b.Type = sampledImage
	}
	return b
}

// pushConstantSize returns the bytes that hold all push constants.
func (m *module) pushConstantSize() (size uint32) {
	for _, v := range m.variables {
		if v.class == classPushConstant {
			size = max(size, m.size(v.typ, 0))
		}
	}
	return (size + 3) &^ 3
}

// size may be too large for a matrix, whose columns it takes to be padded.
func (m *module) size(id uint32, depth int) uint32 {
	switch t := m.types[id]; {
	case depth > maxDepth:
		return 0
	case t.op == opTypeInt, t.op == opTypeFloat:
		return t.at(0) / 8
	case t.op == opTypeVector:
		return t.at(1) * m.size(t.at(0), depth+1)
	case t.op == opTypeMatrix:
		return t.at(1) * max(16, m.size(t.at(0), depth+1))
	case t.op == opTypeArray:
		stride, _ := m.decoration(id, whole, decorateArrayStride)
		return stride * m.constants[t.at(1)]
	case t.op == opTypeStruct:
		var end uint32
		for i, member := range t.operands {
			offset, _ := m.decoration(id, i, decorateOffset)
			end = max(end, offset+m.size(member, depth+1))
		}
		return end
	}
	return 8 // a buffer's address
}
