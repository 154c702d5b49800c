package link

import (
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/generate"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// believe rewrites a shader by all that the analyses claim: a constant replaces
// what equals it, an earlier scalar what has its number, and zero what is not
// needed. It counts the scalars of each sort.
func believe(s *ir.Shader, counts *[3]int) {
	n := numberValues(s)
	needed, earlier := n.demand(), map[number]*ir.Value{}
	for _, v := range slices.Collect(s.Values()) {
		if v.Type == ir.Void || v.IsConst() || n.blocks[v.Block.ID] == unreached {
			continue
		}
		b, uses := s.At(ir.After(v)), slices.Clone(v.Uses)
		comps := make([]*ir.Value, v.Type.Comps)
		for c := range comps {
			switch x := n.of(v, c); {
			case x.isConstant():
				comps[c] = b.Const(v.Type.Scalar(), n.bits(x))
				counts[0]++
			case needed[v.ID]>>c&1 == 0:
				comps[c] = b.Const(v.Type.Scalar(), 0)
				counts[1]++
			case x != undefined && v.Op != ir.OpPhi && earlier[x] != nil && earlier[x].Block.Dominates(v.Block):
				comps[c] = earlier[x]
				counts[2]++
			default:
				comps[c] = b.Mov(v, c)
				earlier[x] = comps[c]
			}
		}
		w := b.Vec(comps...)
		for _, u := range uses {
			u.User.SetArg(int(u.Index), w)
		}
	}
}

func TestAnalysesHold(t *testing.T) {
	var shaders []*ir.Shader
	for seed := range uint64(300) {
		if s := generate.Program(seed); s.Stage != ir.Compute {
			shaders = append(shaders, s)
		}
	}
	for i, shader := range testcorpus.BuiltIn(t) {
		if i%3 == 0 && (shader.Stage == "vs" || shader.Stage == "fs") {
			s, err := shader.Translate(64)
			if err != nil {
				t.Fatal(err)
			}
			shaders = append(shaders, s)
		}
	}
	var counts [3]int
	config, agreed := testcorpus.Config(t, nil), 0
	for _, s := range shaders {
		rewritten := s.Clone()
		believe(rewritten, &counts)
		if err := rewritten.Validate(); err != nil {
			t.Fatal(err)
		}
		switch r := check.Run(check.Subject{Source: s, Final: rewritten, Config: config}, check.Options{Seeds: []uint64{0, 3}}); r.Status {
		case verdict.Miscompiled:
			t.Fatalf("%s in\n%s", r, s)
		case verdict.Correct:
			agreed++
		}
	}
	if slices.Contains(counts[:], 0) || agreed*10 < len(shaders)*9 {
		t.Errorf("%d of %d shaders were compared, after %v replacements", agreed, len(shaders), counts)
	}
}

func TestInputsThatDoNotFit(t *testing.T) {
	fragment := new(Summary)
	for slot := range numSlots {
		fragment.reads[smooth][slot] = true
	}
	if p := NewPlan(Opaque(), fragment); p == nil || len(p.routes) != numSlots {
		t.Errorf("every location is in use, and the plan is %v", p)
	}
	fragment.reads[smooth][0], fragment.reads[flat][0] = false, true
	if p := NewPlan(Opaque(), fragment); p != nil {
		t.Errorf("a 33rd location is in use: %v", p.routes)
	}
}
