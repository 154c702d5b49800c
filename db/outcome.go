package db

import (
	"encoding/binary"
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

// packedReadings has three varints for each: its name's ID in the table cache_name, the
// index of its kind, and its value. That has its bytes reversed, which makes round
// numbers short.
type packedReadings []byte

var kinds = []Kind{Number, Boolean, Bits}

func encodeOutcome(o *Outcome, idOf func(name string) int64) ([]byte, error) {
	e := cacheEntry{Wave: o.Wave, Stats: pack(o.Stats, idOf), Fired: pack(o.Fired, idOf), Failure: o.Failure}
	for _, x := range o.Executables {
		e.Executables = append(e.Executables, packedExecutable{Name: x.Name, Stage: x.Stage, Wave: x.Wave, Stats: pack(x.Stats, idOf)})
	}
	return cbor.Marshal(&e)
}

func pack(readings []Reading, idOf func(name string) int64) packedReadings {
	var p []byte
	for _, r := range readings {
		p = binary.AppendUvarint(p, uint64(idOf(r.Name)))
		p = binary.AppendUvarint(p, uint64(slices.Index(kinds, r.Kind)))
		p = binary.AppendUvarint(p, bits.ReverseBytes64(uint64(r.Value)))
	}
	return p
}

// unpack appends the readings, and reports whether they were whole.
func (p packedReadings) unpack(readings []Reading, names map[int64]string) ([]Reading, bool) {
	for len(p) > 0 {
		var fields [3]uint64
		for i := range fields {
			x, size := binary.Uvarint(p)
			if size <= 0 {
				return readings, false
			}
			fields[i], p = x, p[size:]
		}
		id, kind, value := fields[0], fields[1], fields[2]
		name, known := names[int64(id)]
		if !known || kind >= uint64(len(kinds)) {
			return readings, false
		}
		readings = append(readings, Reading{name, kinds[kind], Value(bits.ReverseBytes64(value))})
	}
	return readings, true
}

// An outcomeDecoder keeps its room from one entry to the next.
type outcomeDecoder struct {
	names map[int64]string
	entry cacheEntry
}

// decode fills in o, and reports whether the entry was whole. One that is
// not is a miss, and will be replaced.
func (d *outcomeDecoder) decode(encoded []byte, o *Outcome) bool {
	e := &d.entry
	*e = cacheEntry{}
	whole := cbor.Unmarshal(encoded, e) == nil
	unpack := func(readings []Reading, p packedReadings) []Reading {
		readings, ok := p.unpack(readings, d.names)
		whole = whole && ok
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
