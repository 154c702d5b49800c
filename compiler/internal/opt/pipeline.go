// Package opt is the middle end: it optimises a shader, and lowers it to what
// the back end selects instructions for.
//
// Each pass is one file with one entry function, which reports whether it
// changed anything. A pass may assume valid IR and a current control-flow
// graph, and must leave both. It may not assume that an optional pass has run,
// and its result may not depend on value IDs or on the order of a use list,
// since a shader is cloned where two configurations part.
package opt

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
)

var (
	passVarsToSSA     = required("vars_to_ssa", varsToSSA, "turn variables with constant indices into values and phis").on(ir.OpLoadVar, ir.OpStoreVar)
	passVertexFormats = required("vertex_formats", vertexFormats, "fetch attributes whole, and supply what their formats lack")
	passScalarize     = required("scalarize", scalarize, "split vector arithmetic and fragment inputs")
	passHoistSides    = required("hoist_sides", hoistSides, "move code out of an if whose other side breaks")
	passLowerVars     = required("lower_vars", lowerVars, "put indexed variables in selects, scratch or constant data").on(ir.OpLoadVar, ir.OpStoreVar)
	passLowerImages   = required("lower_images", lowerImages, "give image operations the hardware's coordinates").on(ir.OpSample, ir.OpGather, ir.OpQueryLod, ir.OpImageLoad)
	passLowerMemory   = required("lower_memory", lowerMemory, "access memory in words, or in single small components")
	passLowerALU      = required("lower_alu", lowerALU, "expand division, and arithmetic of sizes that the hardware lacks")
	passWaterfall     = required("waterfall", waterfall, "loop over the values of a non-uniform descriptor index")

	passCopyProp     = optional("copy_prop", copyProp, "look through movs and vecs")
	passDCE          = optional("dce", dce, "remove instructions that nothing needs")
	passCSE          = optional("cse", cse, "reuse the result of an equal instruction")
	passFold         = optional("fold", fold, "evaluate arithmetic on constants")
	passSplitPhis    = tunable("phis_to_scalar", phisToScalar, options.Phis, "split vector phis")
	passSimplifyPhis = optional("simplify_phis", simplifyPhis, "remove phis that have one value")
	passDeadCF       = optional("dead_cf", deadCF, "remove ifs and loops that decide or compute nothing")
	passDiscardIf    = optional("conditional_discard", conditionalDiscard, "turn an if around a discard or demote into its condition")
	passIfToSelect   = optional("if_to_select", ifToSelect, "turn a small if into selects")
	passUndef        = optional("undef", propagateUndef, "choose convenient values for undefined ones").on(ir.OpUndef)
	passOffsets      = optional("fold_offsets", foldOffsets, "move constant parts of an offset into the access")
	passForward      = optional("forward", forward, "reuse stored and loaded values").on(ir.OpLoadBuffer, ir.OpLoadShared, ir.OpLoadScratch, ir.OpLoadGlobal)
	passDeadStores   = optional("dead_stores", deadStores, "remove stores that are overwritten or never read").on(ir.OpStoreBuffer, ir.OpStoreShared, ir.OpStoreScratch, ir.OpStoreGlobal)
	passUnroll       = optional("unroll", unroll, "unroll loops with a known trip count")
	passPeel         = optional("peel", peel, "unroll a loop as far as the arrays that it indexes reach").on(ir.OpSubscript)
	passDivConst     = optional("div_const", divConst, "divide by a constant with a multiply").on(ir.OpUDiv, ir.OpIDiv, ir.OpUMod, ir.OpIRem)
	passVectorize    = optional("vectorize", vectorize, "merge neighbouring loads and stores").thorough()
	passMergeWords   = optional("vectorize_words", vectorizeWords, "merge the loads and stores of words that lowering made").thorough()
	passShrink       = optional("shrink_vectors", shrinkVectors, "drop unused components of loads and phis")
	passMoveDiscards = tunable("move_discards", moveDiscards, options.Discard, "move discards and demotes to the top").thorough()
	passGCM          = tunable("gcm", gcm, options.GCM, "move instructions out of loops").thorough()
	passPackHalves   = optional("pack_halves", packHalves, "do two operations on 16-bit floats at once").thorough()
	passScale        = optional("scale_results", scaleResults, "make products by 2, 4 and 0.5 fit for output modifiers").on(ir.OpFMul)
	passRemat        = optional("remat", rematerialize, "repeat a comparison in each block that uses it").thorough()
	passSink         = optional("sink", sink, "move cheap instructions down to their first use").thorough()
	passKnownBits    = optional("known_bits", knownBits, "drop masks, clamps and comparisons that ranges decide")
	passImplied      = optional("implied_conditions", impliedConditions, "decide conditions by the branches that lead to them")

	passAlgebraic = ruleSet("algebraic", "early", "apply the early rules")
	passRanges    = ruleSet("range_rules", "range", "apply the rules that rest on range analysis")
	passLate      = ruleSet("algebraic_late", "late", "apply the late rules, which fuse multiplies and adds")
)

// A step runs its passes once, or repeats them until none makes progress.
type step struct {
	repeat bool
	passes []*Pass
}

func once(passes ...*Pass) step   { return step{false, passes} }
func repeat(passes ...*Pass) step { return step{true, passes} }

// The second dead_cf keeps unrolling from copying code that has just been found dead.
var simplify = repeat(
	passScalarize, passSplitPhis, passCopyProp, passFold, passSimplifyPhis, passUndef, passDeadCF, passHoistSides,
	passCSE, passDCE, passAlgebraic, passKnownBits, passImplied, passRanges, passDeadCF, passDiscardIf, passIfToSelect,
	passOffsets, passForward, passDeadStores, passUnroll, passPeel, passVarsToSSA,
)

var pipeline = []step{
	once(passVarsToSSA, passVertexFormats, passDCE),
	simplify,
	once(passVectorize, passLowerVars, passVarsToSSA, passScalarize, passDivConst, passLowerImages, passLowerMemory, passLowerALU),
	simplify,
	once(passMergeWords, passCopyProp, passDCE, passShrink, passCopyProp),
	once(passMoveDiscards),
	once(passGCM),
	repeat(passLate, passFold, passCSE, passDCE, passPackHalves),
	once(passLowerALU, passScale, passRemat, passSink, passWaterfall, passHoistSides),
}

// passOrder is why the pipeline is as it is. It is checked at start-up.
var passOrder = []ordering{
	{first(passUnroll), first(passLowerVars), "unrolling makes indices constant"},
	{last(passVectorize), first(passLowerMemory), "small components are merged while their types still show"},
	{first(passDivConst), first(passLowerALU), "lowering would expand a division by a constant like any other"},
	{last(passLowerVars), last(passLowerMemory), "variables become scratch memory"},
	{last(passLowerMemory), last(passMergeWords), "lowering makes the words"},
	{last(passAlgebraic), first(passLate), "fused operations would hide multiplies and adds from the early rules"},
	{first(passLate), first(passPackHalves), "halves are paired once they are fused"},
	{last(passLate), last(passLowerALU), "a rule may bring back an operation that the hardware lacks"},
	{last(passCSE), first(passRemat), "the repeated comparisons would be merged again"},
	{last(passGCM), first(passWaterfall), "what moves afterwards could leave its loop"},
	{last(passSink), first(passWaterfall), "what moves afterwards could leave its loop"},
}

// Passes lists the passes in the order of their first run.
func Passes() []*Pass {
	var all []*Pass
	seen := map[*Pass]bool{}
	for _, s := range pipeline {
		for _, p := range s.passes {
			if !seen[p] {
				seen[p], all = true, append(all, p)
			}
		}
	}
	return all
}
