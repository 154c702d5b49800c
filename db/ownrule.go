package db

import (
	"encoding/json"
	"fmt"
)

// An OwnRule is a rule from a user's file.
type OwnRule struct {
	Name    string
	FiredIn []Shader
}

// jsonShaders reads a column of the table own_rule.
type jsonShaders []Shader

// Scan implements [database/sql.Scanner].
func (s *jsonShaders) Scan(column any) error { return json.Unmarshal(fmt.Append(nil, column), s) }
