//go:build ignore

// This program writes opcodes.go from opcodes.txt.
package main

import (
	"bytes"
	"fmt"
	"go/format"
	"log"
	"os"
	"slices"
	"strings"
)

// firstGeneration is the column at which the opcodes' numbers start.
const firstGeneration = 8

func main() {
	text, err := os.ReadFile("opcodes.txt")
	if err != nil {
		log.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		if row := strings.Fields(line); len(row) > 0 && row[0] != "#" {
			rows = append(rows, row)
		}
	}
	var out bytes.Buffer
	out.WriteString("// Code generated from opcodes.txt by opcodes_gen.go. DO NOT EDIT.\n\npackage isa\n\n")
	out.WriteString("// A Generation is a family of chips with one instruction set.\ntype Generation uint8\n\n// The generations.\nconst (\n")
	for i, name := range rows[0][firstGeneration:] {
		fmt.Fprintf(&out, "%s Generation = %d\n", strings.ToUpper(name), i)
	}
	fmt.Fprintf(&out, "\nnumGenerations = %d\n)\n\n// The opcodes.\nvar (\n", len(rows[0])-firstGeneration)
	var defined []string
	for _, row := range rows[1:] {
		if len(row) != len(rows[0]) {
			log.Fatalf("opcodes.txt: %s has %d columns, not %d", row[0], len(row), len(rows[0]))
		}
		fmt.Fprintf(&out, "%s = define(Op{%s})", identifier(row[0]), fields(row))
		if swapped := row[7]; swapped == "itself" {
			out.WriteString(".commutes()")
		} else if slices.Contains(defined, swapped) {
			fmt.Fprintf(&out, ".swaps(%s)", identifier(swapped))
		}
		out.WriteString("\n")
		defined = append(defined, row[0])
	}
	out.WriteString(")\n")
	source, err := format.Source(out.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	err = os.WriteFile("opcodes.go", source, 0o666)
	if err != nil {
		log.Fatal(err)
	}
}

// identifier turns v_add_f32 into VAddF32.
func identifier(mnemonic string) string {
	var name strings.Builder
	for part := range strings.SplitSeq(mnemonic, "_") {
		capitals := 1
		if part == "ds" || part == "tbuffer" {
			capitals = 2
		}
		name.WriteString(strings.ToUpper(part[:capitals]) + part[capitals:])
	}
	return name.String()
}

// fields returns the inside of a row's composite literal.
func fields(row []string) string {
	var list []string
	for i, form := range []string{"Name: %q", "Format: %s", "Class: Class%s", "Dst: %s", "Src: []Type{%s}", "Bytes: %s"} {
		if row[i] != "-" {
			list = append(list, fmt.Sprintf(form, row[i]))
		}
	}
	if flags := row[6]; flags != "-" {
		list = append(list, "Flags: "+strings.ReplaceAll(flags, ",", "|"))
	}
	var numbers, names []string
	for i, cell := range row[firstGeneration:] {
		number, name, isRenamed := strings.Cut(cell, ":")
		numbers = append(numbers, strings.ReplaceAll(number, "-", "absent"))
		if isRenamed {
			names = append(names, fmt.Sprintf("%d: %q", i, name))
		}
	}
	list = append(list, "codes: codes{"+strings.Join(numbers, ", ")+"}")
	if names != nil {
		list = append(list, "names: names{"+strings.Join(names, ", ")+"}")
	}
	return strings.Join(list, ", ")
}
