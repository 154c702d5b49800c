#version 460
// The frame of each case in drivers.txt. STAGE and MODE are macros.
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_spirv_intrinsics : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_quad : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#extension GL_KHR_shader_subgroup_vote : enable

#if MODE == KEEP_DENORMALS
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4464], 4459, 32);
#elif MODE == KEEP_SPECIALS
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
#elif MODE == ROUND_TO_EVEN
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4467], 4462, 32);
#endif

layout(binding = 0) buffer Result { float f; uint u; } result;
layout(binding = 1) buffer Data { uint data[]; };

#if STAGE == FRAGMENT
#define id gl_SubgroupInvocationID
layout(location = 0) in float smoothly;
layout(location = 1) in flat float flatly;
layout(location = 2) in mediump float roughly;
#else
layout(local_size_x = 128) in;
#define id (gl_GlobalInvocationID.x)
shared uint words[128];
#endif

// These keep glslang from folding.
float F(float x) { return x; }
int I(int x) { return x; }
uint U(uint x) { return x; }

void main() {
	float f = 0;
	uint u = 0;
	CASE;
	if (id == 1) {
		result.f = f;
		result.u = u;
	}
}
