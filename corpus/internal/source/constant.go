package source

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// Specialize returns the module with other defaults for some specialization constants,
// which are given as NAME=VALUE or ID=VALUE. So any compiler takes them, with no pipeline.
func (m Module) Specialize(constants []string) (Module, error) {
	if len(constants) == 0 {
		return m, nil
	}
	b, err := spv.Read(m.Code)
	if err != nil {
		return m, err
	}
	values, err := parseConstants(b, constants)
	if err != nil {
		return m, err
	}
	after := func(read func() ([]byte, error)) func() ([]byte, error) {
		return func() ([]byte, error) {
			code, err := read()
			if err != nil {
				return nil, err
			}
			b, err := spv.Read(code)
			if err != nil {
				return nil, err
			}
			return b.Specialize(values).Bytes(), nil
		}
	}
	return Module{b.Specialize(values).Bytes(), after(m.Read), after(m.WithLines)}, nil
}

// A constant is a specialization constant.
type constant struct {
	id     uint32
	scalar spv.Instruction // its type
}

// constantsOf returns those of a module, under both their names and their IDs.
func constantsOf(b spv.Binary) map[string]constant {
	names, ids, types := map[uint32]string{}, map[uint32]uint32{}, map[uint32]spv.Instruction{}
	constants := map[string]constant{}
	for in := range b.Instructions {
		switch in.Op {
		case spv.OpName:
			names[in.At(0)], _, _ = in.Text(1)
		case spv.OpDecorate:
			if spv.Decoration(in.At(1)) == spv.DecorationSpecId {
				ids[in.At(0)] = in.At(2)
			}
		case spv.OpTypeBool, spv.OpTypeInt, spv.OpTypeFloat:
			types[in.Result] = in
		case spv.OpSpecConstant, spv.OpSpecConstantTrue, spv.OpSpecConstantFalse:
			id, settable := ids[in.Result]
			if settable {
				c := constant{id, types[in.Type]}
				constants[names[in.Result]], constants[fmt.Sprint(id)] = c, c
			}
		}
	}
	return constants
}

func parseConstants(b spv.Binary, settings []string) (map[uint32][]byte, error) {
	constants, values := constantsOf(b), map[uint32][]byte{}
	for _, setting := range settings {
		name, text, _ := strings.Cut(setting, "=")
		c, found := constants[name]
		if !found {
			return nil, fmt.Errorf("it has no specialization constant %s", name)
		}
		if values[c.id] != nil {
			return nil, fmt.Errorf("the specialization constant %s is set by both its name and its ID", name)
		}
		bits, kind, err := c.parse(text)
		if err != nil {
			return nil, fmt.Errorf("the specialization constant %s is %s, which %s is not", name, kind, text)
		}
		values[c.id] = binary.LittleEndian.AppendUint64(nil, bits)
	}
	return values, nil
}

// parse returns a value's bits, and the name of the constant's type.
func (c constant) parse(text string) (bits uint64, kind string, err error) {
	width := int(c.scalar.At(0))
	switch {
	case c.scalar.Op == spv.OpTypeBool:
		value, err := strconv.ParseBool(text)
		if value {
			bits = 1
		}
		return bits, "true or false", err
	case c.scalar.Op == spv.OpTypeFloat:
		bits, err = parseFloat(text, width)
		return bits, fmt.Sprintf("a float of %d bits", width), err
	case c.scalar.At(1) == 1:
		value, err := strconv.ParseInt(text, 0, width)
		return uint64(value), fmt.Sprintf("a signed integer of %d bits", width), err
	}
	bits, err = strconv.ParseUint(text, 0, width)
	return bits, fmt.Sprintf("an unsigned integer of %d bits", width), err
}

func parseFloat(text string, width int) (uint64, error) {
	value, err := strconv.ParseFloat(text, max(width, 32))
	switch width {
	case 16:
		return uint64(float16.Fromfloat32(float32(value)).Bits()), err
	case 32:
		return uint64(math.Float32bits(float32(value))), err
	case 64:
		return math.Float64bits(value), err
	}
	return 0, cmp.Or(err, errors.ErrUnsupported)
}
