package isa

// The distances that end the hazards of a chip with [Features.ExposedHazards], in
// instructions between two others.
const (
	// Either so many vector or so many transcendental instructions must come between a
	// transcendental one and a vector one that reads its result.
	VectorsAfterTranscendental         = 6
	TranscendentalsAfterTranscendental = 2
	// If a vector instruction in wave64 reads two results, and the scalar unit set EXEC
	// between them, then either so many must come after the second, or so many between the two.
	ForwardedAfterExec  = 5
	ForwardedAcrossExec = 3
)

// IsTranscendental reports whether op runs beside the rest of the vector unit.
func (op *Op) IsTranscendental() bool {
	return op.Class == ClassTranscendental || op.Class == ClassDoubleTranscendental
}

// A Dependency is a field of s_waitcnt_depctr, which counts what the ALUs and the
// memory units have yet to read or write. The constant for a wait is the complement of
// the fields that it waits to be zero.
type Dependency uint16

// The fields.
const (
	ScalarResults Dependency = 1        // SGPRs that the scalar unit writes
	VCCResults    Dependency = 1 << 1   // VCC, if the vector unit writes it
	MemorySources Dependency = 7 << 2   // VGPRs that memory instructions read
	MaskResults   Dependency = 7 << 9   // other SGPRs that the vector unit writes
	VectorResults Dependency = 15 << 12 // VGPRs that the vector unit writes
)

// MaxVectorResults is the count of [VectorResults] that waits for nothing.
const MaxVectorResults = 15

// AwaitsVectorUnit reports whether an instruction issues only when the vector unit
// has written all its results.
func (op *Op) AwaitsVectorUnit() bool {
	return op.Class == ClassVMEM || op.Class == ClassLDS || op.Class == ClassExport
}
