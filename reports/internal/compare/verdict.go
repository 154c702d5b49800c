package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A Verification sums the verdicts of a run.
type Verification struct {
	Shaders             int // that have a verdict
	Correct, NotChecked int
	Miscompiles         []*db.Verdict
	Reasons             []Reason // for not checking, the commonest first
	// BlocksRun of the checked shaders' Blocks were executed.
	Blocks, BlocksRun int
}

// A Reason is why some shaders were not checked.
type Reason struct {
	Text    string
	Shaders []db.Shader
}

// Verified sums the verdicts of a run, which may have none.
func Verified(r *db.Run) Verification {
	sum := Verification{Shaders: len(r.Verdicts)}
	reasons := map[string][]db.Shader{}
	for i := range r.Verdicts {
		v := &r.Verdicts[i]
		switch v.Status {
		case verdict.NotChecked:
			sum.NotChecked++
			reasons[v.Reason] = append(reasons[v.Reason], v.Shader)
			continue
		case verdict.Miscompiled:
			sum.Miscompiles = append(sum.Miscompiles, v)
		case verdict.Correct:
			sum.Correct++
		}
		sum.Blocks += v.Blocks
		sum.BlocksRun += v.BlocksRun
	}
	for _, text := range slices.Sorted(maps.Keys(reasons)) {
		sum.Reasons = append(sum.Reasons, Reason{text, reasons[text]})
	}
	slices.SortStableFunc(sum.Reasons, func(a, b Reason) int { return cmp.Compare(len(b.Shaders), len(a.Shaders)) })
	return sum
}
