package batch

import (
	"bytes"
	"cmp"
	"slices"
)

// order puts tasks in the order in which to begin them.
func (b *Batch) order(tasks []task) {
	// A driver needs a new device for each application. Within one, a large
	// shader that started last would leave the other workers idle.
	slices.SortStableFunc(tasks, func(s, t task) int {
		x, y := &b.sources[s.source], &b.sources[t.source]
		return cmp.Or(cmp.Compare(x.application(), y.application()), cmp.Compare(y.size, x.size))
	})
	// The cache is in the order of digests, so outcomes in any other order would
	// rewrite a page of it each. Past the first tasks, size only decides the band.
	// A band is as long as all before it, so its one sweep through the cache
	// costs in proportion to what it adds.
	for start := flushSize; start < len(tasks); start *= 2 {
		slices.SortFunc(tasks[start:min(2*start, len(tasks))], func(s, t task) int {
			x, y := &b.sources[s.source], &b.sources[t.source]
			return cmp.Or(cmp.Compare(x.application(), y.application()), bytes.Compare(x.digest[:], y.digest[:]))
		})
	}
}

// The most that a worker is given at once.
const (
	groupTasks = 16
	groupBytes = 48 << 10
)

// group cuts tasks into those that go to a worker together, since waking two
// processes costs a fair part of a small shader. The groups shrink towards the
// end, so that the workers finish together.
func (b *Batch) group(tasks []task, p Pool) (groups [][]task) {
	most := groupTasks
	if p.Setup.Driver != nil || p.Setup.Command != nil {
		most = 1 // what they print goes into a failure, and must be that job's alone
	}
	for len(tasks) > 0 {
		n, size := 1, b.sources[tasks[0].source].size
		for ; n < min(most, len(tasks)/(4*p.Workers)); n++ {
			size += b.sources[tasks[n].source].size
			if size > groupBytes {
				break
			}
		}
		groups, tasks = append(groups, tasks[:n]), tasks[n:]
	}
	return groups
}
