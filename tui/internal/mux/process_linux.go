package mux

import (
	"fmt"
	"os"
	"strconv"
	"strings"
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
	return p, stat[start+1 : end]
}

// programsIn returns the names of the programs in a process group.
func programsIn(group int) []string {
	entries, _ := os.ReadDir("/proc")
	var names []string
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			if p, program := status(pid); p.group == group {
				names = append(names, program)
			}
		}
	}
	return names
}
