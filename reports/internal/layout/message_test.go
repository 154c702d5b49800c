package layout

import (
	"strings"
	"testing"
)

func TestWithBlocks(t *testing.T) {
	const (
		old   = "Totals from 9 (1.00% of 900) affected shaders:\nInstrs: 10 -> 9 (-10.00%); split: -11.00%, +1.00%\nSpillVGPRs: 0 -> 9 (+inf%)"
		fresh = "Measured together with the previous commit.\n\nNo fossil-db changes (Vega10).\n\n" +
			"fossil-db:\nNavi21 and Navi31 had similar results (Navi31 shown)\nTotals from 1 (1.00% of 100) affected shaders:\n" +
			"VGPRs: 8 -> 4 (-50.00%)\nShaders lost: 1, gained: 0"
		shaderDB = "shader-db:\n\nTiger Lake\ntotal instructions in shared programs: 10 -> 9 (-10.00%)"
	)
	for name, c := range map[string]struct{ message, want string }{
		"subject alone":   {"nir: fold\n", "nir: fold\n\nNEW\n"},
		"no newline":      {"nir: fold\n\nWhy.", "nir: fold\n\nWhy.\n\nNEW\n"},
		"trailers":        {"s\n\nWhy.\n\nFixes: abc\nAcked-by: B\n", "s\n\nWhy.\n\nNEW\n\nFixes: abc\nAcked-by: B\n"},
		"noted sign-off":  {"s\n\n[rebased]\nSigned-off-by: A\n", "s\n\nNEW\n\n[rebased]\nSigned-off-by: A\n"},
		"prose with note": {"s\n\nNote: this is\nno trailer.\n", "s\n\nNote: this is\nno trailer.\n\nNEW\n"},
		"in place":        {"s\n\nWhy.\n\nfossil-db (navi21):\nOLD\n\nAfterword.\n", "s\n\nWhy.\n\nNEW\n\nAfterword.\n"},
		"two blocks":      {"s\n\nFoz-DB Navi21:\nOLD\n\nAnd so:\n\nFoz-DB GFX10:\nOLD\n\nCc: stable\n", "s\n\nNEW\n\nAnd so:\n\nCc: stable\n"},
		"Intel's form":    {"s\n\nfossil-db:\n\nAll platforms had similar results. (Ice Lake shown)\nTotals:\nInstrs: 100 -> 99 (-1.00%)\n\nOLD\n", "s\n\nNEW\n"},
		"prose above":     {"s\n\nIt saves a lot:\nOLD\n", "s\n\nIt saves a lot:\n\nNEW\n"},
		"trailer below":   {"s\n\nOLD\nSigned-off-by: A\n", "s\n\nNEW\n\nSigned-off-by: A\n"},
		"other figures":   {"s\n\nFPS: 50 -> 60 (+20%)\nin one game\n\n" + shaderDB + "\n", "s\n\nFPS: 50 -> 60 (+20%)\nin one game\n\n" + shaderDB + "\n\nNEW\n"},
	} {
		t.Run(name, func(t *testing.T) {
			blocks, want := strings.Split(fresh, "\n"), strings.ReplaceAll(c.want, "NEW", fresh)
			got := WithBlocks(strings.ReplaceAll(c.message, "OLD", old), blocks)
			if got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			again := WithBlocks(got, blocks)
			if again != got {
				t.Errorf("a second time gives:\n%s", again)
			}
		})
	}
}
