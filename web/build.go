package web

import (
	"runtime/debug"
	"time"
)

// generation is raised after each release, and when a stored format changes. It
// orders builds whatever their version, which one from source may not have.
// The first release recorded none, and so counts as 0.
const generation = 3

// build places a program among the versions of yourcall.
type build struct {
	Generation int `json:"generation"`
	// Committed is the time of the commit that it was built from, if the Go toolchain knew that.
	Committed time.Time `json:"committed,omitzero"`
}

func thisBuild() build {
	b := build{Generation: generation}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.time" {
				b.Committed, _ = time.Parse(time.RFC3339, setting.Value) // The zero time stands for unknown.
			}
		}
	}
	return b
}

// before reports whether b is certainly the older. Where that cannot be told,
// neither is, so that two builds never take turns at replacing each other.
func (b build) before(other build) bool {
	if b.Generation != other.Generation {
		return b.Generation < other.Generation
	}
	return !b.Committed.IsZero() && b.Committed.Before(other.Committed)
}

// Outdated reports whether the mirror that last started in the home is of an
// older version than this program. If it is still [Running], [Serve] replaces it.
func Outdated(store Home) bool {
	last := readRecord(store)
	return last.Port != 0 && last.Build.before(thisBuild())
}
