package reports_test

import (
	"log"
	"os"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func Example() {
	run := func(instrs map[string]float64) *db.Run {
		statistic, _ := db.Describe("Instrs")
		r := &db.Run{Header: db.Header{Chip: "Sienna Cichlid"}, Statistics: []db.Statistic{statistic}}
		for name, n := range instrs {
			r.Results = append(r.Results, db.Result{
				Shader: db.Shader{App: "game", Name: name, Stage: "fs"},
				Values: []db.Value{db.ValueOf(n)},
			})
		}
		return r
	}
	before := run(map[string]float64{"sky": 100, "water": 300, "ui": 20})
	after := run(map[string]float64{"sky": 104, "water": 280, "ui": 20})

	format, err := reports.ParseFormat("commit")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := reports.Compare(before, after).Write(os.Stdout, format); err != nil {
		log.Fatal(err)
	}
	// Output:
	// fossil-db (Sienna Cichlid):
	// Totals from 2 (66.67% of 3) affected shaders:
	// Instrs: 400 -> 384 (-4.00%); split: -5.00%, +1.00%
}
