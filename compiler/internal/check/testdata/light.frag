#version 450
layout(location = 0) in vec3 normal;
layout(location = 0) out vec3 colour;
layout(binding = 0) uniform Light { vec3 direction; vec3 tint; float ambient; };

void main() {
    colour = tint * max(dot(normalize(normal), direction), 0.1) + ambient;
}
