package harness

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
)

const submissionFile = "plan.gob"

// A submission is what the tasks of a cluster read. They are the same build as its
// writer, so it has no version.
type submission struct {
	Job     job
	Corpus  string // its fingerprint
	Shards  int
	Timeout time.Duration
	Memory  int64
}

func (s *submission) write(dir string) error {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(s)
	if err != nil {
		return err
	}
	return replaceFile(filepath.Join(dir, submissionFile), encoded.Bytes())
}

// read returns the corpus too.
func (s *submission) read(dir string) (*corpus.Corpus, error) {
	encoded, err := os.ReadFile(filepath.Join(dir, submissionFile))
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(s)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the plan in %s: %w", dir, err)
	}
	c, err := corpus.Reader{NoCache: s.Job.Recompile}.Open(s.Job.Paths...)
	if err == nil && fingerprint(c) != s.Corpus {
		err = errors.New("the corpus has changed since the job was submitted, or this node sees another")
	}
	return c, err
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
	var sent submission
	c, err := sent.read(dir)
	if err != nil {
		return err
	}
	w := Workers{Timeout: sent.Timeout, Memory: sent.Memory}
	w.Count, _ = strconv.Atoi(os.Getenv("SLURM_CPUS_ON_NODE")) // 0 means all
	var reported time.Time
	w.Progress = func(done, total int) {
		if time.Since(reported) > time.Second {
			reported = time.Now()
			_ = t.report(status{Share: float64(done) / float64(total)}) // only the last report matters
		}
	}
	d, err := db.CreateShared(t.file(".db"))
	if err != nil {
		return err
	}
	part, shard := shardOf(c, db.Shard{Index: index, Count: sent.Shards})
	s, err := sent.Job.run(ctx, d, part, shard, w, nil)
	if err := errors.Join(err, d.Close()); err != nil {
		return err
	}
	s.Runs = nil
	return t.report(status{1, s})
}

// replaceFile writes a file so that no reader sees a part of it.
func replaceFile(path string, text []byte) error {
	if err := os.WriteFile(path+".new", text, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
