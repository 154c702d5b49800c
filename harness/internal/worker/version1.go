package worker

import "github.com/shaderstat/shaderstat/internal/shader"

// A job is every request of version 1, whose other messages are as they are now.
// Only the embedded compiler is ever run by another build's worker.
type job struct {
	Input                          *shader.Input
	Configs                        []int
	Timed, Listings, Steps, Verify bool
	Seeds                          []uint64
}

func version1(r Request) job {
	j := job{Input: r.input(), Configs: []int{0}}
	switch r := r.(type) {
	case Compile:
		j.Configs = r.Configs
	case Time:
		j.Timed = true
	case List:
		j.Listings = true
	case Trace:
		j.Listings, j.Steps = true, true
	case Verify:
		j.Verify, j.Seeds = true, r.Seeds
	}
	return j
}
