// Package testruns makes runs for the tests of reports.
package testruns

import (
	"time"

	"github.com/shaderstat/shaderstat/db"
)

// New returns a finished run with no results.
func New(id int64, config string, statistics ...string) *db.Run {
	noon := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	r := &db.Run{Header: db.Header{ID: id, Name: "test", Config: config, Chip: "Sienna Cichlid", Compiler: "0123456789abcdef", Started: noon, Finished: noon}}
	for _, name := range statistics {
		s, _ := db.Describe(name)
		r.Statistics = append(r.Statistics, s)
	}
	return r
}

// Add adds a shader that compiled.
func Add(r *db.Run, app, name, stage string, values ...float64) *db.Result {
	result := db.Result{Shader: db.Shader{App: app, Name: name, Stage: stage}, Wave: 64}
	for _, v := range values {
		result.Values = append(result.Values, db.ValueOf(v))
	}
	r.Results = append(r.Results, result)
	r.Shaders++
	return &r.Results[len(r.Results)-1]
}

// Fail adds a shader that did not.
func Fail(r *db.Run, app, name, stage string, f db.Failure) {
	Add(r, app, name, stage).Failure = &f
	r.Failed++
}

// Awkward has a case of each rule: totals from and to zero, changes that
// cancel, a change of the hash alone, a change of loops, decimals, an unknown
// statistic, and every way to be on one side only.
func Awkward() (before, after *db.Run) {
	names := []string{"Stalls", "Instrs", "MaxWaves", "SpillVGPRs", "LDS", "Copies", "Hash", "Loops", "Branches"}
	before, after = New(1, "dot=any", names...), New(2, "default", append(names, "Novel")...)
	Add(before, "bloom", "a", "fs", 0.1, 100, 32, 0, 1024, 5, 1, 0, 1)
	Add(after, "bloom", "a", "fs", 0.2, 90, 24, 4, 0, 7, 2, 0, 1, 9)
	Add(before, "bloom", "b", "fs", 0.2, 200, 20, 0, 0, 5, 3, 1, 1)
	Add(after, "bloom", "b", "fs", 0.25, 230, 32, 0, 0, 3, 4, 0, 1)
	Add(before, "hash-only", "c", "cs", 0, 50, 32, 0, 0, 0, 5, 0, 0).Source[0] = 1
	Add(after, "hash-only", "c", "cs", 0, 50, 32, 0, 0, 0, 6, 0, 0).Source[0] = 2
	Add(before, "bloom", "crashes", "fs", 0, 9999)
	Fail(after, "bloom", "crashes", "fs", db.Failure{Kind: "crash", Detail: "panic: nil map", Trace: "opt.cse\n\topt/cse.go:12"})
	Fail(before, "bloom", "fixed", "fs", db.Failure{Kind: "timeout", Detail: "over 1m0s"})
	Add(after, "bloom", "fixed", "fs", 0, 9999)
	Add(before, "bloom", "removed", "vs", 0, 9999)
	Add(after, "bloom", "added", "vs", 0, 9999)
	for _, r := range []*db.Run{before, after} {
		Add(r, "same", "d", "vs", 1, 650, 32, 0, 0, 0, 7, 0, 0)
		Fail(r, "same", "e", "gs", db.Failure{Kind: "unsupported", Detail: "geometry shaders"})
		Fail(r, "same", "f", "gs", db.Failure{Kind: "unsupported", Detail: "geometry shaders"})
		r.Warnings = []string{"empty.spv: the file is empty"}
	}
	return before, after
}
