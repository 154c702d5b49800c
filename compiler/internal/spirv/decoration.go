package spirv

import (
	"iter"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// decorations holds a linked list of notes for each ID.
type decorations struct {
	latest        []int32 // by ID: one more than an index into notes
	notes         []note
	workgroupSize uint32 // the ID that is decorated as that built-in
}

// A note is one decoration, with its first operand.
type note struct {
	kind          decoration
	member, value uint32
	earlier       int32
}

// whole is the member number of a note that is not on a member.
const whole = ^uint32(0)

func (d *decorations) decorate(in *instruction) {
	switch in.op {
	case opDecorate:
		d.addNote(in, in.id(0), readNote(in, whole, 1))
	case opMemberDecorate:
		d.addNote(in, in.id(0), readNote(in, in.word(1), 2))
	default:
		for i := 1; i < len(in.operands); i++ {
			id, member := in.id(i), whole
			if in.op == opGroupMemberDecorate {
				i++
				member = in.word(i)
			}
			for n := range d.notesOn(in.id(0)) {
				n.member = member
				d.addNote(in, id, n)
			}
		}
	}
}

func readNote(in *instruction, member uint32, at int) note {
	n := note{kind: decoration(in.word(at)), member: member}
	if at+1 < len(in.operands) {
		n.value = in.word(at + 1)
	}
	return n
}

func (d *decorations) addNote(in *instruction, id uint32, n note) {
	switch {
	case int(id) >= len(d.latest):
		panic(in.invalid("the ID is past the bound"))
	case len(d.notes) >= MaxInstructions:
		panic(fault.Limit.Errorf("more than %d decorations", MaxInstructions))
	case n.kind == decorationRelaxedPrecision:
		return
	case n.kind == decorationBuiltIn && builtIn(n.value) == builtInWorkgroupSize:
		d.workgroupSize = id
	}
	n.earlier = d.latest[id]
	d.notes = append(d.notes, n)
	d.latest[id] = int32(len(d.notes))
}

func (d *decorations) notesOn(id uint32) iter.Seq[note] {
	return func(yield func(note) bool) {
		if int(id) >= len(d.latest) {
			return
		}
		for i := d.latest[id]; i != 0 && yield(d.notes[i-1]); {
			i = d.notes[i-1].earlier
		}
	}
}

// qualifiers are the decorations of an ID or a member.
type qualifiers struct {
	present uint64 // a bit for each of the core decorations
	// access holds what the decorations say about memory, and NonUniform.
	access ir.Access
	// perPrimitive marks what belongs to a patch or a primitive, not to a vertex.
	perPrimitive bool

	builtIn                           builtIn
	rounding                          roundingMode
	location, component, index        uint32
	set, binding, specID              uint32
	offset, arrayStride, matrixStride uint32
	xfbBuffer, xfbStride, fastMath    uint32
}

func (q *qualifiers) has(d decoration) bool { return q.present>>d&1 != 0 }

// inherit returns a member's qualifiers, with the flags of what contains it.
func (q qualifiers) inherit(outer *qualifiers) qualifiers {
	const inherited = 1<<decorationFlat | 1<<decorationNoPerspective | 1<<decorationCentroid | 1<<decorationSample | 1<<decorationInvariant
	q.present |= outer.present & inherited
	return q
}

func (q *qualifiers) add(n note) {
	q.present |= 1 << n.kind
	switch n.kind {
	case decorationNonWritable:
		q.access |= ir.Reorder
	case decorationCoherent:
		q.access |= ir.Coherent
	case decorationVolatile:
		q.access |= ir.Volatile
	case decorationNonUniform:
		q.access |= ir.NonUniform
	case decorationBuiltIn:
		switch q.builtIn = builtIn(n.value); q.builtIn {
		case builtInTessLevelOuter, builtInTessLevelInner,
			builtInPrimitivePointIndicesEXT, builtInPrimitiveLineIndicesEXT, builtInPrimitiveTriangleIndicesEXT:
			q.perPrimitive = true
		}
	case decorationPatch:
		q.perPrimitive = true
	case decorationPerPrimitiveEXT:
		q.perPrimitive, q.present = true, q.present|1<<decorationFlat
	case decorationFPRoundingMode:
		q.rounding = roundingMode(n.value)
	case decorationLocation:
		q.location = n.value
	case decorationComponent:
		q.component = n.value
	case decorationIndex:
		q.index = n.value
	case decorationDescriptorSet:
		q.set = n.value
	case decorationBinding:
		q.binding = n.value
	case decorationSpecId:
		q.specID = n.value
	case decorationOffset:
		q.offset = n.value
	case decorationArrayStride:
		q.arrayStride = n.value
	case decorationMatrixStride:
		q.matrixStride = n.value
	case decorationXfbBuffer:
		q.xfbBuffer = n.value
	case decorationXfbStride:
		q.xfbStride = n.value
	case decorationFPFastMathMode:
		q.fastMath = n.value
	case decorationPerVertexKHR, decorationExplicitInterpAMD:
		panic(fault.Unsupported.Errorf("decoration %s", n.kind))
	}
}

func (t *translator) qualifiers(id uint32) (q qualifiers) {
	for n := range t.notesOn(id) {
		if t.spend(1); n.member == whole {
			q.add(n)
		}
	}
	return q
}
