package state

import (
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// A server cannot know that its reply was read: clients abandon calls without
// saying so, and make calls in parallel. Hence the rules here; docs/files.md lists them.

// Notice is a feedback record as one result carries it.
type Notice struct {
	Feedback
	// Session is the id of the session that it is from.
	Session string
	Repeat  bool
	// ForRound is set on an approval of a round that is no longer the latest, and says so.
	ForRound string
	// Differs is set on an approval of the latest round, and names the files that are no longer as they were in it.
	Differs string
}

// Room is how much of a result notices may take.
type Room struct {
	Bytes int
	// Size returns the bytes that printing a notice takes. Any one notice must
	// fit in a result that says nothing else, or it would hold up all after it.
	Size func(Notice) int
}

// Handover is what one result must tell its agent.
type Handover struct {
	// Print is the feedback to print, oldest first.
	Print []Notice
	// Name is feedback that was printed twice and is now only named.
	Name []Notice
	// More counts the records that did not fit. They stay due.
	More int
	// Receipt confirms exactly Print and Name, when it is passed to [Agent.Ack].
	Receipt string
	// Asked are the agent's threads that need the person.
	Asked []Item
	// Owed are the agent's answered threads that it has yet to deal with.
	Owed []Item
	// Orphans are the open threads of other agents that are gone.
	Orphans []Item
	// Errors are the agent's sessions that cannot be read.
	Errors []error
}

// Answers reports whether the result prints something that the person sent.
func (h Handover) Answers() bool { return slices.ContainsFunc(h.Print, Notice.endsWait) }

// Newer returns the first of the errors that is a newer version's file, or nil.
func (h Handover) Newer() error {
	if i := slices.IndexFunc(h.Errors, isNewer); i >= 0 {
		return h.Errors[i]
	}
	return nil
}

const (
	maxNamed    = 30
	maxReceipts = 64
)

// record names one feedback record among all sessions.
type record struct {
	session string
	n       int
}

type receipt struct {
	text    string
	records []record
}

type progress struct {
	prints    int
	confirmed bool
}

// Ack confirms what the result with that receipt printed or named. An unknown
// or used receipt is ignored.
func (a *Agent) Ack(text string) {
	a.handing.Lock()
	defer a.handing.Unlock()
	i := slices.IndexFunc(a.receipts, func(r receipt) bool { return strings.EqualFold(r.text, strings.TrimSpace(text)) })
	if i < 0 {
		return
	}
	var sessions []string
	for _, r := range a.receipts[i].records {
		a.unsaved[r] = progress{confirmed: true}
		sessions = including(sessions, r.session)
	}
	a.receipts = slices.Delete(a.receipts, i, i+1)
	for _, id := range sessions {
		// What the agent inherited may be unsaved too, and its prints count only once that is.
		if _, err := a.store.amend(Ref{ID: id}, func(x *tx) { a.receive(x); a.catchUp(x) }); err == nil {
			a.saved(id)
		}
	}
}

// Collect takes the feedback for a result that is about to be sent. What it
// returns is already marked as handed, so call it only for a result that will go.
func (a *Agent) Collect(room Room) Handover {
	h, _ := a.collect(room, nil)
	return h
}

// collect with onlyIf does nothing unless that holds for some of what is due.
func (a *Agent) collect(room Room, onlyIf func(Notice) bool) (Handover, bool) {
	a.handing.Lock()
	defer a.handing.Unlock()
	for {
		var h Handover
		// Decide without locks, on drafts of the sessions as they would be once the agent had its due.
		trials := a.trials(&h)
		var due []Notice
		for _, x := range trials {
			due = append(due, a.due(x.Session)...)
		}
		if onlyIf != nil && !slices.ContainsFunc(due, onlyIf) {
			return h, false
		}
		for _, x := range trials {
			a.store.Texts.nameDifferences(x.Session, due)
		}
		slices.SortStableFunc(due, func(p, q Notice) int { return p.At.Compare(q.At) })
		chosen := h.fit(due, room)

		handed := map[record]bool{}
		for _, trial := range trials {
			a.tally(&h, a.hand(trial, chosen, handed))
		}
		h.Print = slices.DeleteFunc(h.Print, func(n Notice) bool { return !handed[n.record()] })
		if onlyIf != nil && len(h.Print) == 0 && h.More == 0 {
			continue // Another agent claimed it first.
		}
		h.Receipt = a.issue(slices.Concat(h.Print, h.Name))
		a.say(func(p *Presence) { p.LastResult = clock().UTC() })
		return h, true
	}
}

func (n Notice) record() record { return record{n.Session, n.N} }

func (n Notice) endsWait() bool { return n.Sent && n.Prints < maxPrints && !n.Outlived() }

func (n Notice) isNews() bool { return n.endsWait() && n.Prints == 0 }

// trials returns a tx for each session that the agent uses, has written in or
// inherits threads in, with what passes to the agent applied but not saved.
func (a *Agent) trials(h *Handover) []*tx {
	me := a.self()
	prefix := idPrefix(me.Project)
	ids := slices.Concat(me.Sessions, a.store.unfinishedSessions(prefix, me.Sessions), names(a.store.home.Due(), prefix, ""))
	slices.Sort(ids)
	var trials []*tx
	for _, id := range slices.Compact(ids) {
		joined := slices.Contains(me.Sessions, id)
		session, err := a.store.Read(Ref{ID: id})
		if err != nil && joined {
			h.Errors = append(h.Errors, err)
		}
		if err != nil || !session.Exists() || !joined && session.Project != me.Project {
			continue
		}
		if x := a.store.begin(session); a.receive(x) {
			trials = append(trials, x)
		}
	}
	return trials
}

// receive applies what passes to the agent, and reports whether the session concerns it.
func (a *Agent) receive(x *tx) bool {
	a.inherit(x)
	addressed := slices.ContainsFunc(x.Feedback, func(f Feedback) bool { return f.To == a.id })
	if x.asker(a.id) == nil && x.ID != a.Current().ID && !addressed {
		return false
	}
	if addressed && x.asker(a.id) == nil {
		a.enter(x) // So that an heir can be found for it.
	}
	a.claim(x)
	a.catchUp(x)
	return true
}

// catchUp applies what the agent knows and the file does not yet.
func (a *Agent) catchUp(x *tx) {
	known := func(f Feedback) progress { return a.unsaved[record{x.ID, f.N}] }
	x.dropFeedback(func(f Feedback) bool { return known(f).confirmed })
	behind := func(f Feedback) bool { return f.To == a.id && known(f).prints > f.Prints }
	x.editFeedback(behind, func(f *Feedback) { f.Prints, f.Handed = known(*f).prints, true })
}

func (a *Agent) saved(session string) {
	maps.DeleteFunc(a.unsaved, func(r record, _ progress) bool { return r.session == session })
}

func (a *Agent) due(session *Session) []Notice {
	var due []Notice
	for _, f := range session.Feedback {
		if f.To == a.id && f.due() && !a.store.awaited(session.Thread(f.Thread)) {
			due = append(due, session.notice(f))
		}
	}
	return due
}

// fit sorts what is due into printed, named and left for later. Printing stops
// at the first record that does not fit, so that order is kept.
func (h *Handover) fit(due []Notice, room Room) map[record]bool {
	chosen := map[record]bool{}
	for _, n := range due {
		if n.Prints >= maxPrints {
			if len(h.Name) < maxNamed {
				h.Name = append(h.Name, n)
			}
			continue
		}
		if h.More == 0 {
			room.Bytes -= room.Size(n)
		}
		if room.Bytes < 0 {
			h.More++
			continue
		}
		h.Print, chosen[n.record()] = append(h.Print, n), true
	}
	return chosen
}

// hand writes that the chosen records of one session are printed, adds them to
// handed, and returns the session. It leaves out a record that was undone or
// claimed by another agent in the meantime.
func (a *Agent) hand(trial *tx, chosen, handed map[record]bool) *Session {
	printed := func(f Feedback) bool { return chosen[record{trial.ID, f.N}] && f.To == a.id }
	mark := func(x *tx) {
		x.endUndo()
		x.editFeedback(printed, func(f *Feedback) { f.Prints, f.Handed = f.Prints+1, true })
	}
	if mark(trial); !trial.edited() {
		return trial.Session
	}
	session, err := a.store.amend(trial.Ref, func(x *tx) { a.receive(x); mark(x) })
	if err == nil {
		a.saved(trial.ID)
	} else {
		// The person's words matter more than the tick: deliver, and count in memory.
		session = trial.Session
	}
	for _, f := range lists.Where(session.Feedback, printed) {
		r := record{session.ID, f.N}
		handed[r] = true
		if err != nil {
			a.unsaved[r] = progress{prints: f.Prints}
		}
	}
	a.entered(session)
	return session
}

// tally adds what is unanswered, owed and orphaned in one session.
func (a *Agent) tally(h *Handover, session *Session) {
	if !session.Closed.IsZero() {
		return
	}
	orphaned := map[string]bool{}
	for _, t := range session.Threads {
		if t.Asker == a.id && !t.Owed() && t.owesReply() {
			h.Owed = append(h.Owed, Item{session.ID, t.ID})
		}
		switch {
		case a.store.awaited(t): // The agent asked that through its client, and hears of it there.
		case t.OfTurns() && !t.Owed():
		case t.Asker == a.id && t.Unanswered():
			h.Asked = append(h.Asked, Item{session.ID, t.ID})
		case t.Asker == a.id && t.Owed():
			h.Owed = append(h.Owed, Item{session.ID, t.ID})
		case t.Asker != a.id && len(t.Questions) == 0 && (t.Unanswered() && t.StartedBy != PersonSide || t.Owed()):
			if _, probed := orphaned[t.Asker]; !probed {
				orphaned[t.Asker] = a.orphaned(t)
			}
			if orphaned[t.Asker] {
				h.Orphans = append(h.Orphans, Item{session.ID, t.ID})
			}
		}
	}
}

// issue returns a new receipt for notices, or "" for none. It is random so that
// a model cannot confirm by guessing what it has not seen.
func (a *Agent) issue(notices []Notice) string {
	if len(notices) == 0 {
		return ""
	}
	r := receipt{records: mapped(notices, Notice.record)}
	for r.text == "" || r.text[0] <= '9' || slices.ContainsFunc(a.receipts, func(old receipt) bool { return old.text == r.text }) {
		r.text = randomID(5) // It starts with a letter, or a model might pass it as a number.
	}
	a.receipts = append(a.receipts[max(0, len(a.receipts)+1-maxReceipts):], r)
	return r.text
}
