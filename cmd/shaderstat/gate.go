package main

import (
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

// A gateError is a check that the results did not pass.
type gateError string

func (e gateError) Error() string { return string(e) }

func miscompileGate(runs ...*db.Run) error {
	if n := reports.Miscompiles(runs...); n > 0 {
		return gateError(shaders(n) + " miscompiled")
	}
	return nil
}

const failOnHelp = "exit with status 1 past any of the `LIMITS`, such as 'Instrs>0.5%,lost' or @FILE"

func limitGate(breaches []string) error {
	if len(breaches) == 0 {
		return nil
	}
	return gateError("the gate failed:\n  " + strings.Join(breaches, "\n  "))
}

func identicalGate(changed []db.Shader) error {
	if len(changed) == 0 {
		return nil
	}
	var text strings.Builder
	fmt.Fprintf(&text, "--expect-identical: %s changed:", shaders(len(changed)))
	for _, s := range changed {
		text.WriteString("\n  " + reports.Printable(s.String()))
	}
	return gateError(text.String())
}
