package results

import (
	"maps"
	"testing"
)

func TestAppsAreNamedAsInACorpus(t *testing.T) {
	want := map[string]string{
		"db/my.game.f93c6e96adcd7946.1.foz": "my.game",
		"db/tool.2.foz":                     "tool",
		"db/ue5.1.foz":                      "ue5.1",
		"db/ue5.3.foz":                      "ue5.3",
		"db/570/steam_pipeline_cache.foz":   "570/steam_pipeline_cache",
		"db/730/steam_pipeline_cache.foz":   "730/steam_pipeline_cache",
	}
	if got := appNames(want); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
