package corpus_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

// shell runs a script in which "commit DIR" commits all of a folder, and $WORK is ours.
func shell(t *testing.T, script string) {
	t.Helper()
	_, err := exec.LookPath("git")
	testenv.Require(t, err)
	const prelude = `WORK=$PWD
commit() { git -C "$1" init -q; git -C "$1" add .; git -C "$1" -c user.name=Test -c user.email=test@example.com commit -qm Test; }
`
	output, err := exec.Command("sh", "-ec", prelude+script).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// Each tree has one shader, which includes k.glsl from somewhere. That is then edited.
func TestARevisionHasItsOwnIncludes(t *testing.T) {
	needGlslang(t)
	const plain = "mkdir -p repo/inc; mv k.glsl repo/inc; "
	for name, test := range map[string]struct {
		include, setup string
		path           string // of the shaders, if not repo/s
		shared         bool   // whether both revisions have the edit
		note           string
	}{
		"outside PATH":       {include: "../inc/k.glsl", setup: plain},
		"by way of a folder": {include: "../void/../inc/k.glsl", setup: plain + "mkdir repo/void; touch repo/void/x"},
		"link to a file":     {include: "alias.glsl", setup: plain + "ln -s ../inc/k.glsl repo/s/alias.glsl"},
		"name with brackets": {include: "b<i>.glsl", setup: plain + "ln -s ../inc/k.glsl 'repo/s/b<i>.glsl'"},
		"link to a folder":   {include: "../alias/k.glsl", setup: plain + "ln -s inc repo/alias"},
		"absolute link":      {include: "alias/k.glsl", setup: plain + "ln -s repo door; ln -s $WORK/door/inc repo/s/alias"},
		"loop of links":      {include: "../inc/k.glsl", setup: plain + "ln -s . repo/s/self; ln -s y repo/inc/main; ln -s main repo/inc/y"},
		"linked shaders":     {include: "../inc/k.glsl", setup: plain + "mv repo/s repo/real; mkdir repo/s; ln -s ../real repo/s/game"},
		"PATH is a link":     {include: "../inc/k.glsl", setup: plain + "ln -s repo/s mine", path: "mine"},
		"corpus file above":  {include: "k.glsl", setup: plain + "echo 'include = [\"inc\"]' > repo/shaderstat.toml", path: "repo/s/a.frag"},
		"any extension": {include: "k.glsl", path: "repo", setup: plain + `mv repo/s/a.frag repo/s/a.fx
			echo "shader = [{ files = ['s/*.fx'], stage = 'fs', include = ['inc'] }]" > repo/shaderstat.toml`},
		"submodule":        {include: "../inc/k.glsl", setup: plain + "commit repo/inc"},
		"ignored":          {include: "../inc/k.glsl", setup: plain + "echo inc > repo/.gitignore", shared: true, note: ": inc/k.glsl."},
		"beside the repo":  {include: "../../sdk/k.glsl", setup: "mkdir sdk; mv k.glsl sdk", shared: true},
		"link to the side": {include: "k.glsl", setup: "ln -s ../../k.glsl repo/s", shared: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(files{"repo/s/a.frag": including(test.include), "k.glsl": one}.write(t))
			shell(t, test.setup+"\ncommit repo")
			path := test.path
			if path == "" {
				path = "repo/s"
			}
			original := open(t, path).Shaders[0]
			shell(t, `echo '#define K 2.0' > "$(find . -name k.glsl -type f)"`)
			edited, earlier := open(t, path).Shaders[0], open(t, "git:HEAD:"+path)
			want := original
			if test.shared {
				want = edited
			}
			wantShaders(t, earlier, original.ID())
			if edited.Digest == original.Digest || earlier.Shaders[0].Digest != want.Digest || earlier.Built != 0 {
				t.Errorf("the revision built %d and has %s; the original is %s, and the edit %s", earlier.Built, earlier.Shaders[0].Digest, original.Digest, edited.Digest)
			}
			if notes := strings.Join(earlier.Notes, ""); !strings.HasSuffix(notes, test.note) || test.note == "" && notes != "" {
				t.Errorf("the notes are %q", notes)
			}
		})
	}
}

func TestARevisionIsCopiedSparsely(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Chdir(files{"game/a.spv": vertex, "game/b.spv": fragment, "game/rock.png": compute, "other/c.spv": compute}.write(t))
	shell(t, "commit .; rm -r game; cp other/c.spv untracked.spv")
	c := open(t, "git:HEAD:game/a.spv", "git:HEAD:game", "git:HEAD:untracked.spv")
	wantShaders(t, c, "game/a.spv/vs", "game/b.spv/fs")
	if len(c.Notes) != 1 || !strings.HasSuffix(c.Notes[0], "has no untracked.spv.") || !strings.HasSuffix(c.Shaders[0].File, ":game/a.spv") {
		t.Errorf("the notes are %q, and the first file is %s", c.Notes, c.Shaders[0].File)
	}
	var copied []string
	must(t, filepath.WalkDir(cache, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			copied = append(copied, e.Name())
		}
		return err
	}))
	if !slices.Equal(copied, []string{"a.spv", "b.spv"}) {
		t.Errorf("copied %q", copied)
	}
}

func TestASubmoduleThatIsGoneIsNamed(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Chdir(files{"game/a.spv": vertex, "vendor/b.spv": fragment}.write(t))
	shell(t, "commit vendor; commit .")
	wantShaders(t, open(t, "git:HEAD:."), "game/a.spv/vs", "vendor/b.spv/fs")
	must(t, os.RemoveAll("vendor"))
	c := open(t, "git:HEAD:.")
	if len(c.Notes) != 1 || !strings.HasPrefix(c.Notes[0], "The submodule vendor is empty") {
		t.Errorf("the notes are %q", c.Notes)
	}
}

func TestAtKeepsTheAppAndPinsTheCommit(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Chdir(files{"a=b/a.spv": vertex}.write(t))
	shell(t, "commit .")
	paths, err := corpus.At("HEAD", []string{"mine=a=b", "a=b"})
	must(t, err)
	shell(t, "mv a=b/a.spv a=b/b.spv; commit .")
	t.Chdir(t.TempDir())
	wantShaders(t, open(t, paths...), "a=b/a.spv/vs", "mine/a.spv/vs")
}
