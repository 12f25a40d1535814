package host

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func inspect(pid int) process {
	p, _ := status(pid)
	p.args, p.env = strings.Split(strings.TrimSuffix(readProc(pid, "cmdline"), "\x00"), "\x00"), strings.Split(readProc(pid, "environ"), "\x00")
	return p
}

func readProc(pid int, name string) string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return string(data)
}

func status(pid int) (p process, program string) {
	p.pid = pid
	// The program's name, in brackets, may itself hold spaces and brackets.
	stat := readProc(pid, "stat")
	start, end := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	if start < 0 || end < start {
		return p, ""
	}
	var state string
	var session int
	_, _ = fmt.Sscan(stat[end+1:], &state, &p.parent, &p.group, &session, &p.terminal, &p.foreground) // What is not read stays 0.
	p.stopped = state == "T"
	p.started = startTime(strings.Fields(stat[end+1:]))
	return p, stat[start+1 : end]
}

// startTime reads the fields that follow the program's name in a process's stat.
func startTime(fields []string) time.Time {
	const startField, tick = 19, 10 * time.Millisecond
	var sinceBoot unix.Timespec
	if len(fields) <= startField || unix.ClockGettime(unix.CLOCK_BOOTTIME, &sinceBoot) != nil {
		return time.Time{}
	}
	ticks, _ := strconv.ParseInt(fields[startField], 10, 64)
	return time.Now().Add(time.Duration(ticks)*tick - time.Duration(sinceBoot.Nano()))
}

// processes yields each process, without its arguments and environment, and the name of its program.
func processes(yield func(process, string) bool) {
	for _, pid := range processIDs() {
		if !yield(status(pid)) {
			return
		}
	}
}

func processIDs() []int {
	var pids []int
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// isRedirected reports whether p's standard input or output is known to be no terminal.
func (p process) isRedirected() bool {
	for _, descriptor := range []string{"0", "1"} {
		target, err := os.Readlink("/proc/" + strconv.Itoa(p.pid) + "/fd/" + descriptor)
		if err == nil && !strings.HasPrefix(target, "/dev/pts/") && !strings.HasPrefix(target, "/dev/tty") && target != "/dev/console" {
			return true
		}
	}
	return false
}

func (p process) workingDir() string {
	dir, _ := os.Readlink("/proc/" + strconv.Itoa(p.pid) + "/cwd")
	return dir
}

const terminalDevices = "/dev/pts/[0-9]*"

func accessed(info *syscall.Stat_t) time.Time { return time.Unix(info.Atim.Unix()) }
