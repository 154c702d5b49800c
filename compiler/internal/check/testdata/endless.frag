#version 450
layout(location = 0) out float count;

void main() {
    for (count = 0.0; count >= 0.0; count += 1.0) {}
}
