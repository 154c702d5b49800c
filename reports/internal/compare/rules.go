package compare

import (
	"encoding/json"

	"github.com/shaderstat/shaderstat/db"
)

// A RuleFile is a user's rules, as a run recorded them.
type RuleFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Definition splits what a run's configuration stood for into its rules, and the
// rest as JSON, which is empty if there is nothing else.
func Definition(r *db.Run) (rules []RuleFile, rest string) {
	var members map[string]json.RawMessage
	err := json.Unmarshal([]byte(r.Definition), &members)
	if err == nil && members["rules"] != nil {
		err = json.Unmarshal(members["rules"], &rules)
	}
	if err != nil {
		return nil, r.Definition
	}
	delete(members, "rules")
	if len(members) == 0 {
		return rules, ""
	}
	text, _ := json.Marshal(members) // it has just been decoded
	return rules, string(text)
}
