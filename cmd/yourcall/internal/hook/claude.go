package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// Claude Code's tools that show a dialog. Its PermissionRequest hook runs while that shows.
const (
	claudePlan      = "ExitPlanMode"
	claudeQuestions = "AskUserQuestion"
)

// decision is Claude Code's answer to a PermissionRequest.
type decision struct {
	Behavior    string         `json:"behavior"`
	Message     string         `json:"message,omitempty"`
	Input       map[string]any `json:"updatedInput,omitempty"`
	Permissions []any          `json:"updatedPermissions,omitempty"`
}

func (d decision) output() any {
	return map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": permissionRequest, "decision": d}}
}

// permit serves a PermissionRequest. It decides nothing but the two dialogs, and yourcall's own tools in plan mode.
func (h Handler) permit(ctx context.Context, e Event, out io.Writer) error {
	if !h.isClaude() {
		return nil
	}
	if e.Mode == "plan" && e.isOwnTool() {
		return json.NewEncoder(out).Encode(decision{Behavior: "allow"}.output())
	}
	if h.Builtin == BuiltinOff || e.Subagent != "" || unattended() {
		return nil
	}
	var d dialog
	var err error
	switch e.Tool {
	case claudePlan:
		d, err = h.claudePlanDialog(e)
	case claudeQuestions:
		d, err = h.claudeQuestionDialog(e)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	d.over = watchTranscript(e).ended
	_, err = h.ask(ctx, e, d, out)
	return err
}

func (h Handler) isClaude() bool { return h.Client == "" || h.Client == "claude" }

// unattended reports whether Claude Code runs with nobody at it, as `claude -p` does. It
// then shows no dialog, and runs every hook in the foreground, so a hook that waited would hang it.
func unattended() bool { return strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-") }

// isOwnTool goes by the whole name, since another server's may start in the same way.
func (e Event) isOwnTool() bool {
	tool, ours := strings.CutPrefix(e.Tool, "mcp__yourcall__")
	return ours && (e.Server.Name == "" || e.Server.Name == "yourcall") && slices.Contains(mcp.ToolNames(), tool)
}

// input returns the tool's input, to be given back with changes.
func (e Event) input() map[string]any {
	input := map[string]any{}
	_ = json.Unmarshal(e.Input, &input) // The dialog was read from it, so it is an object.
	return input
}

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
				return decision{Behavior: "deny", Message: h.changesWanted(a)}.output(), []string{planDenied}
			}
			return h.approval(e, input.Plan, a).output(), []string{planApproved}
		},
	}, err
}

// changesWanted is the message for a plan that was not approved.
func (h Handler) changesWanted(a state.DialogAnswer) string {
	lines := []string{
		"The user has reviewed the plan in yourcall, and has not approved it. " + noticeLegend,
		mcp.Notices(h.Store, a.Notices),
		"Deal with each point, then present the plan again.",
	}
	if a.Thread.Asker != "" && slices.ContainsFunc(a.Notices, func(n state.Notice) bool { return n.Comment != "" }) {
		lines = append(lines, fmt.Sprintf("The user will see which comments got no change. To answer one in words, first call yourcall's "+
			`update_threads with the id %s, progress "working" and comments.`, a.Thread.ID))
	}
	return strings.Join(lines, "\n")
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

func (h Handler) claudeQuestionDialog(e Event) (dialog, error) {
	d, questions, err := questionDialog(e.Input)
	d.answer = func(answers []state.DialogAnswer) (any, []string) {
		given, annotations := map[string]string{}, map[string]any{}
		gave := make([]string, len(answers))
		for i, a := range answers {
			q := answeredBy(a, questions)
			answer, notes := joinLabels(q.labels(a), q.MultiSelect), joinLines(a.Words, h.besides(a))
			if answer == "" {
				answer, notes = notes, ""
			}
			given[q.Question], gave[i] = answer, answer
			if notes != "" {
				annotations[q.Question] = map[string]string{"notes": notes}
			}
		}
		input := e.input()
		input["answers"] = given
		if len(annotations) > 0 {
			input["annotations"] = annotations
		}
		return decision{Behavior: "allow", Input: input}.output(), gave
	}
	return d, err
}

// joinLabels writes several choices as Claude Code does: a label with a comma in it is quoted.
func joinLabels(labels []string, several bool) string {
	written := slices.Clone(labels)
	for i, label := range labels {
		if several && strings.Contains(label, ",") {
			written[i] = strconv.Quote(label)
		}
	}
	return strings.Join(written, ", ")
}

// questionsInChat reads the answers in the report of a question's tool having run.
func (e Event) questionsInChat() []state.ChatAnswer {
	var report struct {
		Questions   []question
		Answers     map[string]string
		Annotations map[string]struct{ Notes string }
	}
	// What cannot be read leaves its threads to the end of the turn.
	_ = json.Unmarshal(e.Input, &report)
	_ = json.Unmarshal(e.Response, &report)
	var answers []state.ChatAnswer
	for _, q := range report.Questions {
		took := report.Answers[q.Question]
		labels, words := q.split(took)
		words = joinLines(words, report.Annotations[q.Question].Notes)
		if len(labels) == 0 {
			words = cmp.Or(words, "(skipped)")
		}
		answers = append(answers, state.ChatAnswer{Name: q.Question, Labels: labels, Words: words, Took: took})
	}
	return answers
}

// split returns the options that an answer starts with, under the labels that are shown, and the words that follow them.
func (q question) split(answer string) (labels []string, words string) {
	for answer != "" {
		i := slices.IndexFunc(q.Options, func(o questionOption) bool { return o.Label == answer })
		rest := ""
		for j := 0; i < 0 && q.MultiSelect && j < len(q.Options); j++ {
			if after, found := strings.CutPrefix(answer+", ", joinLabels([]string{q.Options[j].Label}, true)+", "); found {
				i, rest = j, strings.TrimSuffix(after, ", ")
			}
		}
		if i < 0 {
			break
		}
		label, _ := q.Options[i].shown()
		labels, answer = append(labels, label), rest
	}
	return labels, answer
}
