package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// Range lists the commits that lead to tip and not to base, the oldest first. Of a
// merge, it follows the first parent.
func (r *Repository) Range(ctx context.Context, base, tip string) ([]string, error) {
	text, err := run(ctx, r.Dir, "rev-list", "--first-parent", "--reverse", tip, "--not", base)
	return strings.Fields(text), err
}

// CheckNewBranch fails unless a name is fit for a branch, and is free.
func (r *Repository) CheckNewBranch(ctx context.Context, name string) error {
	_, err := run(ctx, r.Dir, "check-ref-format", "refs/heads/"+name)
	if err != nil || name == "HEAD" || strings.HasPrefix(name, "-") {
		return cmp.Or(ctx.Err(), fmt.Errorf("%q cannot be the name of a branch", name))
	}
	text, err := run(ctx, r.Dir, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	for _, taken := range strings.Fields(text) {
		if strings.HasPrefix(taken+"/", name+"/") || strings.HasPrefix(name, taken+"/") {
			return fmt.Errorf("the branch %s exists, and is never moved: choose another name, or delete it", taken)
		}
	}
	return err
}

// Reword makes a new branch of copies of some commits, each the first parent of the
// next. A copy has the message that edit makes of the original's, and no signature.
// All else is the same, so a commit that needs no change stands for itself.
func (r *Repository) Reword(ctx context.Context, branch string, commits []string, edit func(i int, message string) string) error {
	var original, copied string
	for i, commit := range commits {
		object, err := call{dir: r.Dir}.output(ctx, "cat-file", "commit", commit)
		if err != nil {
			return err
		}
		header, message, _ := strings.Cut(object, "\n\n")
		edited := edit(i, message)
		if edited == message && copied == original {
			original, copied = commit, commit
			continue
		}
		if copied != original {
			header = strings.Replace(header, "\nparent "+original, "\nparent "+copied, 1)
		}
		write := call{dir: r.Dir, input: unsigned(header) + "\n" + edited}
		copied, err = write.run(ctx, "hash-object", "-t", "commit", "-w", "--stdin")
		if err != nil {
			return err
		}
		original = commit
	}
	// The empty old value makes git refuse a branch that has appeared meanwhile.
	_, err := run(ctx, r.Dir, "update-ref", "--no-deref", "-m", "shaderstat series", "refs/heads/"+branch, copied, "")
	return err
}

// unsigned returns the lines of a commit's header, less its signatures.
func unsigned(header string) string {
	var kept strings.Builder
	inSignature := false
	for line := range strings.Lines(header + "\n") {
		if !strings.HasPrefix(line, " ") { // which continues a field
			inSignature = strings.HasPrefix(line, "gpgsig")
		}
		if !inSignature {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
