package source

import (
	"fmt"
	"time"
)

// An answer is what a tool made of an invocation.
type answer struct {
	Modules   [][]byte
	Complaint string   // what it printed, if there are none
	Included  []string // from its folder; unknown if it complained

	entry cacheEntry // that holds it, if one does
}

// modules returns what an invocation makes.
func (c *Converter) modules(call invocation) ([]Module, error) {
	a, err := c.answer(call)
	if err != nil {
		return nil, err
	}
	entry := a.entry
	modules := make([]Module, len(a.Modules))
	for i, code := range a.Modules {
		modules[i] = Module{Code: code, Read: func() ([]byte, error) { return code, nil }}
		if entry != "" {
			modules[i].Read = func() ([]byte, error) { return entry.module(i) }
		}
	}
	return modules, nil
}

// answer fails if the tool complains.
func (c *Converter) answer(call invocation) (*answer, error) {
	at, err := c.tools.locate(call.tool)
	if err != nil {
		return nil, err
	}
	key := call.key(at.build)
	// Shaders that differ only in specialization constants ask the same, at the same time.
	shared, err, _ := c.running.Do(key+call.dir, func() (any, error) { return c.recallOrRun(call, key, at.path) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call.tool.program, err)
	}
	a := shared.(*answer)
	if a.Complaint != "" {
		return nil, fmt.Errorf("%s: %s", call.tool.program, call.tool.firstError(a.Complaint, call.rename))
	}
	return a, nil
}

func (c *Converter) recallOrRun(call invocation, key, program string) (*answer, error) {
	if !c.noCache {
		a := recall(key, call.dir, &c.files)
		if a != nil {
			return a, nil
		}
	}
	start := time.Now()
	a, err := call.execute(program)
	if err != nil {
		return nil, err
	}
	if a.Complaint == "" {
		c.built.Add(1)
	}
	// A front end that complains does not say what it had included by then.
	if a.Complaint == "" || call.frontEnd == nil {
		a.entry = remember(key, call, a, start)
	}
	return a, nil
}
