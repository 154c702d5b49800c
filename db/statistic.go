package db

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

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
	{"PrivVGPRs", "PrivMem VGPRs", Number, Less},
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

	// ANV's, and those that ACO once had.
	{"Sends", "SEND Count", Number, Less},
	{"Cycles", "Cycle Count", Number, Less},
	{"VMEMScore", "VMEM Score", Number, More},
	{"SMEMScore", "SMEM Score", Number, More},

	// Turnip's.
	{"NOPs", "NOPs Count", Number, Less},
	{"MOVs", "MOV Count", Number, Less},
	{"Full", "Registers used", Number, Less},
	{"Half", "Half-registers used", Number, Less},
	{"(ss)", "Instructions with SS sync bit", Number, Less},
	{"(sy)", "Instructions with SY sync bit", Number, Less},
	{"(ss)-stall", "Estimated cycles stalled on SS", Number, Less},
	{"(sy)-stall", "Estimated cycles stalled on SY", Number, Less},
	{"STPs", "STP Count", Number, Less},
	{"LDPs", "LDP Count", Number, Less},
	{"Cat0", "cat0 instructions", Number, Less},
	{"Cat1", "cat1 instructions", Number, Less},
	{"Cat2", "cat2 instructions", Number, Less},
	{"Cat3", "cat3 instructions", Number, Less},
	{"Cat4", "cat4 instructions", Number, Less},
	{"Cat5", "cat5 instructions", Number, Less},
	{"Cat6", "cat6 instructions", Number, Less},
	{"Cat7", "cat7 instructions", Number, Less},
}

// synonyms gives the names of known statistics by the headings that other drivers
// have for them. One in lower case stands for any case.
var synonyms = map[string]string{
	"max waves per core": "MaxWaves",
	"instruction count":  "Instrs",
	"spill count":        "Spills",
	"fill count":         "Fills",
	"loop count":         "Loops",
	"SENDs":              "Sends",
	"busy cycles":        "Cycles",
}

// occupancy matches the names that drivers give to how much runs at once.
var occupancy = regexp.MustCompile(`(?i)^(max ?)?(waves|threads|warps)\b|occupancy|dispatch width`)

// gains are the other statistics of which more is better, in lower case.
var gains = []string{
	// As Mesa's src/util/shader_stats.xml marks them.
	"vopd", "thread count", "vrt threads",
	// That file has no mark on this one, but ir3 runs a preamble early whenever it can.
	"early preamble", "early-preamble",
	// These count r300's optimisations: an operation folded into a source, a
	// multiplication folded into a result, and a constant put in the instruction.
	"presub", "omod", "lits",
}

// Describe returns the statistic that has a name or heading, and its place in
// the order of a commit message. The set is open: any other name is a number,
// and its place is -1. Less of it is better, unless the name is that of a hash,
// of occupancy, or of one of Mesa's that count a gain.
func Describe(name string) (s Statistic, place int) {
	lower := strings.ToLower(name)
	synonym := cmp.Or(synonyms[name], synonyms[lower])
	place = slices.IndexFunc(catalogue, func(s Statistic) bool {
		return s.Name == name || s.Name == synonym || strings.EqualFold(s.Heading, name)
	})
	switch {
	case place >= 0:
		s = catalogue[place]
		if synonym != "" {
			s.Heading = name
		}
		return s, place
	case strings.Contains(lower, "hash"):
		return Statistic{name, name, Number, Neither}, place
	case occupancy.MatchString(name), slices.Contains(gains, lower):
		return Statistic{name, name, Number, More}, place
	}
	return Statistic{name, name, Number, Less}, place
}

// Compare orders statistics as a commit message does, and then unknown ones by name.
func (s Statistic) Compare(t Statistic) int {
	_, i := Describe(s.Name)
	_, j := Describe(t.Name)
	return cmp.Or(cmp.Compare(uint(i), uint(j)), cmp.Compare(s.Name, t.Name)) // as unsigned, -1 is last
}

// renamed gives today's names for those that drivers' logs had before
// shader_stats.xml. Panfrost's quadwords are not here: its code size is in bytes.
var renamed = map[string]string{
	"waves": "maxwaves", "dwords": "codesize", "sstall": "(ss)-stall", "systall": "(sy)-stall", "stp": "stps", "ldp": "ldps", // freedreno
	"bytes": "codesize", "regs": "gprs", // Asahi
	"texture": "t", "vary": "v", // Panfrost
}

// Identity returns what the names that a statistic has had in Mesa have in common.
func Identity(name string) string {
	s, _ := Describe(name)
	lower := strings.ToLower(s.Name)
	return cmp.Or(renamed[lower], lower)
}

// Position returns the index of the statistic that has a name, or -1.
func Position(statistics []Statistic, name string) int {
	return slices.IndexFunc(statistics, func(s Statistic) bool { return s.Name == name })
}
