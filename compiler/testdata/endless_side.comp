#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint words[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    if (words[0] > 1000) {
        while (true)
            words[1] = 1;
    }
    if (words[8 + i] > 1000) {
        while (true)
            words[2] = 2;
    }
    words[16 + i] = i;
}
