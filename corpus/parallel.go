package corpus

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// inParallel calls f on each item, on as many goroutines as can run at once.
func inParallel[T any](items []T, f func(*T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range items {
		group.Go(func() error {
			f(&items[i])
			return nil
		})
	}
	_ = group.Wait() // an item keeps its own error
}

// A memo computes the value of each key once, however many goroutines ask.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	value := m.values[key]
	if value == nil {
		if m.values == nil {
			m.values = map[K]func() (V, error){}
		}
		value = sync.OnceValues(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}

// has reports whether a key has been asked for.
func (m *memo[K, V]) has(key K) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.values[key] != nil
}
