package interp

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A wave is the state of one wave.
type wave struct {
	*Run
	launch    *device.Launch
	result    *device.WaveResult
	uncertain *Uncertainty

	// running has the lanes that have not stopped, live those of them that are
	// not helpers, and exec those that execute the current instruction.
	running, live, exec uint64
	// retired has the helpers that have stopped with their quad.
	retired uint64
	// number is the wave's in the run, and phase counts its workgroup barriers.
	number, phase uint32

	registers []register
	copies    []register // of the operands of phis
	variables [][]register
	shared    *shadow
	scratch   *shadow
	// dropped has the lanes that cannot know what they would read from a region:
	// helpers whose store was ignored, and lanes whose own store may have gone astray.
	dropped  map[region]uint64
	interval uint32
	loop     *loopState
	pause    func(struct{}) bool

	// terms has one for each register, and is nil unless the run is traced.
	terms    []*Term
	held     map[*register]*Term // by the elements of variables
	decision *Decision
}

type loopState struct {
	*ir.Construct
	left         uint64       // lanes that have broken out
	taintedLanes taintedLanes // lanes that might have done so at another time
	test         *ir.Value    // see [Program.exitTest]
	approach     approach
}

func (r *Run) newWave(launch *device.Launch, shared *shadow) *wave {
	w := &wave{
		Run: r, launch: launch, result: &device.WaveResult{}, uncertain: &Uncertainty{}, running: launch.Active, live: launch.Live,
		variables: make([][]register, len(r.program.shader.Variables)), shared: shared, dropped: map[region]uint64{},
		number: uint32(len(r.Waves)),
	}
	w.uncertain.flushesHalves = r.program.shader.LaunchFlushes(16)
	r.Waves, r.Uncertain = append(r.Waves, w.result), append(r.Uncertain, w.uncertain)
	return w
}

// run executes the shader, and pauses at each workgroup barrier.
func (w *wave) run(pause func(struct{}) bool) {
	p := w.program
	file, _ := p.files.Get().(*[]register)
	if file == nil {
		file = new(make([]register, p.numRegisters))
	}
	defer p.files.Put(file)
	w.registers, w.pause = *file, pause
	if w.options.NotTaken != nil {
		w.terms, w.held = make([]*Term, p.numRegisters), map[*register]*Term{}
	}
	w.startInterval()
	w.list(&p.shader.Body, w.running)
	w.result.Live = w.live
}

func (w *wave) startInterval() {
	w.intervals++
	w.interval = w.intervals
}

func (w *wave) register(v *ir.Value, c int) *register { return &w.registers[w.program.homes[v.ID][c]] }

// arg returns the first component of operand i.
func (w *wave) arg(v *ir.Value, i int) *register { return w.register(v.Args[i], 0) }

// cells returns a component of v's result, in which to set the lanes of exec.
func (w *wave) cells(v *ir.Value, c int) *[device.MaxLanes]cell {
	if w.program.outlives[v.ID] {
		return w.register(v, c).spread()
	}
	return w.register(v, c).overwrite()
}

// setAll gives all lanes of exec the same component.
func (w *wave) setAll(v *ir.Value, c int, x cell) {
	if r := w.register(v, c); w.program.outlives[v.ID] {
		r.assign(&register{all: x}, w.exec, w.running)
	} else {
		r.varying, r.all = false, x
	}
}

// firstLane returns the lowest lane that executes.
func (w *wave) firstLane() int { return bits.TrailingZeros64(w.exec) }

// list runs a list for some lanes, and returns those that reach its end.
func (w *wave) list(l *ir.List, mask uint64) uint64 {
	for b := l.First; ; b = b.Next.After {
		mask = w.block(b, mask)
		if mask == 0 {
			return 0
		}
		switch {
		case b.Breaks():
			w.enter(w.loop.After, b, mask)
			w.loop.left |= mask
			return 0
		case b.Next == nil:
			return mask
		case b.Next.IsLoop:
			mask = w.repeat(b.Next, mask)
		default:
			mask = w.branch(b.Next, mask)
		}
	}
}

func (w *wave) block(b *ir.Block, mask uint64) uint64 {
	w.exec = mask & w.running
	if w.exec == 0 {
		return 0
	}
	w.Covered[b.ID] = true
	for _, v := range w.program.blocks[b.ID] {
		w.Steps++
		if w.terms != nil {
			w.trace(v)
		} else {
			w.execute(v)
		}
		if w.exec == 0 {
			break
		}
	}
	w.Steps++
	if w.Steps > w.options.StepLimit {
		panic(stepLimitReached{})
	}
	return w.exec
}

// enter gives the phis of a block their values for lanes that take an edge.
func (w *wave) enter(to, from *ir.Block, mask uint64) {
	if mask == 0 || !to.HasPhis() {
		return
	}
	if w.terms != nil {
		w.recordPhis(to, from)
	}
	// Phis read together, and at a loop's header may read each other.
	n := 0
	for phi := range to.Phis() {
		source := phi.Source(from)
		for c := range int(phi.Type.Comps) {
			if n == len(w.copies) {
				w.copies = append(w.copies, register{})
			}
			w.copies[n].assign(w.register(source, c), mask, 0)
			n++
		}
	}
	n = 0
	for phi := range to.Phis() {
		for c := range int(phi.Type.Comps) {
			w.register(phi, c).assign(&w.copies[n], mask, w.running)
			n++
		}
	}
}

// test returns the lanes of exec in which a condition holds, and in which that
// is not certain.
func (w *wave) test(cond *register) (holds uint64, u taintedLanes) {
	if !cond.varying && cond.all.tolerance == 0 {
		return w.exec * cond.all.bits, u
	}
	for lane := range device.Lanes(w.exec) {
		x := cond.at(lane)
		holds |= x.bits << lane
		if x.tolerance != 0 {
			u = u.with(taintedLanes{1 << lane, x.tolerance})
		}
	}
	return holds, u
}

func (w *wave) branch(c *ir.Construct, mask uint64) uint64 {
	holds, u := w.test(w.register(c.Cond(), 0))
	if u.lanes != 0 {
		u = w.branchOnUnknown(c, u)
	}
	var condition *Term
	if w.terms != nil {
		condition = w.term(c.Cond(), 0)
	}
	then := w.side(c, condition, true, holds)
	w.enter(c.After, c.Then.Last, then)
	otherwise := w.side(c, condition, false, mask&^holds)
	w.enter(c.After, c.Else.Last, otherwise)
	if condition != nil && (condition.Bits != 0 && then == mask || condition.Bits == 0 && otherwise == mask) {
		w.recordChoice(c, condition, bits.TrailingZeros64(mask))
	}
	w.taintResults(c, u)
	return then | otherwise
}

func (w *wave) repeat(c *ir.Construct, mask uint64) uint64 {
	outer, state := w.loop, &loopState{Construct: c, test: w.program.exitTest(c)}
	w.loop = state
	for from := c.Before; mask != 0; from = c.Body.Last {
		w.enter(c.Body.First, from, mask)
		mask = w.list(&c.Body, mask)
	}
	w.loop = outer
	w.taintResults(c, state.taintedLanes)
	return state.left
}
