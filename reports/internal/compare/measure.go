package compare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Measurement is one statistic as shader-db sees it. There a shader is
// affected only where that statistic moved, and one whose number of loops
// changed counts for nothing else, since unrolling distorts every other number.
type Measurement struct {
	Shared, Affected Change
	Helped, Hurt     Movers
	// Absolute and Relative are 95% confidence intervals of the mean change of
	// an affected shader. They need four shaders, and Verdict says if there were.
	Absolute, Relative Interval
	Verdict            Verdict
}

// Movers are the helped or the hurt shaders of a measurement.
type Movers struct {
	Shaders            []Move // the least changed first
	Absolute, Relative Spread // of the size of the changes
}

// A Move is the change of one statistic in one shader.
type Move struct {
	Pair
	Change
}

// relative is zero for a change from zero.
func (m Move) relative() float64 {
	if m.Change.Before == 0 {
		return 0
	}
	return m.delta() / m.Change.Before
}

func (m Move) delta() float64 { return m.Change.After - m.Change.Before }

// A Spread describes a sample.
type Spread struct {
	Min, Max, Mean, Median float64
}

// An Interval is a range of numbers.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func (i Interval) spansZero() bool { return i.Low < 0 && i.High > 0 }

// A Verdict is what the two intervals of a measurement say together.
type Verdict int

// The verdicts.
const (
	TooFew Verdict = iota
	AbsoluteSpansZero
	RelativeSpansZero
	IntervalsDisagree
	Helped
	Hurt
)

// Measure computes the measurement of c.Statistics[i]. With ignoreLoops, every
// shader counts.
func (c *Comparison) Measure(i int, ignoreLoops bool) *Measurement {
	s, loops := &c.Statistics[i], c.Find("Loops")
	if ignoreLoops {
		loops = -1
	}
	m := &Measurement{Shared: c.All.Totals[i].All}
	for _, p := range c.Affected {
		before, after, ok := s.Values(p)
		switch {
		case !ok:
		case loops >= 0 && loops != i && differs(c.Statistics[loops:loops+1], p):
			m.Shared.add(-before, -after)
		case before != after:
			m.Affected.add(before, after)
			side := &m.Hurt
			if s.Helps(after - before) {
				side = &m.Helped
			}
			side.Shaders = append(side.Shaders, Move{p, Change{before, after}})
		}
	}
	m.Helped.summarize(-1)
	m.Hurt.summarize(+1)
	m.judge(s)
	return m
}

// summarize sorts the shaders by their relative change times sign, and one that
// was zero by its new value, as shader-db does.
func (m *Movers) summarize(sign float64) {
	if len(m.Shaders) == 0 {
		return
	}
	key := func(m Move) float64 {
		if m.Change.Before == 0 {
			return m.Change.After
		}
		return sign * m.relative()
	}
	slices.SortStableFunc(m.Shaders, func(a, b Move) int { return cmp.Compare(key(a), key(b)) })
	m.Absolute = spread(sample(m.Shaders, Move.delta))
	m.Relative = spread(sample(m.Shaders, Move.relative))
}

func (m *Measurement) judge(s *Statistic) {
	moves := slices.Concat(m.Helped.Shaders, m.Hurt.Shaders)
	if len(moves) < 4 {
		return
	}
	m.Absolute = confidence(sample(moves, Move.delta))
	m.Relative = confidence(sample(moves, Move.relative))
	switch fell := m.Absolute.Low < 0; {
	case m.Absolute.spansZero():
		m.Verdict = AbsoluteSpansZero
	case m.Relative.spansZero():
		m.Verdict = RelativeSpansZero
	case fell != (m.Relative.Low < 0):
		m.Verdict = IntervalsDisagree
	case s.Helps(m.Absolute.High + m.Absolute.Low):
		m.Verdict = Helped
	default:
		m.Verdict = Hurt
	}
}

func sample(moves []Move, of func(Move) float64) []float64 {
	x := make([]float64, len(moves))
	for i, m := range moves {
		x[i] = of(m)
	}
	return x
}

// spread describes the magnitudes of x, which it overwrites.
func spread(x []float64) Spread {
	for i := range x {
		x[i] = math.Abs(x[i])
	}
	slices.Sort(x)
	n := len(x)
	return Spread{Min: x[0], Max: x[n-1], Mean: stat.Mean(x, nil), Median: (x[(n-1)/2] + x[n/2]) / 2}
}

// confidence returns the 95% interval of the mean, by Student's t.
func confidence(x []float64) Interval {
	n := float64(len(x))
	mean, deviation := stat.MeanStdDev(x, nil)
	half := stat.StdErr(deviation, n) * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	return Interval{mean - half, mean + half}
}
