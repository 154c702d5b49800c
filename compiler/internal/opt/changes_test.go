package opt_test

// These tests follow the descriptions in docs/experiments.md, clause by clause.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
)

const fragment = `shader fs shared=16 scratch=16
input 0 float
push 0:float32[4*4]
resource @0 combined dim=1d texel=float
resource @1 storage
resource @2 uniform
var $v 32x2
%0 = const 0
%x = load_input
%y = load_input base=1
%c:1 = flt %x, %y
`

func all(s *ir.Shader, op ir.Op) []*ir.Value {
	return slices.DeleteFunc(slices.Collect(s.Values()), func(v *ir.Value) bool { return v.Op != op })
}

func TestGCM(t *testing.T) {
	const inLoop, above, below = "in the loop", "above it", "below it"
	const explicit, implicit = "sample %0, %0, %x, %0 @0 @0 with=image+sampler+coord+lod", "sample %0, %0, %x @0 @0 with=image+sampler+coord"
	for _, c := range []struct {
		name, instruction        string
		usedAfter                bool
		aggressive, conservative string
	}{
		{"arithmetic", "fmul %x, %y", false, above, inLoop},
		{"a uniform load", "load_uniform %0, %0 @2", false, above, inLoop},
		{"a load that can be reordered", "load_buffer %0, %0 @1 access=reorder", false, above, inLoop},
		{"a constant", "const 7", false, above, above},
		{"a texture read", explicit, false, above, above},
		{"arithmetic on a phi", "fmul %a, %y", false, inLoop, inLoop},
		{"arithmetic that is used after", "fmul %a, %y", true, below, below},
		{"a load that cannot be reordered", "load_buffer %0, %0 @1", false, inLoop, inLoop},
		{"a side effect", "atomic_buffer %0, %0, %x add @1", true, inLoop, inLoop},
		{"a derivative", "ddx_fine %x", false, inLoop, inLoop},
		{"an implicit-LOD read", implicit, true, inLoop, inLoop},
		{"a subgroup operation", "read_first %x", false, inLoop, inLoop},
	} {
		inside, after := "%it", "%a"
		if c.usedAfter {
			inside, after = "%y", "%it"
		}
		for option, want := range map[string]string{"aggressive": c.aggressive, "conservative": c.conservative} {
			s := parse(t, fragment+"entry:\nloop {\n%a = phi entry:%x, back:%b\n%it = "+c.instruction+
				"\n%b = fadd %a, "+inside+"\nif %c {\nbreak\n}\nback:\n}\nstore_output "+after)
			it := s.Blocks[1].Start().Before
			run(t, s, "gcm="+option, "gcm")
			got := map[*ir.Block]string{s.Entry(): above, s.Blocks[1]: inLoop, s.Body.Last: below}[it.Block]
			if got != want {
				t.Errorf("gcm=%s leaves %s %s, want %s", option, c.name, got, want)
			}
		}
	}
}

func TestGCMLeavesWhatIsInNoLoop(t *testing.T) {
	s := parse(t, fragment+"%a = fmul %x, %y\nif %c {\nstore_buffer %0, %0, %a @1\n}")
	if run(t, s, "gcm=aggressive", "gcm") {
		t.Errorf("it moved:\n%s", s)
	}
}

// movedKills returns the discards and demotes that stand before a marker which
// they followed.
func movedKills(t *testing.T, option, body string) (moved string) {
	s := parse(t, fragment+"%marker = fsqrt %x\n"+body)
	run(t, s, "discard="+option, "move_discards")
	for v := range s.Values() {
		if v.Op == ir.OpFSqrt {
			break
		} else if v.IsKill() {
			moved += strings.TrimSuffix(v.Op.String(), "_if") + " "
		}
	}
	return strings.TrimSpace(moved)
}

func TestMoveDiscards(t *testing.T) {
	const kills, both = "\ndemote_if %c\ndiscard_if %c\ndemote_if %c", "demote discard demote"
	type row struct{ body, before, after string }
	rows := []row{
		{kills, both, both},
		{"store_buffer %0, %0, %x @1" + kills, "", ""},
		{"%r = atomic_buffer %0, %0, %x add @1" + kills, "", ""},
		{"if %c {\nstore_buffer %0, %0, %x @1\n}" + kills, "", ""},
		{"%h:1 = is_helper" + kills, "", ""},
		{"store_scratch %0, %x" + kills, both, both},
		{"%r = sample %0, %0, %x, %0 @0 @0 with=image+sampler+coord+lod" + kills, both, both},
		{"%r = ddx_fine %x" + kills, "demote demote", "demote"},
		{"%r = sample %0, %0, %x @0 @0 with=image+sampler+coord" + kills, "demote demote", "demote"},
		{"%r = quad_swizzle %x .yxwz" + kills, both, "demote"},
		{"if %c {\ndiscard_if %c\n}", "", ""},
		{"%r = load_buffer %0, %0 @1\n%d:1 = flt %r, %x\ndiscard_if %d\ndemote_if %c", "demote", "demote"},
		{"%r = load_buffer %0, %0 @1 access=reorder\n%d:1 = flt %r, %x\ndiscard_if %d", "discard", "discard"},
		{"if %c {\na:\n} else {\nb:\n}\n%r = phi a:%x, b:%y\n%d:1 = flt %r, %x\ndiscard_if %d", "", ""},
	}
	// The other shuffles, and rotations, are shuffles in the IR; equal votes are votes.
	for _, op := range []string{
		"%r:1 = vote_any %c", "%r:1 = vote_all %c", "%r:32x2 = ballot %c", "%r:1 = elect", "%r = read_first %x", "%r = read_lane %x, %0",
		"%r = shuffle %x, %y", "%r = reduce %x 64 combine=fadd", "%r = scan_inclusive %x combine=fadd", "%r = scan_exclusive %x combine=fadd",
	} {
		rows = append(rows, row{op + kills, both, ""})
	}
	for _, r := range rows {
		if got := movedKills(t, "across-subgroups", r.body); got != r.before {
			t.Errorf("across-subgroups moves %q, want %q, in:\n%s", got, r.before, r.body)
		}
		if got := movedKills(t, "stop-at-subgroups", r.body); got != r.after {
			t.Errorf("stop-at-subgroups moves %q, want %q, in:\n%s", got, r.after, r.body)
		}
	}
}

func TestDotReassociation(t *testing.T) {
	const dot3 = "%m = fmul %e, %f\n%in = ffma %x, %x, %m\n%dot = ffma %y, %y, %in\n"
	const dot2 = "%m = fmul %e, %f\n%dot = ffma %y, %y, %m\n"
	const add, subtract = "%r = fadd %dot, %g\n", "%n = fneg %dot\n%r = fadd %g, %n\n"
	for _, c := range []struct {
		name, body, change string
		any, usedOnce      bool
	}{
		{"three terms", dot3 + add, "", true, true},
		{"two terms", dot2 + add, "", true, true},
		{"three, negated", dot3 + subtract, "", true, true},
		{"a shared multiply", dot3 + add + "store_output %m base=1\n", "", true, false},
		{"a shared multiply, two terms", dot2 + add + "store_output %m base=1\n", "", true, false},
		{"a shared multiply, negated", dot3 + subtract + "store_output %m base=1\n", "", true, false},
		{"a shared outer fma", dot3 + add + "store_output %dot base=1\n", "", false, false},
		{"a constant e", dot3 + add, "%e = fsin %x>%e = const 3.0", false, false},
		{"a sign for f", dot3 + add, "%f = fcos %x>%f = fsign %x", false, false},
		{"a constant g", dot3 + add, "%g = frcp %x>%g = const 3.0", false, false},
		{"an exact add", dot3 + add, "%dot, %g>%dot, %g exact", false, false},
		{"an exact multiply", dot3 + add, "%e, %f>%e, %f exact", false, false},
		{"a vertex shader", dot3 + add, "shader fs>shader vs", false, false},
		{"a geometry shader", dot3 + add, "shader fs>shader gs", false, false},
		{"a compute shader", dot3 + add, "shader fs>shader cs", true, true},
	} {
		for option, want := range map[string]bool{"any": c.any, "used-once": c.usedOnce} {
			from, to, _ := strings.Cut(c.change, ">")
			s := parse(t, strings.Replace(fragment+"%e = fsin %x\n%f = fcos %x\n%g = frcp %x\n"+c.body+"store_output %r", from, to, 1))
			run(t, s, "dot="+option, "algebraic_late")
			if got := len(all(s, ir.OpFAdd)) == 0; got != want {
				t.Errorf("dot=%s on %s: folded is %v, want %v:\n%s", option, c.name, got, want, s)
			}
		}
	}
}

const texel = "sample %0, %0, %x @0 @0 with=image+sampler+coord"

func vectorPhi(t *testing.T, first, second string) *ir.Shader {
	return parse(t, fragment+"%ij:32x2 = sysval perspective_center\n%address:64 = pack64 %x, %y\n"+
		fmt.Sprintf("if %%c {\na:\n%%a:32x2 = %s\n} else {\nb:\n%%b:32x2 = %s\n}\n%%p:32x2 = phi a:%%a, b:%%b", first, second))
}

func TestScalarizableSources(t *testing.T) {
	for source, want := range map[string]bool{
		"fadd %ij, %ij": true, "vec %x, %y": true, "mov %ij .yx": true, "vec %0, %0": true,
		"load_input": true, "interpolate %ij": true, "load_push %0": true, "load_uniform %0, %0 @2": true, "load_buffer %0, %0 @1": true,
		"load_shared %0": true, "load_global %address": true, "load_constant %0": true,
		"load_var %0 $v": false, "load_scratch %0": false, texel: false, "undef": false,
	} {
		if got := run(t, vectorPhi(t, source, texel), "phis=any-source", "phis_to_scalar"); got != want {
			t.Errorf("a phi of %s and a texel: split is %v, want %v", source, got, want)
		}
	}
}

func TestPhiVariants(t *testing.T) {
	const alu, undef = "fadd %ij, %ij", "undef"
	for sources, want := range map[[2]string]string{
		{alu, alu}:     "all-sources any-source any-or-undef always",
		{alu, undef}:   "all-sources any-source any-or-undef always",
		{alu, texel}:   "any-source any-or-undef always",
		{undef, texel}: "any-or-undef always",
		{texel, texel}: "always",
	} {
		got := slices.DeleteFunc(strings.Fields("all-sources any-source any-or-undef always by-width"), func(option string) bool {
			return !run(t, vectorPhi(t, sources[0], sources[1]), "phis="+option, "phis_to_scalar")
		})
		if strings.Join(got, " ") != want {
			t.Errorf("a phi of %q is split by %v, want %s", sources, got, want)
		}
	}
}

func TestOnlyAPhiOnTheBackEdgeIsScalarizable(t *testing.T) {
	const inner = "if %c {\na:\n%a:32x2 = " + texel + "\n} else {\nb:\n}\n%p:32x2 = phi a:%a, b:%t\n"
	start := fragment + "%t:32x2 = " + texel + "\nentry:\n"
	s := parse(t, start+"loop {\n%h:32x2 = phi entry:%t, back:%p\n"+inner+"if %c {\nbreak\n}\nback:\n}")
	run(t, s, "phis_to_scalar")
	if s.Blocks[1].First.Type.Comps != 1 {
		t.Errorf("the header's phi stayed a vector:\n%s", s)
	}
	s = parse(t, start+inner+"if %c {\nc:\n} else {\nd:\n}\n%q:32x2 = phi c:%p, d:%t")
	if run(t, s, "phis_to_scalar") {
		t.Errorf("a phi of an earlier vector phi was split:\n%s", s)
	}
}

func TestPhiWidthCallback(t *testing.T) {
	for width, want := range map[int][]uint8{0: {4}, 1: {1, 1, 1, 1}, 2: {2, 2}, 3: {3, 1}, 4: {4}} {
		s := parse(t, fragment+"%v:32x4 = load_input\nif %c {\na:\n} else {\nb:\n}\n%p:32x4 = phi a:%v, b:%v")
		opt.SplitPhis(s, func(*ir.Value) int { return width })
		var got []uint8
		for _, phi := range all(s, ir.OpPhi) {
			got = append(got, phi.Type.Comps)
		}
		if err := s.Validate(); err != nil || !slices.Equal(got, want) {
			t.Errorf("width %d gives phis of %v, want %v (%v)", width, got, want, err)
		}
	}
}
