package soak

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// soakTurns is an agent in another project of the soak's home, whose hooks are killed at its prompts and at the ends
// of its turns, while the person comments and accepts. Each edit adds a line of its own, which is how it is found again.
type soakTurns struct {
	*soak
	in    *World
	ref   state.Ref
	store *state.Store
	agent *state.Agent
	// lasts follows how long a hook takes here, so that kills fall all through one.
	lasts                 time.Duration
	turns, whole, aborted int
	heard                 map[string]bool

	// looking keeps a check from falling between an acceptance and the note of it, and guards the rest.
	looking sync.Mutex
	// unaccepted are the edits that the agent's thread must show.
	unaccepted        map[string]bool
	edits, acceptings int
	comments          []string
}

const turnsConversation = "turns"

func newSoakTurns(s *soak) *soakTurns {
	in := s.w.At(filepath.Join(s.w.UserDir, "turns"))
	in.Put("README", "Turns\n")
	in.Commit("Start")
	a := &soakTurns{
		soak: s, in: in, ref: in.Ref(), store: state.NewStore(in.Home), lasts: 100 * time.Millisecond,
		heard: map[string]bool{}, unaccepted: map[string]bool{},
	}
	a.agent = a.store.NewAgent(a.ref)
	a.agent.Arrive("claude", turnsConversation, 0)
	in.T.Cleanup(func() { a.agent.Close() })
	return a
}

// work ends with a turn that nothing disturbs, so that all the edits are checked.
func (a *soakTurns) work(r *rand.Rand) {
	for a.going() {
		a.turn(r, r.IntN(4) > 0)
	}
	for deadline := time.Now().Add(Patience); !a.turn(r, false); {
		if time.Now().After(deadline) {
			a.problem("failed: no turn's changes could be read")
			return
		}
	}
}

// turn reports whether its changes were checked. A client goes on whatever becomes of its hook.
func (a *soakTurns) turn(r *rand.Rand, doomed bool) bool {
	a.turns++
	a.hook(r, doomed, "UserPromptSubmit", Object{"prompt": fmt.Sprint("Turn ", a.turns)})
	a.listen()
	for range 1 + r.IntN(2) {
		path, tool := a.edit(r), Object{"tool_name": "Bash", "tool_input": Object{"command": "make"}}
		if r.IntN(2) == 0 {
			tool = Object{"tool_name": "Edit", "tool_input": Object{"file_path": path}}
		}
		a.hook(r, false, "PostToolUse", tool)
	}
	if r.IntN(5) == 0 {
		a.in.Commit("Work")
	}
	reply := fmt.Sprint("The reply of turn ", a.turns, ".")
	return a.hook(r, doomed, "Stop", Object{"last_assistant_message": reply}) && a.check(reply)
}

func (a *soakTurns) edit(r *rand.Rand) (path string) {
	a.looking.Lock()
	defer a.looking.Unlock()
	a.edits++
	path = filepath.Join(a.in.Project, fmt.Sprint("file", r.IntN(8)))
	line := fmt.Sprint("edit-", a.edits)
	before, _ := os.ReadFile(path) // It may be the file's first line.
	if err := os.WriteFile(path, append(before, line+"\n"...), 0o600); err != nil {
		panic(err)
	}
	a.unaccepted[line] = true
	return path
}

// hook reports whether it ran to its end.
func (a *soakTurns) hook(r *rand.Rand, doomed bool, name string, event Object) bool {
	event["hook_event_name"], event["cwd"] = name, a.in.Project
	event["session_id"], event["prompt_id"] = turnsConversation, fmt.Sprint(a.turns)
	began := time.Now()
	cmd, _, complaints := a.startHook(event)
	if !doomed {
		_ = cmd.Wait()
	} else {
		time.Sleep(a.lasts / 2) // It starts in the first half, and stores in the second.
		if a.doom(cmd, r, a.lasts)() {
			a.aborted++
			a.lasts += a.lasts / 16
			return false
		}
	}
	if name != "PostToolUse" {
		a.lasts = (a.lasts + time.Since(began)) / 2
	}
	if !cmd.ProcessState.Success() || complaints.Len() > 0 {
		a.problem("failed: the hook on %s of turn %d: %s", name, a.turns, complaints)
	}
	return true
}

func (a *soakTurns) listen() {
	a.agent.Begin("claude")
	for more := true; more; {
		h := a.agent.Collect(state.Room{Bytes: 1000, Size: func(state.Notice) int { return 1 }})
		for _, notice := range h.Print {
			for comment := range strings.FieldsSeq(notice.Text) {
				a.heard[comment] = notice.Place.Quote != ""
			}
		}
		a.agent.Ack(h.Receipt)
		more = h.More > 0
	}
}

// look returns the agent's own thread, which may be nil, and its draft.
func (a *soakTurns) look() (*state.Thread, *state.Draft) {
	snap, err := a.store.Load(a.ref)
	switch {
	case err != nil:
		a.problem("damaged: the session of the turns: %v", err)
	case len(snap.Threads) > 1:
		a.problem("damaged: one agent has %d threads", len(snap.Threads))
	case len(snap.Threads) == 1:
		return snap.Threads[0], snap.Drafts.Of(snap.Threads[0].ID)
	}
	return nil, nil
}

// stored is shown for a process that has nothing in memory.
func (a *soakTurns) stored(t *state.Thread) (src *state.Source, added []string) {
	return a.shown(state.NewStore(a.in.Home), t)
}

// shown returns a thread's diff, which may be nil, and its added lines.
func (a *soakTurns) shown(store *state.Store, t *state.Thread) (src *state.Source, added []string) {
	if !t.Reviews() {
		return nil, nil
	}
	src = store.Texts.Source(a.ref.Project, t, state.InReview)
	if src.Missing() {
		return nil, nil
	}
	for l := range src.Diff.Lines() {
		if l.Kind == diff.Added {
			added = append(added, l.Text)
		}
	}
	return src, added
}

// check follows a hook that has ended a turn. It reports false if that gave up on git, which the thread must then say.
func (a *soakTurns) check(reply string) bool {
	a.looking.Lock()
	defer a.looking.Unlock()
	t, _ := a.look()
	if t == nil || !strings.Contains(t.Body, reply) {
		a.problem("missing: %s", reply)
		return true
	}
	if strings.Contains(t.Turns.Unsure, "come with the next turn") {
		return false
	}
	a.whole++
	_, added := a.stored(t)
	for edit := range a.unaccepted {
		if !slices.Contains(added, edit) || t.Accepted() {
			a.problem("missing: %s, after turn %d", edit, a.turns)
			delete(a.unaccepted, edit)
		}
	}
	return true
}

// review is the person in a view that stays open. They act on what they saw a moment ago.
func (a *soakTurns) review(r *rand.Rand) {
	for ; a.going(); time.Sleep(time.Duration(r.IntN(400)) * time.Millisecond) {
		t, _ := a.look()
		if t == nil || t.Body == "" {
			continue
		}
		src, added := a.shown(a.store, t)
		a.do(state.Viewed{Thread: t.ID, Seen: t.Rev})
		key := a.store.Texts.Source(a.ref.Project, t, state.InBody).Key(state.Remark, "", false, body.Line(1))
		if src != nil && len(src.Diff.Files) > 0 && r.IntN(2) == 0 {
			key = src.Key(state.Remark, src.Diff.Files[0].ID(), false, body.Line(1))
		}
		time.Sleep(time.Duration(r.IntN(100)) * time.Millisecond)
		switch r.IntN(4) {
		case 0:
			a.accept(t, added)
		case 1:
			a.comment(t, key)
		default:
			a.comment(t, key, state.Look{Thread: t.ID}, state.Send{})
		}
	}
}

func (a *soakTurns) comment(t *state.Thread, key string, then ...state.Action) {
	words := fmt.Sprint("comment-", len(a.comments))
	if a.do(append([]state.Action{state.Annotate{Thread: t.ID, Key: key, Text: words}}, then...)...) != nil {
		a.comments = append(a.comments, words)
	}
}

func (a *soakTurns) accept(t *state.Thread, shown []string) {
	a.looking.Lock()
	defer a.looking.Unlock()
	switch outcome := a.do(state.Choose{Thread: t.ID, Choices: []string{state.AcceptTurns}, Seen: t.Rev}, state.Send{}); {
	case outcome == nil:
	case len(outcome.Accepted) > 0:
		a.acceptings++
		for _, edit := range shown {
			delete(a.unaccepted, edit)
		}
	default:
		a.do(state.Choose{Thread: t.ID}) // A turn came between, and this would go with the next comment.
	}
}

// do returns nil if a rule refuses, as when there is nothing to accept.
func (a *soakTurns) do(actions ...state.Action) *state.Outcome {
	outcome, err := a.store.Do(a.ref, state.Terminal, actions...)
	if err == nil {
		return outcome
	}
	if !errors.Is(err, state.ErrRefused) && !errors.Is(err, state.ErrInvalid) && !errors.Is(err, state.ErrNotFound) {
		a.problem("failed: the person, on the turns: %v", err)
	}
	return nil
}

// audit sends what is still staged, and wants each comment stored once, and heard with its quote.
func (a *soakTurns) audit() {
	t, d := a.look()
	if t == nil {
		return
	}
	if d.Staged() {
		a.do(state.Look{Thread: t.ID}, state.Send{})
		t, _ = a.look()
	}
	a.listen()
	stored := map[string]int{}
	for _, m := range t.Messages {
		for _, c := range m.Comments {
			for comment := range strings.FieldsSeq(c.Text) { // Words on the same line join one comment.
				stored[comment]++
			}
		}
	}
	for _, comment := range a.comments {
		if stored[comment] != 1 || !a.heard[comment] {
			a.problem("lost: %s on a turn is stored %d times; heard with its quote: %t", comment, stored[comment], a.heard[comment])
		}
	}
	for _, round := range t.Review.Rounds {
		if src, _ := a.stored(t.AtRevision(round.Rev)); src == nil {
			a.problem("damaged: round %d of the turns", round.N)
		}
	}
	a.w.T.Logf("%d turns with %d edits, %d checked; %d kills of their hooks; %d acceptances, %d comments",
		a.turns, a.edits, a.whole, a.aborted, a.acceptings, len(a.comments))
}
