package mux

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// inspect returns what can be read of a process, and its parent or 0.
func inspect(pid int) (p process, parent int) {
	p.pid = pid
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		parent = int(info.Eproc.Ppid)
	}
	// The layout is: argc, the program's path, padding, the arguments, the environment.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return p, parent
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	argc := min(int(binary.NativeEndian.Uint32(data)), len(words))
	p.args, p.env = words[:argc], words[argc:]
	return p, parent
}
