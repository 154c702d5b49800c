// Each invocation has room for 16 results.
layout(binding = 0) buffer Results { uint results[]; };

uint expected = 0;

void expectOf(uint invocation, bool holds) { results[16 * invocation + expected++] = holds ? 0x600d : 0xbad; }

#ifndef INVOCATION
#define INVOCATION gl_LocalInvocationIndex + 256 * gl_WorkGroupID.x
#endif
#define expect(holds) expectOf(INVOCATION, holds)
