package harness

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
)

// maxShards is the most tasks that Slurm allows an array by default.
const maxShards = 1000

// ParseShard reads I/N, the I'th of N shards, counted from 1.
func ParseShard(text string) (db.Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(i)
	count, _ := strconv.Atoi(n)
	if index < 1 || index > count || count > maxShards {
		return db.Shard{}, fmt.Errorf("shard %q: write I/N, with I from 1 to N and N at most %d, such as 2/4", text, maxShards)
	}
	return db.Shard{Index: index, Count: count}, nil
}

// narrow leaves the plan's corpus with the shaders of its shard. Which that is
// depends on nothing but a shader's app and name, so the stages of a pipeline
// stay together, and a shard's cache stays useful as the corpus grows.
func (p *Plan) narrow() {
	if p.Shard.Count == 0 {
		return
	}
	part := &corpus.Corpus{Problems: p.Corpus.Problems}
	for _, s := range p.Corpus.Shaders {
		sum := sha256.Sum256([]byte(s.App + "\x00" + s.Name))
		if int(binary.BigEndian.Uint64(sum[:])%uint64(p.Shard.Count))+1 == p.Shard.Index {
			part.Shaders = append(part.Shaders, s)
		}
	}
	p.Shard.Corpus, p.Corpus = fingerprint(p.Corpus), part
}

// fingerprint returns a hash of the names and contents of a corpus's shaders.
func fingerprint(c *corpus.Corpus) string {
	h := sha256.New()
	for _, s := range c.Shaders {
		fmt.Fprintf(h, "%q%s", s.ID(), s.Digest[:])
	}
	return fmt.Sprintf("%.16x", h.Sum(nil))
}
