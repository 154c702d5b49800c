package db

import "encoding/binary"

// The cache holds an outcome as unsigned varints:
//
//	outcome  = wave readings readings count {string string wave readings} (0 | 1 failure)
//	readings = count {nameID<<2|form value}
//	failure  = string string string
//	string   = length bytes
//
// A change to this needs a migration that empties the cache.

// The forms of a reading.
const (
	formCount = iota // a Number that is a natural number, as most are
	formNumber
	formBoolean
	formBits
)

var kindOfForm = [...]Kind{Number, Number, Boolean, Bits}

func appendOutcome(b []byte, o *Outcome, ids map[string]int64) []byte {
	b = binary.AppendUvarint(b, uint64(o.Wave))
	b = appendReadings(b, o.Stats, ids)
	b = appendReadings(b, o.Fired, ids)
	b = binary.AppendUvarint(b, uint64(len(o.Executables)))
	for _, e := range o.Executables {
		b = appendText(b, e.Name)
		b = appendText(b, e.Stage)
		b = binary.AppendUvarint(b, uint64(e.Wave))
		b = appendReadings(b, e.Stats, ids)
	}
	if o.Failure == nil {
		return append(b, 0)
	}
	return appendFailure(append(b, 1), o.Failure)
}

func appendReadings(b []byte, readings []Reading, ids map[string]int64) []byte {
	b = binary.AppendUvarint(b, uint64(len(readings)))
	for _, r := range readings {
		form, value := uint64(formNumber), uint64(r.Value)
		switch f := r.Value.Float(); {
		case r.Kind == Boolean:
			form = formBoolean
		case r.Kind == Bits:
			form = formBits
		case f >= 0 && isSmallInteger(f):
			form, value = formCount, uint64(f)
		}
		b = binary.AppendUvarint(b, uint64(ids[r.Name])<<2|form)
		b = binary.AppendUvarint(b, value)
	}
	return b
}

func appendFailure(b []byte, f *Failure) []byte {
	for _, s := range [...]string{f.Kind, f.Detail, f.Trace} {
		b = appendText(b, s)
	}
	return b
}

func appendText(b []byte, s string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}

type decoder struct {
	names   map[int64]string
	rest    []byte
	damaged bool
}

// outcome decodes into o, and reports whether the entry was whole. One that is
// not is a miss, and will be replaced.
func (d *decoder) outcome(encoded []byte, o *Outcome) bool {
	d.rest, d.damaged = encoded, false
	o.Wave = int(d.uvarint())
	o.Stats = d.readings(o.Stats[:0])
	o.Fired = d.readings(o.Fired[:0])
	o.Executables, o.Failure = nil, nil
	for n := d.uvarint(); n > 0 && !d.damaged; n-- {
		o.Executables = append(o.Executables, Executable{d.text(), d.text(), int(d.uvarint()), d.readings(nil)})
	}
	if d.uvarint() != 0 {
		o.Failure = &Failure{Kind: d.text(), Detail: d.text(), Trace: d.text()}
	}
	return !d.damaged && len(d.rest) == 0
}

func (d *decoder) readings(into []Reading) []Reading {
	for n := d.uvarint(); n > 0 && !d.damaged; n-- {
		tag, value := d.uvarint(), Value(d.uvarint())
		if tag&3 == formCount {
			value = ValueOf(float64(value))
		}
		name, ok := d.names[int64(tag>>2)]
		d.damaged = d.damaged || !ok
		into = append(into, Reading{name, kindOfForm[tag&3], value})
	}
	return into
}

func (d *decoder) uvarint() uint64 {
	v, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.damaged = true
		return 0
	}
	d.rest = d.rest[n:]
	return v
}

func (d *decoder) text() string {
	n := d.uvarint()
	if n > uint64(len(d.rest)) {
		d.damaged = true
		return ""
	}
	s := string(d.rest[:n])
	d.rest = d.rest[n:]
	return s
}
