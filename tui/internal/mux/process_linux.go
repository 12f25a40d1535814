package mux

import (
	"os"
	"strconv"
	"strings"
)

// inspect returns what can be read of a process, and its parent or 0.
func inspect(pid int) (p process, parent int) {
	read := func(name string) string {
		data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
		return string(data)
	}
	// The program's name, in brackets, may itself hold spaces and brackets.
	stat := read("stat")
	if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
		parent, _ = strconv.Atoi(fields[1])
	}
	return process{pid, strings.Split(read("cmdline"), "\x00"), strings.Split(read("environ"), "\x00")}, parent
}
