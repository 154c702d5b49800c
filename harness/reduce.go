package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/shrink"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/survey"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"golang.org/x/sync/errgroup"
)

// A Goal is what a shader must keep while it is reduced.
type Goal struct {
	// Hurt is the statistic in which it stays worse after than before. If it is nil,
	// the shader stays miscompiled instead, by the same pass on the same side.
	Hurt *db.Statistic
	// Cause names where the listings of a hurt shader part, which stays the same.
	Cause func(before, after *db.Listing) string
	Limit time.Duration
}

// A reducer tries versions of a shader under the configurations of two runs.
type reducer struct {
	Goal
	survey.Reduction
	probes [2]*batch.Probe
	cause  string
	err    error // of a worker
}

// Reduce makes a shader of two runs as small as it can within the goal's limit. The
// result is IR if both are of the embedded compiler and that shows the goal, and
// otherwise SPIR-V without a pipeline.
func (rc *Recompiler) Reduce(ctx context.Context, runs [2]*db.Run, name db.Shader, goal Goal) (*survey.Reduction, error) {
	r := &reducer{Goal: goal}
	var in *shader.Input
	var settings []compiler.Config
	for i, run := range runs {
		probe, c, source, err := rc.probe(ctx, run, name)
		if err != nil {
			return nil, fmt.Errorf("run %d: %w", run.ID, err)
		}
		defer probe.Close()
		r.probes[i], in = probe, source
		if embedded, ok := c.Embedded(); ok {
			settings = append(settings, embedded.Settings)
		} else if goal.Hurt == nil && !c.IsDriver() {
			return nil, fmt.Errorf("run %d %w: %s", run.ID, ErrUnverifiable, config.OnlyStatistics)
		}
	}
	limited, stop := context.WithTimeout(ctx, goal.Limit)
	defer stop()
	err := errLost
	if len(settings) == len(runs) {
		err = r.reduceIR(ctx, limited, settings[0], in)
	}
	if errors.Is(err, errLost) && in.Module.IR == "" {
		r.cause = ""
		err = r.reduceSPIRV(ctx, limited, in)
	}
	if errors.Is(err, errLost) {
		err = fmt.Errorf("%s %w", name, err)
	}
	r.TimedOut = limited.Err() != nil
	return &r.Reduction, cmp.Or(ctx.Err(), r.err, err)
}

var errLost = errors.New("does not show that by itself, without its pipeline, so no file could reproduce it")

// probe returns a worker of a run's very compiler, its configuration, and a shader's input.
func (rc *Recompiler) probe(ctx context.Context, r *db.Run, name db.Shader) (*batch.Probe, *Config, *shader.Input, error) {
	c, err := rc.configOf(r)
	if err != nil {
		return nil, nil, nil, err
	}
	shaders, err := rc.corpusOf(r)
	if err != nil {
		return nil, nil, nil, fmt.Errorf("its sources are gone, unless --corpus finds them: %w", err)
	}
	wanted := locate(shaders, name, false)
	merged := c.IsDriver() && strings.Contains(name.Stage, "_")
	if wanted.Shader == nil || merged || isEdited(resultsOf(r, []db.Shader{name})[name], wanted.Shader) {
		return nil, nil, nil, fmt.Errorf("no one source of its corpus is that of %s any more, or its driver merged several", name)
	}
	in, err := wanted.Shader.Load()
	if err != nil {
		return nil, nil, nil, err
	}
	pool, err := rc.originalPool(ctx, r, c)
	return pool.Probe(wanted), c, in, err
}

func (r *reducer) reduceIR(ctx, limited context.Context, settings compiler.Config, in *shader.Input) error {
	frontEnd, err := compiler.New(compiler.Config{Options: map[string]string{"wave": cmp.Or(settings.Options["wave"], "64")}})
	if err != nil {
		return err
	}
	if !r.keeps(ctx, in) && r.Hurt == nil {
		return errors.New("the shader is not miscompiled on either side")
	}
	text, err := frontEnd.Reduce(limited, *in, func(text string) bool {
		return r.keeps(ctx, &shader.Input{Module: shader.Module{IR: text, Stage: in.Module.Stage}})
	})
	if err == nil && text == "" {
		return errLost
	}
	r.File, r.Extension = []byte(text), ".ir"
	return err
}

func (r *reducer) reduceSPIRV(ctx, limited context.Context, in *shader.Input) (err error) {
	keeps := func(code []byte) bool {
		return r.keeps(ctx, &shader.Input{Module: shader.Module{SPIRV: code, Entry: in.Module.Entry, Stage: in.Module.Stage}})
	}
	code, err := shrink.Specialize(in.Module.SPIRV, in.Module.Specialization)
	if err != nil {
		return err
	}
	if !keeps(code) {
		return errLost
	}
	r.File, err = shrink.SPIRV(limited, code, keeps)
	r.Extension = ".spv"
	return err
}

// keeps reports whether a version meets the goal, and if so makes it the latest.
// The first that does sets the cause.
func (r *reducer) keeps(ctx context.Context, in *shader.Input) bool {
	r.Tries++
	var samples [2]survey.Sample
	var cause string
	if r.Hurt == nil {
		verdicts := r.each(ctx, (*batch.Probe).Verify, in)
		for side, s := range verdicts {
			if s.Verdict.Status == verdict.Miscompiled {
				cause += fmt.Sprint(side, s.Verdict.Pass, s.Verdict.Rules)
			}
		}
		if cause == "" || cause != cmp.Or(r.cause, cause) {
			return false
		}
		samples = r.each(ctx, (*batch.Probe).Trace, in)
		samples[0].Verdict, samples[1].Verdict = verdicts[0].Verdict, verdicts[1].Verdict
	} else {
		if !r.isHurt(r.each(ctx, (*batch.Probe).Measure, in)) {
			return false
		}
		samples = r.each(ctx, (*batch.Probe).Trace, in)
		cause = "at " + r.Cause(&samples[0].Listing, &samples[1].Listing)
	}
	if r.cause == "" {
		r.cause, r.Whole = cause, samples
	}
	if cause == r.cause {
		r.Reduced = samples
	}
	return cause == r.cause
}

func (r *reducer) isHurt(samples [2]survey.Sample) bool {
	before, hadBefore := samples[0].Stat(r.Hurt.Name)
	after, hasAfter := samples[1].Stat(r.Hurt.Name)
	return hadBefore && hasAfter && after != before && (after > before) == (r.Hurt.Better == db.Less)
}

// each asks both sides at once.
func (r *reducer) each(ctx context.Context, ask func(*batch.Probe, context.Context, *shader.Input) (survey.Sample, error), in *shader.Input) (samples [2]survey.Sample) {
	var sides errgroup.Group
	for i, probe := range r.probes {
		sides.Go(func() (err error) {
			samples[i], err = ask(probe, ctx, in)
			return err
		})
	}
	r.err = cmp.Or(r.err, sides.Wait())
	return samples
}
