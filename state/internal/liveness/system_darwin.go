package liveness

import "golang.org/x/sys/unix"

const uptimeClock = unix.CLOCK_MONOTONIC_RAW

func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}

// Holder returns the zero process: macOS does not say who holds a lock of this kind.
func Holder(string) Process { return Process{} }
