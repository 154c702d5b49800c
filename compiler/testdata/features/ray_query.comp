#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "expect.glsl"

layout(local_size_x = 16) in;
layout(binding = 1) uniform accelerationStructureEXT scene;
// Each ray has an origin and a direction, and gets the closest distance, the number of
// triangles that it meets, of those that face it, and of custom primitives.
layout(binding = 2) buffer Rays { vec4 rays[][3]; };

void main() {
	uint i = gl_GlobalInvocationID.x;
	vec3 origin = rays[i][0].xyz, direction = rays[i][1].xyz;
	rayQueryEXT queries[2];

	rayQueryInitializeEXT(queries[0], scene, gl_RayFlagsNoOpaqueEXT, 1, origin, 0.25, direction, 50);
	vec4 found = vec4(50, 0, 0, 0);
	while (rayQueryProceedEXT(queries[0])) {
		if (rayQueryGetIntersectionTypeEXT(queries[0], false) == gl_RayQueryCandidateIntersectionAABBEXT) {
			found.w++;
			continue;
		}
		found.x = min(found.x, rayQueryGetIntersectionTEXT(queries[0], false));
		found.y++;
		found.z += rayQueryGetIntersectionFrontFaceEXT(queries[0], false) ? 1 : 0;
	}
	rays[i][2] = found;
	expect(rayQueryGetIntersectionTypeEXT(queries[0], true) == gl_RayQueryCommittedIntersectionNoneEXT);

	rayQueryInitializeEXT(queries[1], scene, 0, 1, origin, 0.25, direction, 50);
	while (rayQueryProceedEXT(queries[1])) {
		if (rayQueryGetIntersectionTypeEXT(queries[1], false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
			rayQueryConfirmIntersectionEXT(queries[1]);
		}
	}
	bool hit = rayQueryGetIntersectionTypeEXT(queries[1], true) == gl_RayQueryCommittedIntersectionTriangleEXT;
	expect(hit == found.y > 0);
	if (hit) {
		expect(rayQueryGetIntersectionTEXT(queries[1], true) == found.x);
		vec3 inObject = rayQueryGetIntersectionObjectRayOriginEXT(queries[1], true);
		expect(distance(rayQueryGetIntersectionObjectToWorldEXT(queries[1], true) * vec4(inObject, 1), origin) < 1e-4);
		expect(rayQueryGetIntersectionInstanceIdEXT(queries[1], true) < 5);
	}
}
