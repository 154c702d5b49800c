package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// The limits on one shader, unless [Workers] sets others.
const (
	DefaultTimeout = time.Minute
	DefaultMemory  = 2 << 30
)

// Workers says how to run the processes that compile.
type Workers struct {
	Count   int           // 0 means one for each CPU
	Timeout time.Duration // for one shader
	Memory  int64         // for one shader, in bytes
	// Unmeasured admits a driver that gives no statistics, whose code is only to be executed.
	Unmeasured bool
	// Progress, if set, is told how many shaders are done of those that need to
	// be. Calls do not overlap.
	Progress func(done, total int)
}

// open identifies the compiler of a configuration that has been built.
func (w Workers) open(ctx context.Context, c *Config) (opened batch.Compiler, err error) {
	program, err := identity.Self()
	if p, ok := c.Kind.(config.Program); ok {
		program, err = identity.At(p.Path)
	}
	if err != nil {
		return opened, fmt.Errorf("identifying the compiler: %w", err)
	}
	switch k := c.Kind.(type) {
	case config.Driver:
		opened, err = w.openDriver(ctx, program, k)
	case config.Command:
		opened = w.external(program, worker.Setup{Command: &k.Command}, k.Environment())
		opened.Build, err = identity.HashInputs(slices.Concat(k.Args[:1], k.Inputs)...)
	default:
		opened = batch.Compiler{Build: program.Hash[:], Pool: w.pool(program, worker.Setup{}, nil)}
	}
	if err != nil {
		return opened, fmt.Errorf("configuration %q: %w", c, err)
	}
	return opened, nil
}

func (w Workers) openDriver(ctx context.Context, self *identity.Executable, d config.Driver) (batch.Compiler, error) {
	env, shim, err := d.Environment()
	if err != nil {
		return batch.Compiler{}, err
	}
	setup := &worker.DriverSetup{Device: d.Device, Shim: shim, Unmeasured: w.Unmeasured}
	c := w.external(self, worker.Setup{Driver: setup}, env)
	driver, err := c.Pool.Identify(ctx)
	if errors.Is(err, worker.ErrNoStart) && shim != "" {
		err = fmt.Errorf("chip=%s gives no device (docs/drivers.md has the chips, such as navi21 and navi31, and what the shim needs): %w", d.Chip, err)
	}
	c.Build, c.Chip, setup.Build = []byte(driver.Build), driver.Device, driver.Build
	c.DriverVersion = driver.Version
	return c, err
}

// external returns a compiler whose results depend on its environment, and on this
// program, which runs it.
func (w Workers) external(self *identity.Executable, setup worker.Setup, env []string) batch.Compiler {
	return batch.Compiler{Environment: fmt.Sprintf("%x %q", self.Hash, env), Pool: w.pool(self, setup, env)}
}

// pool returns workers with a setup. Their environment is ours if env is nil.
func (w Workers) pool(program *identity.Executable, setup worker.Setup, env []string) batch.Pool {
	setup.Limits = worker.Limits{Time: cmp.Or(w.Timeout, DefaultTimeout), Memory: cmp.Or(w.Memory, DefaultMemory)}
	return batch.Pool{
		Workers: cmp.Or(w.Count, runtime.GOMAXPROCS(0)), Setup: setup, Progress: w.Progress,
		Command: func() (*exec.Cmd, error) {
			cmd, err := program.Command("worker")
			if err == nil {
				cmd.Env = env
			}
			return cmd, err
		},
	}
}
