package reflection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// VkDescriptorTypes.
const (
	sampler, combinedImage, sampledImage, storageImage = 0, 1, 2, 3
	uniformTexels, storageTexels                       = 4, 5
	uniformBuffer, storageBuffer                       = 6, 7
	inputAttachment, accelerationStructure, mutable    = 10, 1000150000, 1000351000
)

const (
	allStages = 0x7fffffff
	// unsized is the length given to an array of descriptors that states none.
	unsized = 1024
)

type binding struct {
	Binding uint32 `json:"binding"`
	Type    uint32 `json:"descriptorType"`
	Count   uint32 `json:"descriptorCount"`
	Stages  uint32 `json:"stageFlags"`

	types     []uint32 // of the variables
	variables []*variable
}

type setLayout struct {
	Bindings []*binding
	Mutable  [][]uint32 // the types of each binding, or nil if none is mutable
}

// addLayout adds the layouts of the descriptor sets and of the pipeline. It
// changes the module where its descriptors cannot stay as they are numbered.
func (p *pipeline) addLayout(m *module, limits Limits) error {
	if m.capabilities[spv.CapabilityDescriptorHeapEXT] {
		return errors.New("a shader that uses a descriptor heap needs its pipeline from a .foz archive")
	}
	sets, err := m.sets(limits.Sets)
	if err != nil {
		return err
	}
	for i, variables := range sets {
		bindings := bind(variables, limits.MutableDescriptors)
		for _, b := range bindings {
			for _, v := range b.variables {
				v.decorations[spv.DecorationDescriptorSet], v.decorations[spv.DecorationBinding] = uint32(i), b.Binding
			}
		}
		p.Sets = append(p.Sets, fmt.Sprint("set", i))
		p.Set = newSetLayout(bindings)
		err := p.add("setLayouts", p.Sets[i])
		if err != nil {
			return err
		}
	}
	m.renumber()
	for _, v := range m.variables {
		if v.class == spv.StorageClassPushConstant {
			p.PushConstants = max(p.PushConstants, roundUp(v.extent(), 4))
		}
	}
	if p.PushConstants > limits.PushConstants {
		return fmt.Errorf("the driver lacks room for %d bytes of push constants: maxPushConstantsSize is %d", p.PushConstants, limits.PushConstants)
	}
	return p.add("pipelineLayouts", "layout")
}

// sets returns the variables of each descriptor set. A set that is past the
// device's last takes the first number that is free.
func (m *module) sets(limit uint32) (sets [][]*variable, err error) {
	declared := map[uint32][]*variable{}
	for _, v := range m.variables {
		if v.has(spv.DecorationBinding) {
			number := v.decorations[spv.DecorationDescriptorSet]
			declared[number] = append(declared[number], v)
		}
	}
	if len(declared) > int(limit) {
		return nil, fmt.Errorf("the driver lacks room for %d descriptor sets: maxBoundDescriptorSets is %d", len(declared), limit)
	}
	for _, number := range slices.Sorted(maps.Keys(declared)) {
		place := int(number)
		if number >= limit {
			place = 0
			for place < len(sets) && sets[place] != nil {
				place++
			}
		}
		for len(sets) <= place {
			sets = append(sets, nil)
		}
		sets[place] = declared[number]
	}
	return sets, nil
}

// bind returns the bindings of a set. Variables of one number share a binding if a
// descriptor can serve them all, and the others get numbers after the last.
func bind(variables []*variable, mayMutate bool) (bindings []*binding) {
	var last uint32
	for _, v := range variables {
		last = max(last, v.decorations[spv.DecorationBinding])
	}
	declared := map[uint32][]*binding{}
	for _, v := range variables {
		number, typ := v.decorations[spv.DecorationBinding], v.descriptorType()
		i := slices.IndexFunc(declared[number], func(b *binding) bool {
			_, ok := commonType(append(b.types, typ), mayMutate)
			return ok
		})
		if i < 0 {
			i = len(declared[number])
			b := &binding{Binding: number, Stages: allStages}
			if i > 0 {
				last++
				b.Binding = last
			}
			declared[number] = append(declared[number], b)
			bindings = append(bindings, b)
		}
		b := declared[number][i]
		b.variables = append(b.variables, v)
		b.types = append(b.types, typ)
		b.Type, _ = commonType(b.types, mayMutate)
		b.Count = max(b.Count, v.descriptorCount())
		if typ == inputAttachment {
			b.Stages = stageFlags[spv.ExecutionModelFragment]
		}
	}
	return bindings
}

// commonType returns a type of descriptor that serves as each of some types.
func commonType(types []uint32, mayMutate bool) (typ uint32, ok bool) {
	switch lowest, highest := slices.Min(types), slices.Max(types); {
	case lowest == highest:
		return lowest, true
	case highest <= sampledImage: // a texture and its sampler, as HLSL has them
		return combinedImage, true
	case sampledImage <= lowest && highest <= storageBuffer: // the six that every driver with the feature can mix
		return mutable, mayMutate
	}
	return 0, false
}

func newSetLayout(bindings []*binding) setLayout {
	s := setLayout{Bindings: bindings}
	if !slices.ContainsFunc(bindings, func(b *binding) bool { return b.Type == mutable }) {
		return s
	}
	for _, b := range bindings {
		types := []uint32{}
		if b.Type == mutable {
			types = slices.Compact(slices.Sorted(slices.Values(b.types)))
		}
		s.Mutable = append(s.Mutable, types)
	}
	return s
}

// renumber writes each variable's set and binding back into the module.
func (m *module) renumber() {
	numbers := map[uint32]decorations{}
	for _, v := range m.variables {
		numbers[v.id] = v.decorations
	}
	for in := range m.words.Instructions {
		if in.Op != spv.OpDecorate || len(in.Operands) != 3 {
			continue
		}
		id, kind := in.At(0), spv.Decoration(in.At(1))
		if (kind == spv.DecorationDescriptorSet || kind == spv.DecorationBinding) && numbers[id] != nil {
			in.Operands[2] = numbers[id][kind]
		}
	}
}

func (v *variable) descriptorCount() uint32 {
	count := uint32(1)
	for t := v.typ; t.isArray(); t = t.element {
		count *= cmp.Or(t.length, unsized)
	}
	return count
}

func (v *variable) descriptorType() uint32 {
	const storage = 2
	switch t := v.typ.withoutArrays(); {
	case v.class == spv.StorageClassStorageBuffer || t.has(spv.DecorationBufferBlock):
		return storageBuffer
	case v.class == spv.StorageClassUniform:
		return uniformBuffer
	case t.op == spv.OpTypeSampler:
		return sampler
	case t.op == spv.OpTypeAccelerationStructureKHR:
		return accelerationStructure
	case t.op == spv.OpTypeSampledImage && t.element.dim == spv.DimBuffer:
		return uniformTexels
	case t.op == spv.OpTypeSampledImage:
		return combinedImage
	case t.dim == spv.DimSubpassData:
		return inputAttachment
	case t.dim == spv.DimBuffer && t.sampled == storage:
		return storageTexels
	case t.dim == spv.DimBuffer:
		return uniformTexels
	case t.sampled == storage:
		return storageImage
	}
	return sampledImage
}
