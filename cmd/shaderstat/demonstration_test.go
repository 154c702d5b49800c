package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

var full = flag.Bool("full", false, "run the demonstrations at the size that the docs give, which takes minutes")

// sized chooses between a demonstration's small form and its full one.
func sized(small, large int) int {
	if *full {
		return large
	}
	return small
}

// A terminal runs commands in a folder of its own.
type terminal struct {
	*testing.T
	dir string
	env []string
}

// newTerminal puts every n'th built-in shader in the folder "modules".
func newTerminal(t *testing.T, n int) *terminal {
	// With -trimpath, builds in different folders share Go's cache.
	term := &terminal{T: t, dir: t.TempDir(), env: []string{"SHADERSTAT_CACHE=" + t.TempDir(), "GOFLAGS=-trimpath"}}
	c, err := corpus.Open()
	must(term, err)
	for i := 0; i < len(c.Shaders); i += n {
		in, err := c.Shaders[i].Load()
		must(term, err)
		term.write(fmt.Sprintf("modules/%s/%d.spv", c.Shaders[i].App, i), string(in.Module.SPIRV))
	}
	return term
}

func (t *terminal) write(path, text string) {
	path = filepath.Join(t.dir, path)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

// edit replaces the first match of old in a file.
func (t *terminal) edit(path, old, replacement string) {
	text, err := os.ReadFile(filepath.Join(t.dir, path))
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("%s has no %q (%v)", path, old, err)
	}
	t.write(path, strings.Replace(string(text), old, replacement, 1))
}

// command splits a line at its spaces.
func (t *terminal) command(line string) *exec.Cmd {
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = t.dir
	cmd.Env = append(cmd.Environ(), t.env...)
	return cmd
}

// run returns all that a command prints.
func (t *terminal) run(line string) string {
	t.Helper()
	out, err := t.command(line).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// copyProject makes the folder a repository whose one commit is our source.
func (t *terminal) copyProject() {
	_, missing := exec.LookPath("git")
	testenv.Require(t, missing)
	root := os.DirFS(filepath.Join("..", ".."))
	must(t, fs.WalkDir(root, ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == ".git" && d.IsDir(), d.Name() == "testdata":
			return fs.SkipDir
		case d.Type().IsRegular() && d.Name() != ".git" && !strings.HasPrefix(path, "shaderstat"):
			text, err := fs.ReadFile(root, path)
			t.write(path, string(text))
			return err
		}
		return nil
	}))
	t.run("git init")
	t.commit("Start")
}

func (t *terminal) commit(subject string) (hash string) {
	t.run("git add .")
	t.run("git -c user.name=Test -c user.email=test@example.com commit --allow-empty --message " + subject)
	return strings.TrimSpace(t.run("git rev-parse HEAD"))
}

// TestKills ends runs at random moments, from before their database exists to
// after they are stored.
func TestKills(t *testing.T) {
	kills := sized(8, 100)
	term := newTerminal(t, 8)
	start := time.Now()
	term.run("shaderstat run --db calm.db modules")
	length, want := time.Since(start), term.run("shaderstat export default --db calm.db")
	unfinished := 0
	for i, killed := 0, 0; killed < kills; i++ {
		// Every second run has a new database, and the others carry on in one.
		line := fmt.Sprintf("shaderstat run --db %d.db modules", i/2)
		cmd := term.command(line)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		must(term, cmd.Start())
		time.Sleep(rand.N(length))
		victim := cmd.Process.Pid * (1 - 2*rand.N(2)) // alone, or with its workers
		_ = syscall.Kill(victim, syscall.SIGKILL)     // it may have finished
		if cmd.Wait() != nil {
			killed++
		}
		unfinished += term.inspect(fmt.Sprint(i/2, ".db"), want)
		if i%2 == 1 || killed == kills {
			term.run(line)
			if term.run(fmt.Sprintf("shaderstat export default --db %d.db", i/2)) != want {
				t.Fatalf("after %d kills, the resumed run differs", killed)
			}
		}
	}
	t.Logf("%d kills; unfinished runs were seen %d times", kills, unfinished)
}

// inspect checks a database and its finished runs, and counts the others.
func (t *terminal) inspect(name, export string) (unfinished int) {
	d, err := db.Create(filepath.Join(t.dir, name))
	must(t, err)
	defer d.Close()
	runs, err := d.Runs()
	must(t, err)
	for _, h := range runs {
		out, err := t.command(fmt.Sprintf("shaderstat export %d --db %s", h.ID, name)).Output()
		if h.Finished.IsZero() {
			unfinished++
		}
		if h.Finished.IsZero() != (err != nil) || err == nil && string(out) != export {
			t.Fatalf("run %+v in %s: export gave %d bytes and %v", h, name, len(out), err)
		}
	}
	if _, err := exec.LookPath("sqlite3"); err == nil || os.Getenv("CI") == "true" {
		if out, err := exec.Command("sqlite3", filepath.Join(t.dir, name), "PRAGMA integrity_check; PRAGMA foreign_key_check").CombinedOutput(); string(out) != "ok\n" {
			t.Fatalf("%s: %s%v", name, out, err)
		}
	}
	return unfinished
}

func TestProcessesShareADatabase(t *testing.T) {
	term := newTerminal(t, 40)
	var runs errgroup.Group
	for i := 1; i <= 4; i++ {
		runs.Go(term.command(fmt.Sprintf("shaderstat run --db all.db --shard %d/4 modules", i)).Run)
	}
	runs.Go(term.command("shaderstat run --db all.db --name whole modules").Run)
	must(term, runs.Wait())
	term.run("shaderstat merge --db all.db all.db")
	if term.run("shaderstat export default --db all.db") != term.run("shaderstat export whole --db all.db") {
		t.Error("the merged shards differ from the whole run")
	}
}

const optimiser = "compiler/internal/opt/"

func TestBisectSixteenCommits(t *testing.T) {
	term := newTerminal(t, sized(10, 1))
	term.copyProject()
	var culprit string
	for i := 2; i <= 16; i++ {
		// In the small form, most commits change no code, and so build at once.
		term.write(optimiser+"edition.go", fmt.Sprintf("package opt\n\nvar edition = %d\n\nfunc init() { edition++ }\n", sized(0, i)))
		switch i {
		case 8, 9: // the search begins with either
			term.write(optimiser+"edition.go", "package opt\n\nfunc (")
		case 11:
			term.edit(optimiser+"pipeline.go", `optional("if_to_select", ifToSelect,`, `optional("if_to_select", func(*context) bool { return false },`)
		}
		if hash := term.commit(fmt.Sprint("Edition-", i)); i == 11 {
			culprit = hash
		}
	}
	start := time.Now()
	out := term.run("shaderstat bisect HEAD~15 HEAD --fail-on Branches>1% modules")
	t.Logf("in %.0f s:\n%s", time.Since(start).Seconds(), out)
	if !strings.Contains(out, "The first bad commit is "+culprit) || !strings.Contains(out, "is skipped") {
		t.Errorf("want %s, and a commit skipped", culprit)
	}
}

// TestTwentyRepeats judges real timings. The small form must hold on a busy machine,
// so it has fewer runs and a larger slowdown, and does not mind a false alarm.
func TestTwentyRepeats(t *testing.T) {
	runs, percent := sized(3, 20), sized(200, 20)
	term := newTerminal(t, sized(20, 4))
	term.copyProject()
	const night = "shaderstat run --name nightly --config git:HEAD --repeats 5 modules"
	for range runs {
		term.run(night)
	}
	out := term.run("shaderstat history")
	t.Log(out)
	if *full && !strings.Contains(out, "No steps or drifts.") {
		t.Error("an unchanged compiler was flagged")
	}
	for i := 1; i < runs; i++ {
		verdict, _, _ := strings.Cut(term.run(fmt.Sprintf("shaderstat times %d %d", i, i+1)), "\n")
		t.Log(verdict)
	}
	// Each shader is followed by idle work for a share of the time that it took.
	term.edit("harness/internal/worker/clock.go", "	passes[\"back end\"] =", `	var spent time.Duration
	for _, d := range passes {
		spent += d
	}
	for now := processorTime(); processorTime()-now < (spent+now-last)*`+fmt.Sprint(percent)+`/100; {
	}
	passes["back end"] =`)
	term.commit("Dawdle")
	term.run(night)
	out = term.run("shaderstat history")
	t.Log(out)
	if !regexp.MustCompile(fmt.Sprintf(`%d to %d .* step .* Compile time .* all .* WORSE`, runs, runs+1)).MatchString(out) {
		t.Errorf("a slowdown of %d%% was not flagged", percent)
	}
}

func TestInstall(t *testing.T) {
	source, user := newTerminal(t, 1000), newTerminal(t, 1000)
	source.copyProject()
	revision := source.commit("Release")
	const module = "github.com/shaderstat/shaderstat"
	user.env = append(user.env, "GOBIN="+filepath.Join(user.dir, "bin"), "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+source.dir+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	user.run("go install " + module + "/cmd/shaderstat@" + revision)
	user.run("tar --extract --strip-components=1 --file " + source.run("bash .ci/release"))
	for _, program := range []string{"bin/shaderstat", "./shaderstat"} {
		version := user.run(program + " version")
		t.Log(version)
		if !strings.Contains(version, "revision "+revision[:12]) {
			t.Errorf("%s does not know its revision, %s", program, revision)
		}
		if out := user.run(program + " compare --experiment dot-reassociation"); !strings.Contains(out, "Totals") {
			t.Errorf("%s printed:\n%s", program, out)
		}
	}
}
