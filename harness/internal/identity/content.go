package identity

import (
	"crypto/sha256"
	"io"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const pieceSize = 1 << 20

// hashContent hashes the hashes of a file's pieces, so that all cores can share
// the work. Go's build ID would cost nothing to read, but a linker flag can set
// it to anything, and it stays the same when a program is patched.
func hashContent(f io.ReaderAt, size int64) ([sha256.Size]byte, error) {
	pieces := (size + pieceSize - 1) / pieceSize
	sums := make([]byte, pieces*sha256.Size)
	var taken atomic.Int64
	var group errgroup.Group
	for range min(int64(runtime.GOMAXPROCS(0)), pieces) {
		group.Go(func() error {
			buffer := make([]byte, 64<<10)
			for i := taken.Add(1) - 1; i < pieces; i = taken.Add(1) - 1 {
				h := sha256.New()
				if _, err := io.CopyBuffer(h, io.NewSectionReader(f, i*pieceSize, pieceSize), buffer); err != nil {
					return err
				}
				copy(sums[i*sha256.Size:], h.Sum(nil))
			}
			return nil
		})
	}
	err := group.Wait()
	return sha256.Sum256(sums), err
}
