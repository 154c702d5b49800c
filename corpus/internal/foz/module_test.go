package foz

import (
	"bytes"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/corpus/internal/sample"
)

func moduleFrom(t *testing.T, payload []byte) ([]byte, error) {
	t.Helper()
	archive := bytes.NewReader(sample.Archive(sample.Raw(int(TagModule), 1, payload)))
	index, err := Scan(archive, archive.Size())
	if err != nil {
		t.Fatal(err)
	}
	return index.Entries[0].Module(archive)
}

func TestBadModules(t *testing.T) {
	for _, test := range []struct{ members, words, cause string }{
		{`"codeSize":4,"varintOffset":1,"varintSize":1`, "\x01", "outside the entry"},
		{`"codeSize":4,"varintSize":1`, "\x81", "malformed LEB128"},
		{`"codeSize":4,"varintSize":5`, "\xff\xff\xff\xff\x7f", "malformed LEB128"},
		{`"codeSize":4,"varintSize":2`, "\x01\x02", "stated 4 bytes"},
		{`"codeSize":8,"varintSize":1`, "\x01", "stated 8 bytes"},
		{`"codeSize":4000000000`, "", "over the limit of 64 MiB"},
	} {
		payload := append(sample.Record("shaderModules", 1, test.members), "\x00"+test.words...)
		if _, err := moduleFrom(t, payload); err == nil || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%s: error = %v, want %q", test.members, err, test.cause)
		}
	}
}

func FuzzModule(f *testing.F) {
	f.Add(sample.ModulePayload(1, sample.Module(sample.EntryPoint{Name: "main"})))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if code, _ := moduleFrom(t, payload); len(code) > 4*len(payload) {
			t.Errorf("%d bytes of code from a payload of %d", len(code), len(payload))
		}
	})
}
