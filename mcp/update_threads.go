package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func updateThreads() tool {
	thread := field{name: "threads", kind: object, list: true, fields: []field{
		{name: "id", kind: str, required: true},
		{name: "message", kind: str},
		{name: "status", kind: str, enum: []string{"open", "resolved", "deferred"}},
		{name: "progress", kind: str, enum: []string{"working", "done"}},
		{name: "commit", kind: str, about: "The fix; its diff is shown"},
		{name: "paths", kind: str, list: true, about: "Further files of an uncommitted fix"},
		stepsField,
		{name: "comments", kind: object, list: true, about: "Answer the user's line comments, such as C2", fields: []field{
			{name: "id", kind: str, required: true}, {name: "reply", kind: str, required: true},
		}},
		{name: "title", kind: str},
		{name: "body", kind: str},
		formatField,
		{name: "location", kind: str},
		tagsField,
		repliesField,
		{name: "options", kind: object, list: true, about: "One without id is new", fields: append(optionFields(false),
			field{name: "id", kind: str},
			field{name: "status", kind: str, enum: []string{"live", "explored", "recommended", "eliminated", "selected"}},
			field{name: "reason", kind: str},
		)},
	}}
	return tool{
		name: "update_threads",
		about: "Reply on threads, report progress, resolve or edit them; all or nothing. A message asks the user again, unless status or " +
			"progress is set. To hand a review back, edit the files and send a message: it is read anew. progress done shows the user your fix, committed or not; " +
			"status resolved closes a thread. One call can close many. selected records a choice made in your chat, and needs a reason.",
		fields:  []field{thread, summaryField, {name: "activity", kind: str, about: `A line of progress; "" clears it`}, waitField},
		inRound: true,
		run:     func(c *call) (reply, error) { return runUpdateThreads(c, thread) },
	}
}

// blank reports whether u asks for nothing. An empty body, location, commit, walkthrough or list
// of tags or quick replies clears it; any other empty value is as good as absent.
func blank(u state.Update) bool {
	words := u.Message + u.Commit + string(u.Status) + string(u.Progress) + string(u.Format)
	if u.Title != nil {
		words += *u.Title
	}
	return strings.TrimSpace(words) == "" && !u.ClearProgress && !u.ClearCommit && len(u.Paths) == 0 && u.Walkthrough == nil &&
		u.Body == nil && u.Location == nil && u.Tags == nil && u.QuickReplies == nil && len(u.Comments) == 0 &&
		!slices.ContainsFunc(u.Options, func(o state.OptionChange) bool {
			return o.ID == "" || o.Pros != nil || o.Cons != nil || o.Label+o.Description+o.Body+o.Node+string(o.Format)+string(o.Status) != ""
		})
}

func (c *call) hasFix(at state.Address) bool {
	session, err := c.Store.Read(at.Session)
	if err != nil {
		return false // Applying reports the same.
	}
	t, _ := c.Store.Thread(session, at.Thread)
	return t != nil && t.FixName() != ""
}

func runUpdateThreads(c *call, thread field) (reply, error) {
	var sessions []state.Ref
	changes := map[string][]state.Change{}
	add := func(ref state.Ref, change state.Change) {
		if changes[ref.ID] == nil {
			sessions = append(sessions, ref)
		}
		changes[ref.ID] = append(changes[ref.ID], change)
	}
	idle := true
	for _, t := range c.args.objects("threads") {
		at, err := c.locate(t.text("id"))
		if err != nil {
			return reply{}, err
		}
		u := state.Update{
			Thread: at.Thread, Message: t.text("message"), Status: state.Status(t.text("status")), Progress: state.Progress(t.text("progress")),
			Commit: t.text("commit"), Title: t.optional("title"), Body: t.optional("body"), Location: t.optional("location"),
			Format: state.Format(t.text("format")), Tags: t.texts("tags"), QuickReplies: t.texts("quick_replies"), Options: optionChanges(t),
			Paths: t.texts("paths"), Walkthrough: givenSteps(t),
		}
		u.ClearCommit = t.has("commit") && strings.TrimSpace(u.Commit) == "" && c.hasFix(at)
		for _, comment := range t.objects("comments") {
			u.Comments = append(u.Comments, state.CommentReply{ID: state.CommentID(comment.text("id")), Reply: comment.text("reply")})
		}
		idle = idle && blank(u)
		add(at.Session, u)
	}
	if summary := c.args.optional("summary"); summary != nil {
		idle = false
		add(c.agent.Current(), state.SetSummary{Text: *summary})
	}
	if activity := c.args.optional("activity"); activity != nil {
		idle = false
		add(c.agent.Current(), state.SetActivity{Text: *activity})
	}
	// One session's changes are all or nothing by themselves. Several are tried first.
	for _, ref := range sessions {
		if len(sessions) > 1 || idle {
			if err := c.agent.Check(ref, changes[ref.ID]...); err != nil {
				return reply{}, err
			}
		}
	}
	if idle && !c.args.flag("wait") {
		return reply{}, fmt.Errorf("There is nothing to do. Give summary, activity, or threads with an id and some of: %s.", field{fields: thread.fields[1:]}.names())
	}
	if idle {
		sessions = []state.Ref{c.agent.Current()}
		clear(changes)
	}
	var r reply
	var applied []*state.Applied
	for _, ref := range sessions {
		a, err := c.agent.Apply(ref, changes[ref.ID]...)
		if err != nil && r.text != "" {
			err = fmt.Errorf("%s In %s: %w", r.text, ref.ID, err)
		}
		if err != nil {
			return reply{}, err
		}
		applied, r.text = append(applied, a), text.JoinLines(r.text, c.report(a))
	}
	if !idle {
		r.text = cmp.Or(r.text, "Updated.")
	}
	return c.summon(r, c.args.flag("wait"), applied...), nil
}
