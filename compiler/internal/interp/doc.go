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
// each float. With u half a unit in the last place:
//
//   - exact, with operands that have no error: nothing
//   - a + b: 6u (|a| + |b|)
//   - a × b, reciprocal, roots, logarithm, sine, cosine: 4u |result|
//   - 2^a: 4u |result| (1 + |a|)
//   - a filtered read: its operands' errors, times the model's greatest slope
//
// Arithmetic on short numbers that loses no bits, such as on small integers and
// halves, is the same in any order. It has no error until it meets other
// arithmetic.
//
// A comparison, rounding or conversion that the bound leaves open is unspecified,
// and is treated like an undefined value. So are NaNs and infinities in inexact
// arithmetic, except those on the way through pow(0, y). The sign of an inexact
// zero is ignored.
package interp
