#version 450
layout(binding = 0) buffer Log { uint visits[]; };
layout(location = 0) flat in uint start;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(1.0);
    if (gl_FragCoord.z < 0.5) {
        for (uint i = start;; i++) {
            atomicAdd(visits[i], 1);
            if (i > uint(gl_FragCoord.x) % 4u)
                discard;
        }
    }
}
