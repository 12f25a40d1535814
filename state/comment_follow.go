package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/follow"
	"github.com/yourcall-mcp/yourcall/state/internal/phrase"
	"github.com/yourcall-mcp/yourcall/state/lists"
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
	// Pin is the number that a pin shows, which is that of the id that it has or will get.
	Pin int
	// Moved is set if its text or its element has changed only in where it stands.
	Moved bool
	// Reverted is set for a [Reversal] whose changes are back as they were.
	Reverted bool
	// Earlier is its conversation before these words.
	Earlier Exchange

	// about is the [body.Part.About] of that part.
	about string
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
	sendings := t.sendings()
	for i, p := range placed {
		earlier := lists.Where(sendings, func(c Comment) bool { return c.ID == p.ID })
		if p.State != CommentUnsent {
			earlier = earlier[:len(earlier)-1]
		}
		placed[i].Earlier = exchangeBefore(p.Comment, earlier)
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
		ts.place(t, &placed[i], sources[c.Place.In])
		placed[i].Comment = comments[i]
	}
	numberPins(t, placed)
	return placed
}

func (ts *Texts) place(t *Thread, p *Placed, shown *Source) {
	if p.Anchor != "" {
		ts.placeAnchor(p, shown)
		return
	}
	switch {
	case p.Place.Element > 0:
		ts.placePin(p, shown)
	case p.Place.Whole:
		ts.placeFile(t, p, shown)
	default:
		ts.placeLines(p, shown)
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

func (ts *Texts) placeLines(p *Placed, shown *Source) {
	found := ts.follow(p.Place, shown)
	p.Now, p.Under = shown.place(found.path, p.Place.Old, found.At), found.Near
	if f := shown.File(found.path); f != nil {
		p.path = f.Path()
	}
	if !p.Gone() {
		p.Now.Start, p.Now.End = found.words.Start, found.words.End
	}
	removesOthers := ts.placeOldLines(p, shown)
	if shown.live != nil {
		found = ts.follow(p.Place, shown.live)
	}
	p.Changed, p.After = found.Changed, CutQuote(found.after, mostNamed, maxQuote)
	if removesOthers && !p.Changed {
		p.Changed, p.After = true, p.Place.Quote
	}
	p.Moved = found.Moved && !p.Changed
}

// placeOldLines follows the old side of a comment that is on both, and reports whether that has changed.
func (ts *Texts) placeOldLines(p *Placed, shown *Source) bool {
	was := p.Place
	switch {
	case was.OldFrom == 0:
		return false
	case was.Against != "": // An earlier version never changes.
		p.Now.OldFrom, p.Now.OldTo, p.Now.Against = was.OldFrom, was.OldTo, was.Against
		return false
	}
	found := ts.follow(Place{In: was.In, Snapshot: was.Snapshot, Path: was.Path, Old: true, From: was.OldFrom, To: was.OldTo}, shown)
	if !found.Changed && !p.Gone() {
		p.Now.OldFrom, p.Now.OldTo = found.At.First, found.At.Last
	}
	return found.Changed
}

// placeFile follows a comment on a whole file. Any change to that is one to the comment's text.
func (ts *Texts) placeFile(t *Thread, p *Placed, shown *Source) {
	p.Now, p.Changed = shown.place(p.Place.Path, false, body.Span{}), p.Place.Snapshot != cmp.Or(shown.live, shown).Snapshot
	p.Now.Whole, p.Now.Against = true, p.Place.Against
	if shown.Diff == nil || !p.Changed {
		return
	}
	var was *diff.File
	f := shown.File(p.Place.Path)
	if then := ts.version(t, p.Place.In, p.Place.Snapshot); then != nil && then.File(p.Place.Path) != nil {
		was = then.File(p.Place.Path)
		f = successor(was, then, shown)
	}
	if p.Now.Whole = f != nil; f != nil {
		p.Now.Path, p.path = f.ID(), f.Path()
		sameContent := was != nil && f.NewID != "" && was.NewID == f.NewID && was.NewMode == f.NewMode && was.NewPath == f.NewPath
		p.Changed = !sameContent && (was == nil || FileMark(was) != FileMark(f))
	}
}

// followed is where some lines are in another version of their text.
type followed struct {
	follow.Result
	// path is the id of their file there, and after the text of Instead.
	path, after string
	// words is where a phrase is in the text of At or, if that is gone, of Instead.
	words phrase.Span
	// reverted is kept by [Texts.checkReversal], with Changed.
	reverted bool
}

// follow finds a place in another version of its text.
func (ts *Texts) follow(p Place, now *Source) followed {
	current := now.File(p.Path)
	if sameContent := current != nil && p.Content != "" && p.Content == current.NewID; sameContent || p.Snapshot == now.Snapshot {
		return followed{Result: follow.Result{At: body.Span{First: p.From, Last: p.To}, Near: p.To}, path: now.entryOf(p), words: phrase.Span{Start: p.Start, End: p.End}}
	}
	if lines := p; p.End > 0 {
		lines.Start, lines.End = 0, 0
		key := fmt.Sprint(now.Snapshot, now.prose(), Comment{Place: p}.Key())
		return ts.followed.Of(key, len(p.Quote), func() followed { return ts.followPhrase(p, now, ts.follow(lines, now)) })
	}
	// A view places every comment again whenever a draft changes, so the search is made only once.
	key := fmt.Sprintf("%s %s %t %t %t %d %d %s", p.Snapshot, now.Snapshot, now.prose(), now.Diff != nil, p.Old, p.From, p.To, p.Path)
	if f, ok := ts.followed.Get(key); ok {
		return f
	}
	from, file, stored := ts.earlierRows(p, now)
	if !stored {
		return search(p, from, now, file, follow.New)
	}
	// Comments that were made in one version of one file share the work.
	f := search(p, from, now, file, func(before, after []string, prose bool) *follow.Map {
		const bytesOfARow = 200
		versions := fmt.Sprintf("%s %s %t %t %s", p.Snapshot, now.Snapshot, prose, p.Old, p.Path)
		return ts.maps.Of(versions, bytesOfARow*(len(before)+len(after)), func() *follow.Map { return follow.New(before, after, prose) })
	})
	ts.followed.Put(key, f, len(f.after))
	return f
}

// earlierRows returns the rows that a place was made in, and the id of their file in a later version of a diff.
// If their version is not stored, the place's quote stands in for it.
func (ts *Texts) earlierRows(p Place, now *Source) (from *side, file string, stored bool) {
	if f := now.File(p.Path); f != nil && f.NewPath != "" && now.files != nil {
		if content, ok := now.files.Content(p.Content); ok {
			return contentSide(content), p.Path, true
		}
	}
	if now.Diff == nil {
		if content, ok := ts.snapshot(p.Snapshot); ok {
			return ts.newSource(Source{Snapshot: p.Snapshot, Text: content}).whole(), p.Path, true
		}
	} else if before := ts.diffVersion(p.Snapshot); before != nil {
		was, file := before.File(before.entryOf(p)), p.Path
		if was != nil {
			file = cmp.Or(successor(was, before, now), was).ID()
		}
		return fileSide(was, p.Old), file, true
	}
	return &side{rows: splitLines(quotesInPlace(p))}, p.Path, false
}

// search looks for a place's rows in one file only. Lines that have gone to another are gone.
func search(p Place, from *side, now *Source, file string, relate func(before, after []string, prose bool) *follow.Map) followed {
	to := now.side(file, p.Old)
	rows, ok := from.rowsOf(p)
	if !ok || len(to.rows) == 0 {
		return followed{Result: follow.Result{Changed: true}, path: file}
	}
	r, found := follow.InSharedEnd(from.rows, to.rows, rows)
	if !found || now.prose() {
		r = relate(from.rows, to.rows, now.prose()).Follow(rows)
	}
	r.Moved = r.Moved && !p.Old
	// Lines whose removal was commented on have changed if any of them is now kept.
	kept := p.Old && !r.Changed && from.removed(rows) > to.removed(r.At)
	if kept || !r.Changed && from.endsOpen(rows) != to.endsOpen(r.At) {
		r.Changed, r.Instead = true, r.At
	}
	after := to.text(r.Instead)
	// Rows become the file's lines.
	r.Near = to.linesOf(cmp.Or(r.At, r.Instead, body.Line(r.Near))).Last
	r.At, r.Instead = to.linesOf(r.At), to.linesOf(r.Instead)
	return followed{Result: r, path: file, after: after}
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
