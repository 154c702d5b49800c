// Package ir is the compiler's intermediate representation: SSA over
// structured control flow, after Mesa's NIR.
//
// A [Shader] is one function, with every call already inlined. Its body is a
// [List] in which blocks alternate with constructs, an if or a loop. The only
// jump is break, which leaves the innermost loop; a loop repeats when control
// reaches the end of its body. Returns, continues and switches are expressed
// with ifs, so a loop has one back edge and the shader one end.
//
// A [Value] is an instruction and its result. Types give only a bit size and a
// number of components: the operation decides whether bits are a float or an
// integer. The table in ops.go describes every operation.
//
// Use lists are always current. The control-flow graph and dominance are
// current after [Shader.UpdateCFG], which a pass must call once it has added,
// removed or moved a construct or a break. Divergence is current only right
// after [Shader.MarkDivergence].
package ir
