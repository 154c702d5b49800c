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

// shardOf returns the shaders of a shard, and the shard with the corpus's fingerprint.
// Which those are depends on nothing but their apps and names, so the stages of a
// pipeline stay together, and a shard's cache stays useful as the corpus grows.
func shardOf(c *corpus.Corpus, shard db.Shard) (*corpus.Corpus, db.Shard) {
	if shard.Count == 0 {
		return c, shard
	}
	part := &corpus.Corpus{Problems: c.Problems}
	for _, s := range c.Shaders {
		sum := sha256.Sum256([]byte(s.App + "\x00" + s.Name))
		if int(binary.BigEndian.Uint64(sum[:])%uint64(shard.Count))+1 == shard.Index {
			part.Shaders = append(part.Shaders, s)
		}
	}
	shard.Corpus = fingerprint(c)
	return part, shard
}

// fingerprint returns a hash of the names and contents of a corpus's shaders.
func fingerprint(c *corpus.Corpus) string {
	h := sha256.New()
	for _, s := range c.Shaders {
		fmt.Fprintf(h, "%q%s", s.ID(), s.Digest[:])
	}
	return fmt.Sprintf("%.16x", h.Sum(nil))
}
