package host

import (
	"encoding/binary"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func inspect(pid int) process {
	const stopped, noDevice = 4, -1 // SSTOP and NODEV
	p := process{pid: pid}
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		p.parent, p.group, p.foreground = int(info.Eproc.Ppid), int(info.Eproc.Pgid), int(info.Eproc.Tpgid)
		p.stopped = info.Proc.P_stat == stopped
		p.started = time.Unix(info.Proc.P_starttime.Unix())
		if info.Eproc.Tdev != noDevice {
			p.terminal = int(info.Eproc.Tdev)
		}
	}
	// The layout is: argc, the program's path, padding, the arguments, the environment.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return p
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	argc := min(int(binary.NativeEndian.Uint32(data)), len(words))
	p.args, p.env = words[:argc], words[argc:]
	return p
}

// processes yields each process, with only its id and its group, and the name of its program.
func processes(yield func(process, string) bool) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range all {
		if !yield(process{pid: int(p.Proc.P_pid), group: int(p.Eproc.Pgid)}, unix.ByteSliceToString(p.Proc.P_comm[:])) {
			return
		}
	}
}

func processIDs() []int {
	var pids []int
	for p := range processes {
		pids = append(pids, p.pid)
	}
	return pids
}

// isRedirected goes by having no terminal at all, since asking for a process's descriptors would take cgo.
func (p process) isRedirected() bool { return p.terminal == 0 }

// workingDir is the one that p's shell gave it, since asking the system would take cgo.
func (p process) workingDir() string { return p.getenv("PWD") }

const terminalDevices = "/dev/ttys[0-9][0-9][0-9]*"

func accessed(info *syscall.Stat_t) time.Time { return time.Unix(info.Atimespec.Unix()) }
