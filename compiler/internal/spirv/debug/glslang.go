package debug

import "strings"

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
