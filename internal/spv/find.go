package spv

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// Find yields the whole little-endian modules that lie anywhere in data.
func Find(data []byte) iter.Seq[[]byte] {
	start := binary.LittleEndian.AppendUint32(nil, Magic)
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
	if len(data) < 4*headerWords || word(data, 1)&0xffff00ff != 1<<16 || word(data, 3) == 0 || word(data, 4) != 0 {
		return 0
	}
	between := false
	for at := 4 * headerWords; at+4 <= len(data); {
		op, words := splitHead(word(data[at:], 0))
		length := 4 * words
		if length == 0 || length > len(data)-at || between && op != OpFunction && op != OpLine && op != OpNoLine {
			break
		}
		at += length
		if op == OpFunctionEnd {
			size = at
		}
		between = op == OpFunctionEnd || between && op != OpFunction
	}
	return size
}
