package reader

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// CanAsk reports whether the cursor is on something that a question can be about.
func (r *Reader) CanAsk() bool {
	return r.onStop() && !r.tree.focused && r.under().Kind != page.OnCommit && r.under().Kind != page.OnCommits
}

// Ask opens the editor on a question about what is under the cursor.
func (r *Reader) Ask() mode.Action {
	in, at := text{r}, r.under()
	if p := in.commentUnder(func(p *state.Placed) bool { return isUnsent(p) && p.Kind == state.Query }); p != nil {
		return in.editComment(p.Comment, p.Key(), p.Where(), "")
	}
	if IsComment(at) && at.Comment.ID != "" || stepOf(at) > 0 {
		return in.reply(at.Comment, state.Query)
	}
	return in.selecting(state.Query, in.editNew)
}

// noteAnswers keeps track of the questions that the agent has yet to answer, and of the answers that have been in the window.
func (r *Reader) noteAnswers() {
	for i := range r.page.Comments.All {
		if p := &r.page.Comments.All[i]; p.Kind == state.Query && p.State == state.CommentSent {
			if r.awaited == nil {
				r.awaited = map[state.CommentID]bool{}
			}
			r.awaited[p.ID] = true
		}
	}
	if len(r.awaited) == 0 {
		return
	}
	from, to := r.page.Within(r.top, r.height)
	for _, s := range r.page.Stops[from:to] {
		if r.isUnseenAnswer(s) && r.inView(s) && (s.Last < r.top+r.height || s.First <= r.top+r.height/2) {
			delete(r.awaited, s.Comment.ID)
		}
	}
}

func (r *Reader) isUnseenAnswer(s page.Stop) bool {
	return IsComment(s) && s.Comment.Reply != "" && r.awaited[s.Comment.ID]
}

// unseenAnswer returns the stop of an answer that came out of sight, or -1.
func (r *Reader) unseenAnswer() int {
	if !slices.ContainsFunc(r.page.Comments.All, func(p state.Placed) bool { return p.Reply != "" && r.awaited[p.ID] }) {
		return -1
	}
	return slices.IndexFunc(r.page.Stops, r.isUnseenAnswer)
}

// answerNews says that there is such an answer, or is "".
func (r *Reader) answerNews() string {
	i := r.unseenAnswer()
	if i < 0 {
		return ""
	}
	at, where := r.page.Stops[i], " is answered, below. "
	if at.First < r.top {
		where = " is answered, above. "
	}
	return r.Dim(string(at.Comment.ID)+where) + r.Accent(r.Pages.Keys.Label("next")) + r.Dim(" goes there")
}

// nextComment goes to the next or the previous one, but first to an answer that has not been seen.
func (r text) nextComment(by int) {
	if i := r.unseenAnswer(); i >= 0 && by > 0 {
		r.goTo(i, ifAway)
		return
	}
	r.seekAround(by, IsComment)
}
