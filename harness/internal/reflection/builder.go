package reflection

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// A builder makes a partner: a module of one function with one block.
type builder struct {
	model                                  spv.ExecutionModel
	capabilities                           map[spv.Capability]bool
	modes, annotations, declarations, body section
	declared                               map[string]uint32    // types and constants, by their operands
	structures                             map[*dataType]uint32 // which differ even if their members do not
	variables                              []uint32
	lastID                                 uint32
}

// mainID is the function's.
const mainID = 1

type section []uint32

func (s *section) emit(op spv.Op, operands ...uint32) {
	*s = append(*s, spv.Encode(op, operands...)...)
}

func newBuilder(model spv.ExecutionModel, capabilities ...spv.Capability) *builder {
	b := &builder{
		model: model, lastID: mainID, capabilities: map[spv.Capability]bool{spv.CapabilityShader: true},
		declared: map[string]uint32{}, structures: map[*dataType]uint32{},
	}
	for _, c := range capabilities {
		b.capabilities[c] = true
	}
	return b
}

func (b *builder) newID() uint32 {
	b.lastID++
	return b.lastID
}

func (b *builder) mode(mode spv.ExecutionMode, operands ...uint32) {
	b.modes.emit(spv.OpExecutionMode, append([]uint32{mainID, uint32(mode)}, operands...)...)
}

// declare returns the one type that has some operands.
func (b *builder) declare(op spv.Op, operands ...uint32) uint32 {
	key := fmt.Sprint(op, operands)
	if b.declared[key] == 0 {
		b.declared[key] = b.newID()
		b.declarations.emit(op, append([]uint32{b.declared[key]}, operands...)...)
	}
	return b.declared[key]
}

func (b *builder) constant(n uint32) uint32 {
	key := fmt.Sprint(spv.OpConstant, n)
	if b.declared[key] == 0 {
		b.declared[key] = b.newID()
		b.declarations.emit(spv.OpConstant, b.typ(uintType), b.declared[key], n)
	}
	return b.declared[key]
}

// The capabilities for numbers of each width.
var (
	intCapabilities   = map[uint32]spv.Capability{8: spv.CapabilityInt8, 16: spv.CapabilityInt16, 32: spv.CapabilityShader, 64: spv.CapabilityInt64}
	floatCapabilities = map[uint32]spv.Capability{16: spv.CapabilityFloat16, 32: spv.CapabilityShader, 64: spv.CapabilityFloat64}
)

// typ declares a type that matches another module's, as Vulkan asks of both sides
// of an interface.
func (b *builder) typ(t *dataType) uint32 {
	switch t.op {
	case spv.OpTypeBool, spv.OpTypeAccelerationStructureKHR:
		return b.declare(t.op)
	case spv.OpTypeInt:
		b.capabilities[cmp.Or(intCapabilities[t.width], spv.CapabilityShader)] = true
		if t.signed {
			return b.declare(t.op, t.width, 1)
		}
		return b.declare(t.op, t.width, 0)
	case spv.OpTypeFloat:
		b.capabilities[cmp.Or(floatCapabilities[t.width], spv.CapabilityShader)] = true
		return b.declare(t.op, t.width)
	case spv.OpTypeVector, spv.OpTypeMatrix:
		return b.declare(t.op, b.typ(t.element), t.length)
	case spv.OpTypeArray:
		return b.declare(t.op, b.typ(t.element), b.constant(max(t.length, 1)))
	case spv.OpTypeStruct:
		return b.structure(t)
	}
	return b.typ(vectorOf(uintType, 2)) // for a buffer's address in a payload
}

// matched is the decorations that must agree across an interface.
var matched = []spv.Decoration{
	spv.DecorationBuiltIn, spv.DecorationLocation, spv.DecorationComponent, spv.DecorationPatch, spv.DecorationPerPrimitiveEXT,
}

// decorate gives a variable or a member those of some decorations that are matched.
func (b *builder) decorate(d decorations, op spv.Op, target ...uint32) {
	for _, kind := range matched {
		switch {
		case !d.has(kind):
		case kind == spv.DecorationPatch, kind == spv.DecorationPerPrimitiveEXT:
			b.annotations.emit(op, append(target, uint32(kind))...)
		default:
			b.annotations.emit(op, append(target, uint32(kind), d[kind])...)
		}
	}
}

func (b *builder) structure(t *dataType) uint32 {
	if b.structures[t] != 0 {
		return b.structures[t]
	}
	id := b.newID()
	b.structures[t] = id
	operands := []uint32{id}
	for i, member := range t.members {
		operands = append(operands, b.typ(member.typ))
		b.decorate(member.decorations, spv.OpMemberDecorate, id, uint32(i))
		if b.model == spv.ExecutionModelFragment && t.has(spv.DecorationBlock) && !member.typ.interpolates() {
			b.annotations.emit(spv.OpMemberDecorate, id, uint32(i), uint32(spv.DecorationFlat))
		}
	}
	if t.has(spv.DecorationBlock) {
		b.annotations.emit(spv.OpDecorate, id, uint32(spv.DecorationBlock))
	}
	b.declarations.emit(spv.OpTypeStruct, operands...)
	return id
}

// A place is a variable of a partner, or a part of one.
type place struct {
	typ      *dataType
	class    spv.StorageClass
	variable uint32
	indices  []uint32 // IDs
}

func (p place) part(typ *dataType, index uint32) place {
	p.typ, p.indices = typ, append(slices.Clip(p.indices), index)
	return p
}

func (b *builder) variable(class spv.StorageClass, f field) place {
	id := b.newID()
	b.declarations.emit(spv.OpVariable, b.declare(spv.OpTypePointer, uint32(class), b.typ(f.typ)), id, uint32(class))
	b.decorate(f.decorations, spv.OpDecorate, id)
	isFragmentInput := b.model == spv.ExecutionModelFragment && class == spv.StorageClassInput
	if isFragmentInput && !f.typ.withoutArrays().has(spv.DecorationBlock) && !f.typ.interpolates() {
		b.annotations.emit(spv.OpDecorate, id, uint32(spv.DecorationFlat))
	}
	b.variables = append(b.variables, id)
	return place{typ: f.typ, class: class, variable: id}
}

func (b *builder) builtIn(class spv.StorageClass, which spv.BuiltIn, typ *dataType) place {
	return b.variable(class, field{typ, asBuiltIn(which)})
}

func (b *builder) pointer(p place) uint32 {
	if len(p.indices) == 0 {
		return p.variable
	}
	id := b.newID()
	b.body.emit(spv.OpAccessChain, append([]uint32{b.declare(spv.OpTypePointer, uint32(p.class), b.typ(p.typ)), id, p.variable}, p.indices...)...)
	return id
}

func (b *builder) value(op spv.Op, typ *dataType, operands ...uint32) uint32 {
	id := b.newID()
	b.body.emit(op, append([]uint32{b.typ(typ), id}, operands...)...)
	return id
}

func (b *builder) load(p place) uint32 { return b.value(spv.OpLoad, p.typ, b.pointer(p)) }

func (b *builder) store(p place, value uint32) { b.body.emit(spv.OpStore, b.pointer(p), value) }

// finish ends the function with a return, and returns the module.
func (b *builder) finish() []byte { return b.finishWith(spv.OpReturn) }

func (b *builder) finishWith(terminator spv.Op, operands ...uint32) []byte {
	void := b.declare(spv.OpTypeVoid)
	signature, label := b.declare(spv.OpTypeFunction, void), b.newID()
	version := uint32(0x10000)
	if b.capabilities[spv.CapabilityMeshShadingEXT] || b.capabilities[spv.CapabilityRayTracingKHR] {
		version = 0x10400
	}
	all := section{spv.Magic, version, 0, b.newID(), 0}
	capabilities := slices.Sorted(maps.Keys(b.capabilities))
	for _, c := range capabilities {
		all.emit(spv.OpCapability, uint32(c))
	}
	for _, c := range capabilities {
		if extensions[c] != "" {
			all.emit(spv.OpExtension, spv.EncodeText(extensions[c])...)
		}
	}
	all.emit(spv.OpMemoryModel, uint32(spv.AddressingModelLogical), uint32(spv.MemoryModelGLSL450))
	all.emit(spv.OpEntryPoint, slices.Concat([]uint32{uint32(b.model), mainID}, spv.EncodeText("main"), b.variables)...)
	all = slices.Concat(all, b.modes, b.annotations, b.declarations)
	all.emit(spv.OpFunction, void, mainID, 0, signature)
	all.emit(spv.OpLabel, label)
	all = append(all, b.body...)
	all.emit(terminator, operands...)
	all.emit(spv.OpFunctionEnd)
	return spv.Binary(all).Bytes()
}

// extensions gives the extension of each capability that a partner may have.
var extensions = map[spv.Capability]string{
	spv.CapabilityStorageInputOutput16:        "SPV_KHR_16bit_storage",
	spv.CapabilityRayTracingKHR:               "SPV_KHR_ray_tracing",
	spv.CapabilityShaderViewportIndexLayerEXT: "SPV_EXT_shader_viewport_index_layer",
	spv.CapabilityMeshShadingNV:               "SPV_NV_mesh_shader",
	spv.CapabilityMeshShadingEXT:              "SPV_EXT_mesh_shader",
}
