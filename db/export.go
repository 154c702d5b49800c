package db

import (
	"path"
	"strconv"
	"strings"
)

// This file has how an export spells names, for both its writer and its reader.

// SourceColumn has the start of each [Result.Source] in the export of a driver's
// run, whose other hashes are the driver's.
const SourceColumn = "Shaderstat source"

// literal marks a cell as a name with Go's escapes. Names are paths, so it does
// not change their meaning to other readers.
const literal = "./"

// EscapeName returns a cell that a spreadsheet does not take for a formula, nor
// Mesa's script for a header, and from which [UnescapeName] recovers the name.
func EscapeName(name string) string {
	escaped := escape(name)
	plain := escaped == name && !strings.HasPrefix(name, literal) && strings.IndexAny(name, "=+-@ ") != 0 && name != "Database"
	if plain {
		return name
	}
	return literal + escaped
}

// EscapeApp is like [EscapeName], and also keeps an app from being taken for the
// path of an archive, which a reader would shorten.
func EscapeApp(app string) string {
	switch {
	case IsArchivePath(app):
		escaped := escape(app)
		dot := strings.LastIndexByte(escaped, '.')
		return literal + escaped[:dot] + `\x2e` + escaped[dot+1:]
	case strings.Contains(app, "/"):
		return literal + escape(app)
	}
	return EscapeName(app)
}

// IsArchivePath reports whether the column Database names a file.
func IsArchivePath(cell string) bool {
	extension := strings.ToLower(path.Ext(cell))
	return extension == ".foz" || extension == ".spv"
}

func escape(text string) string {
	quoted := strconv.Quote(text)
	escaped := strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	rest, padded := strings.CutSuffix(escaped, " ")
	if padded {
		return rest + `\x20`
	}
	return escaped
}

// unescape leaves alone a text that escape cannot have made.
func unescape(escaped string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(escaped, `"`, `\"`) + `"`)
	if err != nil {
		return escaped
	}
	return text
}

// UnescapeName returns the name in a cell, and whether that was escaped.
func UnescapeName(cell string) (name string, escaped bool) {
	rest, escaped := strings.CutPrefix(cell, literal)
	if !escaped {
		return cell, false
	}
	return unescape(rest), true
}
