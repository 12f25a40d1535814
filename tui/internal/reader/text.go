package reader

import (
	"cmp"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/menu"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// text is the mode of the cursor in the text. Its keys act on the version that is on screen.
type text struct{ *Reader }

// Text returns the mode that has the keys while [Reader.InText].
func (r *Reader) Text() mode.Mode {
	if r.tree.focused {
		return browse{r}
	}
	return text{r}
}

// TextKeys and TreeKeys are the bindings of the text and of the tree, for the help.
func (r *Reader) TextKeys() []mode.Binding { return text{r}.Keys() }
func (r *Reader) TreeKeys() []mode.Binding { return browse{r}.Keys() }

// NeedsPage reports whether a mode acts on the page's stops, so that its keys must wait until the reader is Ready.
func NeedsPage(m mode.Mode) bool {
	switch m.(type) {
	case text, browse, jump, *search:
		return true
	}
	return false
}

func (r text) Keys() []mode.Binding {
	at := page.Stop{Part: new(page.Part)}
	if r.onStop() {
		at = r.selection()[0]
	}
	ranging, file := r.cursor.ranging(), r.fileUnder()
	unsent, sent := r.commentUnder(isUnsent), cmp.Or(r.commentUnder((*state.Placed).Pending), r.commentUnder(isSent))
	pending := sent != nil && sent.Pending()
	onCommits := at.Kind == page.OnCommit || at.Kind == page.OnCommits
	onLine := at.Kind == page.OnLines || at.Kind == page.OnNode
	canChange := onLine && (ranging || !at.Old)
	checks := func(name string, check func(*state.Placed) mode.Action) mode.Binding {
		return mode.Bind(name, func() mode.Action { return check(sent) }).
			Unless(r.Outdated(), "The agent has a newer version. Press {new_version} to see what it made of your comments.").
			Unless(sent == nil, "There is no sent comment here. {next} goes to the next comment.")
	}
	return []mode.Binding{
		mode.Rows(r.step).Doc("next, previous paragraph, item, row, line, node or sent comment"),
		checks("accept_comment", r.accept).Doc("accept a comment as dealt with, and go to the next one; again to take that back").
			FooterIf(pending, "accept", 9),
		checks("send_again", r.sendAgain).Doc("stage a comment to be sent again").FooterIf(pending, "send again", 9),
		mode.Bind("confirm", r.enter).Doc("open the commit, the thread, the file or what is folded; on anything else, comment").FooterIf(opens(at), "open", 9),
		mode.Bind("comment", r.comment).Doc("comment on the lines or the file, edit the staged comment that is here, or reply to the sent one").
			FooterIf(unsent != nil, "edit", 9).FooterIf(IsComment(at) && threadOf(at) == "", "reply", 8).FooterIf(!onCommits, "comment", 8),
		mode.Bind("discard", func() mode.Action { return r.drop(unsent) }).Doc("discard the staged comment that is here").
			Unless(unsent == nil, "There is no staged comment here. {next} goes to the next comment.").Footer("discard", 8),
		mode.Bind("strike", r.selecting(state.Strikeout, r.strike)).Doc("strike the lines out, or take that back").FooterIf(canChange, "strike", 7),
		mode.Bind("replace", r.selecting(state.Suggestion, r.suggest)).Doc("suggest a replacement, starting from the lines as they are").FooterIf(canChange, "replace", 7),
		mode.Bind("revert", r.revert).Doc("ask for the hunk, the range or the file to be put back as it was, or take that back").
			FooterIf(file != nil && file.Change() != nil && !IsComment(at), "revert", 6),
		mode.Bind("range", r.toggleRange).Doc("start or end a range").
			Unless(!ranging && at.Kind != page.OnLines, noRange).FooterIf(!ranging, "range", 5),
		mode.Pair("extend_down", "extend_up", r.extendRange).Doc("extend the range down, up").
			Unless(!ranging && at.Kind != page.OnLines, noRange).FooterIf(ranging, "extend", 8),
		mode.Bind("mark_read", r.markRead).Doc("mark the file as read, which folds it, and go to the next").
			Unless(file == nil || file.Mark == "", "Only a file of a reviewed diff can be marked as read.").Footer("file read", 7),
		mode.Bind("changes", r.flip).Doc("switch between what changed since you looked and the whole").
			Unless(!r.HasChanges(), "Nothing has changed since you last looked.").
			FooterIf(r.page.ShowsChanges, "whole", 7).Footer("changes", 7),
		mode.Bind("jump", mode.Push{Mode: jump(r)}).Doc("then the letter beside a line on screen: comment there").Footer("jump", 9).OnRule(),
		mode.Bind("search", r.openSearch).Doc("search; a capital makes case count").Footer("search", 7).OnRule(),
		mode.Pair("next_match", "previous_match", r.searchAgain).Doc("next, previous match").
			Unless(r.search == "", "Press {search} to search first.").Footer("next", 8).OnRule(),
		mode.Bind("outline", OpenPicture{}).Unless(!r.onPicture(at), "There is no picture here.").Footer("picture", 9).OnRule(),
		mode.Bind("outline", r.openOutline).Doc("the tree of a diff's files, or the outline of headings and nodes; on a picture, open it in the browser").
			Unless(!r.Has(func(s page.Stop) bool { return s.Label != "" }), "This text has no headings or files.").
			FooterIf(r.HasTree(), "files", 8).Footer("outline", 5).OnRule(),
		mode.Pair("next_section", "previous_section", r.goBy("heading or hunk", startsSection)).Doc("next, previous heading or hunk").
			FooterIf(r.Has(func(s page.Stop) bool { return s.StartsHunk }), "hunk", 6).FooterIf(r.Has(startsSection), "heading", 4).OnRule(),
		mode.Pair("next_file", "previous_file", r.goBy("file", StartsFile)).Doc("next, previous file").
			FooterIf(r.Has(StartsFile), "file", 6).OnRule(),
		mode.Pair("next_step", "previous_step", r.nextStep).Doc("next, previous step of the agent's walkthrough").
			Unless(!r.HasSteps(), "The agent has given no walkthrough here.").Footer("step", 9).OnRule(),
		mode.Pair("next", "previous", r.nextComment).Doc("next, previous comment").
			Unless(!r.HasComments(), "There are no comments here yet. Press {comment} to write one.").Footer("comments", 6).OnRule(),
		mode.Ends(r.goToEnd).Doc("the end, the start"),
		mode.Pair("more", "less", func(by int) { r.showCommits(by > 0) }).Unless(!onCommits, "No commit is here."),
		mode.Bind("more", r.showMore).Doc("show more lines around the changes, or unfold the file or the commits").
			Unless(file == nil || !file.Title.Folded && file.Hidden == 0, "There is no more to show here.").Footer("more", 7).OnRule(),
		mode.Bind("less", r.showLess).Doc("show the usual lines again, or fold the file or the commits").
			Unless(file == nil || r.Openings[file.ID()].More == 0 && file.Title.Unit == nil, "Only a file of a diff can be folded."),
		mode.Bind("open_line", r.editFile).Doc("open the file at this line in your editor").Waits().
			Unless(at.Path == "" || r.page.Source(at.In) == nil, "This text is in no file."),
		mode.Bind("back", r.endRange).Unless(!ranging, "No range is begun.").Footer("cancel", 6),
		mode.Bind("back", r.LeaveText).Doc("end the range, or go back to the list").FooterIf(!ranging, "list", 6),
	}
}

const noRange = "A range starts on a line of the text."

// step moves by one stop. A range stays among the lines of its own text.
func (r text) step(by int) {
	at := r.under()
	tall, goesOn := at.Last-at.First >= r.height && r.inView(at), by > 0 && at.Last >= r.top+r.height || by < 0 && at.First < r.top
	switch {
	case tall && goesOn: // What is taller than the screen is scrolled through, and not passed over.
		r.Scroll(by)
	case r.cursor.ranging():
		r.stepTo(by, func(s page.Stop) bool { return sameText(s, r.page.Stops[r.cursor.fromIndex]) })
	case !r.stepTo(by, isStep):
		r.Scroll(by)
	}
}

// stepTo goes to the next or the previous stop that is wanted. Side by side it goes by rows, and keeps to its side wherever a row has both.
func (r text) stepTo(by int, wanted func(page.Stop) bool) bool {
	c, from := &r.cursor, r.under()
	if r.beside(c.index) != c.index {
		c.side = from.Side
	}
	if !r.seekStop(by, byLeast, func(s page.Stop) bool { return wanted(s) && !sharesRow(s, from) }) {
		return false
	}
	if r.under().Side != cmp.Or(c.side, page.NewSide) {
		r.goTo(r.beside(c.index), byLeast)
	}
	return true
}

func sharesRow(a, b page.Stop) bool { return a.Side != page.WholeRow && a.First == b.First }

// isStep passes over a staged comment that its line stands for. Else the words for the next line would be added to it.
func isStep(s page.Stop) bool {
	return !IsComment(s) || !isUnsent(s.Comment) || s.Comment.Gone() || isPhrase(s.Comment) || s.Comment.Place.Figure > 0
}

func (r text) goToEnd(by int) {
	if by < 0 {
		r.top, r.anchor = 0, page.Address{}
		r.goTo(0, ifAway)
		return
	}
	r.goTo(len(r.page.Stops)-1, byLeast)
}

func (r text) toggleRange() {
	if c := &r.cursor; c.ranging() {
		r.endRange()
	} else {
		c.from, c.fromIndex = c.at, c.index
	}
}

func (r text) extendRange(by int) {
	if !r.cursor.ranging() {
		r.toggleRange()
	}
	r.step(by)
}

func startsSection(s page.Stop) bool { return s.StartsHunk || s.IsHeading() }

// StartsFile reports whether a stop is a file's title.
func StartsFile(s page.Stop) bool { return s.Kind == page.OnFile }

// IsComment reports whether a stop is a comment.
func IsComment(s page.Stop) bool { return s.Kind == page.OnComment }

// goBy returns the move to the next or the previous of some kind of stop.
func (r text) goBy(noun string, wanted func(page.Stop) bool) func(int) mode.Action {
	return func(by int) mode.Action {
		from := r.under()
		if !r.seekStop(by, toTop, func(s page.Stop) bool { return wanted(s) && !sharesRow(s, from) }) {
			return mode.Say("There is no %s %s.", noun, map[int]string{1: "below", -1: "above"}[by])
		}
		if r.under().StartsHunk {
			r.top = r.under().First - min(state.UsualContext+2, r.height/3)
			r.cursor.seek, r.anchor = 0, page.Address{}
		}
		return nil
	}
}

// OpenPicture asks for the thread to be opened in the browser, which draws its pictures.
type OpenPicture struct{}

// onPicture reports whether a stop is a picture or a pin on one, or is in a thread that reviews one.
func (r text) onPicture(at page.Stop) bool {
	reviewed := r.page.Source(state.InReview)
	return at.ShowsPicture || IsComment(at) && at.Comment.Place.Figure > 0 || reviewed != nil && reviewed.IsPicture()
}

// openOutline goes into the tree of a reviewed diff. Of anything else it lists the headings, the nodes and the files.
func (r text) openOutline() mode.Action {
	if r.HasTree() {
		return r.enterTree
	}
	var items []menu.Item
	current := 0
	for i, s := range r.page.Stops {
		if s.Label == "" {
			continue
		}
		if i <= r.cursor.index {
			current = len(items)
		}
		it := menu.Item{Label: s.Label, Indent: s.Depth, Pick: func() { r.Seek(s.Address) }}
		switch {
		case s.Kind == page.OnFile && s.File.Title.Read:
			it.Status = s.File.Counts + r.Good("  ✓ read")
		case s.Kind == page.OnFile:
			it.Status = s.File.Counts
		case s.Anchor != "":
			it.Detail = "#" + s.Anchor
		}
		items = append(items, it)
	}
	return mode.Push{Mode: menu.New(&r.Palette, "Outline", items, current)}
}
