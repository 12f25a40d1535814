package reader

import (
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

func (r *Reader) live() *state.Thread { return r.Snap.Thread(r.thread) }

func (r *Reader) attention() present.Attention {
	switch {
	case r.cursor.on:
		return present.Pointing
	case r.Scrolled || r.editing != nil:
		return present.Reading
	}
	return present.Resting
}

func (r *Reader) keeps(t *state.Thread) bool { return r.sight.Keeps(t, r.attention()) }

// Shown returns the version of the thread that is on screen, or nil.
func (r *Reader) Shown() *state.Thread {
	if live := r.live(); live != nil {
		return r.sight.Version(live, r.attention())
	}
	return nil
}

// Outdated reports whether the agent has a newer version than the one on screen.
func (r *Reader) Outdated() bool { return r.Shown() != r.live() }

// Seen returns the revision that an answer to t belongs to: a change counts only once it has been in the window.
func (r *Reader) Seen(t *state.Thread) int {
	if shown := r.sight.Shown(); shown != nil && shown.ID == t.ID {
		return min(t.Rev, r.sight.Rev(r.Now()))
	}
	return t.Rev
}

// SeenToKeep is [Reader.Seen] for keeping a held draft.
func (r *Reader) SeenToKeep() int { return r.sight.RevToKeep(r.Now()) }

func (r *Reader) inWindow(p present.Place) bool {
	if p.In == present.InReplies && len(r.bar) > 0 {
		return true
	}
	row, found := r.page.RowOf(p) // The title stands in for a place that the page lacks.
	return (found || p.In != present.InReason) && r.top <= row && row < r.top+r.height-len(r.inline.rows)
}

// HasUnseen reports whether the agent has changed something that has yet to be in the window.
func (r *Reader) HasUnseen() bool { return len(r.sight.Unseen()) > 0 }

// ShowUnseen scrolls to the first of those changes.
func (r *Reader) ShowUnseen() {
	row, _ := r.page.RowOf(r.sight.Unseen()[0])
	r.top = max(0, row-min(3, r.height/3))
	if r.sight.Unseen()[0].In == present.InReason && row < r.height/2 {
		r.top = 0
	}
	r.anchor, r.moved = page.Address{}, true
}

// openVersion notes which version is on screen, and what the person knew when it came there.
func (r *Reader) openVersion(t *state.Thread) {
	if was := r.sight.Shown(); was != nil && was.Rev != t.Rev && t.Reviews() {
		r.restart()
	}
	if !r.keeps(t) || r.Known == nil {
		r.Known = r.Snap
	}
	r.sight.Show(t, r.Snap.Drafts.Of(t.ID), r.Now())
}

// restart forgets the place in a thread, which then opens at its top.
func (r *Reader) restart() {
	r.reading = reading{top: unplaced, page: blank, spare: blank, Viewing: page.Viewing{Filled: r.Filled}, search: r.search, cursor: textCursor{on: r.cursor.on}}
}

// TakeNewVersion shows the thread as it is now.
func (r *Reader) TakeNewVersion() {
	if !r.Outdated() {
		return
	}
	sight := r.sight
	sight.Take(r.live(), r.Snap.Drafts.Of(r.thread), r.Now())
	r.restart()
	r.sight = sight
}

// Rest follows a send, which ends the reading. A review that was sent starts afresh.
func (r *Reader) Rest(sent bool) {
	r.LeaveText()
	if sent && r.OnReview() {
		r.restart()
	}
	r.Scrolled = false
}

// HasNewVersion reports whether [Reader.Renew] has something to show.
func (r *Reader) HasNewVersion() bool { return r.Outdated() || r.drift != "" }

// Renew shows the agent's newer version or, if the files have changed without one, takes a round of them.
func (r *Reader) Renew() mode.Action {
	if r.Outdated() {
		return r.TakeNewVersion
	}
	texts, project, t := r.Pages.Texts, r.Snap.Project, r.live()
	return mode.Await(func() mode.Action {
		subject, err := texts.ReadAgain(project, t)
		if err != nil {
			return err
		}
		return mode.Steps{mode.Act(state.NextRound{Thread: t.ID, Subject: subject}), r.TakeNewVersion}
	})
}

// watchRound follows the review on screen: whether its files change, and that its round has been shown.
func (r *Reader) watchRound(t *state.Thread, covered bool) mode.Action {
	r.drift = r.Drift.Of(r.Snap.Ref, t)
	if t == nil || covered || !r.Ready || t.Over() || t.LastRound() <= max(r.shown, r.Snap.Drafts.Shown(t.ID)) {
		return nil
	}
	r.shown = t.LastRound()
	store, session, shown := r.editors.Store, r.Snap.Ref, state.Shown{Thread: t.ID, Round: r.shown}
	return mode.Later(func() mode.Action {
		_, _ = store.Do(session, state.Terminal, shown) // It is tried once, and in silence: nobody has asked for it.
		return nil
	})
}

// NoteViewed records that the person has seen the review on screen. It takes a key or a click:
// a round that came and went in a pane that nobody watched is still news.
func (r *Reader) NoteViewed() mode.Action {
	t := r.sight.Shown()
	if t == nil || r.viewed >= t.Rev || !present.Unviewed(r.Snap, t) {
		return nil
	}
	r.viewed = t.Rev // It is tried once, or a home that cannot be written would complain at every key.
	return mode.Act(state.Viewed{Thread: t.ID, Seen: t.Rev})
}

// HasChanges reports whether there is anything to show as changed since the person looked.
func (r *Reader) HasChanges() bool { return !r.page.Changes.Empty() }

// flip switches between what changed and the whole. From the last turn alone it goes to the whole.
func (r *Reader) flip() {
	if r.LastTurn {
		r.LastTurn, r.Flipped = false, r.Known.Since(r.Shown()) > 0
		return
	}
	r.Flipped = !r.Flipped
}

// ToggleLastTurn switches an agent's own thread between its last turn alone and all that is not accepted.
func (r *Reader) ToggleLastTurn() {
	if r.LastTurn {
		r.flip()
		return
	}
	r.LastTurn = true
}
