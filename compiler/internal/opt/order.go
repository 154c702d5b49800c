package opt

import (
	"cmp"
	"fmt"
)

// A run is the first or the last of a pass in the pipeline.
type run struct {
	pass   *Pass
	isLast bool
}

func first(p *Pass) run { return run{p, false} }
func last(p *Pass) run  { return run{p, true} }

// An ordering says why one run must come before another.
type ordering struct {
	earlier, later run
	reason         string
}

func init() {
	if err := checkOrder(pipeline); err != nil {
		panic(err)
	}
}

// checkOrder returns the first entry of passOrder that some steps break.
func checkOrder(steps []step) error {
	position, next := map[run]int{}, 1
	for _, s := range steps {
		for _, p := range s.passes {
			position[first(p)] = cmp.Or(position[first(p)], next)
			position[last(p)] = next
			next++
		}
	}
	for _, o := range passOrder {
		if at := position[o.earlier]; at == 0 || at >= position[o.later] {
			return fmt.Errorf("pass %s must come before %s: %s", o.earlier.pass.Name, o.later.pass.Name, o.reason)
		}
	}
	return nil
}
