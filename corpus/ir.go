package corpus

import (
	"errors"
	"regexp"

	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// irHeader matches the line of IR that names the stage.
var irHeader = regexp.MustCompile(`(?m)^\s*shader\s+(vs|tcs|tes|gs|fs|cs|task|mesh)\b`)

// readIR reads a shader in the embedded compiler's IR, which parses it.
func (f *foundFile) readIR() error {
	file := f.file // so that the blob does not keep f
	read := func() ([]byte, error) { return source.ReadText(file) }
	text, err := read()
	if err != nil {
		return err
	}
	header := irHeader.FindSubmatch(text)
	if header == nil {
		return errors.New(`IR must start with a line that gives its stage, as in "shader fs"`)
	}
	l := &lazyInput{code: newBlob(file, text, read), isIR: true, stage: string(header[1])}
	f.shaders = []Shader{l.shader(f.app.Name, f.name, file)}
	return nil
}
