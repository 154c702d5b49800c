package debug

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A Follower keeps a builder's place at the line that is being translated, and names
// the values that result. A nil Follower does nothing.
type Follower struct {
	*info
	table  *value.Table
	source *ir.Source
	// caller is the place of the call that is being inlined.
	caller ir.Place
	// latest is the last place that was a line.
	latest ir.Place
	// mark is the last value before those of the current instruction.
	mark *ir.Value
	// loads are named after the memory that they read, unless a variable takes them.
	loads  []load
	visits int // see maxVisits

	places    map[ir.Line]ir.Place
	fileIndex map[*ir.File]int
	nameIndex map[string]ir.Name
}

type load struct {
	value *ir.Value
	name  ir.Name
}

// Follow returns a follower of the binary from which a table's module was parsed, or
// nil if the table's shader has no source.
func Follow(t *value.Table, code []byte) *Follower {
	if t.Shader.Source == nil {
		return nil
	}
	return &Follower{
		info: read(code, t.Module), table: t, source: t.Shader.Source,
		places: map[ir.Line]ir.Place{}, fileIndex: map[*ir.File]int{}, nameIndex: map[string]ir.Name{"": 0},
	}
}

// Begin starts on the module's instruction at an index.
func (f *Follower) Begin(index int) {
	if f == nil {
		return
	}
	place := f.place(f.positions[index], value.MaxNesting)
	if place == ir.NoLine && f.handsOver(&f.module.Instructions[index]) {
		place = f.latest.LineOr(ir.NoLine)
	}
	f.table.Place, f.latest, f.mark = place, place.LineOr(f.latest), f.last()
}

// handsOver reports whether an instruction stores an output or returns. Older DXC gives
// neither a line, and does both for the return statement that came last.
func (f *Follower) handsOver(in *module.Instruction) bool {
	if in.Op != spv.OpStore {
		return in.Op == spv.OpReturn
	}
	pointer := f.module.Lookup(f.module.Lookup(in.At(0)).Type)
	return spv.StorageClass(pointer.At(0)) == spv.StorageClassOutput
}

// Call starts on a function that the current instruction calls. It returns what
// [Follower.Return] takes.
func (f *Follower) Call() (outer ir.Place) {
	if f == nil {
		return ir.Unplaced
	}
	outer = f.caller
	f.caller = f.table.Place.LineOr(outer)
	return outer
}

// Return goes back to the caller.
func (f *Follower) Return(outer ir.Place) {
	if f != nil {
		f.caller = outer
	}
}

// Returning notes a return from the entry point. The last one ends the wave.
func (f *Follower) Returning() {
	if f != nil {
		f.source.End = f.table.Place
	}
}

// place returns that of a position, looking through at most so many calls that an
// optimiser has inlined. Code that has no line, or that has one when the places have run
// out, is charged to the call that it is part of.
func (f *Follower) place(p position, depth int) ir.Place {
	caller := f.caller
	if p.inlinedAt != 0 && depth > 0 {
		caller = f.place(f.callSite(p.inlinedAt), depth-1)
	}
	file := f.files[p.file]
	if file == nil || p.line == 0 {
		return max(caller, ir.NoLine)
	}
	line := ir.Line{File: f.indexOf(file), Number: int(p.line), Caller: caller}
	if f.places[line] == ir.Unplaced && len(f.source.Lines) <= math.MaxUint16 {
		f.places[line] = ir.Place(len(f.source.Lines))
		f.source.Lines = append(f.source.Lines, line)
	}
	return max(f.places[line], caller, ir.NoLine)
}

// indexOf adds a file to the source, unless a stage that is merged with this one has.
// If that has another text of the same name, this one's name gets its stage.
func (f *Follower) indexOf(file *ir.File) int {
	index, known := f.fileIndex[file]
	if known {
		return index
	}
	clashes := func(other ir.File) bool {
		return other.Name == file.Name && other.Text != "" && other.Text != file.Text
	}
	if file.Text != "" && slices.ContainsFunc(f.source.Files, clashes) {
		file.Name += " (" + f.table.Shader.Stage.String() + ")"
	}
	index = slices.Index(f.source.Files, *file)
	if index < 0 {
		index = len(f.source.Files)
		f.source.Files = append(f.source.Files, *file)
	}
	f.fileIndex[file] = index
	return index
}

// last returns the value before the builder's cursor, or nil.
func (f *Follower) last() *ir.Value {
	if f.table.Before != nil {
		return f.table.Before.Prev()
	}
	return f.table.Block.Last
}

// Finish ends the entry point's function.
func (f *Follower) Finish() {
	if f == nil {
		return
	}
	for _, l := range f.loads {
		l.value.Suggest(l.name)
	}
	// A #line directive may have put the text of a line in a file that no line names.
	for _, file := range f.texts {
		f.indexOf(file)
	}
}
