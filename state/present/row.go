package present

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Row is a thread with its session.
type Row struct {
	Snapshot *state.Snapshot
	*state.Thread
}

// Item names the row's thread.
func (r Row) Item() state.Item { return state.Item{Session: r.Snapshot.ID, Thread: r.ID} }

// Draft returns the thread's draft, or nil.
func (r Row) Draft() *state.Draft { return r.Snapshot.Drafts.Of(r.ID) }

// Needs reports whether the thread is unanswered and has no draft that is ready to go.
func (r Row) Needs() bool { return r.Snapshot.Needs(r.Thread) }

// Calls is [Row.Needs], or a need that cannot be met here.
func (r Row) Calls() bool { return r.Needs() || r.Prompting() }

// ToCheck reports whether the agent has finished the thread, and the person has no word on that ready to go.
func (r Row) ToCheck() bool {
	return r.Finished() && (!r.Draft().Staged() || r.Draft().Flagged(r.Thread))
}

// Dismissed reports whether a status that was just staged leads on from the thread. It does from a finished fix,
// and to the send screen. Elsewhere the cursor stays, so that the same key takes the status back.
func (r Row) Dismissed(s Status) bool {
	if r.Mark() != Staged || r.Draft().Status == "" {
		return false
	}
	return r.Finished() && r.Draft().Status == state.Resolved || r.Unanswered() && s.Complete()
}

// Mark says where a thread or a session stands. A view has a glyph or an icon for each.
type Mark string

// The marks.
const (
	Held     Mark = "flagged"
	Staged   Mark = "staged"
	Unread   Mark = "unread"
	Waiting  Mark = "waiting"
	Working  Mark = "working"
	Done     Mark = "done"
	Deferred Mark = "deferred"
	Resolved Mark = "resolved"
	// Prompting and AtRest are for an agent's own thread.
	Prompting Mark = "prompting"
	AtRest    Mark = "turn"
)

// Marks returns them all, in the order that the help lists them.
func Marks() []Mark {
	return []Mark{Unread, Prompting, Staged, Held, Waiting, Working, Done, Deferred, Resolved, AtRest}
}

// Marks returns those that the list's rows have.
func (l List) Marks() []Mark {
	shown := lists.Map(l.Rows, Row.Mark)
	return lists.Where(Marks(), func(m Mark) bool { return slices.Contains(shown, m) })
}

// Mark returns the row's, in which a draft comes first.
func (r Row) Mark() Mark {
	switch d := r.Draft(); {
	case d.Flagged(r.Thread):
		return Held
	case d.Staged():
		return Staged
	case r.Prompting():
		return Prompting
	}
	return MarkOf(r.Thread)
}

// MarkOf says where a thread stands, leaving its draft aside.
func MarkOf(t *state.Thread) Mark {
	if t.Owed() && t.Progress == state.Working {
		return Working
	}
	return [...]Mark{Unread, Done, Waiting, Deferred, Resolved, AtRest}[LaneOf(t)]
}

// Gist is what a row says of its answer: what is staged, or else how far the last one has got.
type Gist struct {
	// Short is a word or two, and Long is for a row with a line to spare.
	Short, Long string
	// More is set if something is staged beside the choice in Short.
	More bool
	// Delivery is that of an answer that the agent has not started on.
	Delivery state.Delivery
}

// Gist sums up the row's answer.
func (r Row) Gist() Gist {
	switch {
	case r.Draft().Staged():
		return r.draftGist()
	case r.Prompting():
		return Gist{}
	case r.OfTurns() && r.Lane() != state.WaitingLane:
		return turnGist(r.Thread)
	case r.Unanswered() && r.Team.Automatic.Decision == "":
		return Gist{}
	case r.AskedAgain != "":
		outcome, _ := r.Outcome()
		return Gist{Short: "withdrawn, now " + string(r.AskedAgain), Long: outcome}
	case r.AskedBack() && !r.Unanswered():
		return Gist{Short: "asked back", Long: "Asked back"}
	case r.Team.Automatic.Decision != "" && !r.Overruled():
		id := string(r.Team.Automatic.Decision)
		return Gist{Short: "by " + id, Long: "Answered by " + id}
	}
	answer := r.Answer().String()
	if r.OfTurns() {
		answer = "" // All that was said on its turns is no one answer.
	}
	switch mark := MarkOf(r.Thread); mark {
	case Unread:
		return Gist{}
	case Deferred:
		return Gist{Long: answer}
	case Working, Done:
		return Gist{Short: string(mark), Long: answer}
	case Waiting:
		for i, m := range slices.Backward(r.Messages) {
			if m.By == state.PersonSide {
				return Gist{Short: answer, Long: answer, Delivery: r.Snapshot.DeliveryOf(r.Thread, i)}
			}
		}
	default:
	}
	return Gist{Short: answer, Long: answer}
}

func (r Row) draftGist() Gist {
	d := r.Draft()
	g := Gist{Short: DraftWord(r.Thread, d)}
	g.More = len(d.Choices) > 0 && (d.Text != "" || d.Decides || len(d.Comments)+len(d.Images) > 0)
	g.Long = cmp.Or(join(" · ", Labels(r.Thread, d.Choices), Verb(d.Status), Brief(d.Text), text.Some(len(d.Comments), "comment"), text.Some(len(d.Images), "image")), g.Short)
	if onlyComments(d) && len(r.Questions) == 0 {
		g.Short = text.Count(len(d.Comments), "comment")
	}
	if d.Flagged(r.Thread) {
		g.Short = "changed"
	} else if d.KeptBack {
		g = Gist{Short: "kept back", Long: "Kept back: " + g.Long}
	}
	return g
}

// DraftWord is a draft in a word or two: "Fix, resolve", or "reply". On a teammate's question it says whether words answer.
func DraftWord(t *state.Thread, d *state.Draft) string {
	words := "reply"
	switch {
	case !d.Speaks() && len(d.Options) > 0:
		words = "new option"
	case !d.Speaks() && len(d.Rules) > 0:
		words = "rule"
	case !d.Speaks():
		words = "decision"
	case d.WouldAskBack(t):
		words = "ask back"
	case len(t.Questions) > 0:
		words = "answer"
	}
	return cmp.Or(join(", ", Labels(t, d.Choices), strings.ToLower(Verb(d.Status))), words)
}

// DraftLine is [DraftWord] with the comments that go along: "Approve, with 3 comments".
func DraftLine(t *state.Thread, d *state.Draft) string {
	if onlyComments(d) && len(t.Questions) == 0 {
		return text.Count(len(d.Comments), "comment")
	}
	return join(", with ", DraftWord(t, d), text.Some(len(d.Comments), "comment"))
}

func onlyComments(d *state.Draft) bool {
	return len(d.Comments) > 0 && len(d.Choices) == 0 && d.Status == "" && d.Text == ""
}
