package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/shaderstat/shaderstat/harness"
)

// progress draws a bar on standard error, if that is a terminal. Errors in
// drawing are ignored: they must not stop a run.
type progress struct {
	label   string
	started bool
	bar     *progressbar.ProgressBar
}

// follow draws a plan's progress. A message ends the bar, and what follows gets another.
func (p *progress) follow(plan *harness.Plan) {
	plan.Workers.Progress = p.update
	plan.Notify = func(message string) {
		p.clear()
		p.started, p.bar = false, nil
		notify("%s", message)
	}
}

func (p *progress) update(done, total int) {
	if !p.started && term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionSetWidth(30),
			progressbar.OptionShowCount(),
			// The largest shaders go first, so an estimate would be far too long.
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(true),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	p.started = true
	if p.bar != nil {
		p.bar.ChangeMax(total) // each driver has its own
		_ = p.bar.Set(done)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
