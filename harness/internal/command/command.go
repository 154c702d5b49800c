// Package command measures a shader with any program that prints statistics.
package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A Command is a program and its arguments, in which {spirv}, {stage} and
// {entry} stand for those of a shader.
type Command struct {
	Args []string
	Dir  string // where it runs
	// Cached is set if the configuration declares that the program depends on no
	// files but the Inputs, which may be none.
	Cached bool     `json:",omitempty"`
	Inputs []string `json:",omitempty"`
}

// Run runs the command on a shader, which is also its standard input.
func (c *Command) Run(m *shader.Module, limit time.Duration) ([]db.Reading, *db.Failure) {
	file, err := os.CreateTemp("", "shaderstat-*.spv")
	if err == nil {
		defer os.Remove(file.Name())
		_, err = file.Write(m.SPIRV)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return nil, &db.Failure{Kind: "crash", Detail: err.Error()}
	}
	args, placeholders := slices.Clone(c.Args), strings.NewReplacer("{spirv}", file.Name(), "{stage}", m.Stage, "{entry}", m.Entry)
	for i := range args {
		args[i] = placeholders.Replace(args[i])
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = c.Dir, bytes.NewReader(m.SPIRV), time.Second
	output, err := cmd.Output()
	var messages string
	exit, ran := errors.AsType[*exec.ExitError](err)
	if ran {
		// Without the file's name, shaders that fail alike are listed together.
		messages = strings.TrimSpace(strings.ReplaceAll(string(exit.Stderr), file.Name(), "{spirv}"))
	}
	switch {
	case ctx.Err() != nil:
		return nil, &db.Failure{Kind: "timeout", Detail: fmt.Sprintf("over the limit of %v (--timeout)", limit), Trace: messages}
	case ran && exit.Exited():
		first, _, _ := strings.Cut(messages, "\n")
		return nil, &db.Failure{Kind: "command", Detail: cmp.Or(first, exit.Error()), Trace: messages}
	case err != nil:
		return nil, &db.Failure{Kind: "crash", Detail: err.Error(), Trace: messages}
	}
	readings, err := parse(output)
	if err != nil {
		return nil, &db.Failure{Kind: "command", Detail: err.Error()}
	}
	return readings, nil
}

// parse reads a JSON object or lines of "name: value", and passes over whatever
// has no number or boolean for its value.
func parse(output []byte) (readings []db.Reading, err error) {
	output, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), output)
	if err != nil {
		return nil, err
	}
	output = bytes.TrimSpace(output)
	texts := map[string]string{}
	if bytes.HasPrefix(output, []byte("{")) {
		var members map[string]json.RawMessage
		if err := json.Unmarshal(output, &members); err != nil {
			return nil, fmt.Errorf("its output is malformed JSON: %w", err)
		}
		for name, value := range members {
			texts[name] = strings.Trim(string(value), `"`)
		}
	} else {
		for line := range strings.Lines(string(output)) {
			if at := strings.LastIndexByte(line, ':'); at > 0 {
				texts[strings.TrimSpace(line[:at])] = strings.TrimSpace(line[at+1:])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if kind, value, ok := db.ParseValue(texts[name]); ok {
			readings = append(readings, db.Reading{Name: name, Kind: kind, Value: value})
		}
	}
	if len(readings) == 0 {
		return nil, errors.New(`it printed no statistics: expected lines of "name: value", or a JSON object`)
	}
	return readings, nil
}
