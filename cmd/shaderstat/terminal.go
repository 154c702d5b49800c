package main

import (
	"os"

	"golang.org/x/term"
)

// wantsColour reports whether the standard output is a terminal whose user has
// not turned colour off.
func wantsColour() bool {
	return term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// terminalWidth returns the columns of the standard output, or those of diff -y.
func terminalWidth() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return 130
}
