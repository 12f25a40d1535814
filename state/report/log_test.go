package report

import (
	"cmp"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestTheLogsMarkdownMentionsNobody(t *testing.T) {
	for line, want := range map[string]string{
		"Add @Override, then (@types/node).":      "Add `@Override`, then (`@types/node`).",
		"Keep `use @x` and mail a@example.com":    "Keep `use @x` and mail a@example.com",
		"See https://example.com/@x/y at 3 @ 4pm": "See https://example.com/@x/y at 3 @ 4pm",
	} {
		if got := withoutMentions(line); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheLogFollowsAConversation(t *testing.T) {
	person := func(text string, choices ...string) state.Message {
		return state.Message{By: state.PersonSide, Text: text, Choices: choices}
	}
	agent := state.Message{By: state.AgentSide, Text: "Add a test too?"}
	followed := state.Citation{Decision: "D1", Answer: "Postgres"}
	for want, thread := range map[string]state.Thread{
		"Q → Fix; then Yes, to “Add a test too?”": {Messages: []state.Message{person("", "Fix"), agent, person("", "Yes")}},
		"Q → Skip":                 {Messages: []state.Message{person("", "Fix"), person("", "Skip")}},
		"Q → Fix: “Now Not later”": {Messages: []state.Message{person("Now", "Fix"), person("Not later")}},
		"Q → Fix (open again)":     {Status: state.Open, Turn: state.PersonSide, Messages: []state.Message{person("", "Fix"), agent}},
		"Q → Fix (deferred since)": {Status: state.Deferred, Messages: []state.Message{person("", "Fix"), {By: state.PersonSide, Status: state.Deferred}}},
		"Q → Postgres":             {Team: state.Team{Followed: followed}, Messages: []state.Message{person("", "Follow D1")}},
		"Q → B: “Said in chat” · rejected: A": {Options: []state.Option{
			{ID: "T1.1", Label: "A", Status: state.Live},
			{ID: "T1.2", Label: "B", Status: state.Eliminated, Reason: "Brought back since"},
			{ID: "T1.3", Label: "B", Status: state.Selected, By: state.AgentSide, Reason: "Said in chat"},
		}},
	} {
		thread.ID, thread.Title, thread.Status = "T1", "Q", cmp.Or(thread.Status, state.Resolved)
		if e, answered := thread.LogEntry(); !answered || LogLine(e) != want {
			t.Errorf("got %q, want %q", LogLine(e), want)
		}
	}
}
