// Package sample constructs SPIR-V modules and Fossilize archives for tests. It
// shares no code with the readers.
package sample

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
)

// Execution models.
const (
	Vertex   = 0
	Fragment = 4
	Compute  = 5
)

// An EntryPoint is one shader of a Module.
type EntryPoint struct {
	Model uint32
	Name  string
}

// Module returns a little-endian module with an empty function per entry point.
func Module(entries ...EntryPoint) []byte {
	words := []uint32{0x07230203, 0x10000, 0, 100, 0}
	emit := func(op uint32, operands ...uint32) {
		words = append(append(words, uint32(len(operands)+1)<<16|op), operands...)
	}
	const void, functionType, firstFunction = 1, 2, 10
	emit(17, 1)    // OpCapability Shader
	emit(14, 0, 1) // OpMemoryModel Logical GLSL450
	for i, e := range entries {
		operands := []uint32{e.Model, firstFunction + 2*uint32(i)}
		for w := range slices.Chunk(append([]byte(e.Name), make([]byte, 4-len(e.Name)%4)...), 4) {
			operands = append(operands, binary.LittleEndian.Uint32(w))
		}
		emit(15, operands...) // OpEntryPoint
	}
	emit(19, void)               // OpTypeVoid
	emit(33, functionType, void) // OpTypeFunction
	for i := range entries {
		id := firstFunction + 2*uint32(i)
		emit(54, void, id, 0, functionType) // OpFunction
		emit(248, id+1)                     // OpLabel
		emit(253)                           // OpReturn
		emit(56)                            // OpFunctionEnd
	}
	var code []byte
	for _, w := range words {
		code = binary.LittleEndian.AppendUint32(code, w)
	}
	return code
}

// Archive returns a version 6 archive of the entries.
func Archive(entries ...[]byte) []byte {
	return append([]byte("\x81FOSSILIZEDB\x00\x00\x00\x06"), bytes.Join(entries, nil)...)
}

// Raw returns an uncompressed entry with no checksum.
func Raw(tag int, hash uint64, payload []byte) []byte {
	return entry(tag, hash, payload, 1, 0, len(payload))
}

// Deflated returns a compressed entry with a checksum.
func Deflated(tag int, hash uint64, payload []byte) []byte {
	var stored bytes.Buffer
	z := zlib.NewWriter(&stored)
	_, _ = z.Write(payload) // writes to a buffer cannot fail
	_ = z.Close()
	return entry(tag, hash, stored.Bytes(), 2, crc32.ChecksumIEEE(stored.Bytes()), len(payload))
}

func entry(tag int, hash uint64, stored []byte, format, checksum uint32, size int) []byte {
	data := fmt.Appendf(nil, "%024x%016x", tag, hash)
	for _, field := range []uint32{uint32(len(stored)), format, checksum, uint32(size)} {
		data = binary.LittleEndian.AppendUint32(data, field)
	}
	return append(data, stored...)
}

// Record returns the JSON of an entry, given the members of its object.
func Record(kind string, hash uint64, members string) []byte {
	return fmt.Appendf(nil, `{"version":6,%q:{"%016x":{%s}}}`, kind, hash, members)
}

// ModulePayload returns the payload of a module entry, with its words in LEB128.
func ModulePayload(hash uint64, code []byte) []byte {
	var words []byte
	for w := range slices.Chunk(code, 4) {
		words = binary.AppendUvarint(words, uint64(binary.LittleEndian.Uint32(w)))
	}
	members := fmt.Sprintf(`"varintOffset":0,"varintSize":%d,"codeSize":%d`, len(words), len(code))
	return slices.Concat(Record("shaderModules", hash, members), []byte{0}, words)
}
