package db

import (
	"cmp"
	"strings"
)

// executables gives the names that drivers have for stages.
var executables = map[string]string{
	"vs":         "Vertex Shader",
	"tcs":        "Tessellation Control Shader",
	"tes":        "Tessellation Evaluation Shader",
	"gs":         "Geometry Shader",
	"fs":         "Fragment Shader",
	"cs":         "Compute Shader",
	"task":       "Task Shader",
	"mesh":       "Mesh Shader",
	"vs_tcs":     "Vertex + Tessellation Control Shaders",
	"vs_gs":      "Vertex + Geometry Shader",
	"tes_gs":     "Tessellation Evaluation + Geometry Shaders",
	"gs_copy":    "GS Copy Shader",
	"binning_vs": "Binning VS",
}

// Executable returns the name that fossilize-replay's CSV gives the stage.
func (s Shader) Executable() string { return cmp.Or(executables[s.Stage], s.Stage) }

// StageOf returns the stage of a driver's executable. The set is open: an
// unknown name is put in lower case, with underscores for its spaces.
func StageOf(executable string) string {
	executable = strings.Join(strings.Fields(executable), " ")
	for stage, name := range executables {
		if strings.EqualFold(name, executable) {
			return stage
		}
	}
	return strings.ReplaceAll(strings.ToLower(executable), " ", "_")
}
