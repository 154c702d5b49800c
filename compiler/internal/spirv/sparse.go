package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// sparseRead translates a read that also says whether its texels are in memory.
// The IR has one result for each instruction, so it reads twice.
func (t *table) sparseRead() (residency, texel *ir.Value) {
	sparse, plain := t.in, *t.in
	// The sparse opcodes are in the order of the plain ones.
	plain.Op -= spv.OpImageSparseSampleImplicitLod - spv.OpImageSampleImplicitLod
	if sparse.Op == spv.OpImageSparseRead {
		plain.Op = spv.OpImageRead
	}
	plain.Type = t.module.instructions[t.module.find(sparse.Type, spv.OpTypeStruct)].id(1)
	start := t.Emit(ir.OpUndef, ir.Word, ir.Attr{})
	t.in = &plain
	texel, t.in = t.imageRead(), sparse
	residency = t.uint32(0)
	var reads []*ir.Value
	for v := start.Next(); v != t.Before; v = v.Next() {
		if v.Has(ir.Image) {
			reads = append(reads, v)
		}
	}
	for _, read := range reads {
		attr := read.Attr
		attr.Tex |= ir.TexResidency
		residency = t.alu(ir.OpIOr, residency, t.Emit(read.Op, ir.Word, attr, read.Args...))
	}
	start.Remove()
	return residency, texel
}
