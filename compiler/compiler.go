// Package compiler turns SPIR-V into RDNA2 machine code and measures it.
//
// Compilation is deterministic: the same shader and configuration give the
// same bytes. Input is not trusted, and what cannot be translated is returned
// as a [*Failure]. A panic is a bug in a pass, and is not recovered.
package compiler

// Target is named in the heading of a commit-message block.
const Chip = "Sienna Cichlid"

// Config selects the compiler's behaviour. The zero Config is the default.
type Config struct {
	Options map[string]string // by the names that [Options] lists
	Disable []string          // optional passes to leave out, by the names that [Passes] lists
	Rules   []RuleFile        // algebraic rules, tried before the built-in ones
}

// A RuleFile is the text of a file of algebraic rules.
type RuleFile struct {
	Name string // for messages
	Text []byte
}

// An Option is a choice that a [Config] can make.
type Option struct {
	Name    string
	Default string
	Values  []string
	Doc     string
}

// Options lists the compiler's options.
func Options() []Option {
	return []Option{
		{"dot", "used-once", []string{"used-once", "any"}, "which multiplies the late dot-product rules fold an addend into"},
		{"wave", "64", []string{"64", "32"}, "lanes per wave"},
	}
}

// A Pass is a step of the optimiser.
type Pass struct {
	Name     string
	Optional bool // whether [Config.Disable] may name it
	Doc      string
}

// Passes lists the optimiser's passes in the order of their first run.
func Passes() []Pass { return nil }

// A Compiler compiles shaders under one configuration. It is safe for
// concurrent use.
type Compiler struct{}

// New checks a configuration and parses its rule files. An unknown option,
// value or pass is an error that suggests the nearest known one.
func New(Config) (*Compiler, error) { return &Compiler{}, nil }

// Compile compiles one shader. The error is always a [*Failure].
func (c *Compiler) Compile(Shader) (*Program, error) {
	return nil, &Failure{Kind: "unsupported", Detail: "code generation"}
}

// An Outcome is what [Compiler.Compile] would return.
type Outcome struct {
	Program *Program
	Err     error
}

// CompileEach compiles a shader with each compiler, doing once the work that
// their configurations share.
func CompileEach(s Shader, compilers ...*Compiler) []Outcome {
	out := make([]Outcome, len(compilers))
	for i, c := range compilers {
		out[i].Program, out[i].Err = c.Compile(s)
	}
	return out
}

// A Failure says why a shader has no code.
type Failure struct {
	// Kind is "invalid" for a malformed module, "unsupported" for a feature
	// that the compiler lacks, "limit" for input past a stated limit, and
	// "internal" for a fault that the compiler found in its own work.
	Kind   string
	Detail string
}

func (f *Failure) Error() string { return f.Kind + ": " + f.Detail }

// A Program is a compiled shader.
type Program struct {
	Code     []byte
	WaveSize int
	// Stats are the statistics of docs/statistics.md, by their short names
	// and in a fixed order.
	Stats []Count
	// Fired says how often each pass ("pass NAME") changed the shader and each
	// rule ("rule NAME") was applied, sorted by name.
	Fired []Count
}

// A Count is a named number.
type Count struct {
	Name  string
	Value int64
}

// Listing returns the code as assembly that LLVM's assembler accepts.
func (p *Program) Listing() string { return "" }

// IR returns the optimised intermediate representation as text.
func (p *Program) IR() string { return "" }
