package db

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// ErrUnfinished is in the error for a name whose latest run was cut short.
var ErrUnfinished = errors.New("did not finish")

// A NameError is the error for a number or a name that no run has.
type NameError struct{ Name string }

func (e *NameError) Error() string {
	return fmt.Sprintf("there is no run %q: `shaderstat runs` lists them", e.Name)
}

// Find returns the runs that a user means by numbers or names. A name means the
// latest run that has it, and is an error if that did not finish.
//
// The sides of a comparison belong together. If two names lead to different
// comparisons, and one of those has a side of each name, they mean its sides.
func (d *DB) Find(refs ...string) ([]Header, error) {
	headers, err := d.Runs()
	if err != nil {
		return nil, err
	}
	found := make([]Header, len(refs))
	for i, ref := range refs {
		found[i], err = resolve(headers, ref)
		if err != nil {
			return nil, d.explain(err)
		}
	}
	if len(refs) != 2 || found[0].Name != refs[0] || found[1].Name != refs[1] {
		return found, nil
	}
	if found[0].Comparison == "" || found[1].Comparison == "" {
		return found, nil
	}
	for i, side := range found {
		other := slices.IndexFunc(headers, func(h Header) bool {
			return h.Comparison == side.Comparison && h.Name == refs[1-i] && h.Shard == side.Shard
		})
		if other >= 0 {
			found[1-i] = headers[other]
			break
		}
	}
	return found, nil
}

// resolve finds the run that a user means by a number or a name.
func resolve(headers []Header, ref string) (Header, error) {
	number, isNumber := runNumber(ref)
	var unfinished int64
	for _, h := range slices.Backward(headers) {
		if isNumber && h.ID == number {
			return h, nil
		}
		if h.Name != ref {
			continue
		}
		h = wholeOf(headers, h)
		switch {
		case h.Finished.IsZero() && unfinished == 0:
			unfinished = h.ID
		case h.Finished.IsZero():
		case unfinished == 0:
			return h, nil
		default:
			return Header{}, fmt.Errorf("the latest run %q, number %d, %w: repeat its command to complete it, or call the one before by its number, %d", ref, unfinished, ErrUnfinished, h.ID)
		}
	}
	if unfinished != 0 {
		return Header{}, fmt.Errorf("run %q %w: repeat its command to complete it, or call it by its number, %d", ref, ErrUnfinished, unfinished)
	}
	return Header{}, &NameError{ref}
}

// wholeOf returns the merged run that completes a shard or an interrupted attempt,
// or else h itself. Such a run starts with its first shard, so the others would
// count as later than it.
func wholeOf(headers []Header, h Header) Header {
	if h.whole() {
		return h
	}
	end := h.Finished
	if end.IsZero() {
		end = h.Started.Add(time.Second) // times are in whole seconds, and a tie is no proof
	}
	for _, w := range slices.Backward(headers) {
		if w.Name == h.Name && w.whole() && w.ID > h.ID && !w.Finished.Before(end) {
			return w
		}
	}
	return h
}

func runNumber(ref string) (int64, bool) {
	n, err := strconv.ParseInt(ref, 10, 64)
	return n, err == nil
}

// Reserve takes names from the runs that have them, for work that comes before
// [DB.Begin] or [DB.Merge]. If that work is cut short, each is left with an
// unfinished run, and so cannot pass for its result. Otherwise the next run of
// the name that this DB stores takes the place of the reservation.
func (d *DB) Reserve(now time.Time, names ...string) error {
	return d.explain(d.write(func(w *writer) {
		for _, name := range names {
			id := w.find(query("run-reserve"), name, timestamp(now))
			if id != 0 {
				w.reserved[name] = id
			}
		}
	}))
}

// Release gives back the names that [DB.Reserve] took and no run has used.
func (d *DB) Release() error {
	return d.explain(d.write(func(w *writer) {
		for name := range w.reserved {
			w.release(name)
		}
	}))
}

// release deletes the reservation of a name, and returns its number or 0.
func (w *writer) release(name string) int64 {
	id := w.reserved[name]
	delete(w.reserved, name)
	return w.find("DELETE FROM run WHERE id = ? RETURNING id", id)
}
