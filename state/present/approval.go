package present

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Approving reports whether sending d would approve what t reviews, or accept an agent's changes.
func Approving(t *state.Thread, d *state.Draft) bool {
	return d != nil && (t.Approves(d.Choices) || t.OfTurns() && t.Reviews() && slices.Contains(d.Choices, state.AcceptTurns))
}

// Unchecked says, before the send, how many comments an approval leaves untouched and how many files unread. It is "" for none,
// and for a draft that does not approve. Comments are all the thread's, and round is its [state.InReview].
func Unchecked(snap *state.Snapshot, t *state.Thread, comments []state.Placed, round *state.Source) string {
	if !Approving(t, snap.Drafts.Of(t.ID)) {
		return ""
	}
	count := map[state.CommentState]int{}
	for _, kind := range TallyOf(comments).Kinds {
		count[kind.State] = kind.N
	}
	var left []string
	if n := count[state.CommentUntouched]; n > 0 {
		left = append(left, text.Count(n, "comment")+" untouched")
	}
	if n := count[state.CommentUnreverted]; n > 0 {
		left = append(left, text.Count(n, "change")+" not reverted")
	}
	if unread, files := unreadFiles(snap, t, round); unread > 0 {
		left = append(left, fmt.Sprintf("%d of %s unread", unread, text.Count(files, "file")))
	}
	if len(left) == 0 {
		return ""
	}
	last := len(left) - 1
	return map[bool]string{false: "Approving", true: "Accepting"}[t.OfTurns()] + " with " + join(" and ", join(", ", left[:last]...), left[last]) + "."
}

func unreadFiles(snap *state.Snapshot, t *state.Thread, round *state.Source) (unread, files int) {
	if round == nil || round.Diff == nil {
		return 0, 0
	}
	read := snap.ReadMarks(t.ID)
	for _, f := range round.Diff.Files {
		if f.Path() == "" {
			continue
		}
		if files++; !read(state.FileMark(f)) {
			unread++
		}
	}
	return unread, files
}
