package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// Gemini CLI's tools that show a dialog. Its BeforeTool hook runs before that shows.
const (
	geminiPlan      = "exit_plan_mode"
	geminiQuestions = "ask_user"
)

// geminiDialog returns the dialog that Gemini CLI is about to show, if there is one to post.
func (h Handler) geminiDialog(e Event) (d dialog, err error) {
	refuse := func(message string) any { return map[string]string{"decision": "deny", "reason": message} }
	switch {
	case e.Tool == geminiQuestions && h.Builtin == BuiltinAll:
		d, err = h.hiddenQuestions(e, refuse)
	case e.Tool == geminiPlan:
		var plan string
		path := e.geminiPlanFile()
		if plan, err = repo.ReadDocument(path); err == nil {
			d, err = h.hiddenPlan(e, plan, path, refuse)
		}
	}
	d.over = geminiCancelled(e)
	return d, err
}

// geminiPlanFile returns the plan's path, or "" if the model named a file that Gemini CLI would refuse.
func (e Event) geminiPlanFile() string {
	var input struct {
		Name string `json:"plan_filename"`
	}
	_ = json.Unmarshal(e.Input, &input) // Without a name there is no file.
	name := strings.TrimSpace(input.Name)
	// The transcript is in the directory chats, beside the conversation's own.
	usual := filepath.Join(filepath.Dir(filepath.Dir(e.Transcript)), e.Conversation, "plans")
	plans := cmp.Or(os.Getenv("GEMINI_PLANS_DIR"), usual)
	for _, path := range []string{name, filepath.Join(e.Dir, name), filepath.Join(plans, name)} {
		if within, err := filepath.Rel(plans, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(within) {
			return path
		}
	}
	return ""
}

// geminiPlanInChat reads how the plan's dialog was answered from the line that Gemini CLI shows for it.
func (e Event) geminiPlanInChat() []state.ChatAnswer {
	var report struct{ ReturnDisplay string }
	_ = json.Unmarshal(e.Response, &report) // What cannot be read leaves the thread open.
	shown := report.ReturnDisplay
	switch words, typed := strings.CutPrefix(shown, "Feedback: "); {
	case strings.HasPrefix(shown, "Plan approved"):
		return []state.ChatAnswer{{Labels: []string{state.Approve}, Took: planApproved}}
	case typed:
		return []state.ChatAnswer{{Labels: []string{state.RequestChanges}, Words: words}}
	case strings.HasPrefix(shown, "Rejected"):
		return []state.ChatAnswer{{Labels: []string{state.RequestChanges}}}
	}
	return nil
}

// geminiCancelled returns a function that reports whether the person has pressed Esc since it was made.
// Gemini CLI then leaves the hook running and drops its answer, and only the transcript tells.
func geminiCancelled(e Event) func() (bool, []state.ChatAnswer) {
	s := story{client: "gemini", path: e.Transcript, read: fileSize(e.Transcript)}
	return func() (bool, []state.ChatAnswer) {
		s.catchUp()
		return s.end != nil && s.end.kind == state.TurnInterrupted, nil
	}
}
