#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
layout(location = 0) noperspective centroid in vec4 wanted;
layout(location = 1) in vec2 unread;
layout(location = 2, component = 1) flat in vec3 partly;
layout(location = 0) out vec4 colour;
layout(location = 1) out uint id;
layout(set = 1, binding = 0) uniform texture2D images[];
layout(set = 1, binding = 1) uniform samplerShadow comparison;
layout(set = 1, binding = 2, input_attachment_index = 0) uniform subpassInput earlier;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint value; };
layout(push_constant) uniform Push { Node head; };

void main() {
    if (wanted.w < 0.0)
        discard;
    colour = subpassLoad(earlier) * textureProj(nonuniformEXT(sampler2DShadow(images[nonuniformEXT(int(partly.y))], comparison)), wanted);
    id = head.next.value;
}
