package source

import (
	"path"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// renameFiles names the files in a module's debug information by their paths from
// the root. glslang ran in the folder of the source, whose path is name.
func renameFiles(code []byte, name string) ([]byte, error) {
	b, err := spv.Read(code)
	if err != nil {
		return nil, err
	}
	isFile := map[uint32]bool{}
	for in := range b.Instructions {
		if in.Op == spv.OpSource {
			isFile[in.At(2)] = true
		}
	}
	renamed := b.Header()
	for in := range b.Instructions {
		if in.Op == spv.OpString && isFile[in.Result] {
			file, _, _ := in.Text(0)
			if file == "stdin" {
				file = path.Base(name)
			}
			in.Operands = spv.EncodeText(path.Join(path.Dir(name), file))
		}
		renamed = renamed.Append(in)
	}
	return renamed.Bytes(), nil
}
