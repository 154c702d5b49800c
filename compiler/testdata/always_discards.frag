#version 450
layout(binding = 0) buffer Log { uint visits; };

void main() {
    while (true) {
        if (atomicAdd(visits, 1) > 100)
            discard;
    }
}
