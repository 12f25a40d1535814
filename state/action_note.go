package state

import "slices"

// Beside says that some of the note was written beside a thread, as it is in the inbox. The note then goes to that
// thread's agent, whichever others the send has answers for. It follows the action that writes, and does nothing without a note.
type Beside struct{ Thread ThreadID }

func (b Beside) do(a *acting) error {
	note := a.drafts.Note
	if !note.Staged() || a.Thread(b.Thread) == nil || slices.Contains(note.Beside, b.Thread) {
		return nil
	}
	return a.stage("", 0, func(_ *Thread, d *Draft) error {
		d.Beside = append(slices.Clip(d.Beside), b.Thread)
		return nil
	})
}

// NoteFollows returns the threads whose agents would get the note if more of it were written beside on, which may be "".
// With none, it goes to the next agent to call.
func (s *Snapshot) NoteFollows(on ThreadID) []*Thread {
	if threads := s.asked(append(s.Drafts.Note.beside(), on)); len(threads) > 0 {
		return threads
	}
	return slices.DeleteFunc(s.Staged(), func(t *Thread) bool { return t.Asker == "" || s.Drafts.Of(t.ID).Flagged(t) })
}

func (d *Draft) beside() []ThreadID {
	if d == nil {
		return nil
	}
	return slices.Clip(d.Beside)
}

// asked returns those of the threads that are there and have an asker.
func (s *Session) asked(ids []ThreadID) []*Thread {
	var threads []*Thread
	for _, id := range ids {
		if t := s.Thread(id); t != nil && t.Asker != "" {
			threads = append(threads, t)
		}
	}
	return threads
}
