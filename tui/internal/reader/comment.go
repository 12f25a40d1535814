package reader

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// commentUnder returns the wanted comment that the cursor is on, or that is on the cursor's text, or nil.
// A line does not stand for a staged comment on some of its words, since it may have several.
func (r text) commentUnder(wanted func(*state.Placed) bool) *state.Placed {
	if !r.onStop() || r.cursor.ranging() {
		return nil
	}
	at := r.under()
	for _, p := range r.page.Comments.In[at.In] {
		if wanted(p) && (at.Comment == p || at.IsUnder(p) && (!isUnsent(p) || !isPhrase(p))) {
			return p
		}
	}
	return nil
}

func isUnsent(p *state.Placed) bool { return p.State == state.CommentUnsent }

func isSent(p *state.Placed) bool { return p.State != state.CommentUnsent && !p.IsSignpost() }

func isPhrase(p *state.Placed) bool { return p.Place.Words != "" }

// RuleName returns the name of the person's own comment that is under the cursor, or ""; see [state.Stand].
func (r *Reader) RuleName() string {
	if p := cmp.Or(text{r}.commentUnder(isUnsent), text{r}.commentUnder(isSent)); p != nil && !r.tree.focused {
		return p.RuleName()
	}
	return ""
}

// OpenCommit asks for one of a review's commits to be reviewed by itself.
type OpenCommit struct {
	Thread *state.Thread
	Hash   string
}

// opens reports whether a stop leads somewhere: to a commit, a thread or a file, or to what is folded.
func opens(at page.Stop) bool {
	return at.Kind == page.OnEntry || at.Kind == page.OnCommit || at.Kind == page.OnCommits || threadOf(at) != "" || StartsFile(at) && at.File.Title.Folded
}

// enter opens what is under the cursor, or else comments on it.
func (r text) enter() mode.Action {
	switch at := r.selection()[0]; {
	case !opens(at):
		return r.comment()
	case threadOf(at) != "":
		return Visit{threadOf(at)}
	case at.Kind == page.OnCommit:
		return OpenCommit{r.Shown(), at.Commit}
	case at.Kind == page.OnCommits:
		r.showCommits(!r.page.ShowsAllCommits(r.Shown().Review))
	case at.Kind == page.OnEntry:
		r.openFile(at.File)
	default:
		r.showMore()
	}
	return nil
}

// comment opens the editor on what is under the cursor. On a sent comment that is a reply.
func (r text) comment() mode.Action {
	at, t := r.selection()[0], r.Shown()
	switch p := r.commentUnder(isUnsent); {
	case p != nil:
		return r.editComment(p.Comment, p.Key(), p.Where(), "")
	case IsComment(at) && threadOf(at) == "":
		return r.reply(at.Comment, state.Remark)
	case at.Anchor != "" && len(r.selection()) == 1:
		key, err := r.Pages.Texts.AnchorKey(r.Snap.Project, t, r.Snap.Drafts.Of(t.ID), at.Anchor)
		if err != nil {
			return err
		}
		return r.editComment(state.Comment{}, key, fmt.Sprintf("%s#%s", t.ID, at.Anchor), "")
	}
	return r.selecting(state.Remark, r.editNew)
}

// Comment is the key for a comment, which a paste in the text also stands for.
func (r *Reader) Comment() mode.Action {
	if r.tree.focused {
		return browse{r}.onFile(text{r}.comment)
	}
	return text{r}.comment()
}

func (r text) editNew(c state.Comment, key string) mode.Action {
	return r.editComment(c, key, c.Where(), "")
}

func (r text) reply(to *state.Placed, kind state.CommentKind) mode.Action {
	if to.IsSignpost() {
		c := to.StepReply(kind)
		return r.editComment(c, c.KeyAmong(r.page.Comments.All), strings.ToLower(to.Signpost.Heading()), "")
	}
	c := state.Comment{ID: to.ID, Kind: kind, Follows: true}
	return r.editComment(c, c.Key(), to.Where(), "")
}

func titleFor(c state.Comment, where string) (title, placeholder string) {
	switch {
	case c.Kind == state.Query:
		return "Ask about " + where, "Your question"
	case c.Step != "" && !c.Follows:
		return "Reply to " + where, ""
	case c.Follows:
		return "Reply on " + string(c.ID), ""
	case c.Kind == state.Strikeout:
		return "Strike out " + where, "Why? (optional)"
	case c.Kind == state.Reversal:
		return "Revert " + where, "Why? (optional)"
	case c.Kind == state.Suggestion:
		return "Replace " + where + " with", "Nothing, which strikes it out"
	}
	return "Comment on " + where, ""
}

// editComment opens the editor of the comment with that key, unless it would be refused. If it has no words yet, it starts with those.
func (r text) editComment(c state.Comment, key, where, start string) mode.Action {
	title, placeholder := titleFor(c, where)
	w := r.editors.Draft(queue.Slot{Thread: r.thread, Anchor: key}, r.Seen(r.Shown()), title, placeholder)
	w.Inline = r.under().Kind != page.OnNode // An editor in the middle of a diagram would cut it in two.
	w.Left = r.endRange
	if w.Text == "" {
		w.Prefill(start)
	}
	if c.Kind == state.Suggestion && strings.TrimSpace(w.Text) != "" {
		w.Emptied = mode.Steps{mode.Act(state.Annotate{Thread: w.Thread, Key: key, Seen: w.Seen}), r.answered()}
	}
	if len(w.Text) > state.MaxText {
		return mode.Say("That is too much to replace at once. Take fewer lines, or press {comment} to comment.")
	}
	return mode.Steps{mode.Try{Action: state.Edit{Thread: w.Thread, Anchor: w.Anchor, To: "?", Seen: w.Seen}}, mode.Push{Mode: w}}
}

func (r text) answered() mode.Action { return mode.Answered{Session: r.Snap.ID, Thread: r.thread} }

func (r text) strike(_ state.Comment, key string) mode.Action {
	strike := state.Strike{Thread: r.thread, Key: key, Toggle: true, Seen: r.Seen(r.Shown())}
	return mode.Steps{mode.Act(strike), r.answered(), r.endRange, func() { r.cursor.seek = byLeast }}
}

// suggest opens the editor with the lines as they are.
func (r text) suggest(c state.Comment, key string) mode.Action {
	return r.editComment(c, key, c.Where(), r.source(c.Place.In).TextAt(c.Place))
}

// revert asks for changes to be put back, or takes that back. The cursor goes to the request, where a reason can be added.
func (r text) revert() mode.Action {
	if at := r.under(); IsComment(at) && isUnsent(at.Comment) && at.Comment.Kind == state.Reversal {
		return r.drop(at.Comment)
	}
	return r.selecting(state.Reversal, func(c state.Comment, key string) mode.Action {
		toggle := r.strike(c, key)
		if _, staged := r.stagedAt(key); staged {
			return toggle
		}
		return mode.Steps{toggle, func() { r.cursor.staged = key }, mode.Say("Staged a request to revert %s. Press {comment} to say why.", c.Where())}
	})
}

func (r *Reader) stagedAt(key string) (state.Comment, bool) {
	if d := r.Snap.Drafts.Of(r.thread); d != nil {
		for _, c := range d.Comments {
			if c.Key() == key {
				return c, true
			}
		}
	}
	return state.Comment{}, false
}

func (r text) drop(p *state.Placed) mode.Action {
	return mode.Steps{mode.Act(state.Drop{Thread: r.thread, Key: p.Key()}), mode.Say("Discarded the comment. Press {undo} to bring it back.")}
}

// accept says that a comment is dealt with or, pressed again, that it is not.
func (r text) accept(p *state.Placed) mode.Action {
	accept := mode.Act(state.Accept{Thread: r.thread, Comment: p.ID, Off: p.Accepted})
	switch {
	case !p.Returned:
		return mode.Say("The agent has yet to answer %s.", p.ID)
	case p.Accepted:
		return mode.Steps{accept, mode.Say("%s is open again.", p.ID)}
	}
	return mode.Steps{accept, r.nextToCheck(p, "is dealt with")}
}

func (r text) sendAgain(p *state.Placed) mode.Action {
	again := state.Repeat{Thread: r.thread, Comment: p.ID, Seen: r.Seen(r.Shown())}
	return mode.Steps{mode.Act(again), r.answered(), r.nextToCheck(p, "goes with your next send")}
}

func (r text) nextToCheck(done *state.Placed, outcome string) func() mode.Action {
	return func() mode.Action {
		if r.seekAround(1, func(s page.Stop) bool { return isPending(s) && s.Comment.ID != done.ID }) {
			return mode.Say("%s %s.", done.ID, outcome)
		}
		return mode.Say("%s %s. That was the last one to check.", done.ID, outcome)
	}
}
