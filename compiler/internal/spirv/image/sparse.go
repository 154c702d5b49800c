package image

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// SparseRead translates a read that also says whether its texels are in memory.
// The IR has one result for each instruction, so it reads twice.
func SparseRead(t *value.Table) (residency, texel *ir.Value) {
	sparse, plain := t.In, *t.In
	// The sparse opcodes are in the order of the plain ones.
	plain.Op -= spv.OpImageSparseSampleImplicitLod - spv.OpImageSampleImplicitLod
	if sparse.Op == spv.OpImageSparseRead {
		plain.Op = spv.OpImageRead
	}
	plain.Type = t.Module.Instructions[t.Module.Find(sparse.Type, spv.OpTypeStruct)].ID(1)
	start := t.Emit(ir.OpUndef, ir.Word, ir.Attr{})
	t.In = &plain
	texel, t.In = Read(t), sparse
	residency = t.Word(0)
	var reads []*ir.Value
	for v := start.Next(); v != t.Before; v = v.Next() {
		if v.Has(ir.Image) {
			reads = append(reads, v)
		}
	}
	for _, read := range reads {
		attr := read.Attr
		attr.Tex |= ir.TexResidency
		residency = t.ALU(ir.OpIOr, residency, t.Emit(read.Op, ir.Word, attr, read.Args...))
	}
	start.Remove()
	return residency, texel
}
