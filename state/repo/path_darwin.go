package repo

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// systemPath returns the path that macOS has for a directory or a regular file, or "".
func systemPath(path string) string {
	// Opening a pipe or a device would be felt at its other end.
	if info, err := os.Stat(path); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return ""
	}
	fd, err := unix.Open(path, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	// The call takes the address as a number, so the buffer must not move with the stack.
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner
	pinner.Pin(name)
	defer pinner.Unpin()
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name)))); err != nil {
		return ""
	}
	return unix.ByteSliceToString(name[:])
}
