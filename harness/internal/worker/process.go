package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

// grace is how long a worker may take to start, or to report a timeout.
const grace = 30 * time.Second

// A process is a running worker, seen from the harness.
type process struct {
	cmd      *exec.Cmd
	limits   Limits
	stdin    io.Closer
	stderr   *os.File
	output   <-chan string // what it prints, a job at a time if it marks
	marks    bool
	version  int // of the protocol that it speaks
	requests *gob.Encoder
	replies  *gob.Decoder
}

// errKilled is a start that may succeed if it is tried again.
var errKilled = errors.New("it was killed")

func start(ctx context.Context, cmd *exec.Cmd, setup Setup) (*process, error) {
	p := &process{cmd: cmd, limits: setup.Limits}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	stderr, printer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = printer
	err = errors.Join(cmd.Start(), printer.Close())
	if err != nil {
		return nil, errors.Join(err, stderr.Close())
	}
	sections := make(chan string, 1)
	go splitOutput(stderr, sections)
	p.stderr, p.output = stderr, sections
	from := bufio.NewReader(stdout)
	p.stdin, p.requests, p.replies = stdin, gob.NewEncoder(stdin), gob.NewDecoder(from)

	release := p.guard(ctx, grace)
	refusal, err := p.handshake(from, setup)
	release()
	if refusal == "" && err == nil {
		return p, nil
	}
	output := p.end()
	f := postMortem(cmd.ProcessState, output, p.limits)
	switch {
	case refusal != "":
		return nil, explained(refusal, lastLines(output))
	case f.Kind == kindKilled:
		return nil, fmt.Errorf("%w: %w", errKilled, explained(f.Detail, f.Trace))
	}
	return nil, explained(f.Detail, f.Trace)
}

// Explain returns a failure as an error, with what the worker printed below it.
func Explain(f *db.Failure) error { return explained(f.Kind+": "+f.Detail, f.Trace) }

func explained(message, output string) error {
	for line := range strings.Lines(output) {
		message += "\n  " + strings.TrimSuffix(line, "\n")
	}
	return errors.New(message)
}

// handshake returns why the worker will not do, or an error if it has died.
func (p *process) handshake(from *bufio.Reader, setup Setup) (refusal string, err error) {
	line, err := from.ReadString('\n')
	if err != nil {
		return "", err
	}
	_, err = fmt.Sscanf(line, greeting, &p.version)
	if err != nil {
		return fmt.Sprintf("it greeted with %q and not %q", line, fmt.Sprintf(greeting, version)), nil
	}
	if p.version > version {
		return fmt.Sprintf("it greeted with %q, and this build speaks up to version %d: run a newer shaderstat", line, version), nil
	}
	if err := p.requests.Encode(setup); err != nil {
		return "", err
	}
	var r ready
	err = p.replies.Decode(&r)
	p.marks = r.Marks
	p.printed() // which is no job's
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

// send queues requests, once all earlier ones have been answered.
func (p *process) send(requests []Request) {
	go func() { // the pipe may not hold them all
		for _, r := range requests {
			err := p.encode(r)
			if err != nil {
				p.stdin.Close() // so that the worker ends, and receive says why
				return
			}
		}
	}()
}

func (p *process) encode(r Request) error {
	if p.version == 1 {
		return p.requests.Encode(version1(r))
	}
	return p.requests.Encode(&r)
}

// receive waits for the reply to the next request that was sent. If it has a fault,
// the process has ended.
func (p *process) receive(ctx context.Context, req Request) reply {
	// A worker that is stopped, or stuck in the kernel, cannot time itself out.
	deadline := time.Now().Add(p.limits.Time + grace)
	defer p.guard(ctx, time.Until(deadline))()

	var r reply
	err := p.replies.Decode(&r)
	if err == nil && r.Fault == nil && len(r.Outcomes) == outcomeCount(req) {
		output := lastLines(p.printed())
		for _, o := range r.Outcomes {
			// What is unsupported was never given to the compiler that printed this.
			if o.Failure != nil && o.Failure.Kind != "unsupported" {
				o.Failure.Trace = joinLines(output, o.Failure.Trace)
			}
		}
		return r
	}
	output := p.end()
	if r.Fault != nil {
		r.Fault.Trace = joinLines(lastLines(output), r.Fault.Trace)
		return reply{Fault: r.Fault}
	}
	f := postMortem(p.cmd.ProcessState, output, p.limits)
	if f.Kind == kindKilled && !time.Now().Before(deadline) {
		f.Detail = "the worker stopped answering"
	}
	return reply{Fault: f}
}

// printed returns what the worker printed before the message just received.
func (p *process) printed() string {
	if !p.marks {
		return ""
	}
	return <-p.output
}

// end waits for the process to exit, and returns what it printed last. One that is
// still alive exits when its input closes.
func (p *process) end() string {
	p.stdin.Close()
	defer p.stderr.Close()
	last := make(chan string)
	go func() {
		var section string
		for section = range p.output {
		}
		last <- section
	}()
	defer p.guard(context.Background(), 5*time.Second)()
	_ = p.cmd.Wait() // the state says more than the error
	// A child of the worker may hold the pipe open.
	_ = p.stderr.SetReadDeadline(time.Now().Add(time.Second))
	return <-last
}
