package db

import (
	"bytes"
	"compress/zlib"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/internal/lines"
)

// A Listing is the code of one shader in one run, as far as it can be had.
type Listing struct {
	Assembly string   `json:"assembly"`
	IR       string   `json:"ir,omitempty"`    // as the back end received it
	Forms    []Form   `json:"forms,omitempty"` // of a driver, in its order, but for the assembly
	Steps    []Step   `json:"steps,omitempty"`
	Phases   []Step   `json:"phases,omitempty"` // of the back end
	Fired    []Firing `json:"fired,omitempty"`
	// Profile is nil unless the compiler follows source lines.
	Profile *lines.Profile `json:"profile,omitempty"`
	// Missing says why a part that was asked for is empty.
	Missing string `json:"-"`
}

// A Form is a shader at some point in a driver's compiler, such as NIR.
type Form struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Step describes the IR as one run of a pass left it.
type Step struct {
	Pass         string `json:"pass"`
	Hash         uint64 `json:"hash"` // of its text
	Instructions int    `json:"instructions"`
	Pressure     int    `json:"pressure"`
}

// StoreListings keeps the listings of some shaders for as long as their run. It
// leaves out those that have a part missing.
func (d *DB) StoreListings(run int64, shaders []Shader, listings []Listing) error {
	return d.explain(d.write(func(w *writer) {
		var packed bytes.Buffer
		z := zlib.NewWriter(&packed)
		for i, s := range shaders {
			if listings[i].Missing != "" {
				continue
			}
			packed.Reset()
			z.Reset(&packed)
			w.fail(errors.Join(json.NewEncoder(z).Encode(listings[i]), z.Close()))
			w.exec("INSERT OR REPLACE INTO listing VALUES (?, ?, ?, ?, ?)", run, s.App, s.Name, s.Stage, packed.Bytes())
		}
	}))
}

// Listing returns what [DB.StoreListings] kept of a shader, if anything.
func (d *DB) Listing(run int64, s Shader) (l Listing, found bool, err error) {
	err = eachRow(d.sql, "SELECT packed FROM listing WHERE run = ? AND app = ? AND name = ? AND stage = ?", func(row *sql.Rows) error {
		var packed sql.RawBytes
		if err := row.Scan(&packed); err != nil {
			return err
		}
		z, err := zlib.NewReader(bytes.NewReader(packed))
		if err == nil {
			err = json.NewDecoder(z).Decode(&l)
		}
		if err == nil {
			err = l.Profile.Check()
		}
		if err != nil {
			return fmt.Errorf("damaged listing of %s: %w", s, err)
		}
		found = true
		return nil
	}, run, s.App, s.Name, s.Stage)
	return l, found, d.explain(err)
}

// Form returns the text of the first form with some text in its name, in any case.
func (l *Listing) Form(name string) string {
	for _, f := range l.Forms {
		if strings.Contains(strings.ToLower(f.Name), strings.ToLower(name)) {
			return f.Text
		}
	}
	return ""
}
