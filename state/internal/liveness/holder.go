package liveness

// Process is one that holds a lock.
type Process struct {
	PID     int
	Program string
	// Stopped is set while a signal or a debugger keeps it from running.
	Stopped bool
}
