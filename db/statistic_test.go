package db

import "testing"

func TestDirections(t *testing.T) {
	for want, names := range map[Direction][]string{
		More: {
			// All that shader_stats.xml marks, as a CSV and as a log has them.
			"Max Waves Per Core", "maxwaves", "Threads", "threads", "Thread Count", "thread count", "Subgroups per SIMD",
			"VOPD", "vopd", "VRT threads", "vrt threads", "Max dispatch width", "max dispatch width",
			"Early preamble", "early-preamble", "presub", "omod", "lits", "Max warps/SM", "waves", "Max Waves",
		},
		Less:    {"VALU", "VRT size", "Max live registers", "Preamble Instruction Count", "Preloads", "TMU Spills", "Combined inputs", "consts"},
		Neither: {"Hash", "Driver pipeline hash", "Source hash", "driverhash"},
	} {
		for _, name := range names {
			if s, _ := Describe(name); s.Better != want {
				t.Errorf("%s: %s is better, want %s", name, s.Better, want)
			}
		}
	}
}

func TestRenamedStatisticsAreOne(t *testing.T) {
	for old, current := range map[string]string{
		"Instruction Count": "Instructions", "SEND Count": "SENDs", "Loop Count": "Loops", "Cycle Count": "Cycles",
		"Spill Count": "Spills", "Fill Count": "Fills", "Code Size": "Code size", "SLM Size": "SLM size",
		"Instrs": "instrs", "waves": "maxwaves", "dwords": "code size", "sstall": "(ss)-stall", "stp": "stps", "regs": "gprs",
	} {
		if Identity(old) != Identity(current) {
			t.Errorf("%s and %s are %s and %s", old, current, Identity(old), Identity(current))
		}
	}
	for a, b := range map[string]string{"quadwords": "code size", "VMEM Score": "VMEM"} {
		if Identity(a) == Identity(b) {
			t.Errorf("%s is taken for %s", a, b)
		}
	}
}
