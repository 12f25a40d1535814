package mux

import (
	"os"
	"strings"
)

// process is this one or an ancestor. Another user's has no environment to read.
type process struct {
	pid  int
	args []string
	env  []string
}

func (p process) getenv(name string) string {
	for _, entry := range p.env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// lineage returns this process and its ancestors, nearest first.
func lineage() []process {
	const deepest = 64
	list := []process{{os.Getpid(), os.Args, os.Environ()}}
	for pid := os.Getppid(); pid > 1 && len(list) < deepest; {
		p, parent := inspect(pid)
		list, pid = append(list, p), parent
	}
	return list
}
