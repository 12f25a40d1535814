package state

import (
	"github.com/yuin/goldmark/ast"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/hue"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// The names in this file were released, and so keep working. New code uses the packages that they forward to.

// OneLine returns s trimmed, with a space for each run of tabs and line breaks of any kind.
//
// Deprecated: Use [text.OneLine].
func OneLine(s string) string { return text.OneLine(s) }

// EncodeJSON returns v as JSON that is safe to print. With no indent it is one line.
//
// Deprecated: Use [text.JSON].
func EncodeJSON(v any, indent string) ([]byte, error) { return text.JSON(v, indent) }

// DecodeText is [text.Decode] with no error, and with a guess: data that starts with
// two Latin characters in UTF-16 is read as that, though it has no byte order mark.
//
// Deprecated: Use [text.Decode]. Only importing, for which the guess is promised, still calls this.
func DecodeText(data []byte) string {
	latin := func(low, high int) bool {
		return len(data) >= 4 && data[low] != 0 && data[high] == 0 && data[low+2] != 0 && data[high+2] == 0
	}
	switch {
	case latin(0, 1):
		data = append([]byte{0xFF, 0xFE}, data...)
	case latin(1, 0):
		data = append([]byte{0xFE, 0xFF}, data...)
	}
	decoded, _ := text.Decode(data)
	return decoded
}

// Standing says where the option stands and who put it there, or "" while it is live.
//
// Deprecated: Use [Option.Verdict]. Elsewhere the word means a decision that still holds.
func (o *Option) Standing() string { return o.Verdict() }

// Excerpt is the code at a thread's location, with a few lines around it.
//
// Deprecated: Use [repo.Excerpt].
type Excerpt struct {
	// Path is relative to the project.
	Path string
	// From and To are the lines that the location names.
	From, To int
	// First is the number of Lines[0].
	First int
	Lines []string
}

// ReadExcerpt reads path:12 or path:12-20, only ever from inside the project.
//
// Deprecated: Use [repo.ReadExcerpt].
func ReadExcerpt(project, location string) (*Excerpt, error) {
	e, err := repo.ReadExcerpt(project, location)
	if err != nil {
		return nil, err
	}
	return &Excerpt{Path: e.Path, From: e.From, To: e.To, First: e.First, Lines: e.Lines}, nil
}

// Project returns the root of dir's git work tree, or else dir itself.
//
// Deprecated: Use [repo.Project].
func Project(dir string) (string, error) { return repo.Project(dir) }

// Branch returns the project's git branch, the short commit if it is detached, or "".
//
// Deprecated: Use [repo.Branch].
func Branch(project string) string { return repo.Branch(project) }

// ParseMarkdown parses a body the one way that every view reads it.
//
// Deprecated: Use [body.Parse].
func ParseMarkdown(source []byte) ast.Node { return body.Parse(source) }

// Anchors gives ids to the headings of one body, in order. The zero value is ready.
//
// Deprecated: Use [body.Anchors].
type Anchors struct{ anchors body.Anchors }

// Heading returns the anchor of the body's next heading.
//
// Deprecated: Use [body.Anchors.Heading].
func (a *Anchors) Heading(title string) string { return a.anchors.Heading(title) }

// NodeAnchor returns the anchor of a diagram's node.
//
// Deprecated: Use [body.NodeAnchor].
func NodeAnchor(id string) string { return body.NodeAnchor(id) }

// TagHue names a tag's colour.
//
// Deprecated: Use [hue.OfTag].
func TagHue(tag string) string { return hue.OfTag(tag) }
