package results

import (
	"encoding/binary"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

var (
	absent = regexp.MustCompile(`(?i)^(-|#?n/?a|null|none)$`)
	// grouped matches thousands that cannot be taken for decimals.
	grouped = regexp.MustCompile(`^-?[1-9]\d{0,2}(([ '’\x{a0}\x{202f}]\d{3})+|(,\d{3}){2,}|(\.\d{3}){2,})$`)
	// thousand matches what is 1234 to some and 1.234 to others.
	thousand = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	nonDigit = regexp.MustCompile(`[^-\d]`)
)

// parseCell takes numbers as spreadsheets write them too. One that separates
// fields with semicolons has the comma for its decimal point.
func parseCell(text []byte, separator byte) (db.Kind, db.Value, bool) {
	if n, ok := natural(text); ok {
		return db.Number, n, true
	}
	var bits [8]byte
	if len(text) == 2+2*len(bits) && string(text[:2]) == "0x" { // a hash, of which every row has one
		_, err := hex.Decode(bits[:], text[2:])
		return db.Bits, db.Value(binary.BigEndian.Uint64(bits[:])), err == nil
	}
	s := string(text)
	switch hasComma := strings.Contains(s, ","); {
	case strings.HasPrefix(s, "0x"):
	case grouped.MatchString(s), separator == ',' && hasComma && thousand.MatchString(s):
		s = nonDigit.ReplaceAllString(s, "")
	case separator != ',' && thousand.MatchString(s):
		return "", 0, false
	case hasComma:
		s = strings.Replace(s, ",", ".", 1)
	}
	return db.ParseValue(s)
}

// natural reads what nearly all cells hold.
func natural(text []byte) (db.Value, bool) {
	var n int64
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	return db.ValueOf(float64(n)), 0 < len(text) && len(text) <= 18
}
