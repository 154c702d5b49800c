package harness

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// fakeDir names the variable that makes workers use the fake compiler. Its value
// is a folder in which they log their jobs.
const fakeDir = "SHADERSTAT_TEST_FAKE"

func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "worker" {
		os.Exit(m.Run())
	}
	serve := Serve
	if os.Getenv(fakeDir) != "" {
		serve = func() error { return worker.Serve(openFake) }
	}
	if greeting := os.Getenv("SHADERSTAT_TEST_GREETING"); greeting != "" {
		fmt.Println(greeting)
	}
	check(serve())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// openFake returns a compiler that does what a shader's entry point is called.
// It misbehaves only under wave=32.
func openFake(setup worker.Setup) (worker.Backend, error) {
	if os.Getenv("SHADERSTAT_TEST_REFUSE") != "" {
		fmt.Println("it was unplugged")
		return nil, errors.New("no such device")
	}
	fmt.Println("starting up")
	log, err := os.OpenFile(filepath.Join(os.Getenv(fakeDir), "jobs"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	return func(r worker.Request) []worker.Outcome {
		if _, ok := r.(worker.Verify); ok {
			status := map[bool]verdict.Status{false: verdict.Correct, true: verdict.Miscompiled}[os.Getenv(fakePenalty) == "wrong"]
			return []worker.Outcome{{Verdict: verdict.Verdict{Status: status}}}
		}
		entry, configs := r.(worker.Compile).Input.Module.Entry, r.(worker.Compile).Configs
		fmt.Fprintf(log, "%s*%d\n", entry, len(configs))
		if entry == "crash-together" && len(configs) > 1 {
			panic("shared prefix")
		}
		var outcomes []worker.Outcome
		for _, c := range configs {
			wave := 64
			if setup.Configs[c].Options["wave"] == "32" {
				wave = 32
				misbehave(entry)
			}
			outcomes = append(outcomes, fakeOutcome(entry, wave))
		}
		return outcomes
	}, err
}

func fakeOutcome(entry string, wave int) worker.Outcome {
	if entry == "unsupported" {
		return worker.Outcome{Failure: &db.Failure{Kind: "unsupported", Detail: "everything"}}
	}
	if strings.HasPrefix(entry, "says") {
		fmt.Print(entry) // with no end to the line
		switch {
		case strings.HasSuffix(entry, "refuses"):
			return worker.Outcome{Failure: &db.Failure{Kind: "driver", Detail: "no"}}
		case strings.HasSuffix(entry, "exits"):
			os.Exit(3)
		case strings.HasSuffix(entry, "hangs"):
			misbehave("hang")
		case strings.HasSuffix(entry, "floods"):
			fmt.Print(strings.Repeat("\nnoise", 100_000), "\nthe reason")
			os.Exit(3)
		}
	}
	instrs := len(entry) + wave
	if entry == "weak" {
		instrs += len(os.Getenv(fakePenalty))
	}
	return worker.Outcome{
		Wave: wave,
		Stats: []db.Reading{
			{Name: "only " + entry[:1], Kind: db.Boolean, Value: db.ValueOf(1)},
			{Name: "Instrs", Kind: db.Number, Value: db.ValueOf(float64(instrs))},
		},
		Fired: []db.Reading{{Name: "pass cse", Kind: db.Number, Value: db.ValueOf(2)}},
	}
}

var hoard [][]byte

func misbehave(entry string) {
	switch entry {
	case "panic":
		fmt.Println("a line of debugging")
		_ = hoard[len(entry)]
	case "recurse":
		misbehave(entry)
	case "hang":
		for {
			time.Sleep(time.Hour)
		}
	case "spin":
		for len(entry) > 0 {
		}
	case "hoard":
		for len(hoard) < 1024 {
			hoard = append(hoard, make([]byte, 1<<20))
		}
		misbehave("hang")
	case "hoard-outside-go": // as a driver would
		memory, err := syscall.Mmap(-1, 0, 256<<20, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		check(err)
		clear(memory)
		misbehave("hang")
	case "exit":
		fmt.Fprintln(os.Stderr, "giving up")
		os.Exit(3)
	case "kill-once":
		if os.Mkdir(filepath.Join(os.Getenv(fakeDir), "killed"), 0o777) == nil {
			misbehave("kill")
		}
	case "kill":
		self, err := os.FindProcess(os.Getpid())
		check(errors.Join(err, self.Kill()))
		misbehave("hang")
	case "chatter":
		fmt.Println(strings.Repeat("noise\n", 100_000))
	}
}

// module returns SPIR-V that declares a compute entry point, and is longer if
// the name is.
func module(entry string) []byte {
	name := append([]byte(entry), make([]byte, 4-len(entry)%4)...)
	words := func(b []byte, words ...uint32) []byte {
		for _, w := range words {
			b = binary.LittleEndian.AppendUint32(b, w)
		}
		return b
	}
	b := words(nil, 0x07230203, 0x10000, 0, 5, 0)
	b = words(b, 2<<16|17, 1, 3<<16|14, 0, 1)                         // OpCapability, OpMemoryModel
	b = append(words(b, uint32(3+len(name)/4)<<16|15, 5, 1), name...) // OpEntryPoint
	b = words(b, 2<<16|19, 2, 3<<16|33, 3, 2)                         // OpTypeVoid, OpTypeFunction
	return words(b, 5<<16|54, 2, 1, 0, 3, 2<<16|248, 4, 1<<16|253, 1<<16|56)
}
