package debug

import (
	"cmp"
	"math"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

const (
	// maxChains bounds the access chains that are followed back to a variable.
	maxChains = 8
	// maxVisits bounds the parts that are named. Composites share theirs, and so can have
	// far more than it took to translate them.
	maxVisits = 1 << 22
)

// End names what the current instruction, which is not a call, has made.
func (f *Follower) End() {
	if f == nil {
		return
	}
	var stored ir.Name
	switch in := f.table.In; {
	case in.Op == spv.OpStore:
		path := f.pathOf(in.At(0))
		stored = f.name(path)
		f.eachPart(f.table.Arg(1), f.pointee(in.At(0)), path, (*ir.Value).Suggest)
	case in.Op == spv.OpLoad:
		f.eachPart(f.table.Value(in.Result), f.pointee(in.At(0)), cmp.Or(f.nameOf(in.Result), f.pathOf(in.At(0))), f.nameLoad)
	case in.Type != 0:
		f.eachPart(f.table.Value(in.Result), f.module.Lookup(in.Type), f.nameOf(in.Result), (*ir.Value).Suggest)
	}
	for v := f.last(); v != nil && v != f.mark; v = v.Prev() {
		if v.Op == ir.OpStoreVar {
			v.Var.Origin = ir.Origin{Place: v.Origin.Place, Name: cmp.Or(stored, v.Var.Origin.Name)}
		}
	}
}

// nameLoad puts off naming a value after the memory that it was read from, since the
// variable that takes it says more.
func (f *Follower) nameLoad(v *ir.Value, name ir.Name) {
	if v.Op == ir.OpLoadVar {
		v.Suggest(name)
	} else {
		f.loads = append(f.loads, load{v, name})
	}
}

// eachPart visits the scalars and vectors of a value that has a name, each with its own.
func (f *Follower) eachPart(v value.Value, ty *module.Instruction, path string, visit func(*ir.Value, ir.Name)) {
	if path == "" || f.visits > maxVisits {
		return
	}
	f.visits += 1 + len(v.Parts)
	if v.SSA != nil {
		visit(v.SSA, f.name(path))
	}
	for i, part := range v.Parts {
		partPath, partType := f.step(path, ty, uint32(i))
		f.eachPart(part, partType, partPath, visit)
	}
}

func (f *Follower) name(text string) ir.Name {
	_, known := f.nameIndex[text]
	if !known && len(f.source.Names) <= math.MaxUint16 {
		f.nameIndex[text] = ir.Name(len(f.source.Names))
		f.source.Names = append(f.source.Names, text)
	}
	return f.nameIndex[text]
}

// nameOf returns what the source calls an ID. Front ends pass arguments in variables of
// their own, whose names say nothing.
func (d *info) nameOf(id uint32) string {
	name := d.names[id]
	if name == "param" || strings.HasPrefix(name, "param.var.") {
		return ""
	}
	return name
}

// isSlangsOwn reports whether a name is the one that Slang's library gives to every sample.
func (d *info) isSlangsOwn(id uint32, name string) bool {
	op := d.module.Lookup(id).Op
	return name == "sampled" && op != spv.OpVariable && op != spv.OpFunctionParameter
}

// pathOf names what a pointer points to, as in "lights[].colour".
func (d *info) pathOf(pointer uint32) string {
	return strings.TrimLeft(d.path(pointer, maxChains), ".[]")
}

func (d *info) path(pointer uint32, chains int) string {
	in := d.module.Lookup(pointer)
	if in.Op != spv.OpAccessChain && in.Op != spv.OpInBoundsAccessChain || chains == 0 {
		return d.nameOf(pointer)
	}
	path, ty := d.path(in.At(0), chains-1), d.pointee(in.At(0))
	for _, index := range in.From(1) {
		path, ty = d.step(path, ty, d.constant(index))
	}
	return path
}

// step returns the path and the type of a part of a composite. That of a vector or a
// matrix has the name of the whole.
func (d *info) step(path string, ty *module.Instruction, index uint32) (string, *module.Instruction) {
	switch ty.Op {
	case spv.OpTypeStruct:
		return strings.TrimSuffix(path+"."+d.members[member{ty.Result, index}], "."), d.module.Lookup(ty.At(int(index)))
	case spv.OpTypeArray, spv.OpTypeRuntimeArray:
		return path + "[]", d.module.Lookup(ty.At(0))
	}
	return path, ty
}

func (d *info) pointee(pointer uint32) *module.Instruction {
	return d.module.Lookup(d.module.Lookup(d.module.Lookup(pointer).Type).At(1))
}
