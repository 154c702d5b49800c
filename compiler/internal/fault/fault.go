// Package fault names the reasons for which a shader gets no code.
//
// Translation is deeply recursive and any step of it can meet such a reason,
// so a phase raises it with a panic, and the phase's entry point turns that
// back into an error with [Catch]. Other panics pass through.
package fault

import "fmt"

// Kind says whose fault it is.
type Kind string

// The kinds of fault.
const (
	Invalid     Kind = "invalid"     // the input is malformed
	Unsupported Kind = "unsupported" // the compiler lacks a feature
	Limit       Kind = "limit"       // the input is past a stated limit
	Internal    Kind = "internal"    // the compiler found its own work wrong
)

// An Error is a named failure to compile.
type Error struct {
	Kind   Kind
	Detail string
}

func (e *Error) Error() string { return string(e.Kind) + ": " + e.Detail }

// Errorf returns a fault of kind k, to return or to panic with.
func (k Kind) Errorf(format string, args ...any) *Error {
	return &Error{k, fmt.Sprintf(format, args...)}
}

// Catch, when deferred, stores a raised fault in *err.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
