// Package spv reads SPIR-V binaries, and has the names and numbers of their grammar.
// It trusts nothing in its input.
//
// The grammar has Go constants only for what the repository uses. To have another,
// write it as Khronos's C++ header does, as in spv.OpLoad, and run go generate with
// SHADERSTAT_TEST_LAYER set as .ci/run sets it.
package spv

//go:generate go run grammar_gen.go $SHADERSTAT_TEST_LAYER/include/spirv/unified1 ../..

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	// Magic is the first word of a module.
	Magic = 0x07230203
	// MaxSize is the size in bytes of the largest module that is read from a file.
	MaxSize = 64 << 20
	// MaxBound is SPIR-V's universal limit on the bound of IDs.
	MaxBound = 1<<22 - 1

	headerWords = 5
)

// A Binary is the words of a module: a header, and whole instructions.
type Binary []uint32

// Read decodes a module of either byte order.
func Read(code []byte) (Binary, error) { return readInto(nil, code) }

// readInto is [Read] that may use the room of an earlier result.
func readInto(room Binary, code []byte) (Binary, error) {
	switch {
	case !HasMagic(code):
		return nil, errors.New("not a SPIR-V module: no magic number")
	case len(code) < 4*headerWords:
		return nil, errors.New("truncated SPIR-V: the header is incomplete")
	case len(code)%4 != 0:
		return nil, fmt.Errorf("truncated SPIR-V: %d bytes is not a whole number of words", len(code))
	}
	if word(code, 0) != Magic {
		code = slices.Clone(code)
		ToLittleEndian(code)
	}
	b := slices.Grow(room[:0], len(code)/4)[:len(code)/4]
	for i := range b {
		b[i] = word(code, i)
	}
	for at := headerWords; at < len(b); {
		_, size := splitHead(b[at])
		if size == 0 {
			return nil, fmt.Errorf("corrupt SPIR-V: instruction of no length at byte %d", 4*at)
		}
		if size > len(b)-at {
			return nil, fmt.Errorf("truncated SPIR-V: the instruction at byte %d runs past the end", 4*at)
		}
		at += size
	}
	return b, nil
}

// Version returns the version of SPIR-V, as in 0x10400 for 1.4.
func (b Binary) Version() uint32 { return b[1] }

// Generator returns the number that Khronos has given the tool that made the module.
func (b Binary) Generator() uint32 { return b[2] >> 16 }

// Bound returns the number that the module claims all its IDs to be below.
func (b Binary) Bound() uint32 { return b[3] }

// Header returns a copy of the module without its instructions.
func (b Binary) Header() Binary { return slices.Clone(b[:headerWords]) }

// Append adds an instruction to the end of the module.
func (b Binary) Append(in Instruction) Binary {
	var ids []uint32
	if in.Op.Info().HasType {
		ids = append(ids, in.Type)
	}
	if in.Op.Info().HasResult {
		ids = append(ids, in.Result)
	}
	return append(b, Encode(in.Op, append(ids, in.Operands...)...)...)
}

// Bytes returns the module in little-endian order.
func (b Binary) Bytes() []byte {
	code, _ := binary.Append(nil, binary.LittleEndian, []uint32(b)) // words always encode
	return code
}

// HasMagic reports whether data starts like a module, in either byte order.
func HasMagic(data []byte) bool {
	return len(data) >= 4 && (word(data, 0) == Magic || binary.BigEndian.Uint32(data) == Magic)
}

// CheckSize refuses a module size above MaxSize.
func CheckSize(size int64) error {
	if size > MaxSize {
		return fmt.Errorf("module of %d bytes is over the limit of %d MiB", size, MaxSize>>20)
	}
	return nil
}

// ToLittleEndian converts a big-endian module in place, and leaves anything
// else alone.
func ToLittleEndian(code []byte) {
	if len(code) < 4 || binary.BigEndian.Uint32(code) != Magic {
		return
	}
	for w := range slices.Chunk(code, 4) {
		slices.Reverse(w)
	}
}

func word(data []byte, i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }
