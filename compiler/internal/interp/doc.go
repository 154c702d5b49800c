// Package interp executes the IR, a whole wave at a time.
//
// Beside its bits, every value carries a [Tolerance], which says how far another
// correct execution may differ: not at all, by a rounding error, or in any way
// because the value is undefined. Undefined values have arbitrary bits, so code
// that wrongly depends on one gives a wrong result.
//
// The shader must be valid. It is not changed.
//
// # Undefined values
//
// The interpreter marks these as undefined, lane by lane, and does not compare
// what depends on them:
//
//   - variables, shared memory and scratch memory that were never written;
//   - an index past a private array, shared memory, the push constants or a
//     descriptor array, and a misaligned access;
//   - inside a loop, an index past an inner array of private or shared memory,
//     though it may land within the outer one;
//   - a load past the end of a buffer that is not robust, after a store there;
//   - integer division by zero;
//   - derivatives, implicit levels of detail and lane reads that need an inactive
//     lane;
//   - a read through a uniform or read-only variable of bytes that another variable
//     on the same binding writes;
//   - a descriptor index that differs between lanes without NonUniform;
//   - memory that another lane of the wave has written since the last barrier, or
//     that a helper lane has tried to write.
//
// After a branch on such a value, all that either side could have changed is
// undefined too. After a store to such an address, the whole buffer is.
//
// An undefined value still has arbitrary bits. If a pass makes a defined result
// depend on one, the result differs and the miscompile is caught.
//
// # The allowance for floats
//
// Vulkan lets a compiler reassociate, distribute and fuse float arithmetic that is
// not NoContraction. A fixed tolerance would be too wide for short shaders and too
// narrow where terms cancel. So the unoptimised run carries an error bound with
// each float. With u half a unit in the last place, or a whole one under rounding
// toward zero:
//
//   - exact, with operands that have no error: nothing
//   - a + b: 6u (|a| + |b|)
//   - a × b, reciprocal, roots, logarithm, sine, cosine: 4u |result|
//   - 2^a: 4u |result| (1 + |a|)
//   - a filtered read: its operands' errors, times the model's greatest slope
//   - an intersection with a ray: what moving each operand by its error changes
//
// Arithmetic on short numbers that loses no bits, such as on small integers and
// halves, is the same in any order. It has no error until it meets other
// arithmetic.
//
// A comparison, rounding or conversion that the bound leaves open is unspecified,
// and is treated like an undefined value. So are NaNs and infinities in inexact
// arithmetic, except those on the way through pow(0, y). The sign of an inexact
// zero is ignored.
//
// # Denormals
//
// Arithmetic flushes denormals from its operands and its result wherever the wave is
// launched to; see [ir.Interface.LaunchFlushes]. The bound also covers having kept them,
// except for a result that the shader asks to have flushed. Those that it asks to have
// kept get no allowance.
//
// # Any driver
//
// The bounds above are for this compiler and its hardware. With [Options.AnyDriver], and
// a shader that was translated for reference, they are those of Vulkan:
//
//   - Sums, products and conversions round either way, unless the shader asks for
//     rounding to even. An ffma need not be fused. Doubles are as precise as floats.
//   - Reciprocals, roots, powers, logarithms, sines and arctangents have the errors of
//     the specification's table, even if they are exact. Other functions have those of
//     the formula that it gives. A tie in round goes either way.
//   - What has RelaxedPrecision may be computed and held in 16 bits.
//   - Any denormal may be flushed, a zero may have either sign, and an operation on a NaN
//     or an infinity is unspecified, unless the shader asks otherwise. pow(0, y) is zero.
//   - Interpolation is inexact. A coarse derivative or a level of detail may come from
//     either row or column of a quad, all of which must be there.
//   - These are undefined: a shift by the size or more, a conversion to an integer that
//     is out of range, a division that overflows, a remainder of negative numbers, a
//     broken promise not to wrap, a bit field or an exponent that is out of range, bounds
//     of clamp or smoothstep in the wrong order, and an index past any array or vector.
//   - So is an access outside a buffer that is not robust, and then any other near the
//     ends of that buffer. Such a store makes the whole binding undefined.
//   - Helpers need not take part in subgroup operations, and may go on when their quad
//     has no live lane. Floats are reduced in any order.
//   - Invocations run in any order between barriers, and workgroups in any at all. A load
//     or an atomic is unspecified if another invocation may change what it reads, sooner
//     or later. So is what racing changes leave, unless they store one value or are
//     atomics of one commutative kind.
//
// Where Vulkan sets no bound, one is assumed: the error of a sine grows in proportion to
// an angle beyond π, determinants and inverses are as precise as cofactors make them, and
// rearranged arithmetic does not overflow. A driver is also taken to put invocations in
// the same lanes, to reconverge after each construct, and to order a wave's lanes at any
// barrier.
package interp
