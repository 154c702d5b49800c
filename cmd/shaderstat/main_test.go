package main

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"shaderstat": main})
}

// TestScripts runs the files in testdata/script. Beside testscript's own
// commands, they have those in the table below.
func TestScripts(t *testing.T) {
	shared, err := filepath.Abs(filepath.Join("..", "..", "..", "shared"))
	if err != nil {
		t.Fatal(err)
	}
	mesa, noMesa := testenv.FindMesa()
	layer, noLayer := testenv.FindLayer()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SHARED", shared)
			env.Setenv("MESA", mesa)
			env.Setenv("LAYER", layer)
			env.Setenv("EXAMPLES", example(t, ""))
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"shaders":  writeShaders,
			"status":   wantStatus,
			"truncate": truncate,
			"rebuild":  rebuild,
			"fossil":   writeFossil,
		},
		// [have:X] is true if the program X, the folder "shared" or the system's
		// driver "radv" is there; or a current "mesa" in $MESA, or the validation
		// "layer" in $LAYER. [have:slurm] is true if a private cluster can be started.
		Condition: func(cond string) (bool, error) {
			var name string
			if _, err := fmt.Sscanf(cond, "have:%s", &name); err != nil {
				return false, fmt.Errorf("unknown condition %q", cond)
			}
			_, err := exec.LookPath(name)
			switch name {
			case "radv":
				err = findRADV()
			case "mesa":
				err = noMesa
			case "layer":
				err = noLayer
			case "slurm":
				_, err = exec.LookPath("slurmctld")
				if os.Geteuid() != 0 {
					err = errors.New("a private Slurm cluster needs root")
				}
			case "shared":
				_, err = os.Stat(shared)
			}
			if os.Getenv("CI") == "true" {
				return true, err
			}
			return err == nil, nil
		},
	})
}

// shaders DIR STAGE N writes the N smallest built-in shaders of a stage as
// DIR/STAGE1.spv and so on.
func writeShaders(ts *testscript.TestScript, _ bool, args []string) {
	dir, stage := ts.MkAbs(args[0]), args[1]
	n, err := strconv.Atoi(args[2])
	ts.Check(err)
	c, err := corpus.Open()
	ts.Check(err)
	all := slices.DeleteFunc(slices.Clone(c.Shaders), func(s corpus.Shader) bool { return s.Stage != stage })
	slices.SortStableFunc(all, func(a, b corpus.Shader) int { return cmp.Compare(a.Size, b.Size) })
	ts.Check(os.MkdirAll(dir, 0o777))
	for i, s := range all[:n] {
		in, err := s.Load()
		ts.Check(err)
		ts.Check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s%d.spv", stage, i+1)), in.Module.SPIRV, 0o666))
	}
}

// status N PROGRAM ARG... is like exec, but requires the exit status N.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// truncate FILE N takes N bytes off the end of a file.
func truncate(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	text, path := ts.ReadFile(args[0]), ts.MkAbs(args[0])
	ts.Check(os.Remove(path)) // a copy of a read-only file is read-only
	ts.Check(os.WriteFile(path, []byte(text[:len(text)-n]), 0o666))
}

// rebuild DIR [SUFFIX] copies the program to DIR/shaderstat. A suffix is appended
// to the file, which makes it another build that works the same.
func rebuild(ts *testscript.TestScript, _ bool, args []string) {
	self, err := os.Executable()
	ts.Check(err)
	program := ts.ReadFile(self)
	if len(args) > 1 {
		program += args[1]
	}
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o777))
	// Another script's fork must not inherit the file while it is open for
	// writing, or running it fails with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), "shaderstat"), []byte(program), 0o777))
}

// fossil ARCHIVE ENTRY... makes an archive. An entry is a file named TAG-HASH with
// an extension, which holds its JSON or is a module.
func writeFossil(ts *testscript.TestScript, _ bool, args []string) {
	archive := []byte("\x81FOSSILIZEDB\x00\x00\x00\x06")
	for _, name := range args[1:] {
		var tag, hash int
		_, err := fmt.Sscanf(name, "%d-%d", &tag, &hash)
		ts.Check(err)
		payload := []byte(ts.ReadFile(name))
		if filepath.Ext(name) == ".spv" {
			payload = fmt.Appendf(nil, `{"shaderModules":{"%016x":{"codeSize":%d,"code":%q}}}`, hash, len(payload), base64.StdEncoding.EncodeToString(payload))
		}
		archive = fmt.Appendf(archive, "%024x%016x", tag, hash)
		for _, field := range []int{len(payload), 1, 0, len(payload)} {
			archive = binary.LittleEndian.AppendUint32(archive, uint32(field))
		}
		archive = append(archive, payload...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), archive, 0o666))
}
