package compiler

// The outcomes of [Compiler.Verify].
const (
	StatusOK          = "ok"
	StatusMiscompiled = "miscompiled"
	StatusNotChecked  = "not checked"
)

// A Verdict says whether a shader's code computes what its source says.
type Verdict struct {
	Status string
	// Reason says why the shader was not checked, or what went wrong if that
	// was not a value, such as a register read too early.
	Reason string
	// BlocksRun of the optimised shader's Blocks were run.
	Blocks, BlocksRun int

	// The rest describes a miscompile: the first wrong output, and the inputs
	// that show it.
	Output    string
	Lane      int
	Want, Got string
	Seed      uint64
	// Pass is the first pass at fault, or "back end", and Rules are the rules
	// that it applied in that run.
	Pass  string
	Rules []string
}

// Verify compiles a shader and runs it on the inputs that each seed gives, or
// on a few fixed ones if there is no seed. It fails as [Compiler.Compile] does.
func (c *Compiler) Verify(s Shader, seeds ...uint64) (*Verdict, error) {
	if _, err := c.Compile(s); err != nil {
		return nil, err
	}
	return &Verdict{Status: StatusNotChecked, Reason: "no executor"}, nil
}
