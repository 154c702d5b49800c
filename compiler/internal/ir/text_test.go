package ir_test

import (
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

func roundTrip(t *testing.T, s *ir.Shader) {
	t.Helper()
	text := s.String()
	if again, err := ir.Parse(text); err != nil || again.String() != text {
		t.Fatalf("this does not read back (%v):\n%s", err, text)
	}
	if clone := s.Clone(); clone.String() != text || !ir.Equal(clone, s) {
		t.Fatalf("this does not clone:\n%s", text)
	}
}

func TestRealShadersRoundTrip(t *testing.T) {
	config := testcorpus.Config(t, nil)
	for i, shader := range testcorpus.BuiltIn(t) {
		if i%5 != 0 {
			continue
		}
		s, err := shader.Translate(64)
		if err != nil {
			t.Fatal(err)
		}
		roundTrip(t, s)
		roundTrip(t, opt.Run(s, config)[config].Shader)
	}
}

const prelude = "shader fs\ninput 0 float\n%x = load_input\n%c:1 = feq %x, %x\n"

func TestInvalidShadersAreRefused(t *testing.T) {
	for body, want := range map[string]string{
		"%a = fadd %x":                           "1 operands, want 2",
		"%a = fadd %x, %c":                       "operand 1 has the wrong type",
		"%a:16 = fneg %x":                        "wrong result type",
		"%a = mov %x .y":                         "do not fit",
		"%a = load_input base=4":                 "do not fit",
		"if %c {\nstore_output %x\n}":            "do not fit",
		"if %x {\n}":                             "operand 0 has 32 bits, want 1",
		"if %c {\n%a = fneg %x\n}\n%b = fneg %a": "does not dominate",
		"if %c {\na:\n}\n%p = phi a:%x":          "1 sources for 2 predecessors",
		"%p = phi b9:%x":                         "line 5: unknown phi source",
		"break":                                  "line 5: break outside a loop",
		"loop {\nbreak\n%a = fneg %x\n}":         "line 7: code follows a break",
		"loop {":                                 "a } is missing",
		"%x = undef":                             "defined twice",
		"%a = frobnicate":                        "unknown operation",
		"%a:8 = const 256":                       "unexpected 256",
	} {
		if _, err := ir.Parse(prelude + body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", body, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(prelude + "a:\nloop {\n%p = phi a:%x, b:%n\n%n = fadd %p, %x exact\nif %c {\nbreak\n} else {\n}\nb:\n}\nstore_output %p base=1")
	f.Add("shader cs workgroup=8x8x1 shared=4\npush 0:(0:float32[4*4]+16:uint8)\nresource @0 storage\nvar $3 16x2 len=2\n" +
		"%0 = const -1\n%a = atomic_buffer %0, %0, %0 umax @0 access=coherent\n%v:16x2 = load_var %a $3\n%r = reduce %a 4 combine=imin\nbarrier shared")
	f.Add("resource @0 combined dim=cube texel=float\n%0 = const 0.5\n%t:32x4 = sample %0, %0, %0 @0 @0 with=image+sampler+coord\n%m:32x2 = mov %t .wx")
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := ir.Parse(text); err == nil {
			if _, err := ir.Parse(s.String()); err != nil {
				t.Fatalf("%v:\n%s", err, s)
			}
		}
	})
}
