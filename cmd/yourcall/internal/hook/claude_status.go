package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// claudeStatus is what a running Claude Code says of itself in a file. That file is not
// documented, so it is only a hint: without it the status is zero, and shows nothing.
type claudeStatus struct {
	Status       string
	Conversation string `json:"sessionId"`
	// at is when it was written.
	at time.Time
}

// claudeStatusFile goes by the client's own environment, since a view may have another.
func claudeStatusFile(process int) string {
	home := cmp.Or(host.Getenv(process, "HOME"), os.Getenv("HOME"))
	dir := cmp.Or(host.Getenv(process, "CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	if process == host.Launcher().PID() { // This process has what the client has set since it started.
		dir = cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	}
	return filepath.Join(dir, "sessions", strconv.Itoa(process)+".json")
}

func readClaudeStatus(path, conversation string) claudeStatus {
	// The time comes first, so that an old status is never given a new time.
	status := claudeStatus{at: modified(path)}
	if json.Unmarshal(readFrom(path, 0), &status) != nil || status.Conversation != conversation {
		return claudeStatus{}
	}
	return status
}

// atRest reports whether no turn runs. "shell" means that only a command in the background does.
func (s claudeStatus) atRest() bool { return s.Status == "idle" || s.Status == "shell" }

// closed reports whether a prompt has stopped showing. While any dialog shows, the status is "waiting".
func (s claudeStatus) closed(p state.Permission) bool {
	const betweenPrompts = 150 * time.Millisecond
	lasted := time.Since(s.at)
	// At rest, the end of the turn comes first.
	return s.at.After(p.At) && (s.Status == "busy" && lasted > betweenPrompts || s.atRest() && lasted > 2*patience)
}
