package corpus_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/corpus/internal/sample"
)

// enterGames changes to a folder whose games have files with the same names.
func enterGames(t *testing.T) {
	first := sample.Archive(modules, computePipeline(10, csStage))
	second := sample.Archive(modules, computePipeline(11, csStage))
	t.Chdir(files{
		"g1/shaders/a.spv":    vertex,
		"g1/shaders/fx/b.spv": vertex,
		"g2/shaders/a.spv":    sample.Module(sample.EntryPoint{Name: "other"}),
		"g3/shaders/c.spv":    vertex,
		"g3/shaders.foz":      first,
		"x=y/a.spv":           vertex,

		"steam/570/v6/steam_pipeline_cache.foz": first,
		"steam/730/v6/steam_pipeline_cache.foz": second,
		"unreal/ue5.1.foz":                      first,
		"unreal/ue5.3.foz":                      second,
		"game/game.foz":                         first,
		"game/game.f93c6e96adcd7946.1.foz":      second,
		"game/a.spv":                            vertex,
	}.write(t))
}

func TestAmbiguousNamesAreRefused(t *testing.T) {
	enterGames(t)
	for arguments, want := range map[string]string{
		"g1/shaders g2/shaders":     `both be in the app "shaders"`,
		"g1/shaders g3/shaders":     `both be in the app "shaders"`,
		"steam":                     `both be in the app "steam_pipeline_cache"`,
		"unreal":                    `both be in the app "ue5"`,
		"game game=g1/shaders/fx":   `both be in the app "game"`,
		"g=g1/shaders g=g2/shaders": "different shaders that would both be g/a.spv/vs",
	} {
		_, err := corpus.Open(strings.Fields(arguments)...)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "APP=PATH") {
			t.Errorf("%s: got %v, want advice and %s", arguments, err, want)
		}
	}
}

func TestNames(t *testing.T) {
	enterGames(t)
	const a, b = "/000000000000000a/cs", "/000000000000000b/cs"
	for arguments, want := range map[string][]string{
		"g1/shaders":                          {"fx/b.spv/vs", "shaders/a.spv/vs"},
		"steam/570":                           {"steam_pipeline_cache" + a},
		"unreal/ue5.1.foz ./unreal/ue5.1.foz": {"ue5" + a},
		"game":                                {"game" + a, "game" + b, "game/a.spv/vs"},
		"g3":                                  {"shaders" + a, "shaders/c.spv/vs"},
		"x=y":                                 {"x=y/a.spv/vs"},

		"g1=g1/shaders g2=g2/shaders":                   {"g1/a.spv/vs", "g1/fx/b.spv/vs", "g2/a.spv/vs"},
		"g=g2/shaders g=g3/shaders/c.spv":               {"g/a.spv/vs", "g/c.spv/vs"},
		"{folder}=steam":                                {"570" + a, "730" + b},
		"ue5.1=unreal/ue5.1.foz ue5.3=unreal/ue5.3.foz": {"ue5.1" + a, "ue5.3" + b},
		"ue5=unreal":                                    {"ue5" + a, "ue5" + b},
	} {
		paths := strings.Fields(arguments)
		wantShaders(t, open(t, paths...), want...)
		for i := range paths {
			var err error
			paths[i], err = corpus.Abs(paths[i])
			if err != nil {
				t.Fatal(err)
			}
		}
		t.Run("elsewhere", func(t *testing.T) {
			t.Chdir(t.TempDir())
			wantShaders(t, open(t, paths...), want...)
		})
	}
}

func TestHarvestKeepsProgramsApart(t *testing.T) {
	t.Chdir(files{"g1/game": vertex, "g2/game": fragment}.write(t))
	_, err := corpus.Harvest([]string{"g1/game", "g2/game"}, "out")
	if err == nil || !strings.Contains(err.Error(), "APP=BINARY") {
		t.Errorf("got %v, want advice", err)
	}
	_, err = corpus.Harvest([]string{"g1/game", "second=g2/game"}, "out")
	if err != nil {
		t.Fatal(err)
	}
	s := open(t, "out").Shaders
	if len(s) != 2 || s[0].App != "game" || filepath.Dir(s[1].File) != filepath.Join("out", "second") {
		t.Errorf("got %v, want a shader in game and one in second", s)
	}
}
