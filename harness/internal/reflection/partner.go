package reflection

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// producer returns a vertex shader that writes each slot. No two components get
// the same value, or a constant one, which a driver would fold.
func producer(slots []slot) []byte {
	const position, vertexIndex = 0, 42
	b := newBuilder()
	index := b.variable(classInput, b.vector(signed, 1), decorateBuiltIn, vertexIndex)
	x := b.value(opLoad, b.vector(signed, 1), index)
	factor := uint32(1)
	write := func(v uint32, s slot) {
		parts := make([]uint32, s.count)
		for i := range parts {
			factor += 2
			parts[i] = b.convert(b.value(opIMul, b.vector(signed, 1), x, b.constant(factor)), signed, s.scalar)
		}
		if s.count > 1 {
			parts[0] = b.value(opConstruct, b.vector(s.scalar, s.count), parts...)
		}
		b.body.emit(opStore, v, parts[0])
	}
	write(b.variable(classOutput, b.vector(float, 4), decorateBuiltIn, position), slot{count: 4})
	for _, s := range slots {
		write(b.slot(classOutput, s), s)
	}
	return b.finish("vs")
}

// consumer returns a fragment shader that writes the sum of all slots.
func consumer(slots []slot) []byte {
	b := newBuilder()
	sum := b.convert(b.constant(1), signed, float)
	for _, s := range slots {
		v := b.slot(classInput, s)
		if s.scalar != float {
			b.annotations.emit(opDecorate, v, decorateFlat)
		}
		vector := b.value(opLoad, b.vector(s.scalar, s.count), v)
		for i := range s.count {
			part := vector
			if s.count > 1 {
				part = b.value(opExtract, b.vector(s.scalar, 1), vector, i)
			}
			sum = b.value(opFAdd, b.vector(float, 1), sum, b.convert(part, s.scalar, float))
		}
	}
	b.body.emit(opStore, b.slot(classOutput, slot{count: 1}), sum)
	return b.finish("fs")
}

// A builder makes a module of one function with one block.
type builder struct {
	annotations, declarations, body section
	types                           map[string]uint32
	variables                       []uint32
	lastID                          uint32
}

type section []uint32

func (s *section) emit(op uint32, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|op), operands...)
}

func newBuilder() *builder { return &builder{types: map[string]uint32{}} }

func (b *builder) newID() uint32 {
	b.lastID++
	return b.lastID
}

func (b *builder) typ(op uint32, operands ...uint32) uint32 {
	key := fmt.Sprint(op, operands)
	if b.types[key] == 0 {
		b.types[key] = b.newID()
		b.declarations.emit(op, slices.Insert(operands, 0, b.types[key])...)
	}
	return b.types[key]
}

// vector returns a scalar type if count is 1.
func (b *builder) vector(s scalar, count uint32) uint32 {
	switch {
	case count > 1:
		return b.typ(opTypeVector, b.vector(s, 1), count)
	case s == float:
		return b.typ(opTypeFloat, 32)
	case s == signed:
		return b.typ(opTypeInt, 32, 1)
	}
	return b.typ(opTypeInt, 32, 0)
}

func (b *builder) constant(n uint32) uint32 {
	id := b.newID()
	b.declarations.emit(opConstant, b.vector(signed, 1), id, n)
	return id
}

func (b *builder) variable(class, typ, decoration, value uint32) uint32 {
	id := b.newID()
	b.declarations.emit(opVariable, b.typ(opTypePointer, class, typ), id, class)
	b.annotations.emit(opDecorate, id, decoration, value)
	b.variables = append(b.variables, id)
	return id
}

func (b *builder) slot(class uint32, s slot) uint32 {
	id := b.variable(class, b.vector(s.scalar, s.count), decorateLocation, s.location)
	if s.component != 0 {
		b.annotations.emit(opDecorate, id, decorateComponent, s.component)
	}
	return id
}

func (b *builder) value(op, typ uint32, operands ...uint32) uint32 {
	id := b.newID()
	b.body.emit(op, append([]uint32{typ, id}, operands...)...)
	return id
}

// convert converts an integer, or returns a float as it is.
func (b *builder) convert(x uint32, from, to scalar) uint32 {
	switch {
	case from == to:
		return x
	case to == float:
		return b.value(opConvertSToF, b.vector(float, 1), x)
	}
	return b.value(opBitcast, b.vector(to, 1), x)
}

func (b *builder) finish(stage string) []byte {
	const magic, version, shader, logical, glsl450, originUpperLeft = 0x07230203, 0x10000, 1, 0, 1, 7
	void := b.typ(opTypeVoid)
	signature, main, label := b.typ(opTypeFunction, void), b.newID(), b.newID()
	all := section{magic, version, 0, b.newID(), 0}
	all.emit(opCapability, shader)
	all.emit(opMemoryModel, logical, glsl450)
	all.emit(opEntryPoint, append([]uint32{models[stage], main, binary.LittleEndian.Uint32([]byte("main")), 0}, b.variables...)...)
	if stage == "fs" {
		all.emit(opExecutionMode, main, originUpperLeft)
	}
	all = slices.Concat(all, b.annotations, b.declarations)
	all.emit(opFunction, void, main, 0, signature)
	all.emit(opLabel, label)
	all = append(all, b.body...)
	all.emit(opReturn)
	all.emit(opFunctionEnd)
	code, _ := binary.Append(nil, binary.LittleEndian, []uint32(all)) // words always encode
	return code
}
