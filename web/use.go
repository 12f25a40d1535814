package web

import (
	"os"
	"time"
)

// inUseFor spans a weekend. Whoever has not looked for longer stops paying for the mirror.
const inUseFor = 3 * 24 * time.Hour

// MarkUsed notes that someone has the mirror's address.
func MarkUsed(store Home) {
	_ = os.WriteFile(store.Paths().MirrorUsed(), []byte(time.Now().UTC().Format(time.RFC3339)), 0o600) // At worst it is not started again unasked.
}

// InUse reports whether the mirror's address was lately given out or visited,
// so that a mirror that has exited should be started again.
func InUse(store Home) bool {
	info, err := os.Stat(store.Paths().MirrorUsed())
	return err == nil && time.Since(info.ModTime()) < inUseFor
}
