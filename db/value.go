package db

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Value is one statistic of one shader. For the kind [Bits] it is those
// bits; otherwise [ValueOf] makes it and [Value.Float] reads it. Values of one
// statistic are equal if they are ==.
type Value uint64

// Missing stands for a statistic that a shader does not have.
const Missing Value = 0x7ff8_6d69_7373_696e // a NaN

// ValueOf returns the Value of a number, or [Missing] if it is not finite.
func ValueOf(f float64) Value {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return Missing
	case f == 0:
		return 0 // -0 too
	}
	return Value(math.Float64bits(f))
}

// Float returns the number that [ValueOf] was given.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v)) }

// Append appends v as fossilize-replay would write it. [Missing] is empty.
func (k Kind) Append(b []byte, v Value) []byte {
	switch f := v.Float(); {
	case v == Missing:
		return b
	case k == Bits:
		return fmt.Appendf(b, "0x%016x", uint64(v))
	case k == Boolean:
		return strconv.AppendBool(b, f != 0)
	case isSmallInteger(f):
		return strconv.AppendInt(b, int64(f), 10)
	default:
		return strconv.AppendFloat(b, f, 'f', -1, 64)
	}
}

// ParseValue reads what [Kind.Append] writes, and says which kind it is of.
func ParseValue(text string) (k Kind, v Value, ok bool) {
	switch {
	case strings.EqualFold(text, "true"):
		return Boolean, ValueOf(1), true
	case strings.EqualFold(text, "false"):
		return Boolean, ValueOf(0), true
	case strings.HasPrefix(text, "0x"), strings.HasPrefix(text, "0X"):
		bits, err := strconv.ParseUint(text[2:], 16, 64)
		return Bits, Value(bits), err == nil
	}
	f, err := strconv.ParseFloat(text, 64)
	return Number, ValueOf(f), err == nil
}

func isSmallInteger(f float64) bool { return f == math.Trunc(f) && math.Abs(f) < 1<<53 }

// appendValues appends the JSON array that result.vals holds.
func appendValues(b []byte, statistics []Statistic, values []Value) []byte {
	b = append(b, '[')
	for i, v := range values {
		if i > 0 {
			b = append(b, ',')
		}
		switch kind := statistics[i].Kind; {
		case v == Missing:
			b = append(b, "null"...)
		case kind == Bits:
			b = append(kind.Append(append(b, '"'), v), '"')
		default:
			b = kind.Append(b, v)
		}
	}
	return append(b, ']')
}

// parseValues reads what appendValues wrote. A run has millions of values,
// which encoding/json would take seconds over.
func parseValues(text []byte) ([]Value, error) {
	text = bytes.Trim(text, "[]")
	if len(text) == 0 {
		return nil, nil
	}
	comma := []byte{','}
	values := make([]Value, 0, bytes.Count(text, comma)+1)
	for field := range bytes.SplitSeq(text, comma) {
		v, err := parseValue(field)
		if err != nil {
			return nil, fmt.Errorf("damaged result: %w", err)
		}
		values = append(values, v)
	}
	return values, nil
}

func parseValue(field []byte) (Value, error) {
	// Nearly all are counts, which are read several times faster as such.
	if len(field) > 0 && '0' <= field[0] && field[0] <= '9' {
		if n, err := strconv.Atoi(string(field)); err == nil {
			return ValueOf(float64(n)), nil
		}
	}
	switch string(field) {
	case "null":
		return Missing, nil
	case "false":
		return ValueOf(0), nil
	case "true":
		return ValueOf(1), nil
	}
	if len(field) > 2 && field[0] == '"' {
		bits, err := strconv.ParseUint(string(field[1:len(field)-1]), 0, 64)
		return Value(bits), err
	}
	f, err := strconv.ParseFloat(string(field), 64)
	return ValueOf(f), err
}
