package listing

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Delta is how many more instructions of each opcode a shader has after than
// before. It has no zeros.
type Delta map[string]int

var mnemonic = regexp.MustCompile(`^[a-z][\w.]*$`)

var encodings = strings.NewReplacer("_e32", "", "_e64", "", "v_dual_", "v_")

// Opcodes counts the instructions of a listing, whatever their encodings.
func Opcodes(assembly string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(assembly) {
		for half := range strings.SplitSeq(line, "::") { // a VOPD has two
			for word := range strings.FieldsSeq(half) {
				counts[encodings.Replace(word)]++
				break
			}
		}
	}
	maps.DeleteFunc(counts, func(word string, _ int) bool { return !mnemonic.MatchString(word) })
	return counts
}

// Subtract returns the change from one count of opcodes to another.
func Subtract(before, after map[string]int) Delta {
	d := Delta{}
	for _, counts := range []map[string]int{before, after} {
		for op := range counts {
			if n := after[op] - before[op]; n != 0 {
				d[strings.Clone(op)] = n // so as not to hold on to the listing
			}
		}
	}
	return d
}

// withoutWidths returns d, less the scalar operations that only changed between 32
// and 64 bits, as those on lane masks do with the size of a wave.
func (d Delta) withoutWidths() Delta {
	rest := maps.Clone(d)
	for wide, n := range d {
		narrow := strings.TrimSuffix(wide, "64") + "32"
		if strings.HasPrefix(wide, "s_") && n*d[narrow] < 0 {
			swapped := min(max(n, -n), max(d[narrow], -d[narrow])) * cmp.Compare(n, 0)
			rest[wide], rest[narrow] = n-swapped, d[narrow]+swapped
		}
	}
	maps.DeleteFunc(rest, func(_ string, n int) bool { return n == 0 })
	return rest
}

// incidental matches the copies, waits and padding that follow from any change.
var incidental = regexp.MustCompile(`^(s_waitcnt|s_nop|v_nop|s_clause|s_delay|s_code_end|s_inst_prefetch|[sv]_movk?_|v_swap_|nop|mov)`)

// A Change is the essence of a delta: an opcode that became rarer, and one that
// became commoner. Either may be empty.
type Change struct {
	Fewer, More string
	// Incidental is set, in place of those, if only copies, waits and widths changed.
	// The zero Change is that of the same instructions in another arrangement.
	Incidental bool
}

// ShowsIn reports whether a hunk has the change.
func (c Change) ShowsIn(h Hunk) bool {
	d := Delta{}
	for _, l := range h.Lines {
		for op := range Opcodes(l.Before) {
			d[op]--
		}
		for op := range Opcodes(l.After) {
			d[op]++
		}
	}
	return d[c.Fewer] < 0 || d[c.More] > 0
}

// essence takes the largest fall and the largest rise.
func (d Delta) essence() (c Change) {
	for _, op := range slices.Sorted(maps.Keys(d)) {
		switch {
		case incidental.MatchString(op):
		case d[op] < d[c.Fewer]:
			c.Fewer = op
		case d[op] > d[c.More]:
			c.More = op
		}
	}
	return c
}

// A Cause is the shaders that have one change.
type Cause struct {
	Change
	Members []int // indices of the deltas, ascending
	Sum     Delta
}

// Group sorts deltas into causes, the largest first. Large shaders have much
// noise beside the change that matters, so a delta need not have a cause as its
// own essence: the essence that most deltas contain takes them all, and so on
// with the rest.
func Group(deltas []Delta) (causes []Cause) {
	holders := map[Change][]int{}
	essences := make([]Change, len(deltas))
	deltas = slices.Clone(deltas)
	for i, d := range deltas {
		deltas[i] = d.withoutWidths()
		essences[i] = deltas[i].essence()
		essences[i].Incidental = len(d) > 0 && essences[i].Fewer+essences[i].More == ""
		holders[essences[i]] = nil
	}
	for c := range holders {
		for i, d := range deltas {
			e := essences[i]
			fewer := d[c.Fewer] < 0 || c.Fewer == "" && e.Fewer == ""
			more := d[c.More] > 0 || c.More == "" && e.More == ""
			if fewer && more && c.Incidental == e.Incidental {
				holders[c] = append(holders[c], i)
			}
		}
	}
	taken := make([]bool, len(deltas))
	for len(holders) > 0 {
		best := slices.MinFunc(slices.Collect(maps.Keys(holders)), func(a, b Change) int {
			return cmp.Or(len(holders[b])-len(holders[a]), cmp.Compare(a.Fewer, b.Fewer), cmp.Compare(a.More, b.More),
				slices.Compare(holders[a], holders[b]))
		})
		cause := Cause{best, slices.Clone(holders[best]), Delta{}}
		for _, i := range cause.Members {
			taken[i] = true
			for op, n := range deltas[i] {
				cause.Sum[op] += n
			}
		}
		maps.DeleteFunc(cause.Sum, func(_ string, n int) bool { return n == 0 })
		causes = append(causes, cause)
		for c, members := range holders {
			holders[c] = slices.DeleteFunc(members, func(i int) bool { return taken[i] })
			if len(holders[c]) == 0 {
				delete(holders, c)
			}
		}
	}
	return causes
}

// Largest returns the opcodes of a delta, the largest change first.
func (d Delta) Largest() []string {
	size := func(op string) int { return max(d[op], -d[op]) }
	return slices.SortedFunc(maps.Keys(d), func(a, b string) int { return cmp.Or(size(b)-size(a), cmp.Compare(a, b)) })
}
