package foz

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// payload reads, checks and unpacks the entry.
func (e Entry) payload(r io.ReaderAt) ([]byte, error) {
	if size := max(e.stored, e.rawSize); size > MaxEntrySize {
		return nil, fmt.Errorf("entry of %d bytes is over the limit of %d MiB", size, MaxEntrySize>>20)
	}
	stored := make([]byte, e.stored)
	if _, err := io.ReadFull(io.NewSectionReader(r, e.offset, int64(e.stored)), stored); err != nil {
		return nil, err
	}
	if e.checksum != 0 && crc32.ChecksumIEEE(stored) != e.checksum {
		return nil, errors.New("checksum mismatch")
	}
	switch e.format {
	case storedRaw:
		return stored, nil
	case storedZlib:
		return inflate(stored, e.rawSize)
	}
	return nil, fmt.Errorf("unknown compression %d", e.format)
}

// An inflater is kept between entries: its tables and its window are many times
// the size of most of them.
type inflater struct {
	stored bytes.Reader
	zlib   io.Reader // nil until a stream has had a sound header
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

func (z *inflater) reset(stored []byte) error {
	z.stored.Reset(stored)
	if used, ok := z.zlib.(zlib.Resetter); ok {
		return used.Reset(&z.stored, nil)
	}
	fresh, err := zlib.NewReader(&z.stored)
	if err == nil {
		z.zlib = fresh
	}
	return err
}

// inflate believes a size only as far as ordinary compression bears it out. Past
// that it allocates as data arrives, so that a false size costs little.
func inflate(stored []byte, size uint32) ([]byte, error) {
	z := inflaters.Get().(*inflater)
	defer inflaters.Put(z)
	if err := z.reset(stored); err != nil {
		return nil, fmt.Errorf("unpacking: %w", err)
	}
	data := bytes.NewBuffer(make([]byte, 0, min(int(size), 8*len(stored))+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(z.zlib, int64(size)+1)); err != nil {
		return nil, fmt.Errorf("unpacking: %w", err)
	}
	if data.Len() != int(size) {
		return nil, fmt.Errorf("does not unpack to its stated %d bytes", size)
	}
	return data.Bytes(), nil
}
