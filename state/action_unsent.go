package state

import (
	"cmp"
	"maps"
	"slices"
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

func (a *acting) clearJottings(keys ...string) error {
	for _, key := range keys {
		if err := (Jot{Key: key}).do(a); err != nil {
			return err
		}
	}
	return nil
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
