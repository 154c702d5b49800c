package reflection

// Opcodes.
const (
	opExtension             = 10
	opMemoryModel           = 14
	opEntryPoint            = 15
	opExecutionMode         = 16
	opCapability            = 17
	opTypeVoid              = 19
	opTypeBool              = 20
	opTypeInt               = 21
	opTypeFloat             = 22
	opTypeVector            = 23
	opTypeMatrix            = 24
	opTypeImage             = 25
	opTypeSampler           = 26
	opTypeSampledImage      = 27
	opTypeArray             = 28
	opTypeRuntimeArray      = 29
	opTypeStruct            = 30
	opTypePointer           = 32
	opTypeFunction          = 33
	opConstant              = 43
	opConstantComposite     = 44
	opSpecConstant          = 50
	opSpecConstantComposite = 51
	opSpecConstantOp        = 52
	opFunction              = 54
	opFunctionEnd           = 56
	opVariable              = 59
	opLoad                  = 61
	opStore                 = 62
	opAccessChain           = 65
	opInBoundsAccessChain   = 66
	opDecorate              = 71
	opMemberDecorate        = 72
	opConstruct             = 80
	opExtract               = 81
	opConvertSToF           = 111
	opSConvert              = 114
	opFConvert              = 115
	opBitcast               = 124
	opIAdd                  = 128
	opISub                  = 130
	opIMul                  = 132
	opUDiv                  = 134
	opSDiv                  = 135
	opUMod                  = 137
	opShiftRight            = 194
	opShiftLeft             = 196
	opXor                   = 198
	opLabel                 = 248
	opReturn                = 253
	opExecutionModeID       = 331
	opTraceRay              = 4445
	opConvertToAcceleration = 4447
	opTypeCooperativeMatrix = 4456
	opEmitMeshTasks         = 5294
	opSetMeshOutputs        = 5295
	opTypeAcceleration      = 5341
)

// Storage classes.
const (
	classInput            = 1
	classUniform          = 2
	classOutput           = 3
	classPushConstant     = 9
	classStorageBuffer    = 12
	classCallData         = 5328
	classIncomingCallData = 5329
	classPayload          = 5338
	classHitAttribute     = 5339
	classIncomingPayload  = 5342
	classTaskPayload      = 5402
)

// Decorations.
const (
	decorateBlock        = 2
	decorateBufferBlock  = 3
	decorateRowMajor     = 4
	decorateArrayStride  = 6
	decorateMatrixStride = 7
	decorateBuiltIn      = 11
	decorateFlat         = 14
	decoratePatch        = 15
	decorateStream       = 29
	decorateLocation     = 30
	decorateComponent    = 31
	decorateIndex        = 32
	decorateBinding      = 33
	decorateSet          = 34
	decorateOffset       = 35
	decorateAttachment   = 43
	decoratePerPrimitive = 5271
	decoratePerTask      = 5273
	decoratePerVertex    = 5285
)

// Built-in variables.
const (
	builtInPosition        = 0
	builtInPointSize       = 1
	builtInClipDistance    = 3
	builtInCullDistance    = 4
	builtInPrimitiveID     = 7
	builtInInvocationID    = 8
	builtInLayer           = 9
	builtInViewportIndex   = 10
	builtInTessLevelOuter  = 11
	builtInTessLevelInner  = 12
	builtInTessCoord       = 13
	builtInFragCoord       = 15
	builtInWorkgroupSize   = 25
	builtInGlobalID        = 28
	builtInLocalIndex      = 29
	builtInVertexIndex     = 42
	builtInTriangleIndices = 5296
	builtInLaunchID        = 5319
)

// Execution models.
const (
	modelVertex       = 0
	modelControl      = 1
	modelEvaluation   = 2
	modelGeometry     = 3
	modelFragment     = 4
	modelCompute      = 5
	modelTaskNV       = 5267
	modelMeshNV       = 5268
	modelRaygen       = 5313
	modelIntersection = 5314
	modelAnyHit       = 5315
	modelClosestHit   = 5316
	modelMiss         = 5317
	modelCallable     = 5318
	modelTask         = 5364
	modelMesh         = 5365
)

// Execution modes.
const (
	modeSpacingEqual       = 1
	modeSpacingEven        = 2
	modeSpacingOdd         = 3
	modeClockwise          = 4
	modeAnticlockwise      = 5
	modeOriginUpperLeft    = 7
	modeLocalSize          = 17
	modePoints             = 19
	modeLines              = 20
	modeLinesAdjacency     = 21
	modeTriangles          = 22
	modeTrianglesAdjacency = 23
	modeQuads              = 24
	modeIsolines           = 25
	modeOutputVertices     = 26
	modeLocalSizeID        = 38
	modeOutputPrimitives   = 5270
	modeOutputTriangles    = 5298
)

// Capabilities.
const (
	capShader             = 1
	capTessellation       = 3
	capFloat16            = 9
	capFloat64            = 10
	capInt64              = 11
	capInt16              = 22
	capTessPointSize      = 23
	capGeometryPointSize  = 24
	capClipDistance       = 32
	capCullDistance       = 33
	capInt8               = 39
	capMultiViewport      = 57
	capInputOutput16      = 4436
	capRayTracing         = 4479
	capStencilExport      = 5013
	capDescriptorHeap     = 5128
	capViewportIndexLayer = 5254
	capMeshNV             = 5266
	capMesh               = 5283
)

// extensions gives the extension of each capability that a partner may have.
var extensions = map[uint32]string{
	capInputOutput16:      "SPV_KHR_16bit_storage",
	capRayTracing:         "SPV_KHR_ray_tracing",
	capViewportIndexLayer: "SPV_EXT_shader_viewport_index_layer",
	capMeshNV:             "SPV_NV_mesh_shader",
	capMesh:               "SPV_EXT_mesh_shader",
}

// stages gives the short name and the VkShaderStageFlagBits of each model.
var stages = map[uint32]struct {
	name string
	flag uint32
}{
	modelVertex:       {"vs", 0x1},
	modelControl:      {"tcs", 0x2},
	modelEvaluation:   {"tes", 0x4},
	modelGeometry:     {"gs", 0x8},
	modelFragment:     {"fs", 0x10},
	modelCompute:      {"cs", 0x20},
	modelTask:         {"task", 0x40},
	modelTaskNV:       {"task", 0x40},
	modelMesh:         {"mesh", 0x80},
	modelMeshNV:       {"mesh", 0x80},
	modelRaygen:       {"rgen", 0x100},
	modelAnyHit:       {"rahit", 0x200},
	modelClosestHit:   {"rchit", 0x400},
	modelMiss:         {"rmiss", 0x800},
	modelIntersection: {"rint", 0x1000},
	modelCallable:     {"rcall", 0x2000},
}
