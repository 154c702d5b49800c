// Package slurm sees a job array through with sbatch, squeue and scancel. It
// needs no accounting database: the caller says whether a task did its work.
//
// The script slurm.txtar in cmd/shaderstat, which needs root, runs four shards
// under Debian's Slurm on one node and kills one. They must export the same bytes
// as a local run.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	attempts = 3 // of each task
	// The wait between looks at the queue grows, to spare the controller.
	firstWait, longestWait = 200 * time.Millisecond, 10 * time.Second
	// patience is how long the controller may be away, as it is in a restart.
	patience = 5 * time.Minute
)

// An Array is tasks that are numbered from 1.
type Array struct {
	Name    string // which no other job of the user has
	Tasks   int
	Command []string // of each task, whose number is appended
	Dir     string   // for the logs; every node must see it
	Options []string // for sbatch

	Done     func(task int) bool
	Progress func() // called now and then
	Notify   func(format string, args ...any)

	cluster string   // that took the tasks, if sbatch was told to choose one
	told    []string // the reasons for waiting that Notify has had
}

// Run submits the tasks that are not done, and waits until they are. One that
// leaves the queue undone is submitted again. If Run fails or ctx ends, the rest
// are cancelled.
func (a *Array) Run(ctx context.Context) (err error) {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("there is no sbatch on the PATH: --slurm needs a machine that can submit Slurm jobs")
	}
	// A process that was killed has left its tasks running, and they are adopted.
	queued, err := a.queued(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_, cancelErr := command(context.WithoutCancel(ctx), "", "scancel", a.filter()...)
			err = errors.Join(err, cancelErr)
		}
	}()
	tries := make([]int, a.Tasks+1)
	for wait := firstWait; ; wait = min(wait+wait/10, longestWait) {
		undone, err := a.submitMissing(ctx, queued, tries)
		a.Progress()
		if err != nil || undone == 0 {
			return cmp.Or(ctx.Err(), err)
		}
		for answered := time.Now(); ; {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(wait):
			}
			queued, err = a.queued(ctx)
			if err == nil {
				break
			} else if time.Since(answered) > patience {
				return err
			}
		}
	}
}

// submitMissing submits the tasks that are neither done nor queued, and returns how many
// are not done. The queue must have been read first, or a task that finished in
// between would look lost.
func (a *Array) submitMissing(ctx context.Context, queued []string, tries []int) (undone int, err error) {
	var absent []string
	for task := 1; task <= a.Tasks; task++ {
		if a.Done(task) {
			continue
		}
		undone++
		if slices.Contains(queued, strconv.Itoa(task)) {
			continue
		}
		if tries[task] == attempts {
			return undone, fmt.Errorf("shard %d/%d was lost %d times; %s", task, a.Tasks, attempts, a.logTail(task))
		} else if tries[task] > 0 {
			a.Notify("Shard %d/%d was lost, and is tried again.", task, a.Tasks)
		}
		tries[task]++
		absent = append(absent, strconv.Itoa(task))
	}
	if len(absent) == 0 {
		return undone, nil
	}
	script := "#!/bin/sh\nexec"
	for _, word := range a.Command {
		script += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	// An interrupted sbatch could leave a job that arrives after scancel.
	id, err := command(context.WithoutCancel(ctx), script+` "$SLURM_ARRAY_TASK_ID"`+"\n", "sbatch", slices.Concat(a.Options, []string{
		"--parsable", "--job-name=" + a.Name, "--array=" + strings.Join(absent, ","), "--chdir=" + a.Dir, "--output=%a.log", "--open-mode=append",
	})...)
	if err == nil {
		id, a.cluster, _ = strings.Cut(id, ";")
		a.Notify("Submitted Slurm job %s for %d of %d shards.", id, len(absent), a.Tasks)
	}
	return undone, err
}

// filter returns the options by which squeue and scancel find the tasks.
func (a *Array) filter() []string {
	options := []string{"--name=" + a.Name, "--user=" + strconv.Itoa(os.Getuid())}
	if a.cluster != "" {
		options = append(options, "--clusters="+a.cluster)
	}
	return options
}

// queued returns the tasks that are in the queue, running or not.
func (a *Array) queued(ctx context.Context) (tasks []string, err error) {
	text, err := command(ctx, "", "squeue", append(a.filter(), "--all", "--noheader", "--array", "--format=%K %T %r")...)
	for line := range strings.Lines(text) {
		task, status, _ := strings.Cut(strings.TrimSpace(line), " ")
		tasks = append(tasks, task)
		if reason, ok := strings.CutPrefix(status, "PENDING "); ok {
			a.explainWait(reason)
		}
	}
	return tasks, cmp.Or(ctx.Err(), err)
}

// explainWait passes on, once, any reason but that a task awaits its turn. Slurm
// accepts a job that no node could run, and leaves it pending for ever.
func (a *Array) explainWait(reason string) {
	if reason != "None" && reason != "Priority" && reason != "Resources" && !slices.Contains(a.told, reason) {
		a.told = append(a.told, reason)
		a.Notify("Slurm is holding shards back: %s.", reason)
	}
}

func (a *Array) logTail(task int) string {
	path := filepath.Join(a.Dir, fmt.Sprint(task, ".log"))
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Sprintf("it left no log, so the nodes may not see %s: --slurm-dir names a folder that they do", a.Dir)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return fmt.Sprintf("%s ends with:\n%s", path, strings.Join(lines[max(0, len(lines)-10):], "\n"))
}

func command(ctx context.Context, input, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), hidesTasks.MatchString)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of Ctrl-C's reach
	out, err := cmd.Output()
	if err != nil {
		return "", errors.New(cmp.Or(strings.TrimSpace(stderr.String()), name+": "+err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// hidesTasks matches the settings of the environment that would hide our own tasks
// from us. Those of squeue and scancel are a user's filters and layouts. Of
// sbatch's, which say where and how to run, two would make it block and would
// take a task's errors out of its log.
var hidesTasks = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SBATCH_WAIT=|SBATCH_ERROR=)`)
