package state

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// boardThread is a thread of mcp-session-threads. Its files gained fields over
// time, so those that are unknown are skipped, and any but the id may be absent.
type boardThread struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	Body       string   `json:"body"`
	Tags       []string `json:"tags"`
	Kind       string   `json:"kind"`
	Status     Status   `json:"status"`
	Deferred   bool     `json:"deferred"`
	PickupHint string   `json:"pickupHint"`
	Priority   float64  `json:"priority"`
	Work       Progress `json:"work"`
	CreatedBy  string   `json:"createdBy"`
	Actions    []string `json:"actions"`
	Messages   []struct {
		Author string    `json:"author"`
		Text   string    `json:"text"`
		Intent string    `json:"intent"`
		At     time.Time `json:"ts"`
	} `json:"messages"`
	Created time.Time `json:"createdAt"`
	Updated time.Time `json:"updatedAt"`
}

type boardNote struct {
	Text     string    `json:"text"`
	At       time.Time `json:"ts"`
	Consumed bool      `json:"consumed"`
}

// board reads a board of mcp-session-threads.
func (f importFile) board() (*Import, error) {
	var file struct {
		ID      string            `json:"id"`
		Label   string            `json:"label"`
		Key     string            `json:"key"`
		Summary string            `json:"summary"`
		Threads []json.RawMessage `json:"threads"`
		Notes   []json.RawMessage `json:"notes"`
	}
	if err := json.Unmarshal(f.text, &file); err != nil {
		return nil, f.refuse(0, "", err)
	}
	var in input
	from := &Session{Ref: Ref{ID: file.ID, Project: file.Key, Label: file.Label}, Summary: in.text("The summary", file.Summary)}
	if in.err != nil {
		return nil, f.refuse(f.offset("summary", -1), "", in.err)
	}
	board := &Import{from: from, names: map[string]ThreadID{}, unread: map[int]bool{}}
	var priorities []float64
	err := eachItem(f, "thread", file.Threads, func(b *boardThread) error {
		if b.ID == "" || board.names[b.ID] != "" {
			return invalid("Its id is missing, or is that of an earlier thread.")
		}
		t, err := b.thread(threadID(len(from.Threads) + 1))
		t.Origin = fingerprint("board", file.ID, b.ID)
		board.names[b.ID], from.Threads, priorities = t.ID, append(from.Threads, t), append(priorities, b.Priority)
		return err
	})
	if err != nil {
		return nil, err
	}
	// Later posts are shown first, so this keeps the board's order.
	ranks := slices.Sorted(slices.Values(priorities))
	for i, t := range from.Threads {
		rank, _ := slices.BinarySearch(ranks, priorities[i])
		t.Post = rank + 1
	}
	return board, eachItem(f, "note", file.Notes, func(n *boardNote) error {
		if blank(n.Text) {
			return nil
		}
		board.unread[len(from.Notes)] = !n.Consumed
		return from.admitNote(&Note{Text: n.Text, Via: Browser, At: n.At.UTC()})
	})
}

// Title returns what the source calls itself.
func (in *Import) Title() string { return in.from.Title() }

func (b *boardThread) thread(id ThreadID) (*Thread, error) {
	t := &Thread{
		ID: id, Title: cmp.Or(text.OneLine(b.Title), "(untitled)"), Body: b.Body, Tags: b.Tags, QuickReplies: b.Actions,
		Status: b.Status, Created: b.Created.UTC(), Updated: b.Updated.UTC(),
	}
	if title := []rune(t.Title); len(title) > maxLine { // A board has no limit on titles.
		t.Title, t.Body = string(title[:100])+"…", strings.TrimSuffix(b.Title+"\n\n"+b.Body, "\n\n")
	}
	if b.Tags == nil {
		t.Tags = []string{b.Kind}
	}
	if b.Actions == nil {
		t.QuickReplies = []string{"Fix", "Approve"}
	}
	var in input
	agentsTurn := oneOf(&in, "thread's author", b.CreatedBy, "user", "agent") == "user"
	for _, from := range b.Messages {
		m := Message{By: AgentSide, At: from.At.UTC(), Text: from.Text}
		if oneOf(&in, "message's author", from.Author, "user", "agent") == "user" {
			m.By, m.Via = PersonSide, Browser
			if slices.Contains(t.QuickReplies, m.Text) {
				m.Choices, m.Text = []string{m.Text}, ""
			}
		}
		t.Messages, agentsTurn = append(t.Messages, m), m.By == PersonSide || from.Intent == "status"
	}
	if agentsTurn {
		t.Turn, t.Progress = AgentSide, b.Work
	}
	if b.Deferred && !blank(b.PickupHint) {
		t.Messages = append(t.Messages, Message{By: AgentSide, At: t.Updated, Text: "When to pick it up: " + b.PickupHint})
	}
	in.fail(t.admit())
	if b.Deferred && t.Status == Open {
		t.Status = Deferred
	}
	return t, in.err
}
