package corpus

import (
	"os"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// readLoose reads every entry point of a SPIR-V file.
func (f *foundFile) readLoose() error {
	file := f.file // so that the blob does not keep f
	read := func() ([]byte, error) { return readModule(file) }
	code, err := read()
	if err == nil {
		f.shaders, err = moduleShaders(f.app.Name, f.name, newBlob(file, code, read), code)
	}
	return err
}

func readModule(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	if err := spv.CheckSize(info.Size()); err != nil {
		return nil, err
	}
	code, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	spv.ToLittleEndian(code)
	return code, nil
}

// moduleShaders returns a shader for each entry point of a module that belongs
// to no pipeline.
func moduleShaders(app, name string, b *blob, code []byte) ([]Shader, error) {
	entries, err := spv.EntryPoints(code)
	if err != nil {
		return nil, err
	}
	perStage := map[string]int{}
	for _, e := range entries {
		perStage[e.Stage]++
	}
	shaders := make([]Shader, len(entries))
	for i, e := range entries {
		l := &lazyInput{code: b, entry: e.Name, stage: e.Stage}
		shaders[i] = l.shader(app, name, b.file)
		if perStage[e.Stage] > 1 {
			shaders[i].Name += ":" + e.Name
		}
	}
	return shaders, nil
}
