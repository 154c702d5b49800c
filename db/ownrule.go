package db

// An OwnRule is a rule from a user's file.
type OwnRule struct {
	Name    string
	FiredIn []Shader
}
