package corpus

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls f on each item, on as many goroutines as can run at once.
func inParallel[T any](items []T, f func(*T)) {
	// A goroutine takes many items, since each new one would have to grow its stack.
	var group sync.WaitGroup
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		group.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(items)); i = taken.Add(1) - 1 {
				f(&items[i])
			}
		})
	}
	group.Wait()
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
