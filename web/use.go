package web

import (
	"os"
	"path/filepath"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// inUseFor spans a weekend. Whoever has not looked for longer stops paying for the mirror.
const inUseFor = 3 * 24 * time.Hour

func usePath(store *state.Store) string { return filepath.Join(store.Home(), "run", "mirror.used") }

// MarkUsed notes that someone has the mirror's address.
func MarkUsed(store *state.Store) {
	_ = os.WriteFile(usePath(store), []byte(time.Now().UTC().Format(time.RFC3339)), 0o600) // At worst it is not started again unasked.
}

// InUse reports whether the mirror's address was lately given out or visited,
// so that a mirror that has exited should be started again.
func InUse(store *state.Store) bool {
	info, err := os.Stat(usePath(store))
	return err == nil && time.Since(info.ModTime()) < inUseFor
}
