package state

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Side is one end of the conversation.
type Side string

// The two sides. Teammates' agents count as agents.
const (
	PersonSide Side = "person"
	AgentSide  Side = "agent"
)

// View is where the person acted.
type View string

// The views.
const (
	Terminal View = "terminal"
	Browser  View = "browser"
	CLI      View = "cli"
	// Chat is the agent's own client, whose dialog the person answered.
	Chat View = "chat"
)

// Format is the language of a body.
type Format string

// The formats. An empty one is Markdown.
const (
	Markdown Format = "markdown"
	Mermaid  Format = "mermaid"
	HTML     Format = "html"
)

// Status is whether a thread is still being discussed.
type Status string

// A thread's statuses.
const (
	Open     Status = "open"
	Deferred Status = "deferred"
	Resolved Status = "resolved"
)

// Progress is how far the agent is with a thread.
type Progress string

// The agent's reports of progress.
const (
	Working Progress = "working"
	Done    Progress = "done"
)

// Thread is a finding, a design choice, a review or a question.
type Thread struct {
	ID           ThreadID  `json:"id"`
	Key          string    `json:"key,omitempty"`
	Title        string    `json:"title"`
	Body         string    `json:"body,omitempty"`
	Format       Format    `json:"format,omitempty"`
	Tags         []string  `json:"tags,omitempty"`
	Location     string    `json:"location,omitempty"`
	Commit       string    `json:"commit,omitempty"`
	Options      []Option  `json:"options,omitempty"`
	Multi        bool      `json:"multi,omitempty"`
	QuickReplies []string  `json:"quick_replies,omitempty"`
	Messages     []Message `json:"messages,omitempty"`
	// Asides are the questions on lines that the person sent by themselves. They are no answer, so they are not among the Messages.
	Asides []Message `json:"asides,omitempty"`

	// Pictures are those that its texts name, by the name of the text; see [Source].
	Pictures map[string][]Picture `json:"pictures,omitempty"`

	// Review is set if the thread puts a document or a diff before the person.
	Review Review `json:"review,omitzero"`
	// Dialog is set if it stands for a dialog of the agent's own client.
	Dialog Dialog `json:"dialog,omitzero"`
	// Turns is set if it is an agent's own thread.
	Turns Turns `json:"turns,omitzero"`
	// PostedLines are what Location named when it was given, one place for each of its ranges.
	PostedLines []Place `json:"posted_lines,omitempty"`
	// Fix stands in for a Commit, and Baseline is what the next one will be compared with.
	Fix      Fix      `json:"fix,omitzero"`
	Baseline Baseline `json:"baseline,omitzero"`
	// Repository is the work tree that has Commit or Fix, if that is not the project.
	Repository string `json:"repository,omitempty"`
	// StartedBy is set if the person, and not an agent, started the thread.
	StartedBy Side `json:"started_by,omitempty"`
	// LastComment is the highest number given to a comment.
	LastComment int `json:"last_comment,omitempty"`

	Status Status `json:"status"`
	// Turn is the side that should speak next while the thread is open.
	Turn     Side     `json:"turn"`
	Progress Progress `json:"progress,omitempty"`

	// Asker is the id of the agent that gets the feedback. It is empty for a
	// teammate's question, and for a thread that the next agent to call will get.
	Asker string `json:"asker,omitempty"`
	// Questions are the teammates who asked this.
	Questions []Question `json:"questions,omitempty"`
	// AskedBy stands in for Questions in an export, and so in an imported thread.
	AskedBy []string `json:"asked_by,omitempty"`
	// Origin names the thread across sessions and homes, so that it is imported
	// once. Only exported and imported threads have it written.
	Origin string `json:"origin,omitempty"`
	Team   Team   `json:"team,omitzero"`
	// Post is the number of the first thread that was posted together with this one.
	Post int `json:"post"`
	// Rev counts all that the agent says or changes here, apart from its progress; see [Draft.Flagged].
	Rev int `json:"rev"`
	// AnsweredBody is the body as the person last answered it, if it was rewritten since.
	AnsweredBody *string `json:"answered_body,omitempty"`
	// AskedAgain is the thread that asks this again, after its choice was withdrawn.
	AskedAgain ThreadID  `json:"asked_again,omitempty"`
	Created    time.Time `json:"created"`
	Updated    time.Time `json:"updated"`

	unknown
}

// Message is one turn of a thread's conversation.
type Message struct {
	By  Side      `json:"by"`
	Via View      `json:"via,omitempty"`
	At  time.Time `json:"at"`
	// Choices are option ids and quick replies' texts; see [Thread.Label].
	Choices  []string  `json:"choices,omitempty"`
	Text     string    `json:"text,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
	Images   []Image   `json:"images,omitempty"`
	// Status is set if the person resolved, deferred or reopened with this message.
	Status Status `json:"status,omitempty"`
	// Round is the number of the review's round that the person answered, and Title the thread's at the time.
	Round int    `json:"round,omitempty"`
	Title string `json:"title,omitempty"`
	// Suspends is the decision that it stopped, by adding to its answer.
	Suspends DecisionID `json:"suspends,omitempty"`
	// After is set on one of the Asides, and counts the Messages that came before it.
	After int `json:"after,omitempty"`
	// ByHand is set on the answer to a [Dialog] that was sent from the pane or from a signed-in browser.
	ByHand bool `json:"by_hand,omitempty"`
	// AsksBack marks the person's question to the teammates who asked, which is no answer.
	AsksBack bool `json:"asks_back,omitempty"`
	// From is the name, as claimed, of the teammate who wrote it.
	From string `json:"from,omitempty"`
	// Decision is the standing decision that this answer made or followed.
	Decision DecisionID `json:"decision,omitempty"`
	// Replaces marks a decision's correction, whose words take the place of an earlier choice and do not join it.
	Replaces bool `json:"replaces,omitempty"`
	// Feedback numbers the records that carry it; see [Session.Delivery].
	Feedback []int `json:"feedback,omitempty"`

	unknown
}

// Answered returns when the person last sent something here, or the zero time.
func (t *Thread) Answered() time.Time {
	if n := t.spoken(); n > 0 {
		return t.Messages[n-1].At
	}
	return time.Time{}
}

// AskedAt returns when the thread came before the person: when it was posted, or when the agent
// first spoke after their last answer.
func (t *Thread) AskedAt() time.Time {
	if t.OfTurns() {
		return cmp.Or(t.Turns.Ended, t.Created)
	}
	switch n := t.spoken(); n {
	case 0:
		return t.Created
	case len(t.Messages):
		return t.Updated
	default:
		return t.Messages[n].At
	}
}

// ask puts the thread in front of the person.
func (t *Thread) ask() { t.Status, t.Turn, t.Progress = Open, PersonSide, "" }

func (t *Thread) clone() *Thread {
	c := *t
	c.Options = slices.Clone(t.Options)
	c.Messages = slices.Clip(t.Messages)
	c.Questions = slices.Clone(t.Questions)
	return &c
}

func (t *Thread) check() error {
	if t.Status == "" || t.Turn == "" {
		return fmt.Errorf("%s has no status or no turn", t.ID)
	}
	if t.Turns.Agent != "" && !safeID(t.Turns.Agent) {
		return fmt.Errorf("%s names an impossible agent", t.ID)
	}
	for i, o := range t.Options {
		if o.ID != t.ID.Option(i+1) || o.Status == "" {
			return fmt.Errorf("option %d of %s has a wrong id or no status", i+1, t.ID)
		}
	}
	return nil
}
