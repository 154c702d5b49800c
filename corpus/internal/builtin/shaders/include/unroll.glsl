// Unrolling by the preprocessor, as tuned kernels do it so that their tiles stay
// in registers whatever the driver's limits are.
#ifndef UNROLL_GLSL
#define UNROLL_GLSL

#define PASTE(a, b) a##b

// REPEAT(n, F) is F(0) ... F(n - 1), for n a power of two from 2 to 128.
#define REPEAT(n, F) PASTE(REPEAT_, n)(F, 0)
#define REPEAT_2(F, i) F((i)) F((i + 1))
#define REPEAT_4(F, i) REPEAT_2(F, i) REPEAT_2(F, i + 2)
#define REPEAT_8(F, i) REPEAT_4(F, i) REPEAT_4(F, i + 4)
#define REPEAT_16(F, i) REPEAT_8(F, i) REPEAT_8(F, i + 8)
#define REPEAT_32(F, i) REPEAT_16(F, i) REPEAT_16(F, i + 16)
#define REPEAT_64(F, i) REPEAT_32(F, i) REPEAT_32(F, i + 32)
#define REPEAT_128(F, i) REPEAT_64(F, i) REPEAT_64(F, i + 64)

#endif
