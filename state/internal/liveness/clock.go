package liveness

import (
	"sync"

	"golang.org/x/sys/unix"
)

// Boot names this run of the machine, or is "" if that cannot be known.
var Boot = sync.OnceValue(bootID)

// Uptime is the nanoseconds of a clock that all processes of one [Boot] share, and that nobody can set.
func Uptime() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(uptimeClock, &now) // It fails only for a clock that does not exist.
	return now.Nano()
}
