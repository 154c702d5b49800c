package isa

// A Queue is a kind of instruction that finishes some time after it issues.
// Vector loads, vector stores, LDS accesses and parameter loads each finish in order,
// so waiting for one lets the later ones go on. Scalar loads and exports do not. Scalar
// loads share their counter with LDS, and parameter loads with exports.
type Queue uint8

// The queues.
const (
	QueueLoad Queue = iota
	QueueStore
	QueueLDS
	QueueScalar
	QueueExport
	QueueParameter
	NumQueues
)

// Queue returns that of an instruction, which may have a result, if it has one.
func (op *Op) Queue(hasResult bool) (Queue, bool) {
	switch op.Class {
	case ClassVMEM:
		if hasResult {
			return QueueLoad, true
		}
		return QueueStore, op.Has(Stores)
	case ClassLDS:
		return QueueLDS, true
	case ClassParameter:
		return QueueParameter, true
	case ClassSMEM:
		return QueueScalar, true
	}
	return QueueExport, op.Class == ClassExport
}

// A Wait gives the most instructions that may still be under way in each queue.
type Wait [NumQueues]uint8

// NoWait allows any number.
const NoWait = 255

// WaitForNothing is the wait that is not needed.
var WaitForNothing = Wait{NoWait, NoWait, NoWait, NoWait, NoWait, NoWait}

// Waits reports whether an instruction holds a [Wait].
func (op *Op) Waits() bool { return op == SWaitcnt || op == SWaitcntVscnt || op.Format == VINTERP }
