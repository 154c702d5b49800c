package worker

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

// ErrNoStart is wrapped by the error for a worker that would not start.
var ErrNoStart = errors.New("starting a worker")

// A Client compiles one shader at a time in a worker, which it starts when it
// needs one and replaces when it dies.
type Client struct {
	Command func() (*exec.Cmd, error) // makes the command that starts a worker
	Setup   Setup

	process *process
}

// A Result is what some configurations made of a shader.
type Result struct {
	Outcomes []Outcome
	Time     time.Duration // that the compiler took over all of them
	Cost     Cost          // of a Time
	// Unrepeated is a crash that happened with the configurations together, but
	// with none of them alone.
	Unrepeated *db.Failure
}

// Do serves a request. Whatever happens to the worker is a transient failure in an
// outcome; an error means that ctx has ended or that no worker would start.
func (c *Client) Do(ctx context.Context, req Request) (result Result, err error) {
	err = c.DoEach(ctx, []Request{req}, func(_ int, r Result) { result = r })
	return result, err
}

// DoEach is like [Client.Do] on each request in turn, but the worker does not wait
// between them. It calls done with the index and the result of each.
func (c *Client) DoEach(ctx context.Context, requests []Request, done func(int, Result)) error {
	queued := false
	for i, req := range requests {
		if !queued {
			if err := c.ensureProcess(ctx); err != nil {
				return err
			}
			c.process.send(requests[i:])
		}
		r, err := c.receive(ctx, req)
		if err != nil {
			return err
		}
		queued = r.Fault == nil
		result, err := c.settle(ctx, req, r)
		if err != nil {
			return err
		}
		done(i, result)
	}
	return nil
}

// settle turns a request's first reply into its result. It uses a worker only if the
// reply has a fault.
func (c *Client) settle(ctx context.Context, req Request, r reply) (_ Result, err error) {
	if r.Fault != nil && r.Fault.Kind == kindKilled {
		// That was probably nothing to do with this shader.
		r, err = c.try(ctx, req)
	}
	switch {
	case err != nil:
		return Result{}, err
	case r.Fault == nil:
		return Result{Outcomes: r.Outcomes, Time: r.Time, Cost: r.Cost}, nil
	case outcomeCount(req) == 1:
		return Result{Outcomes: []Outcome{{Failure: r.Fault, Transient: true}}}, nil
	}

	// Find out which configurations are to blame.
	var all Result
	together := req.(Compile)
	for _, config := range together.Configs {
		one, err := c.Do(ctx, Compile{together.Source, []int{config}})
		if err != nil {
			return Result{}, err
		}
		all.Outcomes = append(all.Outcomes, one.Outcomes...)
		all.Time += one.Time
	}
	if r.Fault.Kind == kindCrash && !slices.ContainsFunc(all.Outcomes, func(o Outcome) bool { return o.Transient }) {
		all.Unrepeated = r.Fault
	}
	return all, nil
}

func (c *Client) try(ctx context.Context, req Request) (reply, error) {
	if err := c.ensureProcess(ctx); err != nil {
		return reply{}, err
	}
	c.process.send([]Request{req})
	return c.receive(ctx, req)
}

func (c *Client) receive(ctx context.Context, req Request) (reply, error) {
	r := c.process.receive(ctx, req)
	if r.Fault == nil {
		return r, nil
	}
	c.process = nil
	return r, ctx.Err()
}

func (c *Client) ensureProcess(ctx context.Context) error {
	for attempt := 1; c.process == nil && ctx.Err() == nil; attempt++ {
		cmd, err := c.Command()
		if err == nil {
			c.process, err = start(ctx, cmd, c.Setup)
		}
		if err != nil && ctx.Err() == nil && (!errors.Is(err, errKilled) || attempt == 5) {
			return fmt.Errorf("%w: %w", ErrNoStart, err)
		}
	}
	return ctx.Err()
}

// Close ends the worker.
func (c *Client) Close() {
	if c.process != nil {
		c.process.end()
		c.process = nil
	}
}
