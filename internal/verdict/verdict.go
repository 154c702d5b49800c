// Package verdict describes what executing a shader's code showed. The compiler
// reaches a verdict, a worker sends it, and the database and exports keep it.
package verdict

// A Status is the outcome of a check.
type Status string

// The statuses.
const (
	Correct     Status = "ok"
	Miscompiled Status = "miscompiled"
	NotChecked  Status = "not checked"
)

// A Verdict says whether a shader's code computes what its source says. Its JSON
// is that of an export.
type Verdict struct {
	Status Status `json:"status"`
	// Reason says why the shader was not checked, or what went wrong if that
	// was not a value, such as a register read too early.
	Reason string `json:"reason,omitempty"`
	// BlocksRun of the optimised shader's Blocks were run.
	Blocks    int `json:"blocks,omitempty"`
	BlocksRun int `json:"blocks_run,omitempty"`
	// Executed and Skipped are hashes of the machine code that ran, and of the rest.
	// They are not stored.
	Executed uint64 `json:"-"`
	Skipped  uint64 `json:"-"`

	// The rest describes a miscompile: the first wrong output, and the inputs
	// that show it.
	Output string `json:"output,omitempty"`
	Lane   int    `json:"lane,omitempty"` // -1 for memory that no lane should have written
	Want   string `json:"want,omitempty"`
	Got    string `json:"got,omitempty"`
	Seed   uint64 `json:"seed,omitempty"`
	// Instruction is the one of a driver's code that last wrote the wrong value.
	Instruction string `json:"instruction,omitempty"`
	// Pass is the first pass at fault, and Rules are the rules that it applied
	// in that run.
	Pass  string   `json:"pass,omitempty"`
	Rules []string `json:"rules,omitempty"`
}

// Unchecked returns the verdict on a shader that could not be executed.
func Unchecked(reason string) Verdict { return Verdict{Status: NotChecked, Reason: reason} }

// MissesChange reports whether two versions of a shader are correct only as far as
// their code is the same.
func MissesChange(before, after *Verdict) bool {
	return before.Status == Correct && after.Status == Correct && before.Executed == after.Executed && before.Skipped != after.Skipped
}
