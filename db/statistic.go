package db

import "slices"

// A Statistic is something that a compiler measures on each shader.
type Statistic struct {
	Name    string // in reports
	Heading string // of its column in fossilize-replay's CSV
	Kind    Kind
	Better  Direction
}

// A Kind says how to read a [Value].
type Kind string

// The kinds of statistic.
const (
	Number  Kind = "number"  // an integer or a decimal
	Boolean Kind = "boolean" // the number 0 or 1, written false or true
	Bits    Kind = "bits"    // 64 bits, written in hexadecimal
)

// A Direction says which change in a statistic helps a shader.
type Direction string

// The directions. A hash has Neither: it only marks a shader as affected.
const (
	Less    Direction = "less"
	More    Direction = "more"
	Neither Direction = "neither"
)

// catalogue lists the known statistics in the order of a commit message.
var catalogue = []Statistic{
	{"MaxWaves", "Subgroups per SIMD", Number, More},
	{"Instrs", "Instructions", Number, Less},
	{"CodeSize", "Code size", Number, Less},
	{"SGPRs", "SGPRs", Number, Less},
	{"VGPRs", "VGPRs", Number, Less},
	{"SpillSGPRs", "Spilled SGPRs", Number, Less},
	{"SpillVGPRs", "Spilled VGPRs", Number, Less},
	{"LDS", "LDS size", Number, Less},
	{"Scratch", "Scratch size", Number, Less},
	{"Latency", "Latency", Number, Less},
	{"InvThroughput", "Inverse Throughput", Number, Less},
	{"VClause", "VMEM Clause", Number, Less},
	{"SClause", "SMEM Clause", Number, Less},
	{"Hash", "Hash", Number, Neither},
	{"Copies", "Copies", Number, Less},
	{"Branches", "Branches", Number, Less},
	{"PreSGPRs", "Pre-Sched SGPRs", Number, Less},
	{"PreVGPRs", "Pre-Sched VGPRs", Number, Less},
	{"VALU", "VALU", Number, Less},
	{"SALU", "SALU", Number, Less},
	{"VMEM", "VMEM", Number, Less},
	{"SMEM", "SMEM", Number, Less},
	{"Spills", "Spills", Number, Less},
	{"Fills", "Fills", Number, Less},
	{"Loops", "Loops", Number, Less},
}

// Describe returns the statistic that has a name or heading, and its place in
// the order of a commit message. The set is open: any other name is a number
// of which less is better, and its place is -1.
func Describe(name string) (s Statistic, place int) {
	place = slices.IndexFunc(catalogue, func(s Statistic) bool { return s.Name == name || s.Heading == name })
	if place < 0 {
		return Statistic{name, name, Number, Less}, place
	}
	return catalogue[place], place
}
