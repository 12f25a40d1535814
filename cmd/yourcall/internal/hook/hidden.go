package hook

import (
	"fmt"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Codex and Gemini CLI show no dialog while a hook runs, and take only a refusal from it. So a
// hook can carry answers and requests for changes, but only their own dialog can approve a plan.

// hiddenPlan returns the dialog of such a client's plan. Refuse gives the output that sends the model a message.
func (h Handler) hiddenPlan(e Event, plan, path string, refuse func(message string) any) (dialog, error) {
	choices := []string{state.Approve, state.RequestChanges}
	if h.Builtin == BuiltinAll {
		choices = append(choices, state.UseDialog)
	}
	post, err := state.PlanPost(plan, path, choices...)
	post.Body = fmt.Sprintf("Only %s's own dialog can start the work, so an approval has to be given there too.", h.Client)
	d := dialog{kind: state.PlanDialog, posts: []state.Post{post}, names: []string{""}}
	if h.Builtin != BuiltinAll {
		return d, err
	}
	d.hides = true
	d.answer = func(answers []state.DialogAnswer) (any, []string) {
		if answers[0].Chose(state.Approve) {
			return nil, nil
		}
		return refuse(h.changesWanted(e, &answers[0])), []string{planDenied}
	}
	return d, err
}

// hiddenQuestions returns the dialog of such a client's questions.
func (h Handler) hiddenQuestions(e Event, refuse func(message string) any) (dialog, error) {
	d, questions, err := questionDialog(e.Input)
	for i := range d.posts {
		d.posts[i].QuickReplies = []string{state.UseDialog}
	}
	d.hides = true
	d.answer = func(answers []state.DialogAnswer) (any, []string) {
		lines := []string{"Nothing has failed: the user answered in yourcall, in place of the dialog."}
		gave := make([]string, len(answers))
		room, left := h.room(), 0
		for i, a := range answers {
			q := answeredBy(a, questions)
			gave[i] = text.JoinLines(joinLabels(q.labels(a), q.MultiSelect), a.Words, h.besides(a))
			if size(q.Question+gave[i]) > room {
				left, answers[i].Notices = left+len(a.Notices), nil
				continue
			}
			room -= size(q.Question + gave[i])
			lines = append(lines, "Question: "+q.Question, "Answer: "+gave[i])
		}
		return refuse(text.JoinLines(append(lines, h.restLine(e, left))...)), gave
	}
	return d, err
}
