// The camera and the frame's constants.
#ifndef VIEW_GLSL
#define VIEW_GLSL

layout(set = 0, binding = 0) uniform View {
    mat4 viewProjection;
    mat4 previousViewProjection;
    mat4 inverseViewProjection;
    mat4 worldToView;
    vec3 eye;
    float time;
    vec3 sunDirection;
    float exposure;
    vec3 sunColor;
    uint frame;
    vec3 fogColor;
    float fogDensity;
    vec2 texelSize;
    float near;
    float far;
} view;

float linearDepth(float depth) { return view.near * view.far / mix(view.far, view.near, depth); }

vec3 worldFromDepth(vec2 uv, float depth) {
    vec4 p = view.inverseViewProjection * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return p.xyz / p.w;
}

vec3 projectToScreen(mat4 viewProjection, vec3 world) {
    vec4 clip = viewProjection * vec4(world, 1.0);
    return vec3(clip.xy * 0.5 / clip.w + 0.5, clip.z / clip.w);
}

vec3 applyFog(vec3 color, vec3 world) {
    vec3 ray = world - view.eye;
    float thickness = view.fogDensity * length(ray) * exp(-0.05 * max(world.y, 0.0));
    float glow = pow(max(dot(normalize(ray), view.sunDirection), 0.0), 8.0);
    return mix(view.fogColor + view.sunColor * glow, color, exp(-thickness));
}

#endif
