// Package spirv reads as much of a SPIR-V module as it takes to list its entry
// points and to tell that it is whole. It trusts nothing in its input.
package spirv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// MaxSize is the size in bytes of the largest module that is read.
const MaxSize = 64 << 20

const (
	magic      = 0x07230203
	headerSize = 20

	opEntryPoint   = 15
	opFunction     = 54
	opFunctionEnd  = 56
	opFunctionCall = 57
)

// stages names the execution models of Vulkan.
var stages = map[uint32]string{
	0: "vs", 1: "tcs", 2: "tes", 3: "gs", 4: "fs", 5: "cs",
	5267: "task", 5268: "mesh", // NV
	5364: "task", 5365: "mesh", // EXT
	5313: "rgen", 5314: "rint", 5315: "rahit", 5316: "rchit", 5317: "rmiss", 5318: "rcall",
}

// An EntryPoint is one shader of a module.
type EntryPoint struct {
	Name  string
	Stage string
}

// HasMagic reports whether data starts like a module, in either byte order.
func HasMagic(data []byte) bool {
	return len(data) >= 4 && (word(data, 0) == magic || binary.BigEndian.Uint32(data) == magic)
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
	if len(code) < 4 || binary.BigEndian.Uint32(code) != magic {
		return
	}
	for w := range slices.Chunk(code, 4) {
		slices.Reverse(w)
	}
}

// EntryPoints lists the entry points of a little-endian module, of which there
// is at least one.
func EntryPoints(code []byte) ([]EntryPoint, error) {
	switch {
	case len(code) < 4 || word(code, 0) != magic:
		return nil, errors.New("not a SPIR-V module: no magic number")
	case len(code) < headerSize:
		return nil, errors.New("truncated SPIR-V: the header is incomplete")
	case len(code)%4 != 0:
		return nil, fmt.Errorf("truncated SPIR-V: %d bytes is not a whole number of words", len(code))
	}
	var o outline
	for at := headerSize; at < len(code); {
		size := int(word(code[at:], 0)>>16) * 4
		if size == 0 {
			return nil, fmt.Errorf("corrupt SPIR-V: instruction of no length at byte %d", at)
		}
		if size > len(code)-at {
			return nil, fmt.Errorf("truncated SPIR-V: the instruction at byte %d runs past the end", at)
		}
		if err := o.add(code[at : at+size]); err != nil {
			return nil, err
		}
		at += size
	}
	if err := o.checkWhole(); err != nil {
		return nil, err
	}
	return o.entries, nil
}

// An outline is a module's entry points and functions. SPIR-V records no
// length, so a module cut between instructions shows only in what it lacks.
type outline struct {
	entries         []EntryPoint
	needed, defined []uint32 // function IDs
	inFunction      bool
}

func (o *outline) add(inst []byte) error {
	op := word(inst, 0) & 0xffff
	switch op {
	case opEntryPoint, opFunction, opFunctionCall:
		if len(inst) < 16 {
			return fmt.Errorf("corrupt SPIR-V: too few operands for opcode %d", op)
		}
	}
	switch op {
	case opEntryPoint:
		name, _, terminated := bytes.Cut(inst[12:], []byte{0})
		if !terminated {
			return errors.New("corrupt SPIR-V: an entry point's name has no end")
		}
		stage, ok := stages[word(inst, 1)]
		if !ok {
			return fmt.Errorf("entry point %q has execution model %d, which is not a Vulkan stage", name, word(inst, 1))
		}
		o.entries = append(o.entries, EntryPoint{Name: string(name), Stage: stage})
		o.needed = append(o.needed, word(inst, 2))
	case opFunction:
		o.defined = append(o.defined, word(inst, 2))
		o.inFunction = true
	case opFunctionEnd:
		o.inFunction = false
	case opFunctionCall:
		o.needed = append(o.needed, word(inst, 3))
	}
	return nil
}

func (o *outline) checkWhole() error {
	if o.inFunction {
		return errors.New("truncated SPIR-V: the last function has no end")
	}
	if len(o.entries) == 0 {
		return errors.New("no entry point: the module is a library, or is truncated")
	}
	slices.Sort(o.defined)
	for _, id := range o.needed {
		if _, ok := slices.BinarySearch(o.defined, id); !ok {
			return fmt.Errorf("truncated SPIR-V: function %%%d is missing", id)
		}
	}
	return nil
}

func word(data []byte, i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }
