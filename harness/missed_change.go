package harness

import (
	"context"
	"errors"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A Predecessor is a run that a later one is compared with.
type Predecessor struct {
	Run *db.Run
	// Changed has the shaders that differ between the two.
	Changed []db.Shader
}

// VerifySince is like [Recompiler.Verify] for one run, but a shader is not checked if no
// input ran the instructions that changed since some predecessor. The predecessors'
// verdicts stay as they are. One whose code cannot be executed is passed over, with a notice.
func (rc *Recompiler) VerifySince(ctx context.Context, r *db.Run, shaders []db.Shader, predecessors []Predecessor) error {
	found, err := rc.execute(ctx, r, shaders, nil)
	if err != nil {
		return err
	}
	for _, p := range predecessors {
		original := *rc
		if p.Run.Name == r.Name {
			original.Sides = nil // the side of that name is the later run's
		}
		earlier, err := original.counterparts(ctx, p, found)
		switch {
		case err == nil:
			discountMissedChanges(earlier, found)
		case errors.Is(err, ErrUnverifiable):
			rc.Notify.printf("A shader may be called ok though its change never ran, since %v.", err)
		default:
			return err
		}
	}
	r.Verdicts = append(r.Verdicts, found...)
	if rc.DB.ReadOnly() {
		return nil
	}
	return rc.DB.StoreVerdicts(r)
}

// counterparts returns a predecessor's verdicts on the changed shaders that were found
// correct. It executes them again unless the verdicts at hand say which instructions ran,
// as those from the database do not.
func (rc *Recompiler) counterparts(ctx context.Context, p Predecessor, found []db.Verdict) ([]db.Verdict, error) {
	atHand := slices.DeleteFunc(slices.Clone(p.Run.Verdicts), func(v db.Verdict) bool { return v.Executed == 0 })
	wanted := map[db.Shader]bool{}
	for _, s := range p.Changed {
		wanted[s] = true
	}
	for _, v := range atHand {
		delete(wanted, v.Shader)
	}
	var missing []db.Shader
	for _, v := range found {
		if wanted[v.Shader] && v.Status == verdict.Correct {
			missing = append(missing, v.Shader)
		}
	}
	if len(missing) == 0 {
		return atHand, nil
	}
	executed, err := rc.execute(ctx, p.Run, missing, nil)
	return append(atHand, executed...), err
}
