package state

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/secret"
)

// Comment is what the person said about some lines, a heading, a diagram's node or a mock-up's element.
// It stays as it was made; [Texts.Comments] says where its text is now.
type Comment struct {
	// Anchor is the data-model of T7#data-model. A comment on lines has none.
	Anchor string `json:"anchor"`
	// About says what its anchor named when it was sent, where the anchor alone does not tell; see [body.Part.About].
	About string `json:"about,omitempty"`
	// Text is the person's words or, in a suggestion, what should replace the lines.
	Text string `json:"text"`
	// Rev is the text's revision while it is part of a draft.
	Rev int `json:"rev,omitempty"`

	// ID is given to a comment on lines when it is sent. One that is sent again keeps it.
	ID    CommentID   `json:"id,omitempty"`
	Kind  CommentKind `json:"kind,omitempty"`
	Place Place       `json:"place,omitzero"`
	// After counts its earlier sendings. Follows is set if its words go on with those, and do not repeat them.
	After   int  `json:"after,omitempty"`
	Follows bool `json:"follows,omitempty"`
	// Step is set on a reply to a step of a walkthrough, and names that. StepText is what the step said.
	Step     string `json:"step,omitempty"`
	StepText string `json:"step_text,omitempty"`
	// Returned is set once the agent has had the comment, and has handed the thread back.
	Returned bool `json:"returned,omitempty"`
	// Reply is the agent's answer to it.
	Reply string `json:"reply,omitempty"`
	// Accepted is set if the person has said that it is dealt with.
	Accepted bool `json:"accepted,omitempty"`
	// Past is set once an agent's own thread has left the comment's text behind. It then shows only in its message.
	Past bool `json:"past,omitempty"`

	unknown
}

// CommentID is a comment's id within its thread, such as C3.
type CommentID string

func commentID(n int) CommentID { return CommentID("C" + strconv.Itoa(n)) }

func (id CommentID) number() int {
	return number(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(string(id))), "C"))
}

// CommentKind is what a comment asks for.
type CommentKind string

// The kinds of comment.
const (
	Remark     CommentKind = ""
	Strikeout  CommentKind = "strike"
	Suggestion CommentKind = "suggest"
	// Reversal asks for changes to be put back as they were.
	Reversal CommentKind = "revert"
	// Query is a question, which can leave without the rest of its draft; see [SendQuestion].
	Query CommentKind = "ask"
)

var commentKinds = []CommentKind{Strikeout, Suggestion, Reversal, Query}

// NeedsWords reports whether a comment of that kind says nothing without any.
func (k CommentKind) NeedsWords() bool { return k != Strikeout && k != Reversal }

// Place is some lines, a phrase or a file in one version of one of a thread's texts.
type Place struct {
	// In names the text; see [Source].
	In string `json:"in,omitempty"`
	// Path is the file, for a document, a diff or a location.
	Path string `json:"path,omitempty"`
	// Old is set if the numbers are those of a diff's old side.
	Old  bool `json:"old,omitempty"`
	From int  `json:"from,omitempty"`
	To   int  `json:"to,omitempty"`
	// Whole is set, in place of lines, for all of the file.
	Whole bool `json:"whole,omitempty"`
	// Quote is the lines themselves, cut in the middle if they are very many. For a phrase it is that with some words around it.
	Quote string `json:"quote,omitempty"`
	// Start and End are the bytes of a phrase in the text of the lines, and Words is that phrase.
	// Nth is set if Quote has it several times, and says which is meant.
	Start int    `json:"start,omitempty"`
	End   int    `json:"end,omitempty"`
	Words string `json:"words,omitempty"`
	Nth   int    `json:"nth,omitempty"`
	// OldFrom and OldTo are set if lines of the old side belong to it, beside those of the new.
	// Against names the version that is the old side, where that is not a diff's own.
	OldFrom int    `json:"old_from,omitempty"`
	OldTo   int    `json:"old_to,omitempty"`
	Against string `json:"against,omitempty"`
	// Patch has the lines of both sides with their signs, for such a place and for one that is to be reverted.
	Patch string `json:"patch,omitempty"`
	// Snapshot names the version of the text.
	Snapshot string `json:"snapshot,omitempty"`
	// Content is the hash of the file that new lines of a diff are in, so that following them need not read that round.
	Content string `json:"content,omitempty"`
	// Element is set for a pin, to the number of a mock-up's element; see [body.Page.Elements].
	// Label is then its kind and its visible text, and Quote its markup.
	Element int    `json:"element,omitempty"`
	Label   string `json:"label,omitempty"`
	// Width is that of the screen which the mock-up was laid out for when the pin was made, in CSS pixels.
	Width int `json:"width,omitempty"`
	// Figure is set for a pin on a picture, to its number among those of the text. X and Y count Picture's own pixels, from 0.
	Figure  int     `json:"figure,omitempty"`
	X       int     `json:"x,omitempty"`
	Y       int     `json:"y,omitempty"`
	Picture Picture `json:"picture,omitzero"`

	unknown
}

// Lines writes the place's numbers: "41" or "41-43".
func (p Place) Lines() string {
	if p.To > p.From {
		return fmt.Sprintf("%d-%d", p.From, p.To)
	}
	return strconv.Itoa(p.From)
}

// String says where the lines are: "docs/plan.md:41-43", "line 41", "option 2, line 3".
// For a pin it ends with the element: "line 3, button “Pay”".
func (p Place) String() string {
	lines := "line " + p.Lines()
	if p.To > p.From {
		lines = "lines " + p.Lines()
	}
	if p.Label != "" {
		lines += ", " + p.Label
	}
	old := ""
	if p.OldFrom > 0 {
		old = " and " + Place{From: p.OldFrom, To: p.OldTo}.Lines() + " (old)"
	}
	switch part, n := splitSourceName(p.In); {
	case p.Whole:
		return cmp.Or(p.Path, "the text")
	case p.Path != "" && p.Old:
		return p.Path + ":" + p.Lines() + " (old)"
	case p.Path != "":
		return p.Path + ":" + p.Lines() + old
	case part == inOptionText:
		return fmt.Sprintf("option %d, description, %s", n, lines)
	case n > 0:
		return fmt.Sprintf("%s %d, %s", part, n, lines)
	}
	return lines + old
}

// Excerpt is what someone who cannot see the place is shown of it. A whole file has none, unless it is to be reverted.
func (p Place) Excerpt() string { return cmp.Or(p.Patch, p.Quote) }

// Where says what the comment was made on: "#data-model", or its lines.
func (c Comment) Where() string {
	if c.Anchor != "" {
		return "#" + c.Anchor
	}
	return c.Place.String()
}

// Target is [Comment.Where] with what the anchor names or which part is meant, for someone who cannot see that.
func (c Comment) Target() string {
	if c.StepText != "" {
		return c.Where() + " (a reply to the step “" + clip(c.StepText) + "”)"
	}
	if about := cmp.Or(c.About, c.Place.Part()); about != "" {
		return c.Where() + " (" + about + ")"
	}
	return c.Where()
}

// Verb is what the person did with the comment, in the words of a notice.
func (c Comment) Verb() Verb {
	if c.Follows && c.Kind != Query {
		return VerbCommented
	}
	return map[CommentKind]Verb{Remark: VerbCommented, Strikeout: VerbStruck, Suggestion: VerbSuggested, Reversal: VerbReverted, Query: VerbAsked}[c.Kind]
}

// InWords is the comment for someone who cannot see the lines that it is on.
func (c Comment) InWords() string {
	switch quote := "“" + clip(cmp.Or(c.Place.Words, c.Place.Quote)) + "”"; {
	case c.About != "":
		return "On " + c.About + ": " + c.Text
	case c.Anchor != "":
		return c.Text
	case c.Place.Path != "" && secret.Is(c.Place.Path, c.Place.Excerpt()):
		return c.withoutLines()
	case c.Place.Figure > 0:
		return "On " + c.Target() + ": " + c.Text
	case c.Place.Width > 0:
		return "On the " + c.Place.Label + " (" + c.Place.Part() + "): " + c.Text
	case c.Place.Label != "":
		return "On the " + c.Place.Label + ": " + c.Text
	case c.Verb() == VerbReverted:
		return strings.TrimSpace("Revert " + c.Where() + ". " + c.Text)
	case c.Place.Whole:
		return "On " + c.Where() + ": " + c.Text
	case c.Verb() == VerbStruck:
		return strings.TrimSpace("Leave out " + quote + ". " + c.Text)
	case c.Kind == Suggestion:
		return "In place of " + quote + ": " + c.Text
	default:
		return "On " + quote + ": " + c.Text
	}
}

// withoutLines is [Comment.InWords] for a file that looks like a secret. A suggestion starts as a copy of its lines.
func (c Comment) withoutLines() string {
	if c.Kind == Suggestion {
		return "A suggestion at " + c.Where() + "."
	}
	return strings.TrimSuffix(fmt.Sprintf("At %s, %s: %s", c.Where(), c.Verb(), c.Text), ": ")
}

// says reports whether a send would take the comment.
func (c Comment) says() bool { return !c.needsWords() || !blank(c.Text) }

func (c Comment) needsWords() bool { return c.Follows || c.Kind.NeedsWords() }

// maxQuote is the most bytes of a quote that a file keeps.
const maxQuote = 8 << 10

// CutQuote shortens lines in the middle to at most that many lines and about that many bytes.
func CutQuote(quote string, lines, size int) string {
	if len(quote) > size {
		quote = body.WithoutData(quote)
	}
	all := strings.Split(quote, "\n")
	if len(all) > lines {
		head := (lines + 1) / 2
		tail := lines - head - 1
		quote = strings.Join(append(append(all[:head:head], fmt.Sprintf("… %d lines …", len(all)-head-tail)), all[len(all)-tail:]...), "\n")
	}
	if len(quote) > size {
		quote = strings.ToValidUTF8(quote[:size/2], "") + " … " + strings.ToValidUTF8(quote[len(quote)-size/2:], "")
	}
	return quote
}
