package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shaderstat/shaderstat/internal/git"
)

// A step is a command of a build.
type step struct {
	dir       string
	args, env []string
	lock      *os.File // for its processes to hold, if not nil
	log       string   // the file for all that it prints when it fails, if any
}

// run runs a step, and ends all its processes if ctx ends.
func (r Request) run(ctx context.Context, s step) error {
	cmd := exec.CommandContext(ctx, s.args[0], s.args[1:]...)
	cmd.Dir, cmd.Env = s.dir, slices.Concat(git.Environment(), []string{"PWD=" + s.dir}, s.env)
	if s.lock != nil {
		cmd.ExtraFiles = []*os.File{s.lock}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	output, err := cmd.CombinedOutput()
	_, failed := errors.AsType[*exec.ExitError](err)
	if ctx.Err() != nil || !failed && !errors.Is(err, os.ErrNotExist) {
		return cmp.Or(ctx.Err(), err)
	}
	all := cmp.Or(strings.TrimSpace(string(output)), err.Error())
	all = strings.ReplaceAll(all, s.dir+"/", "") // the user knows the files by their place in the checkout
	shown := excerpt(all)
	if s.log != "" && shown != all {
		err = os.WriteFile(s.log, output, 0o666)
		if err != nil {
			return err
		}
		shown += fmt.Sprintf("\nThe whole output is in %s.", s.log)
	}
	return r.broken(shown)
}

var (
	colours = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")
	// progressLine matches what ninja prints of its own accord.
	progressLine = regexp.MustCompile(`^(\[\d+/\d+\] |ninja: (Entering|build stopped))`)
	// errorLine matches the first line of an error from a C compiler, a linker,
	// rustc, meson or Python.
	errorLine = regexp.MustCompile(`(?i)(^|: )(fatal )?error(\[\w+\])?:|undefined reference|^Traceback `)
)

// excerpt returns the errors in the output of a build that failed. They are seldom
// at its end, since the jobs that were under way go on, and print warnings.
func excerpt(output string) string {
	const most = 30
	lines := strings.Split(colours.ReplaceAllString(output, ""), "\n")
	failures := failedJobs(lines)
	if len(failures) > 0 {
		lines = failures
	}
	if len(lines) <= most {
		return strings.Join(lines, "\n")
	}
	first := slices.IndexFunc(lines, errorLine.MatchString)
	if first < 0 {
		return strings.Join(lines[len(lines)-most:], "\n")
	}
	start := max(0, first-1) // the line before often names the function
	return strings.Join(lines[start:min(len(lines), start+most)], "\n")
}

// failedJobs returns what ninja printed for the jobs that failed, less their long commands.
func failedJobs(lines []string) (kept []string) {
	const outside, command, inside = 0, 1, 2
	place := outside
	for _, line := range lines {
		switch {
		case strings.HasPrefix(line, "FAILED: "):
			kept, place = append(kept, strings.TrimSpace(line)), command
		case progressLine.MatchString(line):
			place = outside
		case place == command:
			place = inside
		case place == inside:
			kept = append(kept, line)
		}
	}
	return kept
}
