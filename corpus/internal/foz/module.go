package foz

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// A module has its words either in Code, or as LEB128 after the JSON.
type module struct {
	CodeSize                 uint32
	Code                     []byte
	VarintOffset, VarintSize uint32
}

// Module returns the little-endian SPIR-V of a module entry in the archive r.
func (e Entry) Module(r io.ReaderAt) ([]byte, error) {
	m, o, err := decode[module](e, r)
	if err != nil {
		return nil, err
	}
	if err := spv.CheckSize(int64(m.CodeSize)); err != nil {
		return nil, err
	}
	code := m.Code
	if code == nil {
		if int64(m.VarintOffset)+int64(m.VarintSize) > int64(len(o.binary)) {
			return nil, errors.New("the code lies outside the entry")
		}
		code, err = decodeWords(o.binary[m.VarintOffset:][:m.VarintSize], int(m.CodeSize))
		if err != nil {
			return nil, err
		}
	}
	if len(code) != int(m.CodeSize) {
		return nil, fmt.Errorf("the code is not of its stated %d bytes", m.CodeSize)
	}
	spv.ToLittleEndian(code)
	return code, nil
}

// decodeWords expands LEB128 words, and gives up once they exceed size bytes.
func decodeWords(data []byte, size int) ([]byte, error) {
	code := make([]byte, 0, min(size, 4*len(data)))
	for len(data) > 0 && len(code) <= size {
		w, n := binary.Uvarint(data)
		if n <= 0 || w > math.MaxUint32 {
			return nil, errors.New("malformed LEB128 word in the code")
		}
		code = binary.LittleEndian.AppendUint32(code, uint32(w))
		data = data[n:]
	}
	return code, nil
}
