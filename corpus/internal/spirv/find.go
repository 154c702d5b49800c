package spirv

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// The instructions that may stand between two functions.
const (
	opLine   = 8
	opNoLine = 317
)

// Find yields the whole little-endian modules that lie anywhere in data.
func Find(data []byte) iter.Seq[[]byte] {
	start := binary.LittleEndian.AppendUint32(nil, magic)
	return func(yield func([]byte) bool) {
		for at := bytes.Index(data, start); at >= 0; at = bytes.Index(data, start) {
			data = data[at:]
			module := data[:extent(data[:min(len(data), MaxSize)])]
			if _, err := EntryPoints(module); err != nil {
				module = start
			} else if !yield(module) {
				return
			}
			data = data[len(module):]
		}
	}
}

// extent returns the size of the module that data starts with, or 0. SPIR-V
// records none, but its functions come last and follow one another.
func extent(data []byte) (size int) {
	if len(data) < headerSize || word(data, 1)&0xffff00ff != 1<<16 || word(data, 3) == 0 || word(data, 4) != 0 {
		return 0
	}
	between := false
	for at := headerSize; at+4 <= len(data); {
		op, length := word(data[at:], 0)&0xffff, int(word(data[at:], 0)>>16)*4
		if length == 0 || length > len(data)-at || between && op != opFunction && op != opLine && op != opNoLine {
			break
		}
		at += length
		if op == opFunctionEnd {
			size = at
		}
		between = op == opFunctionEnd || between && op != opFunction
	}
	return size
}
