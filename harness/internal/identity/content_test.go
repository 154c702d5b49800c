package identity

import (
	"bytes"
	"crypto/sha256"
	"runtime"
	"slices"
	"testing"
)

func TestHashFollowsContentAlone(t *testing.T) {
	hash := func(content []byte, threads int) [sha256.Size]byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		sum, err := hashContent(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	content := make([]byte, 3*pieceSize+1)
	want := hash(content, 1)
	if hash(content, 3) != want {
		t.Error("the hash depends on the number of threads")
	}
	for _, at := range []int{0, pieceSize - 1, pieceSize, 2 * pieceSize, len(content) - 1} {
		patched := slices.Clone(content)
		patched[at]++
		if hash(patched, 3) == want {
			t.Errorf("the hash ignores byte %d", at)
		}
	}
}
