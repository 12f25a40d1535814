package state

import (
	"maps"
	"strings"
)

// These are keys of half-typed texts in [Drafts.Jottings], so that words begun in one view are there in the other.

// ReasonKey is that of the reason to eliminate an option.
func ReasonKey(id OptionID) string { return string(id) }

// LabelKey is that of the label of the person's own option.
func LabelKey(id ThreadID) string { return string(id) }

// DescriptionKey is that of its description.
func DescriptionKey(id ThreadID) string { return string(id) + " description" }

func undoneKey(id ThreadID, key string) string { return string(id) + " undone " + key }

func (a *acting) clearJottings(keys ...string) {
	for _, key := range keys {
		if _, kept := a.drafts.Jottings[key]; kept {
			a.editDrafts()
			delete(a.drafts.Jottings, key)
		}
	}
}

// Undone returns the words that an [Undo] took off a text, which the person can ask to have back. The anchor is as in [Draft.TextAt].
func (d *Drafts) Undone(id ThreadID, anchor string) string {
	text, _ := d.Of(id).TextAt(anchor)
	return strings.TrimPrefix(d.Jottings[undoneKey(id, anchor)], text)
}

// forgetUndone drops the words that were taken back on a thread, once the person has sent it without them.
func (d *Drafts) forgetUndone(id ThreadID) {
	maps.DeleteFunc(d.Jottings, func(key, _ string) bool { return strings.HasPrefix(key, undoneKey(id, "")) })
}

// Unsent is some words that the person typed and did not confirm, so that no send takes them.
type Unsent struct {
	// Key is for [Include], and for a [Jot] without text, which drops them.
	Key    string
	Thread ThreadID
	// What says where they were typed: "A reason against “Kafka”".
	What, Text string
}

// Unsent returns the unconfirmed words of the threads that are not resolved. The send screen shows them.
func (s *Snapshot) Unsent() []Unsent {
	if len(s.Drafts.Jottings) == 0 {
		return nil
	}
	var list []Unsent
	add := func(key string, id ThreadID, what string) {
		if text := TrimText(s.Drafts.Jottings[key]); text != "" {
			list = append(list, Unsent{key, id, what, text})
		}
	}
	for _, t := range s.Threads {
		if t.Status == Resolved {
			continue
		}
		for _, o := range t.Options {
			add(ReasonKey(o.ID), t.ID, "A reason against “"+o.Label+"”")
		}
		add(LabelKey(t.ID), t.ID, "An option of my own")
		add(DescriptionKey(t.ID), t.ID, "About an option of my own")
	}
	return list
}

// Include moves [Unsent] words to the end of their thread's reply.
type Include struct {
	Key  string
	Seen int
}

func (in Include) do(a *acting) error {
	u := firstWhere((&Snapshot{Session: a.Session, Drafts: a.drafts}).Unsent(), func(u Unsent) bool { return u.Key == in.Key })
	if u == nil {
		return notFound("Those words have been sent or dropped already.")
	}
	a.clearJottings(u.Key)
	reply, _ := a.drafts.Of(u.Thread).TextAt("")
	return Edit{Thread: u.Thread, From: reply, To: strings.TrimLeft(reply+"\n\n"+u.What+": "+u.Text, "\n"), Seen: in.Seen}.do(a)
}
