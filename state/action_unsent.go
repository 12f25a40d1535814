package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// undoneMark is in the keys of the jottings that keep the words which an [Undo] took back.
const undoneMark = " undone "

func undoneKey(id ThreadID, key string) string { return string(id) + undoneMark + key }

// Resume returns the text that a field should open with: the words that an [Undo]
// took back from there or, without any, those of the draft. The anchor is as in [Draft.TextAt].
func (d *Drafts) Resume(id ThreadID, anchor string) string {
	text, _ := d.Of(id).TextAt(anchor)
	return cmp.Or(d.Jottings[undoneKey(id, anchor)], text)
}

// forgetUndone drops the words that were taken back on a thread, once the person has sent it without them.
func (d *Drafts) forgetUndone(id ThreadID) {
	maps.DeleteFunc(d.Jottings, func(key, _ string) bool { return strings.HasPrefix(key, undoneKey(id, "")) })
}

// Unsent is some words that the person typed and did not confirm, so that no send takes them.
type Unsent struct {
	// Key is for [Include], and for a [Jot] without text, which drops them.
	Key string
	// Thread is "" for a question to the agent.
	Thread ThreadID
	// What says where they were typed: "A reason against “Kafka”".
	What, Text string
}

// Unsent returns the unconfirmed words of the threads that are not resolved. A review of what is about to be sent shows them.
func (s *Snapshot) Unsent() []Unsent { return unsentWords(s.Session, s.Drafts) }

func unsentWords(session *Session, drafts *Drafts) []Unsent {
	if len(drafts.Jottings) == 0 {
		return nil
	}
	var list []Unsent
	add := func(key string, id ThreadID, what string) {
		if text := TrimText(drafts.Jottings[key]); text != "" {
			list = append(list, Unsent{key, id, what, text})
		}
	}
	for _, t := range session.Threads {
		if t.Status == Resolved {
			continue
		}
		for _, o := range t.Options {
			add(string(o.ID), t.ID, "A reason against “"+o.Label+"”")
		}
		add(string(t.ID), t.ID, "An option of my own")
	}
	add(AskAgent{}.JotKey(), "", "A question")
	return list
}

// Include moves [Unsent] words to the end of their thread's reply, or of the note.
type Include struct {
	Key  string
	Seen int
}

func (in Include) do(a *acting) error {
	list := unsentWords(a.Session, a.drafts)
	i := slices.IndexFunc(list, func(u Unsent) bool { return u.Key == in.Key })
	if i < 0 {
		return notFound("Those words have been sent or dropped already.")
	}
	u := list[i]
	err := a.write(Write{Thread: u.Thread, Text: u.What + ": " + u.Text, Seen: in.Seen}, func(stored string, _ int, incoming string) string {
		return strings.TrimLeft(stored+"\n\n"+incoming, "\n")
	})
	return cmp.Or(err, Jot{Key: in.Key}.do(a))
}
