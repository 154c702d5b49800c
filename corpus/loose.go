package corpus

import (
	"os"
	"syscall"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// readLoose reads every entry point of a SPIR-V file.
func (f *foundFile) readLoose(opened *os.File) error {
	file := f.file // so that the blob does not keep f
	code, err := readModule(opened)
	if err == nil {
		f.shaders, err = moduleShaders(f.app.Name, f.name, newBlob(file, code, func() ([]byte, error) { return rereadModule(file) }), code)
	}
	return err
}

// openFile opens a regular file. With that flag, os.Open makes four system calls fewer.
func openFile(file string) (*os.File, error) {
	return os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func rereadModule(file string) ([]byte, error) {
	opened, err := openFile(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	return readModule(opened)
}

func readModule(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := spv.CheckSize(info.Size()); err != nil {
		return nil, err
	}
	code := make([]byte, info.Size())
	_, err = file.ReadAt(code, 0)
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
