package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// barrier hands f to the drive, which must store it before anything that comes later.
// Unlike [os.File.Sync], which is F_FULLFSYNC here, it does not wait for the drive to empty its cache.
func barrier(f *os.File) error {
	if _, err := unix.FcntlInt(f.Fd(), unix.F_BARRIERFSYNC, 0); err != nil {
		return f.Sync() // Only APFS and HFS+ have barriers.
	}
	return nil
}
