package tui

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/decisions"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// do shows the effect of the person's actions at once, and queues them.
func (m *model) do(d mode.Do) bool {
	if d.Actions != nil {
		d.Parts = []state.Part{{Session: m.Snap.Ref, Actions: d.Actions}}
	}
	d.Parts = slices.Clone(d.Parts)
	for i, p := range d.Parts {
		d.Parts[i].Actions = append([]state.Action{m.Burst}, p.Actions...)
	}
	outcomes := m.preview(d.Parts)
	if outcomes == nil {
		return false
	}
	m.enqueue(queue.Job{Parts: d.Parts, Then: d.Saved})
	return d.Then == nil || m.perform(d.Then(outcomes))
}

func (m *model) preview(parts []state.Part) state.Outcomes {
	before := m.All()
	outcomes, err := state.DoParts(parts, func(p state.Part) (*state.Outcome, error) {
		return m.options.Store.Preview(before.Of(p.Session.ID), state.Terminal, p.Actions...)
	})
	m.perform(err)
	for _, o := range outcomes {
		m.resting.show(o.Snapshot)
	}
	m.staged = m.staged || len(outcomes) > 0 && outcomes[0].Step != ""
	return outcomes
}

// enqueue gives the queue a job, which unless it names a session is in the one on screen.
func (m *model) enqueue(j queue.Job) {
	if j.Text != nil {
		m.preview([]state.Part{{Session: m.Snap.Ref, Actions: j.Text.Actions()}})
	}
	if j.Session.ID == "" {
		j.Session, j.Inbox = m.Snap.Ref, m.Inbox != nil
	}
	if j.Session.ID == m.Snap.ID {
		j.Filter = m.resting.list.Filter
	}
	m.queued++
	m.reads = j
	m.queue.Add(j)
}

// followCursor has the queue read what the screen now needs: in the inbox the cursor's session, and else the archived threads that the filter finds.
func (m *model) followCursor() {
	switch {
	case m.opening:
	case m.Inbox != nil && m.reads.Session.ID != m.Snap.ID:
		m.written = nil
		m.enqueue(queue.Job{})
	case m.Inbox == nil && m.reads.Filter != m.resting.list.Filter && (m.Snap.Archived > 0 || m.reads.Filter != ""):
		m.enqueue(queue.Job{})
	}
}

// sync takes the queue's report. What it has read replaces the preview only once it has caught up.
func (m *model) sync(r queue.Report) {
	opened := m.opening && r.Done == m.queued
	if r.Done == m.queued {
		m.adopt(r)
	}
	var failed error
	for _, f := range r.Finished {
		failed = cmp.Or(failed, f.Err)
		if f.Then != nil && (f.Err == nil || len(f.Outcomes) > 0) {
			m.perform(f.Then(f.Outcomes))
		}
	}
	m.perform(failed)
	if d := mode.Open[*decisions.Screen](m.modes); d != nil {
		m.perform(d.Load(nil))
	}
	if opened {
		m.waiting, m.opening = false, false
	}
}

// adopt takes up what the files say.
func (m *model) adopt(r queue.Report) {
	beginsToFail := r.Unsaved != nil && m.Unsaved == nil
	m.place, m.loadErr = r.Place, r.LoadErr
	m.Unsaved, m.Pages.Precedents = r.Unsaved, r.Precedents
	if m.Snap == nil || m.Snap.ID != r.Snap.ID || (m.Inbox == nil) != (r.Inbox == nil) {
		m.written, m.notice = nil, notice{}
		m.resting.start(r.Snap, r.Inbox)
		return
	}
	if m.resting.update(r.Snap, r.Inbox) && !m.notice.bad {
		m.notice = notice{}
	}
	switch w, writing := m.modes.Top().(*editor.Editor); {
	case writing && !m.waiting: // While it waits, the person's own editor may have the text.
		w.TakeUp()
	case beginsToFail && m.written != nil && mode.Open[*editor.Editor](m.modes) == nil:
		m.modes = append(m.modes, m.written) // The words go back on screen, with the error.
	}
}
