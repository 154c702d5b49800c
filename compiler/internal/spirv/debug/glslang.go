package debug

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/lines"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// This file makes up for faults in what glslang 12 writes.

// The numbers of glslang, and of shaderc around it, in Khronos's list of generators.
const glslang, shaderc = 8, 13

// dropDamagedTexts forgets the texts that have a character outside ASCII, if glslang has
// filled the rest of its word with ones. That may have been the end of a line, and the
// lines after it would have the wrong numbers.
func (d *info) dropDamagedTexts() {
	for _, file := range d.texts {
		if strings.Contains(file.Text, "\xff") {
			file.Text = ""
		}
	}
}

// placeSelections finds in the text the line of each if or switch that tests a plain
// variable. glslang leaves those on the line of the statement before.
//
//	7   x = sin(x);      OpLine 7 ... OpLoad, OpSelectionMerge, OpSwitch
//	8   switch (mode) {
//	9   case 0: x++;     OpLabel, OpLine 9 ...
func (d *info) placeSelections() {
	keywords := map[*ir.File][]uint32{}
	for _, file := range d.texts {
		keywords[file] = selectionLines(file.Text)
	}
	code := d.module.Instructions
	for i := 0; i+4 < len(code); i++ {
		if code[i].Op != spv.OpLoad || code[i+1].Op != spv.OpSelectionMerge || code[i+2].At(0) != code[i].Result {
			continue
		}
		given, body := d.positions[i+1], d.positions[i+4]
		file := d.files[body.file]
		numbers := keywords[file]
		after, _ := slices.BinarySearch(numbers, body.line+1)
		_, isRight := slices.BinarySearch(numbers, given.line)
		if isRight || after == 0 || numbers[after-1] < given.line || file != d.files[given.file] {
			continue
		}
		for k := range 3 {
			d.positions[i+k].line = numbers[after-1]
		}
	}
}

var selection = regexp.MustCompile(`^[^/]*\b(if|switch)\s*\(`)

// selectionLines returns the numbers of the lines that start an if or a switch, unless
// #line renumbers them.
func selectionLines(text string) (numbers []uint32) {
	text = lines.WithoutPreamble(text)
	if strings.Contains(text, "#line") {
		return nil
	}
	for i, line := range strings.Split(text, "\n") {
		if selection.MatchString(line) {
			numbers = append(numbers, uint32(i+1))
		}
	}
	return numbers
}
