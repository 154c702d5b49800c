package check

import (
	"math"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func TestStoresAlike(t *testing.T) {
	const rgba8, rgba8Uint, rgba16Norm, rgba16F, rgba32F = 37, 41, 91, 97, 109
	f := math.Float32bits
	for _, c := range []struct {
		format    ir.Format
		want, got uint32
		alike     bool
	}{
		{rgba16F, f(0.3), f(0.2998), true},
		{rgba16F, f(0.3), f(0.299), false},
		{rgba16F, f(-1e6), f(-65504), true},
		{rgba32F, f(0.3), f(0.2998), false},
		{rgba16Norm, f(0.3), f(0.2998), false},
		{rgba8, f(2), f(1), true},  // a clamp may be added
		{rgba8, f(0), f(-3), true}, // or dropped
		{rgba8, f(2), f(3), false},
		{rgba8Uint, 256, 255, true},
		{rgba8Uint, 254, 255, false},
	} {
		format, _ := c.format.Channels()
		if storesAlike(format, 0, c.want, c.got, 0) != c.alike {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}
