package corpus

import (
	"crypto/sha256"
	"fmt"
)

// UnknownStage is the stage of an unreadable shader if nothing tells its own.
const UnknownStage = "unknown"

// unreadable returns the shaders that stand for input that could not be read:
// one for each of the stages that it is known to have, or else just one.
func unreadable(app, name, file string, stages []string, err error) []Shader {
	if len(stages) == 0 {
		stages = []string{UnknownStage}
	}
	err = withoutPath(err)
	digest := sha256.Sum256(fmt.Appendf(nil, "unreadable %q", err))
	shaders := make([]Shader, len(stages))
	for i, stage := range stages {
		shaders[i] = Shader{App: app, Name: name, Stage: stage, File: file, Digest: digest, Err: err}
	}
	return shaders
}
