package pm4

// The registers of RDNA2 and RDNA3 that bear on a wave, each with AMD's name for it.
const (
	DispatchInitiator Register = 0xb800 // COMPUTE_DISPATCH_INITIATOR
	WorkgroupSize     Register = 0xb81c // COMPUTE_NUM_THREAD_X, then Y and Z
	ComputeResources3 Register = 0xb8a0 // COMPUTE_PGM_RSRC3
	MergedAddress     Register = 0xb208 // SPI_SHADER_USER_DATA_ADDR_LO_GS, then HI
	MergedAddress11   Register = 0xb220 // SPI_SHADER_PGM_LO_GS, which RDNA3 has for that

	TargetMask      Register = 0x28238 // CB_TARGET_MASK
	ShaderMask      Register = 0x2823c // CB_SHADER_MASK
	AttributeSource Register = 0x28644 // SPI_PS_INPUT_CNTL_0, and 31 more
	ParameterCounts Register = 0x286c4 // SPI_VS_OUT_CONFIG
	InputsEnabled   Register = 0x286cc // SPI_PS_INPUT_ENA
	InputsPlaced    Register = 0x286d0 // SPI_PS_INPUT_ADDR
	InputControl    Register = 0x286d8 // SPI_PS_IN_CONTROL
	Barycentrics    Register = 0x286e0 // SPI_BARYC_CNTL
	DepthFormat     Register = 0x28710 // SPI_SHADER_Z_FORMAT
	ColourFormats   Register = 0x28714 // SPI_SHADER_COL_FORMAT
	DepthControl    Register = 0x2880c // DB_SHADER_CONTROL
	ClipControl     Register = 0x28810 // PA_CL_CLIP_CNTL
	VertexOutputs   Register = 0x2881c // PA_CL_VS_OUT_CNTL
	StagesEnabled   Register = 0x28b54 // VGT_SHADER_STAGES_EN
	PrimitiveType   Register = 0x30908 // VGT_PRIMITIVE_TYPE
	AttributeRing   Register = 0x31118 // SPI_ATTRIBUTE_RING_BASE
)

// A Stage is the registers that each stage of the hardware has for itself.
type Stage struct {
	Program    Register // PGM_LO, then HI
	Resources1 Register // PGM_RSRC1, then RSRC2
	UserData   Register // USER_DATA_0, and more
	Scratch    Register // TMPRING_SIZE
}

// The stages. NGG has the program of the export stage, and the rest of the geometry stage.
var (
	Compute  = Stage{0xb830, 0xb848, 0xb900, 0xb860}
	Fragment = Stage{0xb020, 0xb028, 0xb030, 0x286e8}
	Vertex   = Stage{0xb120, 0xb128, 0xb130, 0x286e8}
	NGG      = Stage{0xb320, 0xb228, 0xb230, 0x286e8}
)

// Resources2 returns the stage's PGM_RSRC2.
func (st Stage) Resources2() Register { return st.Resources1 + 4 }

// Address returns that of a stage's first instruction.
func (s State) Address(st Stage) uint64 {
	return uint64(s.Bits(st.Program+4, 7, 0))<<40 | uint64(s[st.Program])<<8
}

// UserData returns what the driver has a stage's waves start with.
func (s State) UserData(st Stage) []uint32 {
	n := s.Bits(st.Resources2(), 5, 1)
	if st != Compute && s.Bit(st.Resources2(), 27) {
		n += 32
	}
	words := make([]uint32, n)
	for i := range words {
		words[i] = s[st.UserData+4*Register(i)]
	}
	return words
}

// WaveSize returns that of a stage.
func (s State) WaveSize(st Stage) int {
	narrow := map[Stage]bool{
		Compute: s.Bit(DispatchInitiator, 15), Fragment: s.Bit(InputControl, 15), NGG: s.Bit(StagesEnabled, 22), Vertex: s.Bit(StagesEnabled, 23),
	}
	if narrow[st] {
		return 32
	}
	return 64
}

// FloatMode returns how a stage's waves start to round and to treat denormals.
func (s State) FloatMode(st Stage) uint8 { return uint8(s.Bits(st.Resources1, 19, 12)) }

// VGPRs returns how many each lane has, and how many more the halves of a wave share.
func (s State) VGPRs(st Stage) (own, shared int) {
	own, shared = (s.Bits(st.Resources1, 5, 0)+1)*256/s.WaveSize(st), s.Bits(st.Resources2(), 31, 28)
	if st == Compute {
		shared = s.Bits(ComputeResources3, 3, 0)
	}
	return own, 8 * shared
}

// LDSBytes returns how many a workgroup has.
func (s State) LDSBytes(st Stage) int {
	const granule = 512
	switch st {
	case Compute:
		return granule * s.Bits(st.Resources2(), 23, 15)
	case NGG:
		return granule * s.Bits(st.Resources2(), 26, 19)
	case Fragment:
		return granule * s.Bits(st.Resources2(), 15, 8)
	}
	return 0
}

// ScratchBytes returns how many each lane has, on a chip that counts a wave's in some unit.
func (s State) ScratchBytes(st Stage, granule int) int {
	return s.Bits(st.Scratch, 26, 12) * granule / s.WaveSize(st)
}
