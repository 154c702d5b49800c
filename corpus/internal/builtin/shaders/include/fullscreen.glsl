// The interface of a pass over the whole screen.
#ifndef FULLSCREEN_GLSL
#define FULLSCREEN_GLSL

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(set = 1, binding = 0) uniform sampler2D source;

#endif
