package hook

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// trail follows one turn of one agent through what its client leaves behind, for the things that no event tells.
type trail struct {
	story
	// from is where the turn starts in the transcript.
	from int64
	// status is the path of Claude Code's status file.
	status   string
	commands host.Commands
}

// patience is how long evidence of a turn's end waits for an event, which would say more.
const patience = 400 * time.Millisecond

func newTrail(w state.Watched) *trail {
	const lookBack = 1 << 20
	t := &trail{from: w.Offset}
	t.story = story{client: w.Client, path: w.Transcript, read: w.Offset, over: map[string]time.Time{}, keys: map[string]string{}}
	if w.Offset < 0 {
		t.read = max(0, fileSize(w.Transcript)-lookBack)
	}
	switch w.Client {
	case "claude":
		t.status = claudeStatusFile(w.Process)
	case "codex":
		t.turn = w.Turn
	}
	return t
}

func (t *trail) follows(w state.Watched) bool {
	return t != nil && t.path == w.Transcript && t.from == w.Offset && (t.turn == "" || t.turn == w.Turn)
}

// look returns what has happened that w does not show, as events that have only what is particular to their kind.
func (t *trail) look(w state.Watched) []state.TurnEvent {
	t.catchUp()
	status := readClaudeStatus(t.status, w.Conversation)
	if end := t.ending(w, status); w.Phase == state.PhaseWorking && end != nil {
		e := state.TurnEvent{Kind: end.kind, At: end.at, Text: end.reason, Dialog: t.plan && end.kind == state.TurnEnded}
		e.Reply = func(from int64) string {
			if from < 0 {
				return t.lastBlock()
			}
			return t.reply("")
		}
		return []state.TurnEvent{e}
	}

	var events []state.TurnEvent
	var started []host.Command
	if len(w.Prompts) > 0 && w.Client != "claude" {
		started = t.commands.New()
	}
	for _, p := range w.Prompts {
		runs := slices.ContainsFunc(started, func(c host.Command) bool { return runsFor(c, w, p) })
		if runs || status.closed(p) || t.over[p.Call].After(p.At) {
			events = append(events, state.TurnEvent{Kind: state.PermissionAnswered, At: time.Now(), Subagent: p.Subagent, Calls: []string{p.Call}})
		}
	}
	const lifeEvery = 20 * time.Second
	if grown := modified(t.path); w.Phase == state.PhaseWorking && t.end == nil && grown.Sub(w.At) > lifeEvery {
		events = append(events, state.TurnEvent{Kind: state.UsedTool, At: grown, Calls: []string{"none"}})
	}
	return events
}

// ending returns how the turn has ended, or nil if nothing shows that it has.
func (t *trail) ending(w state.Watched, status claudeStatus) *ending {
	if t.end != nil && t.end.at.IsZero() {
		t.end.at = modified(t.path)
	}
	// Clients give times in milliseconds.
	if end := t.end; end != nil && !end.at.Before(w.Since.Truncate(time.Millisecond)) {
		evented := end.kind == state.TurnEnded || end.kind == state.TurnFailed && w.Client != "codex"
		if evented && time.Since(end.at) < patience {
			return nil
		}
		return &ending{kind: end.kind, at: later(end.at, w.Since), reason: end.reason}
	}
	// Esc before the model has said anything leaves nothing in Claude Code's transcript.
	if status.atRest() && status.at.After(w.Since) && time.Since(status.at) > patience {
		return &ending{kind: state.TurnInterrupted, at: status.at}
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// runsFor reports whether a process runs the command that a permission prompt asked about.
func runsFor(c host.Command, w state.Watched, p state.Permission) bool {
	const tick = 10 * time.Millisecond
	tool, command, _ := strings.Cut(p.Text, ": ")
	if tool != "Bash" && tool != "Shell" || c.Started().Before(p.At.Add(-tick)) {
		return false
	}
	// The prompt's text is on one line, and may have been cut.
	words := strings.Fields(strings.TrimSuffix(command, "…"))
	given := strings.Contains(strings.Join(strings.Fields(strings.Join(c.Args(), " ")), " "), strings.Join(words, " "))
	if thread := c.Getenv("CODEX_THREAD_ID"); thread != "" && w.Client == "codex" {
		// A shell gives its process to the last program of a command, so only that one's name may be left.
		named := c.Program() != "" && slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix("/"+word, "/"+c.Program()) })
		return thread == cmp.Or(p.Subagent, w.Conversation) && (given || named)
	}
	return given && c.Under(w.Process)
}
