package git

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
)

// Top returns the real root of the checkout that holds a folder.
func Top(ctx context.Context, dir string) (string, error) {
	return run(ctx, dir, "rev-parse", "--show-toplevel")
}

// An Entry is a file or a folder of a commit.
type Entry struct {
	Mode string
	Hash string // of its content; for a submodule, of its commit
	Path string
}

// The modes of the entries that are not plain files.
const (
	ModeFolder    = "040000"
	ModeLink      = "120000"
	ModeSubmodule = "160000"
)

// ListTree returns all the entries of a commit, each folder before what it holds.
func ListTree(ctx context.Context, dir, commit string) ([]Entry, error) {
	text, err := call{dir: dir}.output(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	var entries []Entry
	for _, line := range splitAtZeros(text) {
		head, path, _ := strings.Cut(line, "\t")
		words := strings.Fields(head)
		if len(words) != 3 {
			return nil, fmt.Errorf("git ls-tree printed %q", line)
		}
		entries = append(entries, Entry{words[0], words[2], path})
	}
	return entries, err
}

// Ignored lists the files below a folder that git neither tracks nor would add.
func Ignored(ctx context.Context, dir string) ([]string, error) {
	names, err := call{dir: dir}.output(ctx, ownIndex("ls-files", "-z", "--others", "--ignored", "--exclude-standard")...)
	return splitAtZeros(names), err
}

func splitAtZeros(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}

// ReadBlobs calls visit with each blob in turn, which must read all of it. No filter is run.
func ReadBlobs(ctx context.Context, dir string, hashes []string, visit func(i int, content io.Reader) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := call{dir: dir, input: strings.Join(hashes, "\n") + "\n"}.command(ctx, "cat-file", "--batch")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	err = cmd.Start()
	if err != nil {
		return err
	}
	err = readBatch(bufio.NewReader(pipe), hashes, visit)
	if err != nil {
		cancel()
	}
	return cmp.Or(err, cmd.Wait())
}

func readBatch(r *bufio.Reader, hashes []string, visit func(i int, content io.Reader) error) error {
	for i, hash := range hashes {
		var size int64
		_, err := fmt.Fscanf(r, hash+" blob %d\n", &size)
		if err != nil {
			return fmt.Errorf("git cannot read the object %s", hash)
		}
		err = visit(i, io.LimitReader(r, size))
		if err != nil {
			return err
		}
		_, err = r.Discard(1) // a newline
		if err != nil {
			return fmt.Errorf("git gave only a part of the object %s", hash)
		}
	}
	return nil
}
