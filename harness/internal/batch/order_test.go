package batch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/config"
)

// ordered returns the tasks for n shaders, of which the i'th has 8*i bytes.
func ordered(n int) (*Batch, []task) {
	c := &corpus.Corpus{}
	for i := range n {
		c.Shaders = append(c.Shaders, corpus.Shader{Size: 8 * i, Digest: sha256.Sum256(fmt.Append(nil, i))})
	}
	b := New(c, Compiler{})
	b.Add(db.Header{}, &config.Config{Kind: config.Embedded{}})
	tasks, _ := b.pending()
	b.order(tasks)
	return b, tasks
}

func TestOrder(t *testing.T) {
	const n = 3 * flushSize
	b, tasks := ordered(n)
	for i, task := range tasks {
		if rank := n - 1 - task.source; rank/flushSize != i/flushSize || i < flushSize && rank != i {
			t.Fatalf("task %d is number %d by size", i, rank)
		}
	}
	byDigest := func(s, t task) int {
		return bytes.Compare(b.sources[s.source].digest[:], b.sources[t.source].digest[:])
	}
	if !slices.IsSortedFunc(tasks[flushSize:2*flushSize], byDigest) || !slices.IsSortedFunc(tasks[2*flushSize:], byDigest) {
		t.Error("a band is not in the order of the cache")
	}
}

func TestGroup(t *testing.T) {
	b, tasks := ordered(4 * flushSize)
	groups := b.group(tasks, Pool{Workers: 2})
	if !slices.EqualFunc(slices.Concat(groups...), tasks, func(s, t task) bool { return s.source == t.source }) {
		t.Fatal("the groups are not the tasks")
	}
	if first, last := len(groups[0]), len(groups[len(groups)-1]); first != 1 || last != 1 || len(groups) == len(tasks) {
		t.Errorf("of %d groups, the first has %d tasks and the last %d", len(groups), first, last)
	}
}
