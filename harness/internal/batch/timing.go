package batch

import (
	"context"
	"encoding/binary"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// Time compiles each source that has compiled some times more, and gives the
// runs their timings. Each repeat has new workers, so that the repeats differ as
// much as runs do. A source that fails in any of them is left out.
func (b *Batch) Time(ctx context.Context, repeats int) error {
	p := b.compiler.Pool
	for _, t := range b.tallies {
		p.Setup.Configs = []compiler.Config{t.settings}
		w := stopwatch{Batch: b, repeats: repeats, sources: map[int]*db.Timing{}, passes: map[string]*db.Timing{}}
		var sources []int
		for i := range b.sources {
			if t.entries[i].failure == nil {
				sources, w.sources[i] = append(sources, i), w.newTiming()
			}
		}
		for repeat := range repeats {
			err := p.each(ctx, len(sources), func(ctx context.Context, client *worker.Client, i int) error {
				source, err := b.sources[sources[i]].load()
				result, err := perform(ctx, client, worker.Time{Source: source}, err)
				if err != nil {
					return err
				}
				w.mu.Lock()
				defer w.mu.Unlock()
				w.done++
				p.report(w.done, repeats*len(sources))
				w.record(sources[i], repeat, result)
				return nil
			})
			if err != nil {
				return err
			}
		}
		for _, run := range t.runs {
			run.Timings = w.timings()
		}
	}
	return nil
}

// A stopwatch gathers the times of one configuration.
type stopwatch struct {
	*Batch
	repeats int

	mu      sync.Mutex
	done    int
	sources map[int]*db.Timing
	passes  map[string]*db.Timing
	dropped int64 // how many sources failed midway, and are in some repeats of the passes
}

func (w *stopwatch) newTiming() *db.Timing {
	return &db.Timing{Seconds: make([]float64, w.repeats), Work: make([]float64, w.repeats)}
}

func (w *stopwatch) record(source, repeat int, r worker.Result) {
	if r.Outcomes[0].Failure != nil || w.sources[source] == nil {
		delete(w.sources, source)
		w.dropped++
		return
	}
	add := func(t *db.Timing, d time.Duration) {
		t.Seconds[repeat] += d.Seconds()
		t.Work[repeat] += float64(d) / float64(r.Cost.Turn)
	}
	add(w.sources[source], r.Cost.Processor)
	for name, d := range r.Outcomes[0].Passes {
		if w.passes[name] == nil {
			w.passes[name] = w.newTiming()
		}
		// Only the embedded compiler has passes, and each of its shaders is a unit.
		add(w.passes[name], d*time.Duration(w.Batch.sources[source].shaders))
	}
}

// timings charges each unit for its source, as if none had the same.
func (w *stopwatch) timings() []db.Timing {
	var all []db.Timing
	inputs := w.dropped
	for _, u := range w.units {
		t := w.sources[u.source]
		if t == nil {
			continue
		}
		hash := int64(binary.LittleEndian.Uint64(w.Batch.sources[u.source].digest[:]))
		inputs += hash
		all = append(all,
			db.Timing{Kind: db.AppTime, Name: u.shaders[0].App, Inputs: hash, Seconds: t.Seconds, Work: t.Work},
			db.Timing{Kind: db.ShaderTime, Name: u.shaders[0].ID(), Inputs: hash, Seconds: t.Seconds, Work: t.Work})
	}
	for _, name := range slices.Sorted(maps.Keys(w.passes)) {
		all = append(all, db.Timing{Kind: db.PassTime, Name: name, Inputs: inputs, Seconds: w.passes[name].Seconds, Work: w.passes[name].Work})
	}
	return all // storing them sums the apps, and keeps the slowest shaders
}
