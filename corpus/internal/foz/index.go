// Package foz reads Fossilize archives: the container, and the modules, render
// passes and pipelines in it. It trusts nothing in its input.
package foz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// MaxEntrySize is the size in bytes of the largest entry that is read, stored
// or unpacked. It leaves room for the largest module in either encoding.
const MaxEntrySize = 128 << 20

const (
	magic           = "\x81FOSSILIZEDB"
	fileHeaderSize  = 16
	entryHeaderSize = 56

	storedRaw  = 1
	storedZlib = 2
)

// A Tag is the kind of an entry.
type Tag uint32

// The kinds of entry that shape a shader's input.
const (
	TagApplication Tag = 0
	TagSampler     Tag = 1
	TagSetLayout   Tag = 2
	TagLayout      Tag = 3
	TagModule      Tag = 4
	TagRenderPass  Tag = 5
	TagGraphics    Tag = 6
	TagCompute     Tag = 7
	TagRayTracing  Tag = 9
)

// String returns the tag's name for messages.
func (t Tag) String() string {
	switch t {
	case TagSampler:
		return "sampler"
	case TagSetLayout:
		return "set layout"
	case TagLayout:
		return "pipeline layout"
	case TagModule:
		return "module"
	case TagRenderPass:
		return "render pass"
	case TagGraphics, TagCompute, TagRayTracing:
		return "pipeline"
	}
	return "entry"
}

// A Hash is how entries refer to one another. Zero refers to nothing.
type Hash uint64

// String returns the hash as Fossilize prints it.
func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// UnmarshalText parses a hash in hexadecimal.
func (h *Hash) UnmarshalText(text []byte) error {
	v, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("%.40q is not a hash", text)
	}
	*h = Hash(v)
	return nil
}

// A Key identifies an object across archives.
type Key struct {
	Tag  Tag
	Hash Hash
}

// String returns the key for messages.
func (k Key) String() string { return k.Tag.String() + " " + k.Hash.String() }

// An Entry locates one payload in its archive.
type Entry struct {
	Key
	offset                            int64
	stored, format, checksum, rawSize uint32
}

// An Index lists the whole entries of an archive.
type Index struct {
	Entries []Entry // in file order, with repeats
	// Stop says why the entries end before the file does, or is nil.
	Stop error
}

// ErrCutShort is an Index's Stop when the file ends inside an entry.
var ErrCutShort = errors.New("cut short")

// ErrMesaCache is Scan's error for the other kind of file that has this container.
var ErrMesaCache = errors.New("a Mesa disk cache: it holds compiled binaries, and no shaders")

// HasMagic reports whether data starts like an archive.
func HasMagic(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Scan lists the entries of an archive of the given size, reading no payloads.
func Scan(r io.ReaderAt, size int64) (*Index, error) {
	if err := checkFileHeader(r); err != nil {
		return nil, err
	}
	index := &Index{}
	header := make([]byte, entryHeaderSize)
	for at := int64(fileHeaderSize); at < size; {
		if size-at < entryHeaderSize {
			index.Stop = ErrCutShort
			break
		}
		if _, err := r.ReadAt(header, at); err != nil {
			return nil, err
		}
		if at == fileHeaderSize && isCacheKey(header[:40]) {
			return nil, ErrMesaCache
		}
		entry, ok := parseEntryHeader(header)
		if !ok {
			index.Stop = fmt.Errorf("corrupt entry header at byte %d", at)
			break
		}
		entry.offset = at + entryHeaderSize
		at = entry.offset + int64(entry.stored)
		if at > size {
			index.Stop = ErrCutShort
			break
		}
		index.Entries = append(index.Entries, entry)
	}
	return index, nil
}

func checkFileHeader(r io.ReaderAt) error {
	header := make([]byte, fileHeaderSize)
	n, err := r.ReadAt(header, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !bytes.HasPrefix([]byte(magic), header[:min(n, len(magic))]) {
		return errors.New("not a Fossilize archive: no magic number")
	}
	if n < fileHeaderSize {
		return errors.New("truncated Fossilize archive: the header is incomplete")
	}
	if version := header[fileHeaderSize-1]; version != 5 && version != 6 {
		return fmt.Errorf("unsupported Fossilize version %d: only 5 and 6 are read", version)
	}
	return nil
}

// isCacheKey reports whether an entry's name is the SHA-1 that Mesa's disk
// cache puts there, and not a small, zero-padded tag and a hash.
func isCacheKey(name []byte) bool {
	return len(bytes.Trim(name, "0123456789abcdef")) == 0 && len(bytes.TrimLeft(name[:16], "0")) > 0
}

func parseEntryHeader(header []byte) (Entry, bool) {
	tag, tagErr := strconv.ParseUint(string(header[:24]), 16, 32)
	hash, hashErr := strconv.ParseUint(string(header[24:40]), 16, 64)
	return Entry{
		Key:      Key{Tag(tag), Hash(hash)},
		stored:   binary.LittleEndian.Uint32(header[40:]),
		format:   binary.LittleEndian.Uint32(header[44:]),
		checksum: binary.LittleEndian.Uint32(header[48:]),
		rawSize:  binary.LittleEndian.Uint32(header[52:]),
	}, tagErr == nil && hashErr == nil
}
