package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// askWhatToReview starts a review from the person's side.
func (m *model) askWhatToReview() {
	const key = "review"
	w := m.jot(key, "Review what?", "Enter for what is uncommitted, or a path, staged, branch, a commit, A..B",
		func(string) state.Action { return state.Jot{Key: key} })
	w.OneLine = true
	w.next = func(m *model) { m.startReview(w) }
}

// startReview reads what was typed. Keys wait for it, and if it cannot be read the words come back to be mended.
func (m *model) startReview(w *writing) {
	store, session, typed := m.Store, m.snap.Ref, strings.TrimSpace(w.Text)
	m.waiting = true
	m.say("Reading %s…", cmp.Or(typed, "what is uncommitted"))
	m.later(func() result {
		subject, err := readSubject(store, session, typed)
		return func(m *model) {
			m.release()
			m.notice = notice{}
			if err != nil {
				m.askWhatToReview()
				m.editor().Set(typed)
				m.complain(err)
			} else if outcome := m.doThen(followStarted, state.StartReview{Subject: subject}); outcome != nil {
				m.openStarted(outcome.Started)
			}
		}
	})
}

// readSubject takes what is typed as a file if there is one of that name, and otherwise as changes.
func readSubject(store *state.Store, session state.Ref, typed string) (*state.Subject, error) {
	project := session.Project
	path := repo.PathFrom(project, typed)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return state.ReadFile(project, path)
	}
	subject, err := store.ReadDiff(session, project, cmp.Or(typed, "uncommitted"))
	if errors.Is(err, state.ErrNotFound) && strings.ContainsAny(typed, "./") && !strings.Contains(typed, "..") {
		return nil, fmt.Errorf("There is no file %s. %w", typed, err)
	}
	return subject, err
}

func (m *model) openStarted(id state.ThreadID) {
	m.browse()
	m.reveal(id)
	m.takeNewVersion()
	m.reading.filled, m.started = true, id
}

// followStarted goes to the review's thread if another took its number on the way to the disk.
func followStarted(m *model, o *state.Outcome) {
	if m.started != o.Started && m.threads.cursor == m.started && m.scope() == inList {
		m.openStarted(o.Started)
	}
}

// askAgent starts a thread with the person's question. It leaves at once.
func (m *model) askAgent() {
	w := m.jot(state.AskAgent{}.JotKey(), "Ask the agent", "Your question. Enter sends it", func(text string) state.Action {
		return state.AskAgent{Text: text}
	})
	w.onSaved = func(m *model, o *state.Outcome) {
		m.say("%s", look.Join(" ", fmt.Sprintf("Asked, as %s.", o.Started), unheard(o)))
	}
}
