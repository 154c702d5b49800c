package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/config"
)

const ordersFile = "plan.json"

// orders are a plan as the tasks of a cluster read it. They are the same build as
// its writer, so it has no version.
type orders struct {
	Paths     []string
	Corpus    string // its fingerprint
	Names     []string
	Configs   []*config.Config
	Revision  string
	Shards    int
	Timeout   time.Duration
	Memory    int64
	Recompile bool
	Repeats   int
}

func (p *Plan) orders() (*orders, error) {
	h, err := p.header()
	o := &orders{
		Paths: h.Corpus, Corpus: fingerprint(p.Corpus), Revision: h.Revision, Shards: p.Cluster.Shards,
		Timeout: p.Timeout, Memory: p.Memory, Recompile: p.Recompile, Repeats: p.Repeats,
	}
	for _, side := range p.Sides {
		o.Names, o.Configs = append(o.Names, side.Name), append(o.Configs, side.Config.c)
	}
	return o, err
}

// A task is one shard's files in a cluster's folder.
type task struct {
	dir   string
	index int
}

func (t task) file(extension string) string {
	return filepath.Join(t.dir, strconv.Itoa(t.index)+extension)
}

// A status is what a task tells the process that waits for it.
type status struct {
	Share   float64  // of its work that is done
	Summary *Summary // without the runs; nil until its database is closed
}

// status is zero until the task has written one.
func (t task) status() (s status) {
	if text, err := os.ReadFile(t.file(".json")); err != nil || json.Unmarshal(text, &s) != nil {
		return status{}
	}
	return s
}

func (t task) report(s status) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return replaceFile(t.file(".json"), text)
}

// RunTask compiles one shard for a [Cluster], given the arguments after "task".
func RunTask(ctx context.Context, dir, number string) error {
	index, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	t := task{dir, index}
	if t.status().Summary != nil {
		return nil // Slurm has requeued it, and its database may be being merged
	}
	p, err := t.plan()
	if err != nil {
		return err
	}
	var reported time.Time
	p.Progress = func(done, total int) {
		if time.Since(reported) > time.Second {
			reported, _ = time.Now(), t.report(status{Share: float64(done) / float64(total)}) // only the last report matters
		}
	}
	d, err := db.CreateShared(t.file(".db"))
	if err != nil {
		return err
	}
	s, err := Run(ctx, d, p)
	if err := errors.Join(err, d.Close()); err != nil {
		return err
	}
	s.Runs = nil
	return t.report(status{1, s})
}

func (t task) plan() (Plan, error) {
	var o orders
	text, err := os.ReadFile(filepath.Join(t.dir, ordersFile))
	if err == nil {
		err = json.Unmarshal(text, &o)
	}
	if err != nil {
		return Plan{}, fmt.Errorf("reading the plan in %s: %w", t.dir, err)
	}
	p := Plan{
		Paths: o.Paths, Shard: db.Shard{Index: t.index, Count: o.Shards}, revision: o.Revision,
		Timeout: o.Timeout, Memory: o.Memory, Recompile: o.Recompile, Repeats: o.Repeats,
	}
	p.Workers, _ = strconv.Atoi(os.Getenv("SLURM_CPUS_ON_NODE")) // 0 means all
	for i, name := range o.Names {
		p.Sides = append(p.Sides, Side{name, &Config{o.Configs[i]}})
	}
	p.Corpus, err = corpus.Reader{NoCache: o.Recompile}.Open(o.Paths...)
	if err == nil && fingerprint(p.Corpus) != o.Corpus {
		err = errors.New("the corpus has changed since the job was submitted, or this node sees another")
	}
	return p, err
}

// replaceFile writes a file so that no reader sees a part of it.
func replaceFile(path string, text []byte) error {
	if err := os.WriteFile(path+".new", text, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
