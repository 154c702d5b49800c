package compare

import "slices"

// A WaveChange counts the shaders that went from one wave size to another.
type WaveChange struct {
	Before, After, Shaders int
}

// perWave are the statistics whose unit or meaning depends on the lanes of a wave.
var perWave = []string{"MaxWaves", "VGPRs", "Latency", "Scratch"}

func (c *Comparison) noteWave(p Pair) {
	before, after := p.Before.Wave, p.After.Wave
	if before == after || before == 0 || after == 0 {
		return
	}
	i := slices.IndexFunc(c.Waves, func(w WaveChange) bool { return w.Before == before && w.After == after })
	if i < 0 {
		i = len(c.Waves)
		c.Waves = append(c.Waves, WaveChange{Before: before, After: after})
	}
	c.Waves[i].Shaders++
}

// Comparable reports whether c.Statistics[i] means the same on both sides.
func (c *Comparison) Comparable(i int) bool {
	return len(c.Waves) == 0 || !slices.Contains(perWave, c.Statistics[i].Name)
}
