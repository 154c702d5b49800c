#version 460
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform texture2D textures[4];
layout(binding = 1) uniform sampler samplers[4];
layout(binding = 2) buffer Data { uint data[]; };
layout(location = 0) out vec4 colour;

void main() {
	colour = texture(sampler2D(textures[2], samplers[3]), gl_FragCoord.xy);
	colour.xy += textureSize(textures[1], 0) + data.length();
	if (gl_FragCoord.x < 0) {
		colour = texture(sampler2D(textures[0], samplers[0]), gl_FragCoord.xy);
	}
}
