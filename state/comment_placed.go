package state

import (
	"cmp"
	"slices"
	"strings"
)

// CommentState is how far a comment has got.
type CommentState string

// The states. All but the first two are for a comment whose thread the agent has handed back.
const (
	CommentUnsent CommentState = "unsent"
	CommentSent   CommentState = "sent"
	// CommentChanged means that the agent changed its lines. It may have a reply as well.
	CommentChanged CommentState = "changed"
	// CommentMoved means that its lines are the same, and stand in another order with the text around them.
	CommentMoved     CommentState = "moved"
	CommentAnswered  CommentState = "answered"
	CommentUntouched CommentState = "untouched"
	// CommentReverted and CommentUnreverted take the place of changed and moved for a [Reversal].
	CommentReverted   CommentState = "reverted"
	CommentUnreverted CommentState = "unreverted"
)

// Word is the state as a person reads it.
func (s CommentState) Word() string {
	if s == CommentUnreverted {
		return "not reverted"
	}
	return string(s)
}

// Placed is a comment, with what has become of its text.
type Placed struct {
	Comment
	State CommentState
	// Now is the place of its own text in the version that is shown. If that text is
	// gone From is 0, and a view must say so and show the quote of the comment's Place.
	Now Place
	// Under is the line of Now's file that a view shows it under: its own last line,
	// or else the last of those that replaced it or came before it. 0 is the top.
	Under int
	// Changed is set if its text is no longer as it was. After is then what stands there now, which may be nothing.
	Changed bool
	After   string
	// AnchorNow is what its heading or node is called now, or "" if that is gone.
	AnchorNow string
	// AboutNow is the [body.Part.About] of that part, or of the one that is gone.
	AboutNow string
	// Pin is the number that a pin shows, which is that of the id that it has or will get.
	Pin int
	// Moved is set if its text or its element has changed only in where it stands.
	Moved bool
	// Reverted is set for a [Reversal] whose changes are back as they were.
	Reverted bool
	// Earlier is its conversation before these words.
	Earlier Exchange
	// Signpost is set if it is no comment, but stands at lines as one does.
	Signpost Signpost

	// path is that of its file in a diff, where Now has the file's id.
	path string
}

func commentIDs(placed []Placed) []CommentID {
	return mapped(placed, func(p Placed) CommentID { return p.ID })
}

// Gone reports whether the text that the comment was made on is no longer there.
func (p Placed) Gone() bool { return p.Now.From == 0 && !p.Now.Whole }

// Where says what the comment is on now or, if that is gone, what it was made on.
func (p Placed) Where() string {
	switch {
	case p.AnchorNow != "":
		return "#" + p.AnchorNow
	case p.Gone() || p.Anchor != "":
		return p.Comment.Where()
	}
	return p.Now.String()
}

// Unseen says how a text has changed that reads the same before and after. For any other it is "".
func (p Placed) Unseen() string {
	switch {
	case p.Kind == Reversal && p.Place.Quote == p.After:
		return "" // Its verdict says it.
	case p.Place.Figure > 0 && p.Changed && p.Now.Picture.Asset == "":
		return "The picture is no longer shown."
	case p.Place.Figure > 0 && p.Changed:
		return "The picture has changed since."
	case p.Changed && p.Now.Whole:
		return "The file has changed since."
	case !p.Changed || p.Gone() || p.Pin != 0 || !slices.Equal(strings.Fields(p.Place.Quote), strings.Fields(p.After)):
		return ""
	case p.Place.OldFrom > 0 && p.Now.OldFrom == 0:
		return "Its new lines are the same, but what it removes is not."
	case p.Place.Old:
		return map[bool]string{true: "It is no longer removed.", false: "Some or all of it is no longer removed."}[p.Place.From == p.Place.To]
	}
	return "Its words are the same. Its spacing, its line endings or what it stands in has changed."
}

// actedOn reports whether the agent has done something to the comment's text.
func (p Placed) actedOn() bool { return p.Changed || p.Moved }

// Pending reports whether the person has yet to accept what the agent made of the comment.
func (p Placed) Pending() bool { return p.Returned && !p.Accepted }

// Comments returns a thread's comments in the order of its texts: those of d, which
// may be nil, and the sent ones on lines. Of one that was sent again, the latest counts.
// It is quick once the texts have been read; see [Texts.Source]. A view that keeps some texts
// on screen gives them as shown: the comments are placed in those versions, which are not read again.
func (ts *Texts) Comments(project string, t *Thread, d *Draft, shown ...*Source) []Placed {
	var unsent []Comment
	if d != nil {
		unsent = d.Comments
	}
	all := slices.DeleteFunc(t.lineComments(), func(sent Comment) bool {
		return slices.ContainsFunc(unsent, func(c Comment) bool { return c.ID == sent.ID })
	})
	placed := ts.placeAll(project, t, append(all, unsent...), shown...)
	for i := len(all); i < len(placed); i++ {
		placed[i].State = CommentUnsent
	}
	sendings := map[CommentID][]Comment{}
	for _, c := range t.sendings() {
		sendings[c.ID] = append(sendings[c.ID], c)
	}
	for i, p := range placed {
		earlier := slices.Clip(sendings[p.ID])
		if p.State != CommentUnsent {
			earlier = earlier[:len(earlier)-1]
		}
		placed[i].Earlier = t.exchangeBefore(p.Comment, earlier)
	}
	ts.sortPlaced(project, t, placed, shown...)
	return placed
}

// shownOr returns the text of that name from among shown, or else as it is now.
func (ts *Texts) shownOr(shown []*Source, project string, t *Thread, name string) *Source {
	if i := slices.IndexFunc(shown, func(src *Source) bool { return src.In == name }); i >= 0 {
		return shown[i]
	}
	return ts.Source(project, t, name)
}

func (ts *Texts) placeAll(project string, t *Thread, comments []Comment, shown ...*Source) []Placed {
	sources := map[string]*Source{}
	placed := make([]Placed, len(comments))
	for i, c := range comments {
		if c.Place.Snapshot == "" { // A heading's or node's, of which only the anchor is known.
			c.Place.In, placed[i].AnchorNow = t.sourceOfAnchor(c.Anchor), c.Anchor
		}
		if sources[c.Place.In] == nil {
			sources[c.Place.In] = ts.shownOr(shown, project, t, c.Place.In)
		}
		placed[i].Comment = c
		ts.place(project, t, &placed[i], sources[c.Place.In])
		placed[i].Comment = comments[i]
	}
	numberPins(t, placed)
	return placed
}

func (ts *Texts) place(project string, t *Thread, p *Placed, shown *Source) {
	if p.Anchor != "" {
		ts.placeAnchor(p, shown)
		return
	}
	switch {
	case p.Place.Figure > 0:
		ts.placePicturePin(project, t, p, shown)
	case p.Place.Element > 0:
		ts.placePin(p, shown)
	case p.Place.Whole:
		ts.placeFile(t, p, shown)
	default:
		ts.placeLines(p, shown)
	}
	if p.Step != "" && shown.Diff != nil && p.Now.From > 0 { // A step is read before its lines, and the replies stay with it.
		p.Under = p.Now.From - 1
	}
	if p.Kind == Reversal {
		ts.checkReversal(t, p, shown)
	}
	switch {
	case !p.Returned:
		p.State = CommentSent
	case p.Reverted:
		p.State = CommentReverted
	case p.Kind == Reversal && p.actedOn() && (shown.Diff == nil || shown.files != nil):
		p.State = CommentUnreverted
	case p.Changed:
		p.State = CommentChanged
	case p.Moved:
		p.State = CommentMoved
	case p.Reply != "":
		p.State = CommentAnswered
	default:
		p.State = CommentUntouched
	}
}

func (ts *Texts) sortPlaced(project string, t *Thread, placed []Placed, shown ...*Source) {
	if len(placed) < 2 {
		return
	}
	names := t.Sources()
	files := map[[2]string]int{}
	for _, name := range names {
		if !slices.ContainsFunc(placed, func(p Placed) bool { return p.Now.In == name && p.Now.Path != "" }) {
			continue
		}
		ids := ts.shownOr(shown, project, t, name).paths()
		for i, id := range ids {
			files[[2]string{name, id}] = i - len(ids) // A file that has left the diff has 0, and so comes last.
		}
	}
	slices.SortStableFunc(placed, func(a, b Placed) int {
		return cmp.Or(
			slices.Index(names, a.Now.In)-slices.Index(names, b.Now.In),
			files[[2]string{a.Now.In, a.Now.Path}]-files[[2]string{b.Now.In, b.Now.Path}],
			cmp.Compare(a.Now.Path, b.Now.Path),
			a.Pin-b.Pin,
			cmp.Or(a.Now.From, a.Under)-cmp.Or(b.Now.From, b.Under),
			a.Place.Start-b.Place.Start,
		)
	})
}
