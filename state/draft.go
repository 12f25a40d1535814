package state

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// Drafts is all that the person has not sent in one session, and the content
// of one file. Every view shares it; no agent sees it.
type Drafts struct {
	Format int `json:"format"`
	// Rev is the last revision given to any text here. It never repeats in a session.
	Rev     int                 `json:"rev"`
	Threads map[ThreadID]*Draft `json:"threads,omitempty"`
	Note    *Draft              `json:"note,omitempty"`
	// Question starts a thread when it is sent.
	Question *Draft `json:"question,omitempty"`
	// Jottings are half-typed words that no send takes along; see [Jot].
	Jottings map[string]string `json:"jottings,omitempty"`
	// Readings say how far each review has been read.
	Readings map[ThreadID]*Reading `json:"readings,omitempty"`
	// Steps are what [Undo] can take back, oldest first.
	Steps []step `json:"undo,omitempty"`

	unknown
}

// Asking stands where a thread's id would, for the question to the agent. The note goes by "".
const Asking ThreadID = "question"

// Loose reports whether the id is the note's or the question's, and so no thread's.
func (id ThreadID) Loose() bool { return id == "" || id == Asking }

// Name is what a sentence calls the thread, the note or the question.
func (id ThreadID) Name() string {
	if id.Loose() {
		return "the " + string(cmp.Or(id, "note"))
	}
	return string(id)
}

// Draft is a thread's unsent answer, or the unsent note or question.
type Draft struct {
	ID string `json:"id"`
	// Choices are option ids, quick replies' texts and the labels of Options; see [Thread.Label].
	Choices []string `json:"choices,omitempty"`
	// Options are the person's own, which the send adds to the thread.
	Options []OwnOption `json:"options,omitempty"`
	Text    string      `json:"text,omitempty"`
	// Rev is the revision of Text, to pass as the next [Write]'s base.
	Rev      int       `json:"rev"`
	Comments []Comment `json:"comments,omitempty"`
	Images   []Image   `json:"images,omitempty"`
	// Status stages resolving, deferring or, with Open, reopening.
	Status Status `json:"status,omitempty"`
	// Decides makes the answer a standing decision when it is sent, under any Topic; see [Stand].
	Decides bool   `json:"decides,omitempty"`
	Topic   string `json:"topic,omitempty"`
	// Alone is set if that starts from the draft alone, and not from the conversation, which a command cannot show first.
	Alone bool `json:"alone,omitempty"`
	// WordedFor tells which answer was staged when the person last worded that decision.
	WordedFor string `json:"worded_for,omitempty"`
	// Rules are the comments that the send makes rules; see [Placed.RuleName].
	Rules []string `json:"rules,omitempty"`
	// Stands is set if that answer has been sent already, so that the mark is something to send by itself.
	Stands bool `json:"stands,omitempty"`
	// KeptBack leaves the draft out of every send that does not name it; see [KeepBack].
	KeptBack bool `json:"kept_back,omitempty"`
	// AsksBack, if set, overrides the question mark; see [AskBack].
	AsksBack *bool `json:"asks_back,omitempty"`
	// Withdraws has asking back take the earlier answer back.
	Withdraws bool `json:"withdraws,omitempty"`
	// KeepDecision leaves the answer's decision as it is; see [KeepDecision].
	KeepDecision bool `json:"keep_decision,omitempty"`
	// Beside are the threads that a note was written beside; see [Beside].
	Beside []ThreadID `json:"beside,omitempty"`
	// Seen is the thread's Rev when the person last looked.
	Seen int `json:"seen,omitempty"`

	unknown
}

// Of returns a thread's draft, the note or the question, or nil.
func (d *Drafts) Of(id ThreadID) *Draft {
	switch id {
	case "":
		return d.Note
	case Asking:
		return d.Question
	}
	return d.Threads[id]
}

// Loose returns the ids of the question and the note, as far as they are staged.
func (d *Drafts) Loose() []ThreadID {
	return slices.DeleteFunc([]ThreadID{Asking, ""}, func(id ThreadID) bool { return !d.Of(id).Staged() })
}

func (d *Drafts) ids() []ThreadID { return append(slices.Collect(maps.Keys(d.Threads)), Asking, "") }

// TextAt returns the reply for "", or else the comment with that key or anchor, with
// its revision. A nil draft has no text, at revision 0.
func (d *Draft) TextAt(anchor string) (text string, rev int) {
	if d == nil {
		return "", 0
	}
	if anchor == "" {
		return d.Text, d.Rev
	}
	if c := firstWhere(d.Comments, func(c Comment) bool { return c.Key() == anchor || c.Anchor == anchor }); c != nil {
		return c.Text, c.Rev
	}
	return "", 0
}

// Staged reports whether a send would have anything to take from d, which may be nil.
func (d *Draft) Staged() bool {
	return d != nil && (d.Speaks() || len(d.Options)+len(d.Rules) > 0 || d.Stands)
}

// Speaks reports whether sending d would add a message to its thread.
func (d *Draft) Speaks() bool { return d.answers() || d.Status != "" }

func (d *Draft) answers() bool { return len(d.Choices) > 0 || d.HasWords() }

// HasWords reports whether d has a reply, a comment or an image.
func (d *Draft) HasWords() bool {
	return !blank(d.Text) || len(d.Images) > 0 || slices.ContainsFunc(d.Comments, Comment.says)
}

func (d *Draft) clone() *Draft {
	c := *d
	c.Comments, c.Images = slices.Clone(d.Comments), slices.Clone(d.Images)
	return &c
}

func (d *Drafts) check() error {
	for id, draft := range d.Threads {
		if draft == nil || id.Number() == 0 {
			return errors.New("it has a draft without a thread, or a thread without a draft")
		}
	}
	return nil
}

func (d *Drafts) clone() *Drafts {
	c := *d
	c.Threads, c.Jottings, c.Steps = map[ThreadID]*Draft{}, map[string]string{}, slices.Clone(d.Steps)
	c.Readings = map[ThreadID]*Reading{}
	maps.Copy(c.Readings, d.Readings)
	maps.Copy(c.Threads, d.Threads)
	maps.Copy(c.Jottings, d.Jottings)
	return &c
}

// put sets a draft; an empty one is removed.
func (d *Drafts) put(id ThreadID, draft *Draft) {
	if draft != nil && !draft.Staged() && draft.Text == "" && len(draft.Comments) == 0 && !draft.decides() {
		draft = nil
	}
	switch {
	case id == "":
		d.Note = draft
	case id == Asking:
		d.Question = draft
	case draft == nil:
		delete(d.Threads, id)
	default:
		d.Threads[id] = draft
	}
}

// unsent returns d without the drafts and the questions that session has already taken, and the
// ids of those. They linger if a send is killed between its two writes.
func (d *Drafts) unsent(session *Session) (left *Drafts, lingering []string) {
	left = d
	for _, id := range d.ids() {
		draft := d.Of(id)
		if draft == nil {
			continue
		}
		rest := draft
		for _, sent := range session.SentDrafts {
			if sent == draft.ID {
				rest, lingering = nil, append(lingering, sent)
				break
			} else if strings.HasPrefix(sent, draft.ID) && len(rest.without([]string{sent}).Comments) < len(rest.Comments) {
				rest, lingering = rest.without([]string{sent}), append(lingering, sent)
			}
		}
		if rest != draft {
			if left == d {
				left = d.clone()
			}
			left.put(id, rest)
			left.forget(id)
		}
	}
	return left, lingering
}

func (d *Drafts) empty() bool {
	return len(d.Threads) == 0 && d.Note == nil && d.Question == nil && len(d.Jottings) == 0 && len(d.Steps) == 0 && len(d.Readings) == 0
}

func (d *Draft) attach(image Image) {
	if !slices.ContainsFunc(d.Images, image.same) {
		d.Images = append(d.Images, image)
	}
}
