package trend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// CompileTime is the statistic of the lines that are in seconds.
const CompileTime = "Compile time"

// A change in time must be both unlikely by chance and large, since the repeats
// of one run share whatever was odd about its machine that night.
const (
	significance = 0.01
	minRepeats   = 3
	wholeChange  = 0.10
	partChange   = 0.25 // of an app or a pass,
	partShare    = 0.03 // by this much of the whole
)

// A TimeChange is the difference in compile time of one subject between two runs.
type TimeChange struct {
	Subject
	Seconds float64 // the median, afterwards
	Ratio   float64 // of after to before, in turns of the reference loop
	P       float64 // the chance of such a ratio if nothing changed; 1 with too few repeats
	Flagged bool
}

// Total sums a run's apps.
func Total(timings []db.Timing) (total db.Timing) {
	for _, t := range timings {
		if t.Kind == db.AppTime {
			total.Add(t)
		}
	}
	return total
}

// CompareTimes judges the total, which comes first, and each app and pass. It
// uses only what was timed on the same shaders in both runs, which may be nothing.
func CompareTimes(before, after []db.Timing) []TimeChange {
	var old, now []db.Timing
	for _, t := range after {
		i := slices.IndexFunc(before, func(u db.Timing) bool { return u.Kind == t.Kind && u.Name == t.Name && u.Inputs == t.Inputs })
		if i >= 0 && t.Kind != db.ShaderTime {
			old, now = append(old, before[i]), append(now, t)
		}
	}
	total := judge(Total(old), Total(now))
	if total.Seconds == 0 {
		return nil
	}
	total.Flagged = total.P < significance && size(total.Ratio) >= wholeChange
	changes := []TimeChange{total}
	for i := range now {
		c := judge(old[i], now[i])
		// Bonferroni's correction: among many parts, some would pass by chance.
		c.Flagged = c.P < significance/float64(len(now)) && size(c.Ratio) >= partChange &&
			math.Abs(c.Seconds-c.Seconds/c.Ratio) >= partShare*total.Seconds
		changes = append(changes, c)
	}
	return changes
}

// CanJudge reports whether [CompareTimes] could flag a change between two runs.
func CanJudge(before, after []db.Timing) bool {
	repeats := min(len(Total(before).Work), len(Total(after).Work))
	return repeats >= minRepeats && len(CompareTimes(before, after)) > 0
}

// size is the same for a change and for its undoing.
func size(ratio float64) float64 { return max(ratio, 1/ratio) - 1 }

// SubjectOf returns what a timing of an app, a pass or the total is of.
func SubjectOf(t db.Timing) Subject {
	if t.Kind == db.PassTime {
		return Subject{Statistic: CompileTime, Pass: t.Name}
	}
	return Subject{Statistic: CompileTime, App: t.Name}
}

// judge applies Welch's t-test to the logarithms of the repeats.
func judge(before, after db.Timing) TimeChange {
	c := TimeChange{Subject: SubjectOf(after), Seconds: after.Median(), Ratio: 1, P: 1}
	x, y := logarithms(before.Work), logarithms(after.Work)
	if len(x) == 0 || len(y) == 0 {
		return c
	}
	meanX, varX := stat.MeanVariance(x, nil)
	meanY, varY := stat.MeanVariance(y, nil)
	c.Ratio = math.Exp(meanY - meanX)
	if min(len(x), len(y)) < minRepeats {
		return c
	}
	const resolution = 1e-12 // keeps repeats that are all equal from dividing by zero
	n, m := float64(len(x)), float64(len(y))
	errX, errY := varX/n+resolution, varY/m+resolution
	freedom := (errX + errY) * (errX + errY) / (errX*errX/(n-1) + errY*errY/(m-1))
	c.P = 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(math.Abs(meanY-meanX)/math.Sqrt(errX+errY))
	return c
}

func logarithms(sample []float64) []float64 {
	var logs []float64
	for _, x := range sample {
		if x > 0 {
			logs = append(logs, math.Log(x))
		}
	}
	return logs
}

type timedRun struct {
	index   int
	timings []db.Timing
}

func (b *builder) addTimings(timings []db.Timing) {
	if len(timings) == 0 {
		return
	}
	at := len(b.Runs) - 1
	if len(b.timed) > 0 {
		for _, c := range CompareTimes(b.timed[len(b.timed)-1].timings, timings) {
			b.line(c.Subject, db.Less).step(at, compare.Change{Before: 1 / c.Ratio, After: 1})
		}
	}
	b.timed, b.Slowest = append(b.timed, timedRun{at, timings}), b.Slowest[:0]
	for _, t := range append(slices.Clip(timings), Total(timings)) {
		if t.Kind == db.ShaderTime {
			b.Slowest = append(b.Slowest, Shader{t.Name, t.Median()})
		} else {
			b.line(SubjectOf(t), db.Less).total = t.Median()
		}
	}
}

// findTimeChanges flags steps, and a drift from end to end of a stretch without one.
func (b *builder) findTimeChanges() {
	start := 0
	drift := func(last int) {
		if last-start >= 2 {
			b.flagTimes("drift", b.timed[start], b.timed[last])
		}
	}
	for i := 1; i < len(b.timed); i++ {
		if b.flagTimes("step", b.timed[i-1], b.timed[i]) {
			drift(i - 1)
			start = i
		}
	}
	drift(len(b.timed) - 1)
}

func (b *builder) flagTimes(kind string, from, to timedRun) (flagged bool) {
	for _, c := range CompareTimes(from.timings, to.timings) {
		if c.Flagged {
			b.flag(b.lines[c.Subject], kind, from.index, to.index)
			flagged = true
		}
	}
	return flagged
}
