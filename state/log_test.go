package state

import (
	"cmp"
	"testing"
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
	person := func(text string, choices ...string) Message {
		return Message{By: PersonSide, Text: text, Choices: choices}
	}
	agent := Message{By: AgentSide, Text: "Add a test too?"}
	followed := Citation{Decision: "D1", Answer: "Postgres"}
	for want, thread := range map[string]Thread{
		"Q → Fix; then Yes, to “Add a test too?”": {Messages: []Message{person("", "Fix"), agent, person("", "Yes")}},
		"Q → Skip":                 {Messages: []Message{person("", "Fix"), person("", "Skip")}},
		"Q → Fix: “Now Not later”": {Messages: []Message{person("Now", "Fix"), person("Not later")}},
		"Q → Fix (open again)":     {Status: Open, Turn: PersonSide, Messages: []Message{person("", "Fix"), agent}},
		"Q → Fix (deferred since)": {Status: Deferred, Messages: []Message{person("", "Fix"), {By: PersonSide, Status: Deferred}}},
		"Q → Postgres":             {Team: Team{Followed: followed}, Messages: []Message{person("", "Follow D1")}},
		"Q → B: “Said in chat” · rejected: A": {Options: []Option{
			{ID: "T1.1", Label: "A", Status: Live},
			{ID: "T1.2", Label: "B", Status: Eliminated, Reason: "Brought back since"},
			{ID: "T1.3", Label: "B", Status: Selected, By: AgentSide, Reason: "Said in chat"},
		}},
	} {
		thread.ID, thread.Title, thread.Status = "T1", "Q", cmp.Or(thread.Status, Resolved)
		if e, answered := thread.logEntry(); !answered || e.String() != want {
			t.Errorf("got %q, want %q", e, want)
		}
	}
}
