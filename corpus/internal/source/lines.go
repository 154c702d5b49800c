package source

import (
	"crypto/sha256"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// withLines builds a source with debug information, provided that without any it
// still gives the module that has some digest.
func (c *Converter) withLines(s Source, digest [sha256.Size]byte) ([]byte, error) {
	text, err := ReadText(s.File)
	if err != nil {
		return nil, err
	}
	_, bare, err := c.build(s, text, false)
	if err != nil {
		return nil, err
	}
	if sha256.Sum256(bare.Modules[0]) != digest {
		return nil, errors.New("its source has changed since the corpus was opened")
	}
	call, a, err := c.build(s, text, true)
	if err != nil {
		return nil, err
	}
	texts := map[string][]byte{call.name: text}
	for _, file := range a.Included {
		texts[call.rename(file)], _ = ReadText(resolve(call.dir, file)) // an empty one has no lines
	}
	module, err := spv.Read(a.Modules[0])
	if err != nil {
		return nil, err
	}
	return embedSources(module, call.rename, texts).Bytes(), nil
}

func (c *Converter) build(s Source, text []byte, lines bool) (invocation, *answer, error) {
	call, err := s.invocation(text, lines)
	if err != nil {
		return call, nil, err
	}
	a, err := c.answer(call)
	return call, a, err
}

// embedSources renames the files of a module, and gives each its text. Front ends differ:
// some embed no text, and some put lines of their own before it.
func embedSources(module spv.Binary, rename func(string) string, texts map[string][]byte) spv.Binary {
	isFile := map[uint32]bool{}
	var language, version uint32
	for in := range module.Instructions {
		switch in.Op {
		case spv.OpSource:
			language, version, isFile[in.At(2)] = in.At(0), in.At(1), true
		case spv.OpLine:
			isFile[in.At(0)] = true
		case spv.OpString: // which may be for NonSemantic.Shader.DebugInfo, as an older slangc's are
			name, _, _ := in.Text(0)
			isFile[in.Result] = filepath.IsAbs(name) && texts[rename(name)] != nil
		}
	}
	edited := module.Header()
	for in := range module.Instructions {
		switch {
		case in.Op == spv.OpSource, in.Op == spv.OpSourceContinued:
		case in.Op == spv.OpString && isFile[in.Result]:
			name, _, _ := in.Text(0)
			name = repaired(rename(name), texts)
			in.Operands = spv.EncodeText(name)
			edited = append(edited.Append(in), encodeSource([]uint32{language, version, in.Result}, texts[name])...)
		default:
			edited = edited.Append(in)
		}
	}
	return edited
}

// repaired returns the file that a name stands for. After a character outside ASCII,
// glslang 12 fills the rest of the word with ones.
func repaired(name string, texts map[string][]byte) string {
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		if slices.EqualFunc([]byte(name), []byte(file), func(got, want byte) bool { return got == want || got == 0xff }) {
			return file
		}
	}
	return name
}

// encodeSource returns an OpSource with some first operands, and what continues it.
func encodeSource(operands []uint32, file []byte) (words []uint32) {
	const longest = 4 * 65000 // an instruction has at most 65,535 words
	text := strings.ToValidUTF8(strings.ReplaceAll(string(file), "\x00", " "), "\uFFFD")
	if text == "" {
		return spv.Encode(spv.OpSource, operands...)
	}
	for op := spv.OpSource; text != ""; op, operands = spv.OpSourceContinued, nil {
		n := min(len(text), longest)
		for n < len(text) && !utf8.RuneStart(text[n]) {
			n--
		}
		words = append(words, spv.Encode(op, slices.Concat(operands, spv.EncodeText(text[:n]))...)...)
		text = text[n:]
	}
	return words
}
