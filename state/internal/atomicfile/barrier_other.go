//go:build !darwin

package atomicfile

import "os"

// barrier is a whole fsync where the system has nothing cheaper that keeps the order.
func barrier(f *os.File) error { return f.Sync() }
