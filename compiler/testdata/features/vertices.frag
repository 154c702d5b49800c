#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_EXT_fragment_invocation_density : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_NV_conservative_raster_underestimation : require
#extension GL_KHR_shader_subgroup_basic : require
#define INVOCATION gl_SubgroupInvocationID
#include "expect.glsl"

layout(location = 0) pervertexEXT in vec2 corners[3];
layout(location = 1) flat in uint corner;
layout(location = 0) out vec4 colour;

void main() {
	vec3 w = gl_BaryCoordEXT;
	colour.xy = w.x * corners[0] + w.y * corners[1] + w.z * corners[2];
	colour.z = gl_FragFullyCoveredNV ? 1 : 0;
	if (w.x > 0.25) {
		colour.z += corners[2].y;
	}
	colour.w = corners[corner % 3].x;
	expect(abs(w.x + w.y + w.z - 1) < 1e-5);
	expect(corner % 3 != 1 || colour.w == corners[1].x);
	expect(gl_FragSizeEXT.x == ((gl_ShadingRateEXT & gl_ShadingRateFlag2HorizontalPixelsEXT) != 0 ? 2 : 1));
	expect(gl_FragSizeEXT.y == ((gl_ShadingRateEXT & gl_ShadingRateFlag2VerticalPixelsEXT) != 0 ? 2 : 1));
	expect(gl_FragInvocationCountEXT == 1);
}
