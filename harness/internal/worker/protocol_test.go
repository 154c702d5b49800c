package worker

import (
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/internal/shader"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "version-1" {
		serveVersion1()
		return
	}
	os.Exit(m.Run())
}

// serveVersion1 is a worker with the messages of the first builds, spelled out
// so that they cannot follow a change to ours. It must never be edited.
func serveVersion1() {
	type reading struct {
		Name, Kind string
		Value      uint64
	}
	type outcome struct {
		Wave  int
		Stats []reading
	}
	var setup struct {
		Configs []struct{ Options map[string]string }
	}
	var job struct {
		Input   *struct{ Module struct{ SPIRV []byte } }
		Configs []int
	}
	fmt.Println("shaderstat worker 1")
	in, out := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	if in.Decode(&setup) != nil || out.Encode(struct{ Error string }{}) != nil || in.Decode(&job) != nil {
		return
	}
	name := setup.Configs[job.Configs[0]].Options["dot"]
	_ = out.Encode(struct{ Outcomes []outcome }{[]outcome{{64, []reading{{name, "bits", uint64(len(job.Input.Module.SPIRV))}}}}})
}

func TestOldestWorkerIsUnderstood(t *testing.T) {
	c := Client{
		Command: func() (*exec.Cmd, error) { return exec.Command(os.Args[0], "version-1"), nil },
		Setup:   Setup{Configs: []compiler.Config{{Options: map[string]string{"dot": "any"}}}, Limits: Limits{Time: time.Minute}},
	}
	defer c.Close()
	r, err := c.Do(t.Context(), Job{Input: &shader.Input{Module: shader.Module{SPIRV: make([]byte, 20)}}, Configs: []int{0}, Timed: true})
	if err != nil {
		t.Fatal(err)
	}
	if o := r.Outcomes[0]; o.Wave != 64 || fmt.Sprint(o.Stats) != "[{any bits 20}]" || r.Cost != (Cost{}) {
		t.Errorf("got %+v", r)
	}
}
