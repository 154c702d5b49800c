package reflection

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// A builder makes a partner: a module of one function with one block.
type builder struct {
	model                                  uint32
	capabilities                           map[uint32]bool
	modes, annotations, declarations, body section
	declared                               map[string]uint32    // types and constants, by their operands
	structures                             map[*dataType]uint32 // which differ even if their members do not
	variables                              []uint32
	lastID                                 uint32
}

// mainID is the function's.
const mainID = 1

type section []uint32

func (s *section) emit(op uint32, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|op), operands...)
}

// literal returns a string as operands.
func literal(text string) []uint32 {
	words := make([]uint32, len(text)/4+1)
	padded := append([]byte(text), 0, 0, 0, 0)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(padded[4*i:])
	}
	return words
}

func newBuilder(model uint32, capabilities ...uint32) *builder {
	b := &builder{
		model: model, lastID: mainID, capabilities: map[uint32]bool{capShader: true},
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

func (b *builder) mode(operands ...uint32) {
	b.modes.emit(opExecutionMode, append([]uint32{mainID}, operands...)...)
}

// declare returns the one type that has some operands.
func (b *builder) declare(op uint32, operands ...uint32) uint32 {
	key := fmt.Sprint(op, operands)
	if b.declared[key] == 0 {
		b.declared[key] = b.newID()
		b.declarations.emit(op, append([]uint32{b.declared[key]}, operands...)...)
	}
	return b.declared[key]
}

func (b *builder) constant(n uint32) uint32 {
	key := fmt.Sprint(opConstant, n)
	if b.declared[key] == 0 {
		b.declared[key] = b.newID()
		b.declarations.emit(opConstant, b.typ(uintType), b.declared[key], n)
	}
	return b.declared[key]
}

// The capabilities for numbers of each width.
var (
	intCapabilities   = map[uint32]uint32{8: capInt8, 16: capInt16, 32: capShader, 64: capInt64}
	floatCapabilities = map[uint32]uint32{16: capFloat16, 32: capShader, 64: capFloat64}
)

// typ declares a type that matches another module's, as Vulkan asks of both sides
// of an interface.
func (b *builder) typ(t *dataType) uint32 {
	switch t.op {
	case opTypeBool, opTypeAcceleration:
		return b.declare(t.op)
	case opTypeInt:
		b.capabilities[cmp.Or(intCapabilities[t.width], capShader)] = true
		if t.signed {
			return b.declare(t.op, t.width, 1)
		}
		return b.declare(t.op, t.width, 0)
	case opTypeFloat:
		b.capabilities[cmp.Or(floatCapabilities[t.width], capShader)] = true
		return b.declare(t.op, t.width)
	case opTypeVector, opTypeMatrix:
		return b.declare(t.op, b.typ(t.element), t.length)
	case opTypeArray:
		return b.declare(t.op, b.typ(t.element), b.constant(max(t.length, 1)))
	case opTypeStruct:
		return b.structure(t)
	}
	return b.typ(vectorOf(uintType, 2)) // for a buffer's address in a payload
}

// matched is the decorations that must agree across an interface.
var matched = []uint32{decorateBuiltIn, decorateLocation, decorateComponent, decoratePatch, decoratePerPrimitive}

// decorate gives a variable or a member those of some decorations that are matched.
func (b *builder) decorate(d decorations, op uint32, target ...uint32) {
	for _, kind := range matched {
		switch {
		case !d.has(kind):
		case kind == decoratePatch, kind == decoratePerPrimitive:
			b.annotations.emit(op, append(target, kind)...)
		default:
			b.annotations.emit(op, append(target, kind, d[kind])...)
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
		b.decorate(member.decorations, opMemberDecorate, id, uint32(i))
		if b.model == modelFragment && t.has(decorateBlock) && !member.typ.interpolates() {
			b.annotations.emit(opMemberDecorate, id, uint32(i), decorateFlat)
		}
	}
	if t.has(decorateBlock) {
		b.annotations.emit(opDecorate, id, decorateBlock)
	}
	b.declarations.emit(opTypeStruct, operands...)
	return id
}

// A place is a variable of a partner, or a part of one.
type place struct {
	typ             *dataType
	class, variable uint32
	indices         []uint32 // IDs
}

func (p place) part(typ *dataType, index uint32) place {
	p.typ, p.indices = typ, append(slices.Clip(p.indices), index)
	return p
}

func (b *builder) variable(class uint32, f field) place {
	id := b.newID()
	b.declarations.emit(opVariable, b.declare(opTypePointer, class, b.typ(f.typ)), id, class)
	b.decorate(f.decorations, opDecorate, id)
	if b.model == modelFragment && class == classInput && !f.typ.withoutArrays().has(decorateBlock) && !f.typ.interpolates() {
		b.annotations.emit(opDecorate, id, decorateFlat)
	}
	b.variables = append(b.variables, id)
	return place{typ: f.typ, class: class, variable: id}
}

func (b *builder) builtIn(class, which uint32, typ *dataType) place {
	return b.variable(class, field{typ, decorations{decorateBuiltIn: which}})
}

func (b *builder) pointer(p place) uint32 {
	if len(p.indices) == 0 {
		return p.variable
	}
	id := b.newID()
	b.body.emit(opAccessChain, append([]uint32{b.declare(opTypePointer, p.class, b.typ(p.typ)), id, p.variable}, p.indices...)...)
	return id
}

func (b *builder) value(op uint32, typ *dataType, operands ...uint32) uint32 {
	id := b.newID()
	b.body.emit(op, append([]uint32{b.typ(typ), id}, operands...)...)
	return id
}

func (b *builder) load(p place) uint32 { return b.value(opLoad, p.typ, b.pointer(p)) }

func (b *builder) store(p place, value uint32) { b.body.emit(opStore, b.pointer(p), value) }

// finish ends the function with a return, and returns the module.
func (b *builder) finish() []byte { return b.finishWith(opReturn) }

func (b *builder) finishWith(terminator uint32, operands ...uint32) []byte {
	const magic, logical, glsl450 = 0x07230203, 0, 1
	void := b.declare(opTypeVoid)
	signature, label := b.declare(opTypeFunction, void), b.newID()
	version := uint32(0x10000)
	if b.capabilities[capMesh] || b.capabilities[capRayTracing] {
		version = 0x10400
	}
	all := section{magic, version, 0, b.newID(), 0}
	capabilities := slices.Sorted(maps.Keys(b.capabilities))
	for _, c := range capabilities {
		all.emit(opCapability, c)
	}
	for _, c := range capabilities {
		if extensions[c] != "" {
			all.emit(opExtension, literal(extensions[c])...)
		}
	}
	all.emit(opMemoryModel, logical, glsl450)
	all.emit(opEntryPoint, slices.Concat([]uint32{b.model, mainID}, literal("main"), b.variables)...)
	all = slices.Concat(all, b.modes, b.annotations, b.declarations)
	all.emit(opFunction, void, mainID, 0, signature)
	all.emit(opLabel, label)
	all = append(all, b.body...)
	all.emit(terminator, operands...)
	all.emit(opFunctionEnd)
	return encode(all)
}
