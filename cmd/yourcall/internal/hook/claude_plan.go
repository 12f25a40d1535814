package hook

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// How a plan's dialog ended, for comparing the hook's answer with the client's report.
const (
	planApproved = "approved"
	planDenied   = "denied"
)

const noticeLegend = `Lines that start with "| " quote the plan. Those that start with "> " are the user's words or, in a suggestion, the text to put in its place.`

func (h Handler) claudePlanDialog(e Event) (dialog, error) {
	var input struct{ Plan, PlanFilePath string }
	err := json.Unmarshal(e.Input, &input)
	if err == nil && input.Plan == "" {
		input.Plan, err = repo.ReadDocument(input.PlanFilePath)
	}
	if err != nil {
		return dialog{}, err
	}
	post, err := state.PlanPost(input.Plan, input.PlanFilePath, state.Approve, state.ApproveAndAcceptEdits, state.RequestChanges)
	return dialog{
		kind: state.PlanDialog, posts: []state.Post{post}, names: []string{""},
		answer: func(answers []state.DialogAnswer) (any, []string) {
			a := answers[0]
			if !a.Chose(state.Approve) && !a.Chose(state.ApproveAndAcceptEdits) {
				return decision{Behavior: "deny", Message: h.changesWanted(e, &answers[0])}.output(), []string{planDenied}
			}
			return h.approval(e, input.Plan, a).output(), []string{planApproved}
		},
	}, err
}

// changesWanted is the message for a plan that was not approved. It leaves in the answer only the notices that it has room for.
func (h Handler) changesWanted(e Event, a *state.DialogAnswer) string {
	all := a.Notices
	a.Notices = h.fitting(all)
	lines := []string{
		"The user has reviewed the plan in yourcall, and has not approved it. " + noticeLegend,
		mcp.Notices(h.Store, a.Notices),
		h.restLine(e, len(all)-len(a.Notices)),
		"Deal with each point, then present the plan again.",
	}
	if a.Thread.Asker != "" && slices.ContainsFunc(all, func(n state.Notice) bool { return n.Comment != "" }) {
		lines = append(lines, fmt.Sprintf("The user will see which comments got no change. To answer one in words, first call yourcall's "+
			`update_threads with the id %s, progress "working" and comments.`, a.Thread.ID))
	}
	return text.JoinLines(lines...)
}

// approval carries the person's words at the end of the plan, since an allow has no message.
func (h Handler) approval(e Event, plan string, a state.DialogAnswer) decision {
	d := decision{Behavior: "allow", Input: e.input()}
	a.Notices = slices.DeleteFunc(slices.Clone(a.Notices), state.Notice.Outlived)
	if len(a.Notices) > 1 || a.Words != "" {
		d.Input["plan"] = strings.Join([]string{
			strings.TrimRight(plan, "\r\n"), "## Comments from the user's review",
			"The user approved the plan with these comments, which are part of it. " + noticeLegend,
			mcp.Notices(h.Store, a.Notices) + "\n",
		}, "\n\n")
	}
	if a.Chose(state.ApproveAndAcceptEdits) && a.ByHand {
		d.Permissions = []any{map[string]string{"type": "setMode", "mode": "acceptEdits", "destination": "session"}}
	}
	return d
}

// planInChat is the report of a plan's tool having run, which it does only once the plan is approved.
func (e Event) planInChat() []state.ChatAnswer {
	label := state.Approve
	if e.Mode == "acceptEdits" {
		label = state.ApproveAndAcceptEdits
	}
	return []state.ChatAnswer{{Labels: []string{label}, Took: planApproved}}
}
