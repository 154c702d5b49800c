package db

import (
	"math/bits"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// A cacheEntry is an outcome as the cache holds it, in CBOR. A change to its
// meaning needs a migration that empties the cache.
type cacheEntry struct {
	_            struct{} `cbor:",toarray"`
	Wave         int
	Stats, Fired packedReadings
	Executables  []packedExecutable
	Failure      *Failure
}

type packedExecutable struct {
	_           struct{} `cbor:",toarray"`
	Name, Stage string
	Wave        int
	Stats       packedReadings
}

type packedReadings struct {
	_     struct{} `cbor:",toarray"`
	Names []int64  // in the table cache_name
	Kinds []byte   // indices of kinds
	// Values have their bytes reversed, which makes round numbers short.
	Values []uint64
}

var kinds = []Kind{Number, Boolean, Bits}

func encodeOutcome(o *Outcome, idOf func(name string) int64) ([]byte, error) {
	e := cacheEntry{Wave: o.Wave, Stats: pack(o.Stats, idOf), Fired: pack(o.Fired, idOf), Failure: o.Failure}
	for _, x := range o.Executables {
		e.Executables = append(e.Executables, packedExecutable{Name: x.Name, Stage: x.Stage, Wave: x.Wave, Stats: pack(x.Stats, idOf)})
	}
	return cbor.Marshal(&e)
}

func pack(readings []Reading, idOf func(name string) int64) packedReadings {
	n := len(readings)
	p := packedReadings{Names: make([]int64, n), Kinds: make([]byte, n), Values: make([]uint64, n)}
	for i, r := range readings {
		p.Names[i] = idOf(r.Name)
		p.Kinds[i] = byte(slices.Index(kinds, r.Kind))
		p.Values[i] = bits.ReverseBytes64(uint64(r.Value))
	}
	return p
}

// An outcomeDecoder keeps its slices from one entry to the next.
type outcomeDecoder struct {
	names map[int64]string
	entry cacheEntry
}

// decode fills in o, and reports whether the entry was whole. One that is
// not is a miss, and will be replaced.
func (d *outcomeDecoder) decode(encoded []byte, o *Outcome) bool {
	e := &d.entry
	e.Failure, e.Executables = nil, nil
	whole := cbor.Unmarshal(encoded, e) == nil
	unpack := func(readings []Reading, p packedReadings) []Reading {
		for i, id := range p.Names {
			name, known := d.names[id]
			if !known || i >= min(len(p.Kinds), len(p.Values)) || int(p.Kinds[i]) >= len(kinds) {
				whole = false
				break
			}
			readings = append(readings, Reading{name, kinds[p.Kinds[i]], Value(bits.ReverseBytes64(p.Values[i]))})
		}
		return readings
	}
	o.Wave, o.Failure, o.Executables = e.Wave, e.Failure, nil
	o.Stats = unpack(o.Stats[:0], e.Stats)
	o.Fired = unpack(o.Fired[:0], e.Fired)
	for _, x := range e.Executables {
		o.Executables = append(o.Executables, Executable{x.Name, x.Stage, x.Wave, unpack(nil, x.Stats)})
	}
	return whole
}
