float inner(float x) {
    return sqrt(x);
}

float outer(float x) {
    float y = x + 1.0;
    return inner(y);
}
