package device

import (
	"math"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func TestBuffersAreShapedByTheirTypes(t *testing.T) {
	record := ir.Layout{Offset: 16, Stride: 24, Fields: []ir.Layout{
		{Kind: ir.Uint, Bits: 32}, {Offset: 4, Kind: ir.Float, Bits: 16, Count: 2, Stride: 2}, {Offset: 16, Kind: ir.Address, Bits: 64},
	}}
	iface := &ir.Interface{WaveSize: 64, Resources: []*ir.Resource{{Kind: ir.StorageBuffer, Layout: record}}}
	for seed := range uint64(Profiles) {
		m := New(iface, seed).Buffer(Descriptor{})
		for at := uint64(16); at < 2000; at += 24 {
			n, x, address := m.Load(at, 4), ir.FloatValue(16, m.Load(at+6, 2)), m.Load(at+16, 8)
			if n > 24 || !(math.Abs(x) <= 2) || address%256 != 0 || address>>32 == 0 {
				t.Fatalf("seed %d: the record at %d is %d, %g, %#x", seed, at, n, x, address)
			}
		}
	}
}

func TestWritesStayInTheirWorld(t *testing.T) {
	iface := &ir.Interface{WaveSize: 64, Resources: []*ir.Resource{{Kind: ir.StorageBuffer, Layout: ir.Layout{Kind: ir.Uint, Bits: 32}}}}
	w := New(iface, 0)
	m := w.Buffer(Descriptor{})
	initial := m.Load(0, 4)
	m.Store(m.Size, 4, 1)
	if m.Load(m.Size, 4) != 0 || len(w.Written()) != 0 {
		t.Error("a store past the end had an effect")
	}
	m.Store(0, 4, 1000)
	if m.Load(0, 4) != 1000 || len(w.Written()) != 1 {
		t.Error("a store was lost")
	}
	if w.Fresh().Buffer(Descriptor{}).Load(0, 4) != initial {
		t.Error("a fresh world has other contents")
	}
}

func TestEveryQuadHasALiveLane(t *testing.T) {
	helpers := false
	for seed := range uint64(50) {
		l := New(&ir.Interface{Stage: ir.Fragment, WaveSize: 64}, seed).Workgroups[0][0]
		helpers = helpers || l.Live != l.Active
		for first := 0; first < MaxLanes; first += 4 {
			if active, live := l.Active>>first&15, l.Live>>first&15; active != 0 && (active != 15 || live == 0) {
				t.Fatalf("seed %d: active %#x, live %#x", seed, l.Active, l.Live)
			}
		}
	}
	if !helpers {
		t.Error("no seed has helper lanes")
	}
}

func TestTextureFollowsEveryOperandSmoothly(t *testing.T) {
	const step = 1.0 / 256
	for seed := range uint64(50) {
		texture := New(&ir.Interface{WaveSize: 64}, seed).Texture(Descriptor{}, Descriptor{})
		var l Lookup
		for i, operand := range []*float32{&l.Coord[0], &l.Coord[1], &l.Coord[2], &l.Compare, &l.Bias, &l.Lod, &l.MinLod, &l.Ddx[0], &l.Ddy[2]} {
			before := texture.Sample(&l)
			*operand += step
			after := texture.Sample(&l)
			if change := math.Abs(float64(math.Float32frombits(after[0]) - math.Float32frombits(before[0]))); after == before || change > Slope*step {
				t.Errorf("seed %d: operand %d changes the result by %g", seed, i, change)
			}
		}
	}
}

func TestTowardHalf(t *testing.T) {
	for x, want := range map[float32]float32{1.0009: 1, -1.0009: -1, 0.5: 0.5, 1e9: 65504, -5e-8: 0, float32(math.Inf(1)): float32(math.Inf(1))} {
		if got := math.Float32frombits(TowardHalf(math.Float32bits(x))); got != want {
			t.Errorf("TowardHalf(%g) = %g, want %g", x, got, want)
		}
	}
}
