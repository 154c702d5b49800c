// Package debug follows a module's debug information during translation, and gives the
// IR its places and names.
//
// Lines come from OpLine, and from DebugLine of NonSemantic.Shader.DebugInfo.100. That
// set, or OpenCL.DebugInfo.100 which it grew from, may add texts, names and inlined calls.
// None of this can change the code or fail a shader: what is malformed is passed over.
package debug

import (
	"cmp"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// info is the debug information of a module.
type info struct {
	module *module.Module
	// positions has an item for each of the module's instructions.
	positions []position
	files     map[uint32]*ir.File // by the ID of an OpString or a DebugSource
	texts     []*ir.File          // those that have their text
	names     map[uint32]string
	members   map[member]string
	extended  map[uint32]spv.Instruction // the instructions of the debug set, by ID
	// scopeFiles has the file of each scope's lines. glslang 12 declares them all in the
	// main file.
	scopeFiles map[uint32]uint32
}

// A position is a line, or none if that is zero.
type position struct {
	file, line uint32
	// inlinedAt is the ID of a DebugInlinedAt, if an optimiser has inlined the function.
	inlinedAt uint32
}

type member struct{ structure, index uint32 }

// A reader goes through a binary once.
type reader struct {
	info
	strings map[uint32]string
	// unfinished is the file whose text the next instruction may continue.
	unfinished *ir.File
	// plain is what OpLine has said, and rich what the debug set has.
	plain, rich position
	scope       uint32
	// at is the index in the module of the last instruction of a block that was met.
	at        int
	byGlslang bool
}

// debugSet starts the name of each version of the set. Later ones only add to the first.
const debugSet = "NonSemantic.Shader.DebugInfo."

// openCLSet has the same instructions but for lines, with literals in place of constants.
const openCLSet = "OpenCL.DebugInfo.100"

// read returns the debug information of a binary, from which m was parsed.
func read(code []byte, m *module.Module) *info {
	b, _ := spv.Read(code)
	r := reader{
		info: info{
			module: m, positions: make([]position, len(m.Instructions)),
			files: map[uint32]*ir.File{}, names: map[uint32]string{}, members: map[member]string{}, extended: map[uint32]spv.Instruction{},
			scopeFiles: map[uint32]uint32{},
		},
		strings: map[uint32]string{}, byGlslang: b.Generator() == glslang || b.Generator() == shaderc,
	}
	for in := range b.Instructions {
		r.instruction(&in)
	}
	if r.byGlslang {
		r.dropDamagedTexts()
		r.placeSelections()
	}
	return &r.info
}

func (r *reader) instruction(in *spv.Instruction) {
	switch in.Op {
	case spv.OpString:
		r.strings[in.Result], _, _ = in.Text(0)
	case spv.OpSource:
		text, _, _ := in.Text(3)
		r.beginFile(in.At(2), text)
	case spv.OpSourceContinued:
		text, _, _ := in.Text(0)
		r.continueFile(text)
	case spv.OpName:
		name, _, _ := in.Text(1)
		if !r.isSlangsOwn(in.At(0), name) {
			r.names[in.At(0)] = name
		}
	case spv.OpMemberName:
		r.members[member{in.At(0), in.At(1)}], _, _ = in.Text(2)
	case spv.OpLine:
		r.file(in.At(0))
		r.plain = position{file: in.At(0), line: in.At(1)}
	case spv.OpNoLine:
		r.plain = position{}
	case spv.OpLabel:
		r.beginBlock(in.Result)
	case spv.OpFunctionEnd:
		r.plain, r.rich, r.at = position{}, position{}, 0
	case spv.OpExtInst, spv.OpExtInstWithForwardRefsKHR:
		set := r.module.Imports[in.At(0)]
		if strings.HasPrefix(set, debugSet) || set == openCLSet {
			r.debugInstruction(in)
		} else {
			r.code(in)
		}
	default:
		r.code(in)
	}
}

// beginBlock ends the lines of the block before, unless they are glslang's, which gives a
// line only when it changes. One that precedes a function lasts into its first block.
func (r *reader) beginBlock(label uint32) {
	if r.at != 0 && !r.byGlslang {
		r.plain, r.rich = position{}, position{}
	}
	r.at, r.scope, r.rich.inlinedAt = r.module.Index(label), 0, 0
}

// code notes the position of an instruction, if it is in a block and the module has kept it.
func (r *reader) code(in *spv.Instruction) {
	next := &r.module.Instructions[r.at+1]
	if r.at == 0 || in.Op == spv.OpNop || next.Op != in.Op || next.Result != in.Result {
		return
	}
	r.at++
	r.positions[r.at] = r.rich
	if r.rich.line == 0 {
		r.positions[r.at].file, r.positions[r.at].line = r.plain.file, r.plain.line
	}
	if in.Op == spv.OpReturn {
		r.extendReturn()
	}
}

// extendReturn gives the line of a return to the code before it that has none. That is
// where DXC stores the outputs.
func (r *reader) extendReturn() {
	for i := r.at - 1; r.positions[i].line == 0; i-- {
		op := r.module.Instructions[i].Op
		if op == spv.OpLabel || op == spv.OpFunctionCall {
			return
		}
		r.positions[i] = r.positions[r.at]
	}
}

func (r *reader) debugInstruction(in *spv.Instruction) {
	r.extended[in.Result] = *in
	switch spv.Debug(in.At(1)) {
	case spv.DebugSource:
		r.beginFile(in.At(2), r.strings[in.At(3)])
		r.files[in.Result] = r.unfinished
	case spv.DebugSourceContinued:
		r.continueFile(r.strings[in.At(2)])
	case spv.DebugLine:
		r.rich.file, r.rich.line = in.At(2), r.constant(in.At(3))
		if r.rich.line != 0 && r.scopeFiles[r.scope] == 0 {
			r.scopeFiles[r.scope] = r.rich.file
		}
	case spv.DebugNoLine:
		r.rich.line = 0
	case spv.DebugScope:
		r.scope, r.rich.inlinedAt = in.At(2), in.At(3)
	case spv.DebugNoScope:
		r.scope, r.rich.inlinedAt = 0, 0
	case spv.DebugGlobalVariable:
		r.name(in.At(9), in.At(2))
	case spv.DebugDeclare, spv.DebugValue:
		variable := r.extended[in.At(2)]
		r.name(in.At(3), variable.At(2))
	}
}

// name gives an ID the text of an OpString, unless it has a name.
func (r *reader) name(id, text uint32) { r.names[id] = cmp.Or(r.names[id], r.strings[text]) }

// file returns the file that an OpString names.
func (r *reader) file(name uint32) *ir.File {
	if r.files[name] == nil {
		r.files[name] = &ir.File{Name: r.strings[name]}
	}
	return r.files[name]
}

// beginFile starts on a file's text. A module may give that in both ways.
func (r *reader) beginFile(name uint32, text string) {
	r.unfinished = r.file(name)
	if text != "" {
		r.unfinished.Text, r.texts = text, append(r.texts, r.unfinished)
	}
}

func (r *reader) continueFile(text string) {
	if r.unfinished != nil {
		r.unfinished.Text += text
	}
}

// constant returns the value of an OpConstant, or zero.
func (d *info) constant(id uint32) uint32 {
	in := d.module.Lookup(id)
	if in.Op != spv.OpConstant {
		return 0
	}
	return in.At(0)
}

// callSite returns the position that a DebugInlinedAt gives.
func (d *info) callSite(id uint32) position {
	in := d.extended[id]
	site := position{line: in.At(2), inlinedAt: in.At(4)}
	if d.module.Imports[in.At(0)] != openCLSet {
		site.line = d.constant(site.line)
	}
	switch scope := d.extended[in.At(3)]; spv.Debug(scope.At(1)) {
	case spv.DebugFunction:
		site.file = scope.At(4)
	case spv.DebugLexicalBlock, spv.DebugLexicalBlockDiscriminator:
		site.file = scope.At(2)
	}
	site.file = cmp.Or(d.scopeFiles[in.At(3)], site.file)
	return site
}
