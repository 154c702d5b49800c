package results

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// plainText undoes compression, and the encoding that a byte order mark names.
func plainText(r io.Reader) (text io.Reader, done func(), err error) {
	b := bufio.NewReader(r)
	head, err := b.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	done = func() {}
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		z, err := gzip.NewReader(b)
		if err != nil {
			return nil, nil, fmt.Errorf("unpacking: %w", err)
		}
		b = bufio.NewReader(z)
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		z, err := zstd.NewReader(b, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, nil, fmt.Errorf("unpacking: %w", err)
		}
		b, done = bufio.NewReader(z), z.Close
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return nil, nil, errors.New("it is a zip file or a workbook: unpack it, or save it as CSV")
	}
	return transform.NewReader(b, unicode.BOMOverride(transform.Nop)), done, nil
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")

// trimLine drops what editors and terminals add. Each file that was appended may
// have brought a byte order mark.
func trimLine(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) >= 0 {
		line = colour.ReplaceAll(line, nil)
	}
	line = bytes.TrimRight(bytes.TrimLeft(bytes.TrimPrefix(line, []byte("\ufeff")), " \x00"), " \r\x00\x1a")
	if len(bytes.TrimLeft(line, ",;\t")) == 0 {
		return nil
	}
	return line
}
