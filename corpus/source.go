package corpus

import (
	"errors"
	"fmt"

	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// addSources has tools turn sources into SPIR-V, several at once.
func (c *collector) addSources(sources []foundFile, converter *source.Converter) {
	inParallel(sources, func(f *foundFile) { f.err = f.convert(converter) })

	stranded := map[source.MissingToolError][]string{}
	for _, f := range sources {
		missing, isMissing := errors.AsType[*source.MissingToolError](f.err)
		switch {
		case f.err == nil:
			c.add(f.app, f.shaders...)
			continue
		case isMissing:
			stranded[*missing] = append(stranded[*missing], f.file)
		default:
			c.report(f.file, f.err)
		}
		c.addUnreadable(f)
	}
	for missing, files := range stranded {
		var err error = &missing
		if len(files) > 1 {
			err = fmt.Errorf("skipped with %d more, since %w", len(files)-1, err)
		}
		c.report(files[0], err)
	}
}

func (f *foundFile) convert(converter *source.Converter) error {
	modules, err := converter.Convert(f.file, f.below)
	if err != nil {
		return err
	}
	for _, m := range modules {
		b := newBlob(f.file, m.Code, m.Read)
		b.withLines = m.WithLines
		shaders, err := moduleShaders(f.app.Name, f.name, b, m.Code)
		if err != nil {
			return err
		}
		f.shaders = append(f.shaders, shaders...)
	}
	return nil
}
