package state

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/secret"
)

// Comment is what the person said about some lines, a heading, a diagram's node or a mock-up's element.
// It stays as it was made; [Texts.Comments] says where its text is now.
type Comment struct {
	// Anchor is the data-model of T7#data-model. A comment on lines has none.
	Anchor string `json:"anchor"`
	// About says what its anchor named when it was sent, where the anchor is no id in the agent's text.
	About string `json:"about,omitempty"`
	// Text is the person's words or, in a suggestion, what should replace the lines.
	Text string `json:"text"`
	// Rev is the text's revision while it is part of a draft.
	Rev int `json:"rev,omitempty"`

	// ID is given to a comment on lines when it is sent. One that is sent again keeps it.
	ID    CommentID   `json:"id,omitempty"`
	Kind  CommentKind `json:"kind,omitempty"`
	Place Place       `json:"place,omitzero"`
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
)

// Place is some lines in one version of one of a thread's texts.
type Place struct {
	// In names the text; see [Source].
	In string `json:"in,omitempty"`
	// Path is the file, for a document, a diff or a location.
	Path string `json:"path,omitempty"`
	// Old is set if the numbers are those of a diff's old side.
	Old  bool `json:"old,omitempty"`
	From int  `json:"from,omitempty"`
	To   int  `json:"to,omitempty"`
	// Quote is the lines themselves, cut in the middle if they are very many.
	Quote string `json:"quote,omitempty"`
	// Snapshot names the version of the text.
	Snapshot string `json:"snapshot,omitempty"`
	// Content is the hash of the file that new lines of a diff are in, so that following them need not read that round.
	Content string `json:"content,omitempty"`
	// Element is set for a pin, to the number of a mock-up's element; see [body.Page.Elements].
	// Label is then its kind and its visible text, and Quote its markup.
	Element int    `json:"element,omitempty"`
	Label   string `json:"label,omitempty"`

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
	switch part, n := splitSourceName(p.In); {
	case p.Path != "" && p.Old:
		return p.Path + ":" + p.Lines() + " (old)"
	case p.Path != "":
		return p.Path + ":" + p.Lines()
	case part == inOptionText:
		return fmt.Sprintf("option %d, description, %s", n, lines)
	case n > 0:
		return fmt.Sprintf("%s %d, %s", part, n, lines)
	}
	return lines
}

// Where says what the comment was made on: "#data-model", or its lines.
func (c Comment) Where() string {
	if c.Anchor != "" {
		return "#" + c.Anchor
	}
	return c.Place.String()
}

// Target is [Comment.Where] with what the anchor names, for someone who cannot see that.
func (c Comment) Target() string {
	if c.About != "" {
		return c.Where() + " (" + c.About + ")"
	}
	return c.Where()
}

// Verb is what the person did with the comment, in the words of a notice.
func (c Comment) Verb() Verb {
	return map[CommentKind]Verb{Remark: VerbCommented, Strikeout: VerbStruck, Suggestion: VerbSuggested}[c.Kind]
}

// InWords is the comment for someone who cannot see the lines that it is on.
func (c Comment) InWords() string {
	switch quote := "“" + clip(c.Place.Quote) + "”"; {
	case c.Anchor != "":
		return c.Text
	case c.Place.Path != "" && secret.Is(c.Place.Path, c.Place.Quote):
		return c.withoutLines()
	case c.Place.Label != "":
		return "On the " + c.Place.Label + ": " + c.Text
	case c.Kind == Strikeout:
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

// says reports whether a send would take the comment. Striking lines out needs no words.
func (c Comment) says() bool { return c.Kind == Strikeout || !blank(c.Text) }

// keyPrefix starts a comment's key. No anchor has a colon.
const keyPrefix = "at:"

// Key names the comment in its draft, and is given as the Anchor of a [Write] or an [Edit].
// It spells out the place, so writing to a key that the draft lacks makes that comment:
//
//	at:<in>:<snapshot>:<new or old>:<from>:<to>:<kind>:<anchor>:<path, escaped as in a URL>[:<a pin's element>]
//
// The version is part of it, so words land on the text that the person saw, whatever the agent has done since.
func (c Comment) Key() string {
	p := c.Place
	if p.Snapshot == "" {
		return c.Anchor
	}
	side := "new"
	if p.Old {
		side = "old"
	}
	key := keyPrefix + strings.Join([]string{
		p.In, p.Snapshot, side, strconv.Itoa(p.From), strconv.Itoa(p.To), string(c.Kind), c.Anchor, url.QueryEscape(p.Path),
	}, ":")
	if p.Element > 0 {
		key += ":" + strconv.Itoa(p.Element)
	}
	return key
}

// parseKey returns the empty comment that has that key.
func parseKey(key string) (Comment, error) {
	var in input
	part := strings.Split(strings.TrimPrefix(key, keyPrefix), ":")
	element := 0
	if len(part) == 9 && number(part[8]) > 0 && part[5]+part[6] == "" {
		element, part = number(part[8]), part[:8]
	}
	if len(part) != 8 || !safeID(part[0]) || !isSnapshot(part[1]) || number(part[3]) == 0 || number(part[4]) < number(part[3]) {
		return Comment{}, invalid("%q is not a comment's key.", clip(key))
	}
	path, err := url.QueryUnescape(part[7])
	if err != nil || len(path) > 4096 {
		in.fail(invalid("%q is not a file's path.", clip(part[7])))
	}
	return Comment{
		Anchor: in.line("The anchor", part[6]),
		Kind:   oneOf(&in, "kind of comment", CommentKind(part[5]), Strikeout, Suggestion),
		Place: Place{
			In: part[0], Snapshot: part[1], Old: part[2] == "old", From: number(part[3]), To: number(part[4]),
			Path: strings.ToValidUTF8(path, "\uFFFD"), Element: element,
		},
	}, in.err
}

// maxQuote is the most bytes of a quote that a file keeps.
const maxQuote = 8 << 10

// CutQuote shortens lines in the middle to at most that many lines and about that many bytes.
func CutQuote(quote string, lines, size int) string {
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
