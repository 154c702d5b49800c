package rdna

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

const (
	// maxInlinePush is how many words of push constants may arrive in SGPRs.
	maxInlinePush = 16
	// maxUserSGPRs is how many registers the hardware can fill for the driver.
	maxUserSGPRs = 32
	// openArrayCount is the room given to a descriptor array of no stated size.
	openArrayCount = 1 << 16
)

type argKey struct {
	kind  isa.ArgKind
	index uint32
}

// arg returns the registers of an argument, which the first call asks for.
func (s *selector) arg(kind isa.ArgKind, index uint32) []operand {
	key := argKey{kind, index}
	if s.args[key] == nil {
		c, n := s1, 1
		if kind >= isa.ArgVertexID || kind == isa.ArgSysval && !ir.Sysval(index).Uniform() {
			c = v1
		}
		if kind == isa.ArgSysval {
			n = int(ir.Sysval(index).Type().Comps)
		}
		for range n {
			s.args[key] = append(s.args[key], s.newTemp(c))
		}
		s.Args = append(s.Args, isa.Arg{Kind: kind, Index: index})
	}
	return s.args[key]
}

func (s *selector) sysvalArg(v ir.Sysval) []operand { return s.arg(isa.ArgSysval, uint32(v)) }

// defineArgs gives registers to the arguments that were asked for.
func (s *selector) defineArgs(start *instr) {
	slices.SortFunc(s.Args, func(a, b isa.Arg) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Index, b.Index)) })
	next := [...]isa.Reg{sgpr: 0, vgpr: isa.V0}
	for i := range s.Args {
		a := &s.Args[i]
		regs := s.args[argKey{a.Kind, a.Index}]
		a.Reg = next[regs[0].bank]
		// Fragment inputs are packed, but these have their own places.
		switch id := ir.Sysval(a.Index); {
		case a.Kind == isa.ArgInstanceID:
			a.Reg = isa.V0 + 3
		case a.Kind == isa.ArgSysval && id >= ir.LocalIDX && id <= ir.LocalIDZ:
			a.Reg = isa.V0 + isa.Reg(id-ir.LocalIDX)
		}
		for k, def := range regs {
			def.reg = a.Reg + isa.Reg(k)
			start.defs, next[def.bank] = append(start.defs, def), def.reg+1
		}
	}
	if next[sgpr] > maxUserSGPRs {
		panic(fault.Limit.Errorf("descriptor sets and other arguments need more than %d SGPRs", maxUserSGPRs))
	}
}

// layOutSets places the bindings of each set one after another, in order.
func layOutSets(resources []*ir.Resource) (bindings []isa.Binding) {
	for _, r := range slices.SortedStableFunc(slices.Values(resources), func(a, b *ir.Resource) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
	}) {
		if n := len(bindings); n == 0 || bindings[n-1].Set != r.Set || bindings[n-1].Binding != r.Binding {
			bindings = append(bindings, isa.Binding{Set: r.Set, Binding: r.Binding})
		}
		b := &bindings[len(bindings)-1]
		b.Stride, b.Count = max(b.Stride, isa.DescriptorBytes(r)), max(b.Count, cmp.Or(r.Count, openArrayCount))
	}
	for i := 1; i < len(bindings); i++ {
		if prev := bindings[i-1]; prev.Set == bindings[i].Set {
			bindings[i].Offset = prev.Offset + prev.Count*prev.Stride
		}
	}
	return bindings
}

// pointer widens an address that arrives in one register.
func (s *selector) pointer(kind isa.ArgKind, index uint32) operand {
	return s.cached(cacheKey{kind: cachedPointer, a: uint32(kind), b: index}, func() operand {
		return s.tuple(sgpr, s.arg(kind, index)[0], word(isa.AddressHigh))
	})
}

// descriptor loads the descriptor of a resource, or that of its sampler.
func (s *selector) descriptor(r *ir.Resource, index *ir.Value, sampler bool) operand {
	b := s.Bindings[slices.IndexFunc(s.Bindings, func(b isa.Binding) bool { return b.Set == r.Set && b.Binding == r.Binding })]
	offset, bytes := b.Offset, min(isa.DescriptorBytes(r), isa.ImageDescriptorBytes)
	if sampler {
		bytes = isa.BufferDescriptorBytes
		offset += isa.DescriptorBytes(r) - bytes
	}
	i := s.word(index)
	if i.isConst() {
		offset, i = offset+uint32(i.value)*b.Stride, operand{}
	}
	return s.cached(cacheKey{kind: cachedDescriptor, a: r.Set<<8 | bytes, b: offset, temp: i.temp}, func() operand {
		if i.isTemp() {
			// Vulkan promises that all lanes agree, unless there is a waterfall.
			i = s.salu(isa.SMul, s.scalar(i), word(b.Stride))
		}
		return s.scalarLoad(isa.SLoad[int(bytes)], s.pointer(isa.ArgSet, r.Set), i, offset)
	})
}

// rawBuffer makes a descriptor for some bytes at an address, so that an index
// that is out of range reads zero and cannot fault.
func (s *selector) rawBuffer(space ir.Space) operand {
	return s.cached(cacheKey{kind: cachedRawBuffer, a: uint32(space)}, func() operand {
		if space == ir.SpacePush {
			size := (s.iface.Push.Size() + 3) &^ 3
			return s.tuple(sgpr, s.arg(isa.ArgPushAddress, 0)[0], word(isa.AddressHigh&0xffff), word(size), word(isa.RawBufferFormat))
		}
		address := s.split(s.define(opConstants, class{sgpr, 2}))
		high := s.salu(isa.SAnd.B32, address[1], word(0xffff))
		return s.tuple(sgpr, address[0], high, word(uint32(len(s.iface.Constants))), word(isa.RawBufferFormat))
	})
}
