package state

import (
	"time"
)

// clock gives the times that the store writes, and what their age is judged by. Tests set it forward in place of sleeping.
// Deadlines, and the ages of files, go by the system's clock.
var clock = time.Now

// stamp is the time as it is stored.
func stamp() time.Time { return clock().UTC().Truncate(time.Millisecond) }

func age(stored time.Time) time.Duration { return clock().Sub(stored) }
