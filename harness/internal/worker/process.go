package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

// grace is how long a worker may take to start, or to report a timeout.
const grace = 30 * time.Second

// A process is a running worker, seen from the harness.
type process struct {
	cmd     *exec.Cmd
	limits  Limits
	stdin   io.Closer
	stderr  tail
	jobs    *gob.Encoder
	replies *gob.Decoder
}

// errKilled is a start that may succeed if it is tried again.
var errKilled = errors.New("it was killed")

func start(ctx context.Context, cmd *exec.Cmd, setup Setup) (*process, error) {
	p := &process{cmd: cmd, limits: setup.Limits}
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = time.Second // a child of the worker may hold its pipes open
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	from := bufio.NewReader(stdout)
	p.stdin, p.jobs, p.replies = stdin, gob.NewEncoder(stdin), gob.NewDecoder(from)

	release := p.guard(ctx, grace)
	refusal, err := p.handshake(from, setup)
	release()
	if refusal == "" && err == nil {
		return p, nil
	}
	switch f := p.end(); {
	case refusal != "":
		return nil, errors.New(refusal)
	case f.Kind == kindKilled:
		return nil, errKilled
	default:
		return nil, fmt.Errorf("%s\n%s", f.Detail, f.Trace)
	}
}

// handshake returns why the worker will not do, or an error if it has died.
func (p *process) handshake(from *bufio.Reader, setup Setup) (refusal string, err error) {
	line, err := from.ReadString('\n')
	if err != nil {
		return "", err
	}
	var spoken int
	if _, err := fmt.Sscanf(line, greeting, &spoken); err != nil || spoken < oldestVersion {
		return fmt.Sprintf("it greeted with %q and not %q", line, fmt.Sprintf(greeting, version)), nil
	}
	if spoken > version {
		return fmt.Sprintf("it greeted with %q, and this build speaks up to version %d: run a newer shaderstat", line, version), nil
	}
	if err := p.jobs.Encode(setup); err != nil {
		return "", err
	}
	var r ready
	err = p.replies.Decode(&r)
	return r.Error, err
}

// guard kills the process if ctx ends or the time passes before release.
func (p *process) guard(ctx context.Context, limit time.Duration) (release func()) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	stop := context.AfterFunc(ctx, p.kill)
	return func() {
		stop()
		cancel()
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended by itself
}

// send queues jobs, once all earlier ones have been answered.
func (p *process) send(jobs []Job) {
	p.stderr.take()
	go func() { // the pipe may not hold them all
		for _, j := range jobs {
			if p.jobs.Encode(j) != nil {
				p.stdin.Close() // so that the worker ends, and receive says why
				return
			}
		}
	}()
}

// receive waits for the reply to the next job that was sent. If it has a fault,
// the process has ended.
func (p *process) receive(ctx context.Context, j Job) reply {
	// A worker that is stopped, or stuck in the kernel, cannot time itself out.
	deadline := time.Now().Add(p.limits.Time + grace)
	defer p.guard(ctx, time.Until(deadline))()

	var r reply
	err := p.replies.Decode(&r)
	if err == nil && r.Fault == nil && len(r.Outcomes) == len(j.Configs) {
		return r
	}
	f := p.end()
	switch {
	case r.Fault != nil:
		f = r.Fault
	case f.Kind == kindKilled && !time.Now().Before(deadline):
		f.Detail = "the worker stopped answering"
	}
	return reply{Fault: f}
}

// end waits for the process to exit, and says why it did as if that were a
// failure. One that is still alive exits when its input closes.
func (p *process) end() *db.Failure {
	p.stdin.Close()
	defer p.guard(context.Background(), 5*time.Second)()
	_ = p.cmd.Wait() // the state says more than the error
	return postMortem(p.cmd.ProcessState, p.stderr.take(), p.limits)
}
