package liveness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const uptimeClock = unix.CLOCK_BOOTTIME

func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
}

// Holder returns the process that has locked the file at path, or the zero one if that cannot be known.
func Holder(path string) Process {
	var file unix.Stat_t
	locks, err := os.ReadFile("/proc/locks")
	if err != nil || unix.Stat(path, &file) != nil {
		return Process{}
	}
	// A line is "1: FLOCK ADVISORY WRITE pid major:minor:inode 0 EOF". On btrfs and
	// overlays that device is not the one that stat gives, so the open files decide.
	for line := range strings.Lines(string(locks)) {
		f := strings.Fields(line)
		if len(f) < 6 || f[1] != "FLOCK" || !strings.HasSuffix(f[5], fmt.Sprint(":", file.Ino)) {
			continue
		}
		open, _ := filepath.Glob("/proc/" + f[4] + "/fd/*") // The pattern is well formed.
		if slices.ContainsFunc(open, func(fd string) bool {
			var st unix.Stat_t
			return unix.Stat(fd, &st) == nil && st.Dev == file.Dev && st.Ino == file.Ino
		}) {
			return describe(f[4])
		}
	}
	return Process{}
}

func describe(pid string) Process {
	var p Process
	p.PID, _ = strconv.Atoi(pid)
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	for line := range strings.Lines(string(status)) {
		switch name, value, _ := strings.Cut(line, ":\t"); name {
		case "Name":
			p.Program = strings.TrimSpace(value)
		case "State":
			p.Stopped = strings.Contains(value, "stop")
		}
	}
	return p
}
